#include "load/section.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.h"
#include "base/yaml.h"
#include "load/placeholders.h"

namespace lauter::load {
namespace {

std::string_view main_spelling(std::string_view key) { return key.substr(0, key.find('|')); }

constexpr std::string_view load_prefix = "lauter.load.";

}  // namespace

Section::Section(Value mapping, SettingPlaces& places)
    : mapping_(std::move(mapping)), path_("lauter"), places_(&places), keys_{"lauter"} {}

Section::Section(Value mapping, std::string path, Span near)
    : mapping_(std::move(mapping)), path_(std::move(path)), near_(near) {}

Value Section::get(std::string_view key) {
  Value found;
  for (const std::string_view spelling : split(key, '|')) {
    known_.push_back(spelling);
    const Value& value = mapping_.get(spelling);
    if (value.is_missing()) continue;
    if (!found.is_undefined()) throw invalid(spelling, "is given twice, under two names").hint("keep one");
    found = value;
    note(main_spelling(key), keys_to(spelling));
  }
  return found;
}

std::string Section::text(std::string_view key) {
  const Value value = get(key);
  if (value.is_dict() || value.is_sequence()) throw invalid(key, "must be one word or text");
  return value.str();
}

std::vector<std::string> Section::texts(std::string_view key) {
  const Value value = get(key);
  if (value.is_undefined()) return {};
  std::vector<std::string> all;
  for (const Value& item : value.is_sequence() ? value.items() : std::span(&value, 1)) {
    if (item.is_dict() || item.is_sequence() || item.is_none()) throw invalid(key, "must be a list of texts");
    if (item.is_bool()) throw invalid(key, "holds a word that YAML reads as true or false").hint("quote it");
    all.push_back(item.str());
  }
  return all;
}

bool Section::flag(std::string_view key) {
  if (!has(key)) return false;
  const Value value = resolve_yaml_scalar(text(key));
  if (!value.is_bool()) throw invalid(key, "must be true or false");
  return value.truthy();
}

std::optional<std::int64_t> Section::count(std::string_view key) {
  if (!has(key)) return std::nullopt;
  const Value number = resolve_yaml_scalar(text(key));
  if (!number.is_int() || number.as_int() < 0) throw invalid(key, "must be a whole number, 0 or more");
  return number.as_int();
}

std::optional<JsonPath> Section::json_path(std::string_view key) {
  if (!has(key)) return std::nullopt;
  const std::string written = replace_all(replace_all(text(key), "[", "."), "]", "");
  JsonPath path;
  for (const std::string_view step : split(written, written.starts_with('/') ? '/' : '.')) {
    if (!step.empty() && step != "$" && step != "*") path.emplace_back(step);
  }
  return path;
}

NamedTexts Section::named_texts(std::string_view key) {
  const Section entries = section(key);
  NamedTexts all;
  for (const auto& [name, value] : entries.mapping_.entries()) {
    entries.note(name.str(), entries.keys_to(name.str()));
    for (const Value& item : value.is_sequence() ? value.items() : std::span(&value, 1)) {
      if (item.is_none()) continue;
      if (!is_template(item))
        throw entries.invalid(name.str(), "must be text, or `{env: NAME}` for a secret");
      all.emplace_back(name.str(), item);
    }
  }
  return all;
}

std::vector<Value> Section::arguments(std::string_view key) {
  const Value given = get(key);
  if (!given.is_undefined() && (given.items().empty() || !std::ranges::all_of(given.items(), is_template))) {
    throw invalid(key, "must be a list of a program and its arguments")
        .hint("no shell reads it: write `[python3, fetch.py]`");
  }
  return {given.items().begin(), given.items().end()};
}

std::optional<std::size_t> Section::choice(std::string_view key,
                                           std::initializer_list<std::string_view> choices) {
  if (!has(key)) return std::nullopt;
  const std::string word = replace_all(replace_all(to_lower(text(key)), "-", "_"), " ", "_");
  std::vector<std::string> names;
  for (const std::string_view spellings : choices) {
    if (std::ranges::contains(split(spellings, '|'), word)) return names.size();
    names.emplace_back(main_spelling(spellings));
  }
  throw invalid(key, fmt::format("cannot be '{}'", text(key))).hint("use one of: " + join(names, ", "));
}

Section Section::section(std::string_view key, std::string_view main_key) {
  Value value = get(key);
  if (!value.is_undefined() && !value.is_dict()) {
    if (main_key.empty()) throw invalid(key, "must be a mapping");
    value = Value::dict({{main_key, value}});
  }
  return gathered(key, value, {});
}

Section Section::gathered(std::string_view key, Value mapping,
                          std::initializer_list<const Section*> owners) const {
  Section inner(std::move(mapping), fmt::format("{}.{}", path_, main_spelling(key)), near_);
  inner.places_ = places_;
  inner.keys_ = keys_to(spelling_of(key));
  for (const Section* owner : owners) {
    for (const auto& [name, value] : owner->mapping_.entries())
      inner.gathered_keys_.try_emplace(name.str(), owner->keys_to(name.str()));
    for (const auto& [name, value] : owner->mapping_.get(key).entries()) {
      std::vector<std::string> keys = owner->keys_to(key);
      keys.push_back(name.str());
      inner.gathered_keys_.try_emplace(name.str(), std::move(keys));
    }
  }
  for (const auto& [name, keys] : inner.gathered_keys_) inner.note(name, keys);
  return inner;
}

Value Section::rest() const {
  Value others = Value::dict();
  for (const auto& [key, value] : mapping_.entries()) {
    if (!std::ranges::contains(known_, key.str())) others.as_dict().set(key.str(), value);
  }
  return others;
}

void Section::finish() const {
  const Value others = rest();
  if (!others.truthy()) return;
  const std::string name = others.entries().front().key.str();
  const std::string guess = did_you_mean(name, known_);
  throw Error("invalid-config", fmt::format("`{}` has no setting '{}'", path_, name))
      .at(place_of(name))
      .hint(guess.empty() ? "docs/loading.md lists the settings" : guess);
}

Error Section::invalid(std::string_view key, std::string_view problem) const {
  const std::string_view name = main_spelling(key);
  return Error("invalid-config", fmt::format("`{}.{}` {}", path_, name, problem))
      .at(place_of(spelling_of(key)));
}

std::string_view Section::spelling_of(std::string_view key) const {
  for (const std::string_view spelling : split(key, '|')) {
    if (!mapping_.get(spelling).is_undefined()) return spelling;
  }
  return main_spelling(key);
}

std::vector<std::string> Section::keys_to(std::string_view spelling) const {
  if (const auto found = gathered_keys_.find(spelling); found != gathered_keys_.end()) return found->second;
  std::vector<std::string> keys = keys_;
  keys.emplace_back(spelling);
  return keys;
}

void Section::note(std::string_view key, std::vector<std::string> keys) const {
  const std::string name = fmt::format("{}.{}", path_, key);
  if (places_ != nullptr && name.starts_with(load_prefix))
    places_->note(name.substr(load_prefix.size()), std::move(keys));
}

Span Section::place_of(std::string_view spelling) const {
  return places_ == nullptr ? near_ : places_->of_keys(keys_to(spelling));
}

}  // namespace lauter::load
