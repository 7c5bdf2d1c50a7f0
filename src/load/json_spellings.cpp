#include "load/json_spellings.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/digest.h"
#include "base/json.h"
#include "base/text.h"
#include "load/values.h"
#include "warehouse/row_file.h"

namespace lauter::load {
namespace {

/// Takes one token off the start of valid JSON.
std::string_view take_json_token(std::string_view& json) {
  json = trim(json);
  std::size_t end = 1;
  if (json.starts_with('"')) {
    while (json[end] != '"') end += json[end] == '\\' ? 2 : 1;
    ++end;
  } else if (!std::string_view("{}[],:").contains(json.front())) {
    end = std::min(json.find_first_of(",]} \t\r\n"), json.size());
  }
  const std::string_view token = json.substr(0, end);
  json.remove_prefix(end);
  return token;
}

std::string canonical_scalar(std::string_view token) {
  if (token.starts_with('"')) {
    return token.contains('\\') ? to_json(parse_json(token), {.ascii_only = false}) : std::string(token);
  }
  const std::optional<Number> number = parse_number(token);
  return number ? number->plain() : std::string(token);
}

}  // namespace

std::string canonical_json(std::string_view json) {
  // The finished items of each open list or object, and the item that is being put together.
  struct Level {
    std::vector<std::string> items;
    std::string item;
  };
  std::vector<Level> levels(1);
  while (!trim(json).empty()) {
    const std::string_view token = take_json_token(json);
    Level& level = levels.back();
    if (token == "{" || token == "[") {
      levels.emplace_back();
    } else if (token == ",") {
      level.items.push_back(std::exchange(level.item, ""));
    } else if (token == "}" || token == "]") {
      level.items.push_back(std::move(level.item));
      if (token == "}") std::ranges::sort(level.items);
      const std::string whole =
          fmt::format("{}{}{}", token == "}" ? '{' : '[', join(level.items, ","), token);
      levels.pop_back();
      levels.back().item += whole;
    } else {
      level.item += canonical_scalar(token);
    }
  }
  return levels.front().item;
}

void JsonSpellings::learn(const std::function<std::string(const std::string& column)>& texts_of) {
  const Target& target = writer_.target;
  const std::string text = target.type_name(DataType::Kind::Text);
  const TypedColumn read[] = {{"written", {DataType::Kind::Text}}};
  std::optional<warehouse::RowFile> file;
  for (const Column& column : writer_.columns) {
    if (!column.is_json_text) continue;
    const std::string name = target.quote(column.name);
    const std::string select =
        fmt::format("select distinct cast({0} as {1}) as written from ({2}) as texts where {0} is not null",
                    name, text, texts_of(name));
    target.log(select);
    target.bulk->read(target.bulk->respell(select), read, [&](TextRow row) {
      if (!is_json(row[0])) return;
      if (!file) file.emplace(writer_.scratch.new_file());
      const std::string digest = sha1_hex(canonical_json(row[0]));
      file->add({{row[0], digest}});
    });
  }
  if (!file) return;
  const std::string spellings =
      fmt::format("select c0, c1 from {0} where c1 in (select c1 from {0} group by c1 having count(*) > 1)",
                  file->finish(2));
  if (writer_.scratch.connection().query({spellings + " limit 1"}).rows.empty()) return;
  table_ = writer_.make_work_table(WorkTable::Spellings,
                                   fmt::format("_lauter_written {0}, _lauter_usual {0}", text));
  target.bulk->write(
      {table_ + " (_lauter_written, _lauter_usual)", spellings, writer_.scratch.bulk(), [](std::int64_t) {}});
}

std::string JsonSpellings::usual(std::string_view value) const {
  return fmt::format(
      "coalesce((select max(_lauter_usual) from {0} where _lauter_written = cast({1} as {2})), cast({1} as "
      "{2}))",
      table_, value, writer_.target.type_name(DataType::Kind::Text));
}

}  // namespace lauter::load
