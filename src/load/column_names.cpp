#include <fmt/format.h>

#include <algorithm>

#include "base/text.h"
#include "context/secrets.h"
#include "load/columns.h"

namespace lauter::load {
namespace {

bool is_own_name(std::string_view name, bool owns_deleted_at) {
  return equals_ignoring_case(name, "_loaded_at") || equals_ignoring_case(name, "_load_id") ||
         (owns_deleted_at && equals_ignoring_case(name, "_deleted_at"));
}

/// `_loaded_at` becomes `_source_loaded_at`, and that in turn gets one more `_source`.
std::string whole_name(std::string_view incoming, bool owns_deleted_at) {
  constexpr std::string_view prefix = "_source";
  std::string_view end = incoming;
  while (to_lower(end).starts_with(prefix)) end.remove_prefix(prefix.size());
  if (is_own_name(end, owns_deleted_at)) return std::string(prefix).append(incoming);
  return incoming.empty() ? "_unnamed" : printable(incoming);
}

std::string cut_name(const Target& target, const std::string& name) {
  const std::string cut = name.substr(0, target.table.dialect->max_name_length.value_or(name.size()));
  return cut.substr(0, find_invalid_utf8(cut));
}

}  // namespace

bool Column::is_incoming() const {
  return std::ranges::any_of(positions, [](std::size_t at) { return at != nowhere; });
}

std::string name_in_table(const Target& target, std::string_view incoming, const State& state) {
  return cut_name(target, whole_name(incoming, state.owns_deleted_at));
}

Columns match_columns(const Settings& settings, const Target& target, std::span<const TypedColumn> stored,
                      const Parts& parts, State& state) {
  Columns columns;
  StringMap<std::size_t> by_name;
  const auto column_named = [&](const std::string& name) -> Column& {
    const auto [found, is_new] = by_name.try_emplace(to_lower(name), columns.size());
    if (is_new) columns.push_back({.name = name, .positions = std::vector(parts.size(), nowhere)});
    return columns[found->second];
  };
  for (const auto& [name, type] : stored) {
    if (is_own_name(name, state.owns_deleted_at)) continue;
    Column& column = column_named(name);
    if (column.stored) throw collision(target.table.render(), column.name, name);
    column.stored = type;
  }

  for (std::size_t nth = 0; nth < parts.size(); ++nth) {
    const Part& part = *parts[nth];
    for (std::size_t at = 0; at < part.columns.size(); ++at) {
      const std::string name = whole_name(part.columns[at].name, state.owns_deleted_at);
      Column& column = column_named(cut_name(target, name));
      const bool is_met = column.stored || column.is_incoming();
      if (name.size() > column.name.size() && !is_met) state.long_names[column.name] = name;
      const std::string& meant =
          state.long_names.contains(column.name) ? state.long_names[column.name] : column.name;
      if (column.positions[nth] != nowhere)
        throw collision(part.origin, part.columns[column.positions[nth]].name, part.columns[at].name);
      if (!equals_ignoring_case(meant, name)) throw collision(part.origin, meant, name);
      column.positions[nth] = at;
    }
  }

  for (const auto& [name, type] : settings.declared) {
    if (is_own_name(name, state.owns_deleted_at)) continue;
    Column& column = column_named(cut_name(target, name));
    if (name.size() > column.name.size()) state.long_names.try_emplace(column.name, name);
    column.declared = type;
  }
  return columns;
}

std::size_t find_column(const Columns& columns, const Target& target, std::string_view name) {
  for (const std::string& wanted : {std::string(name), whole_name(name, true)}) {
    for (std::size_t at = 0; at < columns.size(); ++at) {
      if (equals_ignoring_case(columns[at].name, cut_name(target, wanted))) return at;
    }
  }
  return nowhere;
}

std::string quoted_value(std::string_view text) {
  constexpr std::size_t shown_bytes = 60;
  const std::string whole = context::scrub_secrets(text);
  std::string cut = whole.substr(0, shown_bytes);
  cut.resize(std::min(cut.size(), find_invalid_utf8(cut)));
  return fmt::format("'{}{}'", replace_all(printable(cut), "\n", "\\n"),
                     cut.size() < whole.size() ? "…" : "");
}

}  // namespace lauter::load
