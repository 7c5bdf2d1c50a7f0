#include "load/state_format.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>

#include "base/json.h"
#include "base/text.h"

namespace lauter::load {
namespace {

Value dict_of(const std::map<std::string, std::string>& texts) {
  Value dict = Value::dict();
  for (const auto& [key, text] : texts) dict.as_dict().set(key, text);
  return dict;
}

template <typename Texts>
Value list_of(const Texts& texts) {
  return Value::list(std::vector<Value>(texts.begin(), texts.end()));
}

std::int64_t leading_integer(std::string_view text) {
  return std::strtoll(std::string(text).c_str(), nullptr, 10);
}

Micros stored_time(const Value& text) {
  return parse_iso_time(text.as_string()).value_or(ParsedTime()).moment();
}

/// A list is short, which counts: some engines limit a statement to a million characters. What few files
/// have follows in a mapping.
Value encode_file(const TakenFile& file) {
  std::vector<Value> fields = {file.name,
                               file.number,
                               file.is_gone ? "" : file.stamp,
                               file.digest,
                               static_cast<std::int64_t>(file.bytes),
                               file.rows};
  Value rare = Value::dict();
  if (file.since != 0) rare.as_dict().set("since", file.since);
  if (!file.is_traced) rare.as_dict().set("untraced", true);
  if (rare.truthy()) fields.push_back(rare);
  return Value::list(std::move(fields));
}

TakenFile decode_file(const Value& list) {
  const auto fields = list.items();
  if (fields.size() < 6) throw Error("invalid-state", "a file's entry is too short");
  const Value rare = fields.size() > 6 ? fields[6] : Value::dict();
  return {.name = std::string(fields[0].as_string()),
          .number = fields[1].as_int(),
          .stamp = std::string(fields[2].as_string()),
          .digest = std::string(fields[3].as_string()),
          .bytes = static_cast<std::uint64_t>(fields[4].as_int()),
          .rows = fields[5].as_int(),
          .since = rare.get("since").value_or(0).as_int(),
          .is_gone = fields[2].as_string().empty(),
          .is_traced = !rare.get("untraced").truthy()};
}

/// A stamp of version 1 is the size and then two times, each as seconds, a point and nanoseconds. The last is
/// when the file, under this name, last changed in any way.
Micros arrival_in(std::string_view stamp) {
  const std::string_view time = stamp.substr(stamp.rfind(' ') + 1);
  return leading_integer(time) * micros_per_second + leading_integer(time.substr(time.find('.') + 1)) / 1000;
}

void decode_files_of_version_1(const Value& files, State& state) {
  for (const auto& [name, file] : files.entries()) {
    if (file.items().size() != 2) continue;
    const std::string stamp = file.items()[0].str();
    state.files.files.push_back({.name = name.str(),
                                 .stamp = stamp,
                                 .digest = file.items()[1].str(),
                                 .bytes = static_cast<std::uint64_t>(leading_integer(stamp)),
                                 .rows = -1,
                                 .is_traced = false});
  }
}

void decode_fields_of_version_2(const Value& fields, State& state) {
  state.first_load_id = fields.get("first_load_id").as_int();
  for (const Value& file : fields.get("files").items()) state.files.files.push_back(decode_file(file));
  state.files.last_number = fields.get("last_file_number").as_int();
  state.source_digest = fields.get("source_digest").as_string();
  state.source_since = fields.get("source_since").as_int();
  for (const Value& name : fields.get("source_columns").items()) state.source_columns.insert(name.str());
  state.initial = fields.get("initial").as_string();
  for (const Value& name : fields.get("key").items()) state.key.insert(name.str());
  state.met_far_future = fields.get("met_far_future").truthy();
  state.owns_deleted_at = fields.get("owns_deleted_at").as_bool();
  for (const auto& [name, time] : fields.get("late_columns").entries())
    state.late_columns[name.str()] = stored_time(time);
}

}  // namespace

std::string encode_state(const State& state) {
  std::vector<Value> files;
  for (const TakenFile& file : state.files.files) files.push_back(encode_file(file));
  std::map<std::string, std::string> late_columns;
  for (const auto& [name, time] : state.late_columns) late_columns[name] = format_utc(time);
  return to_json(Value::dict({{"target", state.target},
                              {"load_id", std::to_string(state.load_id)},
                              {"first_load_id", state.first_load_id},
                              {"loaded_at", format_utc(state.loaded_at)},
                              {"has_rows", state.has_rows},
                              {"source_digest", state.source_digest},
                              {"source_since", state.source_since},
                              {"source_columns", list_of(state.source_columns)},
                              {"key", list_of(state.key)},
                              {"cursor_column", state.cursor_column},
                              {"initial", state.initial},
                              {"cursors", dict_of(state.cursors)},
                              {"met_far_future", state.met_far_future},
                              {"files", Value::list(std::move(files))},
                              {"last_file_number", state.files.last_number},
                              {"owns_deleted_at", state.owns_deleted_at},
                              {"untyped", list_of(state.untyped)},
                              {"late_columns", dict_of(late_columns)},
                              {"long_names", dict_of(state.long_names)}}));
}

State decode_state(std::string_view text) {
  const Value fields = parse_json(text);
  State state;
  state.target = fields.get("target").as_string();
  state.load_id = leading_integer(fields.get("load_id").as_string());
  state.loaded_at = stored_time(fields.get("loaded_at"));
  state.has_rows = fields.get("has_rows").as_bool();
  state.cursor_column = fields.get("cursor_column").as_string();
  for (const auto& [item, value] : fields.get("cursors").entries()) state.cursors[item.str()] = value.str();
  for (const Value& name : fields.get("untyped").items()) state.untyped.insert(name.str());
  for (const auto& [cut, whole] : fields.get("long_names").entries())
    state.long_names[cut.str()] = whole.str();
  // The row's `format_version` cannot tell: while a first load of version 2 is pending, `state` is the old.
  if (fields.get("files").is_dict()) {
    decode_files_of_version_1(fields.get("files"), state);
  } else {
    decode_fields_of_version_2(fields, state);
  }
  return state;
}

void rank_untraced_files(const Target& target, TakenFiles& taken) {
  if (taken.files.empty() || taken.last_number > 0) return;
  std::vector<Micros> loads;
  if (taken.files.size() > 1) {
    const std::string times =
        fmt::format("select distinct {} from {}", target.quote("_loaded_at"), target.table.render());
    for (const std::vector<Value>& row : target.run(times).rows) {
      if (const auto time = parse_iso_time(row[0].str())) loads.push_back(time->moment());
    }
    std::ranges::sort(loads);
  }
  std::ranges::sort(taken.files, {}, [&](const TakenFile& file) {
    const auto loads_before = std::ranges::lower_bound(loads, arrival_in(file.stamp)) - loads.begin();
    return std::pair(loads_before, std::string_view(file.name));
  });
  for (TakenFile& file : taken.files) {
    file.number = ++taken.last_number;
    // Without a stamp the file is looked at again, and so gets the digest of its unpacked bytes.
    file.stamp.clear();
  }
}

}  // namespace lauter::load
