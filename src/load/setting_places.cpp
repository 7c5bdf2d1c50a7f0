#include "load/setting_places.h"

#include <algorithm>

#include "base/yaml.h"

namespace lauter::load {
namespace {

/// The `meta` mappings that may hold the table's settings, with those that win first.
std::vector<Value> metas_of_table(const YamlDocument& document, Span table) {
  for (const Value& source : document.root().get("sources").items()) {
    for (const Value& entry : source.get("tables").items()) {
      if (document.span_of(entry, "name").begin != table.begin) continue;
      return {entry.get("config").get("meta"), entry.get("meta"), source.get("config").get("meta"),
              source.get("meta")};
    }
  }
  return {};
}

}  // namespace

void SettingPlaces::note(std::string setting, std::vector<std::string> keys) {
  written_.try_emplace(std::move(setting), std::move(keys));
}

Span SettingPlaces::of(std::string_view setting) const {
  while (!setting.empty()) {
    if (const auto found = written_.find(setting); found != written_.end()) return of_keys(found->second);
    const std::size_t dot = setting.rfind('.');
    setting = setting.substr(0, dot == std::string_view::npos ? 0 : dot);
  }
  return of_keys({"lauter", "load"});
}

Span SettingPlaces::of_keys(const std::vector<std::string>& keys) const {
  if (!table_) return table_;
  const YamlDocument document(table_.file);
  Span best = table_;
  std::size_t best_depth = 0;
  for (Value mapping : metas_of_table(document, table_)) {
    for (std::size_t depth = 1; depth <= keys.size(); ++depth) {
      const auto entries = mapping.entries();
      const auto entry =
          std::ranges::find(entries, keys[depth - 1], [](const DictEntry& one) { return one.key.str(); });
      if (entry == entries.end()) break;
      if (const Span place = document.span_of(entry->key); depth > best_depth && place.end != 0) {
        best = place;
        best_depth = depth;
      }
      mapping = Value(entry->value);
    }
  }
  return best;
}

}  // namespace lauter::load
