#include <fmt/format.h>

#include <algorithm>

#include "base/big_int.h"
#include "base/diagnostic.h"
#include "base/nesting.h"
#include "base/text.h"
#include "jinja/library/library.h"
#include "jinja/library/strings.h"
#include "jinja/operators.h"

namespace lauter::jinja {
namespace {

/// Indexes a string by character.
class Characters {
 public:
  explicit Characters(std::string_view text) : text_(text) {
    if (count_characters(text) == text.size()) return;
    for (std::size_t i = 0; i < text.size(); ++i) {
      if ((static_cast<unsigned char>(text[i]) & 0xC0) != 0x80) offsets_.push_back(i);
    }
    offsets_.push_back(text.size());
  }

  std::size_t size() const { return offsets_.empty() ? text_.size() : offsets_.size() - 1; }
  std::string_view operator[](std::size_t index) const { return between(index, index + 1); }
  std::string_view between(std::size_t begin, std::size_t end) const {
    return text_.substr(offset(begin), offset(end) - offset(begin));
  }

 private:
  std::size_t offset(std::size_t index) const { return offsets_.empty() ? index : offsets_[index]; }

  std::string_view text_;
  std::vector<std::size_t> offsets_;  // empty for ASCII
};

/// Negative indexes count from the end.
std::optional<std::size_t> resolve_index(const Value& key, std::size_t size) {
  if (!key.is_int() && !key.is_bool()) return std::nullopt;
  const std::int64_t index = key.as_int() + (key.as_int() < 0 ? static_cast<std::int64_t>(size) : 0);
  return index >= 0 && std::cmp_less(index, size) ? std::optional(static_cast<std::size_t>(index))
                                                  : std::nullopt;
}

Value get_item_only(const Value& object, const Value& key) {
  if (object.is_dict()) {
    const Value* found = is_hashable(key) ? object.as_dict().find(key) : nullptr;
    return found ? *found : Value();
  }
  if (object.is_sequence()) {
    const auto index = resolve_index(key, object.items().size());
    return index ? object.items()[*index] : Value();
  }
  if (object.is_string() && !key.is_string()) {
    const Characters characters(object.as_string());
    const auto index = resolve_index(key, characters.size());
    return index ? text_like(object, characters[*index]) : Value();
  }
  return object.is_object() ? object.as_object().item(key) : Value();
}

const Value& require_lenient(const Value& undefined) {
  if (!undefined.is_lenient()) throw_undefined(undefined);
  return undefined;
}

/// The positions that a slice picks.
struct Steps {
  std::int64_t first;
  std::int64_t step;
  std::size_t count;

