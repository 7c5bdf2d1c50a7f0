#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/diagnostic.h"
#include "load/settings.h"

namespace lauter::load {

/// A mapping within a load's settings. A key is given with all its spellings, the documented one first:
/// "key|primary_key". What is wrong throws "invalid-config".
class Section {
 public:
  /// The mapping `meta.lauter`. It notes in `places`, which must outlive it, where each setting is written.
  Section(Value mapping, SettingPlaces& places);
  /// A mapping that is written in no one place. `path` names it in messages.
  Section(Value mapping, std::string path, Span near);

  /// Undefined if absent or null. Marks the key as known.
  Value get(std::string_view key);
  bool has(std::string_view key) { return !get(key).is_undefined(); }
  /// Empty if absent.
  std::string text(std::string_view key);
  /// One text counts as a list of one.
  std::vector<std::string> texts(std::string_view key);
  /// False if absent.
  bool flag(std::string_view key);
  std::optional<std::int64_t> count(std::string_view key);
  std::optional<JsonPath> json_path(std::string_view key);
  /// A mapping of texts that may hold placeholders. A list gives its name several times.
  NamedTexts named_texts(std::string_view key);
  /// A program and its arguments, which may hold placeholders; none if absent.
  std::vector<Value> arguments(std::string_view key);
  /// The position of the value among `choices`, each with its spellings.
  std::optional<std::size_t> choice(std::string_view key, std::initializer_list<std::string_view> choices);
  /// A value that is no mapping stands for the mapping `{main_key: value}`, if there is such a key.
  Section section(std::string_view key, std::string_view main_key = {});
  /// A section under `key` whose entries were gathered from `owners`, or from their sections of that key.
  Section gathered(std::string_view key, Value mapping, std::initializer_list<const Section*> owners) const;

  /// A dict of the entries that nobody asked for.
  Value rest() const;
  /// Throws if there are any.
  void finish() const;
  /// `problem` follows the key's name: "must be a list".
  Error invalid(std::string_view key, std::string_view problem) const;

 private:
  /// The first spelling of `key` that the mapping has; else the documented one.
  std::string_view spelling_of(std::string_view key) const;
  /// The keys that lead to one of its entries in the user's file.
  std::vector<std::string> keys_to(std::string_view spelling) const;
  void note(std::string_view key, std::vector<std::string> keys) const;
  Span place_of(std::string_view spelling) const;

  Value mapping_;
  std::string path_;
  Span near_;
  SettingPlaces* places_ = nullptr;
  /// The keys that lead to the mapping, as they are written.
  std::vector<std::string> keys_;
  /// Only for a gathered section: the keys that lead to each entry.
  std::map<std::string, std::vector<std::string>, std::less<>> gathered_keys_;
  std::vector<std::string_view> known_;
};

/// Reads `from.http`.
HttpSource read_http_settings(Section http);

}  // namespace lauter::load
