#include "load/rereading.h"

#include <fmt/format.h>

#include "base/digest.h"
#include "base/json.h"
#include "base/text.h"

namespace lauter::load {
namespace {

/// The settings that choose rows, before placeholders are filled in. Headers, `serve` and `env` are left out,
/// since they tell how to reach a source. Each item of a list has its own cursor, and each file its own
/// entry.
std::vector<Value> choosing_settings(const Settings& settings) {
  if (const auto* sql = std::get_if<SqlSource>(&settings.from))
    return {"sql", sql->connection, sql->table, std::string(trim(sql->query))};
  if (const auto* command = std::get_if<CommandSource>(&settings.from))
    return {"command", Value::list(command->arguments)};
  const auto* http = std::get_if<HttpSource>(&settings.from);
  if (http == nullptr) return {"files"};
  std::set<std::string> parameters;
  for (const auto& [name, value] : http->parameters)
    parameters.insert(to_json(Value::list({name, value.str()})));
  return {"http", http->url, join(http->records, "."), http->item_column,
          Value::list(std::vector<Value>(parameters.begin(), parameters.end()))};
}

}  // namespace

std::string note_what_is_read(const Settings& settings, State& state) {
  const std::string digest = sha256_hex(Value::list(choosing_settings(settings)).str()).substr(0, 32);
  const std::string column = settings.cursor ? to_lower(settings.cursor->column) : "";
  const std::string initial = settings.cursor ? settings.cursor->initial.value_or("") : "";
  std::set<std::string> key;
  for (const std::string& name : settings.key) key.insert(to_lower(name));

  // State of version 1 does not say what was read.
  const bool is_other_source = !state.source_digest.empty() && state.source_digest != digest;
  // Appending takes every row of every file, whatever the cursor.
  const bool has_cursor = !state.cursors.empty() && (!settings.has_files() || settings.mode == Mode::Merge);
  std::string reason;
  if (has_cursor && is_other_source) {
    reason = "`from` has changed";
  } else if (has_cursor && state.cursor_column != column) {
    reason = "the cursor has changed";
  } else if (!state.initial.empty() && (initial.empty() || Cursor::is_before(initial, state.initial))) {
    reason = "the cursor's `initial` is earlier";
  } else if ((has_cursor || settings.has_files()) && !state.key.empty() && !key.empty() && state.key != key) {
    reason = "the key has changed";
  }
  if (is_other_source && state.has_rows) state.source_since = state.load_id;
  if (!reason.empty() || is_other_source || state.cursor_column != column) state.cursors.clear();
  state.source_digest = digest;
  state.cursor_column = column;
  state.initial = initial;
  state.key = std::move(key);
  return state.has_rows ? reason : "";
}

Error needs_reload(const Settings& settings, const Target& target, std::string_view reason) {
  return Error("needs-reload",
               fmt::format("{}, so the history of {} must be read again, but it has no key to match rows by",
                           reason, target.table.render()))
      .at(settings.places.of("from"))
      .hint(
          "load it once with --reload --select, which adds the rows that the table lacks, going by their "
          "values. If old rows now come with other values, add a `key`, or empty the table; nothing was "
          "loaded");
}

}  // namespace lauter::load
