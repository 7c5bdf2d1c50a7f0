#include "load/settings.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>

#include "base/text.h"
#include "load/section.h"

namespace lauter::load {
namespace {

constexpr std::string_view source_kinds[] = {"files", "sql", "http", "command"};

const Value& load_in(const Value& meta) { return meta.get("lauter").get("load"); }

void declare_types(Section& owner, std::string_view key, std::vector<TypedColumn>& declared) {
  const Value types = owner.section(key).rest();
  for (const auto& [name, given] : types.entries()) {
    const Value type = given.get("data_type").value_or(given.get("type")).value_or(given);
    if (!type.is_string()) throw owner.invalid(key, "must give each column the name of a type");
    declared.push_back({name.str(), warehouse::parse_type(type.as_string())});
  }
}

/// The readers' options may stand in `options`, or beside the pattern. Those that lauter itself carries out
/// go into `settings`.
FilesSource read_files_settings(Section& from, Section& load, Settings& settings) {
  Section files = from.section("files", "path");
  FilesSource source;
  source.patterns = files.texts("path|paths|glob|pattern");
  if (source.patterns.empty()) throw from.invalid("files", "needs a path or a pattern");
  Value given = Value::dict();
  for (Section* owner : {&load, &from, &files}) {
    given.as_dict().update(owner->section("options").rest().as_dict());
    if (owner->has("format")) given.as_dict().set("format", owner->get("format"));
    if (owner != &load) given.as_dict().update(owner->rest().as_dict());
  }

  Section options = from.gathered("options", given, {&files, &from, &load});
  source.format = static_cast<FileFormat>(
      options
          .choice("format", {"auto", "csv", "tsv", "json", "jsonl|ndjson|json_lines|newline_delimited|nd",
                             "array|unstructured", "parquet"})
          .value_or(0));
  if (!options.get("records").is_bool() && options.text("records") != "auto")
    source.records = options.json_path("records");
  declare_types(options, "types|dtypes|column_types", settings.declared);
  declare_types(options, "columns", settings.declared);
  for (const std::string_view key : {"ignore_errors", "store_rejects"})
    settings.keeps_bad_rows |= options.get(key).truthy();
  source.options = options.rest();
  std::vector<Value> names;
  for (const auto& [name, type] : given.get("columns").entries()) names.push_back(name);
  if (!names.empty()) source.options.as_dict().set("columns", Value::list(names));
  return source;
}

SqlSource read_sql_settings(Section sql) {
  SqlSource source{sql.text("connection|target|output"), sql.text("table"), sql.text("query")};
  if (const std::string schema = sql.text("schema"); !schema.empty() && !source.table.empty())
    source.table = fmt::format("{}.{}", schema, source.table);
  source.allows_builds = sql.flag("allow_builds");
  sql.finish();
  if (source.connection.empty()) throw sql.invalid("connection", "must name an output in profiles.yml");
  if (source.table.empty() == source.query.empty())
    throw sql.invalid("table", "or `query` is needed, not both");
  return source;
}

Lookback read_lookback(Section& cursor) {
  constexpr std::pair<std::string_view, Micros> units[] = {{"seconds|second|secs|sec|s", micros_per_second},
                                                           {"minutes|minute|mins|min|m", micros_per_minute},
                                                           {"hours|hour|h", micros_per_hour},
                                                           {"days|day|d", micros_per_day},
                                                           {"weeks|week|w", 7 * micros_per_day}};
  const Value given = cursor.get("lookback");
  if (given.is_undefined()) return {};
  const std::string text =
      to_lower(given.is_dict() ? given.get("count").str() + given.get("period").str() : given.str());
  double count = -1;
  const char* end = std::from_chars(text.data(), text.data() + text.size(), count).ptr;
  const std::string_view unit = trim(end);
  if (count >= 0 && unit.empty()) return {.amount = count};
  for (const auto& [names, length] : units) {
    const double micros = count * static_cast<double>(length);
    if (count >= 0 && micros < 1e16 && std::ranges::contains(split(names, '|'), unit))
      return {.length = static_cast<Micros>(micros)};
  }
  if (count >= 0 && count < 1000 && (unit.starts_with("month") || unit.starts_with("year")))
    return {.months = static_cast<std::int64_t>(unit.starts_with("year") ? 12 * count : count)};
  throw cursor.invalid("lookback", fmt::format("cannot be '{}'", text))
      .hint("write a length of time such as `3 days`, or a number for a cursor that is one");
}

CursorSettings read_cursor_settings(Section cursor) {
  CursorSettings settings{cursor.text("column|field"), read_lookback(cursor), {}};
  if (const std::string initial = cursor.text("initial|initial_value|start"); !initial.empty())
    settings.initial = initial;
  cursor.finish();
  if (settings.column.empty()) throw cursor.invalid("column", "must name the column that grows");
  return settings;
}

void read_origin(Section& load, const Value& inherited, Settings& settings) {
  Section from = load.section("from");
  std::vector<std::string_view> kinds;
  for (const std::string_view kind : source_kinds) {
    if (from.has(kind)) kinds.push_back(kind);
  }
  // A table may take its rows from another kind of place than its source does.
  if (kinds.size() == 2) std::erase_if(kinds, [&](auto kind) { return !inherited.get(kind).is_missing(); });
  if (kinds.size() != 1) {
    if (kinds.empty()) from.finish();
    throw load.invalid("from", "needs exactly one of `files`, `sql`, `http` and `command`");
  }
  if (kinds[0] == "files") {
    settings.from = read_files_settings(from, load, settings);
    return;
  }
  if (kinds[0] == "sql") settings.from = read_sql_settings(from.section("sql"));
  if (kinds[0] == "http") settings.from = read_http_settings(from.section("http", "url"));
  if (kinds[0] == "command")
    settings.from = CommandSource{from.arguments("command"), from.named_texts("env")};
  from.finish();
}

/// A setting of the source may be meant for its other tables, so only the table's own must apply.
void read_change_settings(Section& load, const Value& inherited, Settings& settings) {
  if (const auto choice = load.choice("changed_files", {"stop", "replace", "append"})) {
    settings.changed_files = static_cast<ChangedFiles>(*choice);
    if (!settings.has_files() && inherited.get("changed_files").is_missing())
      throw load.invalid("changed_files", "is only for `from: files`");
  }
  if (const auto choice = load.choice("deletes", {"mark", "remove", "keep"})) {
    settings.deletes = static_cast<Deletes>(*choice);
    if (settings.deletes != Deletes::Keep && !settings.finds_deletes() &&
        inherited.get("deletes").is_missing()) {
      throw load.invalid("deletes", "is only for a merge from `sql`")
          .hint("give the load a `key`, or use `mode: replace` to follow any source whole");
    }
  }
}

}  // namespace

bool Settings::finds_deletes() const {
  const auto* sql = std::get_if<SqlSource>(&from);
  return sql != nullptr && mode == Mode::Merge && (deletes ? deletes != Deletes::Keep : !sql->table.empty());
}

bool is_loaded(const project::Node& node) {
  return node.type == project::ResourceType::Source && load_in(node.meta).get("from").truthy();
}

std::optional<Settings> read_settings(const project::Node& node) {
  const Value& given = load_in(node.meta);
  const Value& inherited = load_in(node.details.get("source_meta"));
  if (!given.truthy() || (given.is_dict() && !is_loaded(node) && given == inherited)) return std::nullopt;
  Settings settings;
  settings.places = SettingPlaces(node.span);
  Section load = Section(node.meta.get("lauter"), settings.places).section("load");
  try {
    settings.keeps_bad_rows =
        load.choice("bad_rows|on_bad_rows|on_bad_row|on_error",
                    {"stop|fail|error|false", "keep|quarantine|side_table|table|divert|reject|true"}) == 1;
    settings.allows_empty = load.flag("allow_empty");
    const auto mode = load.choice("mode", {"append", "merge|upsert", "replace|overwrite"});
    settings.key = load.texts("key|keys|primary_key|unique_key");
    settings.mode = mode ? static_cast<Mode>(*mode) : settings.key.empty() ? Mode::Append : Mode::Merge;
    if (load.get("cursor").truthy()) settings.cursor = read_cursor_settings(load.section("cursor", "column"));
    declare_types(load, "columns|column_types|types", settings.declared);
    for (const project::ColumnInfo& column : node.columns) {
      if (column.data_type && !column.data_type->empty())
        settings.declared.push_back({column.name, warehouse::parse_type(*column.data_type)});
    }
    if (!load.has("from") && !load.has("changed_files") && !load.has("deletes")) load.finish();
    read_origin(load, inherited.get("from"), settings);
    read_change_settings(load, inherited, settings);
    load.finish();
  } catch (Error& error) {
    throw error.at(node.span);
  }
  if (settings.mode != Mode::Merge) settings.key.clear();
  if (settings.mode == Mode::Merge && settings.key.empty())
    throw Error("invalid-config", "`lauter.load.key` is needed to merge")
        .at(settings.places.of("mode"))
        .hint("list the columns that tell one row from another");
  if (settings.cursor) settings.cursor->places = settings.places;
  return settings;
}

}  // namespace lauter::load
