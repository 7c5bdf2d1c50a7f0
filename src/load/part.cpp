#include "load/part.h"

#include <fmt/format.h>

#include "base/text.h"

namespace lauter::load {
namespace {

class TypedPart final : public Part {
 public:
  TypedPart(Workspace& work, std::span<const TypedColumn> given, bool has_text) : work_(work) {
    using enum DataType::Kind;
    for (auto [name, type] : given) {
      const std::string cell = fmt::format("c{}", columns.size());
      stored_.push_back({cell, has_text ? DataType{Text} : type});
      std::string sql = has_text && type.kind == Binary ? fmt::format("unhex({})", cell) : cell;
      if (!has_text && (type.kind == Other || type.kind == Unknown)) sql += "::varchar";
      if (!has_text && type.kind == Json)
        sql = fmt::format("if(typeof({0}) = 'JSON', {0}::varchar, to_json({0})::varchar)", cell);
      if (type.kind == Other) type = {Text};
      if (type.kind != Text && type.kind != Decimal) type.size = 0;
      forms_ += std::to_underlying(form_of(type));
      columns.push_back({.name = name, .type = type, .sql = sql});
    }
  }

  void scan(const RowVisitor& visit) override {
    Row row{{}, forms_, {origin, 0, false}};
    work_.scratch.bulk().read("select * from " + from, stored_, [&](TextRow cells) {
      row.cells = cells;
      if (++row.place.number % 4096 == 0) work_.check_stop();
      visit(row);
    });
  }

 private:
  Workspace& work_;
  std::vector<TypedColumn> stored_;
  std::string forms_;
};

}  // namespace

std::string Place::str() const {
  return is_line ? fmt::format("{}:{}", origin, number) : fmt::format("{}, row {}", origin, number);
}

void Part::survey() {
  if (std::exchange(is_surveyed_, true)) return;
  scan([&](const Row& row) {
    for (std::size_t at = 0; at < row.cells.size(); ++at) {
      if (!is_null(row.cells[at])) columns[at].tally.add(row.cells[at], Form{row.forms[at]}, spelling);
    }
  });
}

Form form_of(const DataType& type) {
  using enum DataType::Kind;
  if (type.kind == Json) return Form::Literal;
  return type.is_number() || type.is_moment() || type.kind == Boolean || type.kind == Unknown ? Form::Bare
                                                                                              : Form::Text;
}

Parts only(std::unique_ptr<Part> part) {
  Parts parts;
  if (part) parts.push_back(std::move(part));
  return parts;
}

void read_texts(warehouse::Scratch& scratch, std::string_view from, std::size_t width,
                const warehouse::RowSink& sink) {
  const std::vector<TypedColumn> columns(width, {"", {DataType::Kind::Text}});
  scratch.bulk().read(fmt::format("select * from {}", from), columns, sink);
}

std::string printable(std::string_view text) {
  std::string shown;
  for (std::size_t odd = 0; (odd = find_invalid_utf8(text)) != std::string_view::npos;
       text.remove_prefix(odd + 1))
    shown += fmt::format("{}\\x{:02x}", text.substr(0, odd), static_cast<unsigned char>(text[odd]));
  return replace_all(shown.append(text), std::string(1, '\0'), "\\x00");
}

Error collision(std::string_view origin, std::string_view first, std::string_view second) {
  return Error("column-collision",
               first == second
                   ? fmt::format("{} has two columns named '{}'", origin, first)
                   : fmt::format("the columns '{}' and '{}' of {} would have one name in the warehouse",
                                 first, second, origin))
      .hint("rename one of them at the source");
}

std::unique_ptr<Part> typed_part(Workspace& work, std::string origin, std::span<const TypedColumn> columns,
                                 std::string from, bool is_text) {
  auto part = std::make_unique<TypedPart>(work, columns, is_text);
  part->origin = std::move(origin);
  part->is_text = is_text;
  part->from = std::move(from);
  return part;
}

}  // namespace lauter::load
