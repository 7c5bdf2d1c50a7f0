#include "parse/config_merge.h"

#include <fmt/format.h>

#include "parse/fields.h"

namespace lauter::parse {
namespace {

using project::ResourceType;

enum class Merge : std::uint8_t { Replace, Append, Update, Grants };

Merge merge_of(std::string_view key) {
  if (is_one_of(key, {"tags", "pre-hook", "post-hook", "packages"})) return Merge::Append;
  if (is_one_of(key, {"meta", "quoting", "column_types", "docs", "contract"})) return Merge::Update;
  return key == "grants" ? Merge::Grants : Merge::Replace;
}

/// A key has its own way of merging only for the kinds of node that know it.
Merge merge_of(ResourceType type, std::string_view key) {
  if (type == ResourceType::Exposure || (type == ResourceType::Source && key == "tags"))
    return Merge::Replace;
  const Merge merge = merge_of(key);
  return merge == Merge::Replace || project::default_config(type).get(key).is_undefined() ? Merge::Replace
                                                                                          : merge;
}

Value append(const Value& base, const Value& more) {
  Value all = listify(base);
  const Value added = listify(more);
  for (const Value& item : added.items()) all.as_list().items.push_back(item);
  return all;
}

enum class PlusSign : std::uint8_t { Kept, Removed };

/// A privilege that starts with `+` adds to the grantees so far; any other replaces them.
Value merge_grants(const Value& base, const Value& over, PlusSign plus) {
  Value grants = Value::dict();
  for (const auto& [privilege, grantees] : base.entries()) grants.as_dict().set(privilege, listify(grantees));
  for (const auto& [privilege, grantees] : over.entries()) {
    std::string name = privilege.str();
    const bool adds = name.starts_with('+');
    if (plus == PlusSign::Removed) name.erase(0, name.find_first_not_of('+'));
    grants.as_dict().set(name, adds ? append(grants.get(name), grantees) : listify(grantees));
  }
  return grants;
}

Error not_a_mapping(std::string_view key, const Value& value) {
  return Error("invalid-config",
               fmt::format("the config `{}` must be a mapping, but is {}", key, describe_kind(value)));
}

/// Templates can put an undefined name in a config, which means None from here on.
Value detach(const Value& value) { return value.is_undefined() ? Value::none() : value.deep_copy(); }

}  // namespace

Value listify(const Value& value) {
  if (value.is_missing()) return Value::list();
  if (!value.is_sequence()) return Value::list({value});
  return Value::list({value.items().begin(), value.items().end()});
}

Value overlay(const Value& base, const Value& over) {
  Value both = base.is_dict() ? base.as_dict().copy() : Value::dict();
  if (over.is_dict()) both.as_dict().update(over.as_dict());
  return both;
}

void merge_config(ResourceType type, Dict& config, const Value& layer, const BlameKey& blame) {
  for (const auto& [given_key, value] : layer.entries()) {
    Value key = given_key.is_string() ? given_key : Value(given_key.str());
    if (key.as_string() == "pre_hook") key = "pre-hook";
    if (key.as_string() == "post_hook") key = "post-hook";
    const Merge merge = merge_of(type, key.as_string());
    if (key.as_string() == "latest_version_pointer" && value.is_dict()) {
      // It merges like `meta`, but has no default, and `true` is short for `{enabled: true}`.
      const Value earlier = config.contains("latest_version_pointer") ? *config.find(key) : Value();
      config.set(key, overlay(earlier.is_bool() ? Value::dict({{"enabled", earlier}}) : earlier, value));
      continue;
    }
    if (merge == Merge::Replace) {
      config.set(key, value);
      continue;
    }
    Value& slot = *config.find(key);
    if (merge == Merge::Append) {
      slot = append(slot, value);
    } else if (!value.is_dict() && !value.is_missing()) {
      throw not_a_mapping(key.as_string(), value).at(blame(key.as_string()));
    } else {
      slot = merge == Merge::Update ? overlay(slot, value) : merge_grants(slot, value, PlusSign::Removed);
    }
  }
}

void merge_config_call(Value& calls, const Value& call) {
  const bool is_first = calls.entries().empty();
  if (is_first) calls = Value::dict();
  for (const auto& [key, argument] : call.entries()) {
    const std::string_view name = key.string_or("");
    Value value = detach(argument);
    Merge merge = name == "snapshot_meta_column_names" ? Merge::Update : merge_of(name);
    if (is_first || (merge != Merge::Append && !value.is_dict())) merge = Merge::Replace;
    if (merge == Merge::Append) value = append(calls.get(name), value);
    if (merge == Merge::Update) value = overlay(calls.get(name), value);
    if (merge == Merge::Grants) value = merge_grants(calls.get(name), value, PlusSign::Kept);
    calls.as_dict().set(key, std::move(value));
  }
}

}  // namespace lauter::parse
