#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/value.h"

namespace lauter::jinja {

/// A keyword argument of a call, as text in several forms.
struct WrittenArgument {
  std::string name;
  /// To the letter.
  std::string source;
  /// As Jinja2 prints its syntax tree: `Const(value='table')`.
  std::string tree;
  /// With regular spacing and quotes. Filters, tests, arithmetic and conditionals are in the form of `tree`.
  std::string regular;
  /// Undefined unless it is made of literals only.
  Value literal;
};

/// The keyword arguments of the template's first call of `callee`, whether or not that call would run.
/// Throws a "jinja-syntax" Error if `text` is not a valid template.
std::vector<WrittenArgument> keywords_of_first_call(std::string_view text, std::string_view callee);

}  // namespace lauter::jinja
