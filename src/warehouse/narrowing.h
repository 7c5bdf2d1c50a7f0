#pragma once

#include <optional>
#include <string>
#include <string_view>

// Engines round and cut without a word when they cast. This says which casts can, from the types alone.

namespace lauter::warehouse {

/// How to find the values that a cast would alter, and what to do about them. All fields are SQL.
struct Narrowing {
  /// A type in which a value can be compared with its cast. Empty if the cast alters every value.
  std::string compared_as = {};
  /// The range of the narrower type. A value outside it must not be cast, since that is an error. Both are
  /// empty if no value can lie outside.
  std::string lowest = {};
  std::string highest = {};
  /// Whether the values are text that becomes a number, and so may lose leading zeros.
  bool drops_zeros = false;
  /// A type that holds the new values, and probably the old ones too. Empty if there is none of the same
  /// kind.
  std::string wider = {};
};

/// For a cast from the type `given` to the type `held`. Nothing if it is exact whenever it succeeds.
std::optional<Narrowing> narrowing(std::string_view given, std::string_view held);

/// `type` itself if it holds the value that is written as `literal` without rounding or cutting it, and else
/// a type of the same kind that does. A literal of another kind is left for the engine to refuse.
std::string type_for_literal(std::string_view literal, std::string_view type);

}  // namespace lauter::warehouse
