#include "context/adapter/seed_table.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/files.h"
#include "context/adapter/methods.h"
#include "context/adapter/seed_file.h"
#include "context/adapter/seed_warnings.h"

namespace lauter::context {
namespace {

std::vector<CellType> types_of(const SeedFile& file) {
  std::vector<CellType> types;
  for (const SeedColumn& column : file.columns()) types.push_back(column.type());
  return types;
}

class SeedTable final : public Table {
 public:
  explicit SeedTable(SeedFile checked)
      : Table(checked.names(), types_of(checked), {}), file(std::move(checked)) {}

  const Rows& rows() const override {
    std::call_once(rows_read_, [&] { cells_ = file.read_rows(); });
    return cells_;
  }
  std::size_t row_count() const override { return file.row_count(); }
  NumberWidth number_width(std::size_t column) const override {
    return file.columns()[column].number_width();
  }
  Value attr(std::string_view name) override {
    return name == "original_abspath" ? Value(file.spec().path) : Table::attr(name);
  }

  const SeedFile file;

 private:
  mutable std::once_flag rows_read_;
  mutable Rows cells_;
};

bool declares_dates(const Value& column_types) {
  return std::ranges::any_of(column_types.entries(), [](const DictEntry& entry) {
    const std::string type = to_lower(entry.value.str());
    return type.contains("date") || type.contains("time");
  });
}

/// The line of the seed that stands at `offset` in the loaded file, which may be a cleaned copy of it.
Span seed_line(const SeedSpec& seed, const std::string& loaded_path, std::size_t offset) {
  const std::string loaded = read_file(loaded_path);
  if (offset >= loaded.size()) return {};
  const std::string line = loaded.substr(offset, loaded.find_first_of("\r\n", offset) - offset);
  const SourceFile* source = read_source(seed.path, seed.shown_path);
  const std::size_t begin = loaded == source->text ? offset : source->text.find('\n' + line) + 1;
  if (begin == 0) return {};
  return {source, static_cast<std::uint32_t>(begin), static_cast<std::uint32_t>(begin + line.size())};
}

warehouse::Response load_or_blame_row(Session& session, const warehouse::CsvLoad& load,
                                      const SeedSpec& seed) {
  try {
    return session.load_csv(load);
  } catch (warehouse::SqlError& error) {
    if (!error.position()) throw;
    Diagnostic& diagnostic = error.diagnostic();
    diagnostic.span = seed_line(seed, load.path, *error.position());
    diagnostic.hint = "correct the value, or set the column's type in `column_types`";
    throw;
  }
}

}  // namespace

Value load_seed_table(Scope& scope) {
  const project::Node* node = scope.spec().node;
  if (node == nullptr || node->type != project::ResourceType::Seed) {
    throw Error("not-a-seed", "load_agate_table() works only while a seed is built");
  }
  const auto& packages = scope.invocation().settings.packages;
  const auto package = std::ranges::find(packages, node->package_name, &project::Package::name);
  const std::string path = join_path(package->root, node->original_file_path);
  SeedFile file(SeedSpec::of(*node, path, relative_path(path, packages.front().root)));
  warn_of_seed_oddities(file, scope.invocation().events);
  return make_ref<SeedTable>(std::move(file));
}

bool is_blank_seed_column(const Value& table, std::size_t column) {
  const SeedTable* seed = table.object_if<SeedTable>();
  return seed != nullptr && !seed->file.columns().at(column).has_values();
}

std::optional<int> exact_seed_places(const Value& table, std::size_t column) {
  const SeedTable* seed = table.object_if<SeedTable>();
  const SeedNumbers* numbers = seed ? seed->file.columns()[column].numbers() : nullptr;
  return numbers ? numbers->exact_places() : std::nullopt;
}

std::string load_seed_rows(Scope& scope, const warehouse::Relation& relation, const Value& table,
                           SeedCells cells) {
  const SeedTable* seed = table.object_if<SeedTable>();
  if (seed == nullptr) throw Error("type-error", "load_csv() needs the table that load_agate_table() gave");
  const SeedFile& file = seed->file;
  // Naming the columns keeps a file whose columns were reordered from filling the wrong ones.
  const Value columns =
      scope.call_macro("get_seed_column_quoted_csv", {scope.model(), Value::list_of(file.names())});
  warehouse::CsvLoad load{fmt::format("{} ({})", relation.render(), trim(columns.str())), file.spec().path,
                          file.layout().dialect.delimiter, file.has_single_quoted_blanks(),
                          declares_dates(file.spec().column_types)};

  std::optional<TemporaryFolder> folder;
  if (cells == SeedCells::AsRead || !file.is_loadable()) {
    load.path = join_path(folder.emplace().path(), file_name(file.spec().path));
    load.has_odd_quotes = false;
    load.delimiter = ",";
    write_file(load.path, file.cleaned_text(cells));
  }
  const warehouse::Response response = load_or_blame_row(session_of(scope), load, file.spec());
  if (response.rows_affected && std::cmp_not_equal(*response.rows_affected, file.row_count())) {
    throw Error("invalid-seed", fmt::format("{} has {}, but the warehouse read {}", file.spec().shown_path,
                                            plural(file.row_count(), "row"), *response.rows_affected))
        .hint("put double quotes around values that hold quotes, and write a double quote inside them twice");
  }
  return response.message;
}

}  // namespace lauter::context