  std::size_t operator[](std::size_t i) const {
    return static_cast<std::size_t>(first + static_cast<std::int64_t>(i) * step);
  }
};

std::int64_t slice_number(const Value& part, std::int64_t if_none) {
  constexpr std::int64_t far_index = std::int64_t{1} << 60;
  if (part.is_none()) return if_none;
  if (is_big_int(part)) return compare_integers(part, 0) < 0 ? -far_index : far_index;
  if (part.is_int() || part.is_bool()) return std::clamp(part.as_int(), -far_index, far_index);
  if (part.is_undefined()) throw_undefined(part);
  throw Error("type-error", fmt::format("the bounds of a slice must be integers, not {}", part.type_name()));
}

Steps resolve_slice(std::size_t size, const Value& start, const Value& stop, const Value& step_value) {
  const std::int64_t step = slice_number(step_value, 1);
  if (step == 0) throw Error("value-error", "the step of a slice cannot be zero");
  const auto length = static_cast<std::int64_t>(size);
  const std::int64_t lowest = step > 0 ? 0 : -1;
  const auto bound = [&](const Value& part, bool defaults_to_end) {
    const std::int64_t index = slice_number(part, defaults_to_end ? length : -length - 1);
    return std::clamp(index < 0 ? index + length : index, lowest, length + lowest);
  };
  const std::int64_t first = bound(start, step < 0);
  const std::int64_t distance = (bound(stop, step > 0) - first) * (step > 0 ? 1 : -1);
  return {first, step, distance > 0 ? static_cast<std::size_t>((distance - 1) / std::abs(step) + 1) : 0};
}

Value slice_string(const Value& string, const Value& start, const Value& stop, const Value& step) {
  const Characters characters(string.as_string());
  const Steps steps = resolve_slice(characters.size(), start, stop, step);
  if (steps.step == 1) return text_like(string, characters.between(steps[0], steps[steps.count]));
  std::string text;
  for (std::size_t i = 0; i < steps.count; ++i) text += characters[steps[i]];
  return text_like(string, text);
}

/// A row or a range, say, but not a mapping or a generator.
bool is_indexed_object(const Value& value) {
  if (!value.is_object()) return false;
  Object& object = value.as_object();
  const auto size = object.size();
  return object.is_iterable() && size && (*size == 0 || !object.item(0).is_undefined());
}

}  // namespace

void throw_undefined(const Value& undefined) {
  const std::string_view name = undefined.undefined_name();
  throw Error("undefined",
              name.empty() ? "this uses an undefined value" : fmt::format("'{}' is undefined", name))
      .hint("check the spelling, or test it first with 'is defined'");
}

bool is_hashable(const Value& value) {
  if (!value.is_tuple()) return !value.is_list() && !value.is_dict() && !value.is_set();
  const NestingGuard guard;
  return std::ranges::all_of(value.items(), is_hashable);
}

Value get_attr_only(const Value& object, std::string_view name) {
  if (object.is_undefined()) {
    require_lenient(object);
    return name == "name" ? Value(object.undefined_name()) : Value::lenient_undefined(intern(name));
  }
  if (name.starts_with("__")) return {};
  return object.is_object() ? object.as_object().attr(name) : builtin_attribute(object, name);
}

Value get_attr(const Value& object, const Value& name) {
  Value value = get_attr_only(object, name.as_string());
  return value.is_undefined() && !object.is_undefined() ? get_item_only(object, name) : value;
}

Value get_item(const Value& object, const Value& key) {
  if (object.is_undefined()) return require_lenient(object);
  Value value = get_item_only(object, key);
  return value.is_undefined() && key.is_string() ? get_attr_only(object, key.as_string()) : value;
}

Value get_slice(const Value& object, const Value& start, const Value& stop, const Value& step) {
  if (object.is_undefined()) return require_lenient(object);
  if (object.is_string()) return slice_string(object, start, stop, step);
  if (!object.is_sequence() && !is_indexed_object(object)) {
    throw Error("type-error", fmt::format("a value of type {} cannot be sliced", object.type_name()))
        .hint(is_iterable(object) ? "make a list of it first, with '| list'" : "");
  }
  const Value sequence = to_sequence(object);
  const Steps steps = resolve_slice(sequence.items().size(), start, stop, step);
  std::vector<Value> items;
  items.reserve(steps.count);
  for (std::size_t i = 0; i < steps.count; ++i) items.push_back(sequence.items()[steps[i]]);
  return object.is_list() ? Value::list(std::move(items)) : Value::tuple(std::move(items));
}

bool is_iterable(const Value& value) {
  if (value.is_object()) return value.as_object().is_iterable();
  return !value.is_none() && !value.is_number();
}

Value to_sequence(const Value& value) {
  if (value.is_sequence()) return value;
  if (value.is_object()) {
    if (auto items = value.as_object().iterate()) return Value::list(std::move(*items));
  }
  if (value.is_object() || !is_iterable(value)) {
    throw Error("type-error", fmt::format("a value of type {} has no items to loop over", value.type_name()));
  }
  std::vector<Value> items;
  if (value.is_string()) {
    if (value.as_string().size() > max_items) check_item_count(count_characters(value.as_string()));
    const Characters characters(value.as_string());
    items.reserve(characters.size());
    for (std::size_t i = 0; i < characters.size(); ++i) items.emplace_back(characters[i]);
  } else {
    items.reserve(value.entries().size());
    for (const DictEntry& entry : value.entries()) items.push_back(entry.key);
  }
  return Value::list(std::move(items));
}

std::size_t length(const Value& value) {
  if (value.is_sequence()) return value.items().size();
  if (value.is_string()) return count_characters(value.as_string());
  if (value.is_dict() || value.is_set() || value.is_undefined()) return value.entries().size();
  if (const auto size = value.is_object() ? value.as_object().size() : std::nullopt) return *size;
  throw Error("type-error", fmt::format("a value of type {} has no length", value.type_name()))
      .hint(is_iterable(value) ? "make a list of it first, with '| list'" : "");
}

}  // namespace lauter::jinja
