#pragma once

#include <algorithm>
#include <memory_resource>
#include <span>

#include "base/value.h"
#include "jinja/static_calls.h"
#include "jinja/syntax/template_text.h"

namespace lauter::jinja {

/// Each comment lists the node's children in order; `?` marks one that may be null.
enum class NodeKind : std::uint8_t {
  // Expressions
  Literal,       // none; has a value
  Name,          // none; has a name
  List,          // items
  Tuple,         // items
  Dict,          // key, value, key, value…
  Attribute,     // object; has a name
  Item,          // object, key
  Slice,         // object, start?, stop?, step?
  Call,          // callee, arguments
  Filter,        // subject, arguments; has a name
  Test,          // subject, arguments; has a name
  Arithmetic,    // left, right; `option` is an Operator
  Negate,        // operand
  Plus,          // operand
  Not,           // operand
  And,           // operands
  Or,            // operands
  Concat,        // operands
  Compare,       // left, one or more CompareWith
  CompareWith,   // right; `option` is a Comparison
  Conditional,   // test, value if true, value if false?
  CapturedText,  // none; what the filters of a `set` or `filter` block apply to

  // Arguments that are not positional. They follow those that are, in this order.
  Keyword,         // value; has a name
  Spread,          // iterable
  SpreadKeywords,  // mapping

  // What is assigned to
  NameTarget,       // none; has a name
  AttributeTarget,  // the namespace's Name; has the attribute's name
  TupleTarget,      // targets
  Parameter,        // default?; has a name
  Parameters,       // each Parameter
  Options,          // each option of a definition, as a Parameter

  // Statements
  Body,         // statements
  Text,         // none
  LineBreak,    // none
  Output,       // value
  Do,           // value
  If,           // test, Body, test, Body…, and perhaps the Body of `else`
  For,          // target, iterable, Body, Body of `else`?, filter?; `option` is 1 if recursive
  Set,          // target, value
  SetBlock,     // target, value made from CapturedText, Body
  FilterBlock,  // Body, value made from CapturedText
  With,         // TupleTarget, Tuple of as many values, Body
  Macro,        // Parameters, Body, Options; has a name
  CallBlock,    // Call, Parameters, Body
  Break,        // none
  Continue,     // none
  Unsupported,  // none; has the tag's name
};

struct Node;
using Nodes = std::span<const Node* const>;

/// A node of a syntax tree. It lives in a NodeArena and is never destroyed.
struct Node {
  NodeKind kind;
  std::uint8_t option = 0;
  /// The longest path down to a leaf. The parser bounds it, so passes over a tree may recurse.
  std::uint16_t height = 1;
  Range range;
  /// An interned name, or an immortal literal.
  Value value;
  Nodes children;

  /// A child that cannot be null.
  const Node& operator[](std::size_t index) const { return *children[index]; }
  std::string_view name() const { return value.as_string(); }
};

using NodeArena = std::pmr::monotonic_buffer_resource;

/// A first block of memory that holds the tree of a typical template of this size.
inline std::size_t arena_size_for(const TemplateText& source) {
  return std::clamp<std::size_t>(source.text().size() * 8, 1 << 10, 1 << 16);
}

/// Appends "a.b.c". False unless `node` is a name followed by any number of attributes.
bool append_dotted_name(std::string& out, const Node& node);

/// The value of an expression that is made of literals only; undefined for any other.
Value literal_value(const Node& expression);

/// An argument, or an option of a definition, as it is written. `expression` may be null.
StaticArgument describe_argument(std::string_view name, const Node* expression, const TemplateText& source);

/// Appends the calls in the tree under `node`.
void collect_calls(const Node& node, const TemplateText& source, std::vector<StaticCall>& calls);

}  // namespace lauter::jinja
