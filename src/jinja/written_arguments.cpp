#include "jinja/written_arguments.h"

#include <fmt/format.h>

#include <array>

#include "base/text.h"
#include "jinja/syntax/parser.h"

namespace lauter::jinja {
namespace {

// These follow the orders of Operator and Comparison.
constexpr std::array operator_classes{"Add", "Sub", "Mul", "Div", "FloorDiv", "Mod", "Pow"};
constexpr std::array comparison_words{"eq", "ne", "lt", "lteq", "gt", "gteq", "in", "notin"};
constexpr std::array comparison_signs{"==", "!=", "<", "<=", ">", ">=", "in", "not in"};

using Spell = std::string (*)(const Node*);

std::string spell_each(Nodes nodes, Spell spell, std::string_view separator = ", ") {
  std::vector<std::string> parts;
  for (const Node* node : nodes) parts.push_back(spell(node));
  return join(parts, separator);
}

std::string spell_pairs(const Node& dict, Spell spell, fmt::format_string<std::string, std::string> form) {
  std::vector<std::string> pairs;
  for (std::size_t at = 0; at < dict.children.size(); at += 2)
    pairs.push_back(fmt::format(form, spell(dict.children[at]), spell(dict.children[at + 1])));
  return join(pairs, ", ");
}

std::string as_tree(const Node* node);

/// The last four fields of a call, a filter or a test.
std::string arguments_as_tree(const Node& call) {
  std::vector<const Node*> positional;
  std::vector<const Node*> keywords;
  const Node* spread = nullptr;
  const Node* spread_keywords = nullptr;
  for (const Node* argument : call.children.subspan(1)) {
    if (argument->kind == NodeKind::Spread) {
      spread = argument->children[0];
    } else if (argument->kind == NodeKind::SpreadKeywords) {
      spread_keywords = argument->children[0];
    } else {
      (argument->kind == NodeKind::Keyword ? keywords : positional).push_back(argument);
    }
  }
  return fmt::format("args=[{}], kwargs=[{}], dyn_args={}, dyn_kwargs={}", spell_each(positional, as_tree),
                     spell_each(keywords, as_tree), as_tree(spread), as_tree(spread_keywords));
}

/// Jinja2 nests `a and b and c` to the left.
std::string chain_as_tree(std::string_view kind, Nodes operands) {
  std::string tree = as_tree(operands.front());
  for (const Node* operand : operands.subspan(1))
    tree = fmt::format("{}(left={}, right={})", kind, tree, as_tree(operand));
  return tree;
}

std::string as_tree(const Node* node) {
  if (node == nullptr) return "None";
  const Nodes children = node->children;
  const auto child = [&](std::size_t index) { return as_tree(children[index]); };
  switch (node->kind) {
    using enum NodeKind;
    case Literal:
      return fmt::format("Const(value={})", node->value.repr());
    case Name:
      return fmt::format("Name(name={}, ctx='load')", node->value.repr());
    case List:
      return fmt::format("List(items=[{}])", spell_each(children, as_tree));
    case Tuple:
      return fmt::format("Tuple(items=[{}], ctx='load')", spell_each(children, as_tree));
    case Dict:
      return fmt::format("Dict(items=[{}])", spell_pairs(*node, as_tree, "Pair(key={}, value={})"));
    case Attribute:
      return fmt::format("Getattr(node={}, attr={}, ctx='load')", child(0), node->value.repr());
    case Item:
      return fmt::format("Getitem(node={}, arg={}, ctx='load')", child(0), child(1));
    case Slice:
      return fmt::format("Getitem(node={}, arg=Slice(start={}, stop={}, step={}), ctx='load')", child(0),
                         child(1), child(2), child(3));
    case Call:
      return fmt::format("Call(node={}, {})", child(0), arguments_as_tree(*node));
    case Filter:
    case Test:
      return fmt::format("{}(node={}, name={}, {})", node->kind == Filter ? "Filter" : "Test", child(0),
                         node->value.repr(), arguments_as_tree(*node));
    case Arithmetic:
      return chain_as_tree(operator_classes.at(node->option), children);
    case And:
      return chain_as_tree("And", children);
    case Or:
      return chain_as_tree("Or", children);
    case Negate:
      return fmt::format("Neg(node={})", child(0));
    case Plus:
      return fmt::format("Pos(node={})", child(0));
    case Not:
      return fmt::format("Not(node={})", child(0));
    case Concat:
      return fmt::format("Concat(nodes=[{}])", spell_each(children, as_tree));
    case Compare:
      return fmt::format("Compare(expr={}, ops=[{}])", child(0), spell_each(children.subspan(1), as_tree));
    case CompareWith:
      return fmt::format("Operand(op='{}', expr={})", comparison_words.at(node->option), child(0));
    case Conditional:
      return fmt::format("CondExpr(test={}, expr1={}, expr2={})", child(0), child(1), child(2));
    case Keyword:
      return fmt::format("Keyword(key={}, value={})", node->value.repr(), child(0));
    default:
      return {};  // No other kind stands in an argument.
  }
}

std::string as_regular_text(const Node* node) {
  const Nodes children = node->children;
  const auto child = [&](std::size_t index) { return as_regular_text(children[index]); };
  const auto all = [&](std::string_view between) { return spell_each(children, as_regular_text, between); };
  switch (node->kind) {
    using enum NodeKind;
    case Literal:
      return node->value.repr();
    case Name:
      return node->value.str();
    case List:
      return fmt::format("[{}]", all(", "));
    case Tuple:
      return fmt::format("({}{})", all(", "), children.size() == 1 ? "," : "");
    case Dict:
      return fmt::format("{{{}}}", spell_pairs(*node, as_regular_text, "{}: {}"));
    case Attribute:
      return fmt::format("{}.{}", child(0), node->name());
    case Item:
      return fmt::format("{}[{}]", child(0), child(1));
    case Slice:
      return fmt::format("{}[Slice(start={}, stop={}, step={})]", child(0), as_tree(children[1]),
                         as_tree(children[2]), as_tree(children[3]));
    case Call:
      return fmt::format("{}({})", child(0), spell_each(children.subspan(1), as_regular_text));
    case Keyword:
      return fmt::format("{}={}", node->name(), child(0));
    case Spread:
      return "*" + child(0);
    case SpreadKeywords:
      return "**" + child(0);
    case And:
      return all(" and ");
    case Or:
      return all(" or ");
    case Concat:
      return all(" ~ ");
    case Negate:
      return "-" + child(0);
    case Not:
      return "not " + child(0);
    case Compare:
      return all(" ");
    case CompareWith:
      return fmt::format("{} {}", comparison_signs.at(node->option), child(0));
    default:
      return as_tree(node);
  }
}

const Node* find_first_call(const Node& node, std::string_view callee) {
  if (node.kind == NodeKind::Call && node[0].kind == NodeKind::Name && node[0].name() == callee) return &node;
  for (const Node* child : node.children) {
    if (const Node* call = child != nullptr ? find_first_call(*child, callee) : nullptr) return call;
  }
  return nullptr;
}

}  // namespace

std::vector<WrittenArgument> keywords_of_first_call(std::string_view text, std::string_view callee) {
  const TemplateText source(text, {});
  NodeArena arena(arena_size_for(source));
  const Node* call = find_first_call(parse_template(source, arena), callee);
  std::vector<WrittenArgument> keywords;
  for (const Node* argument : call != nullptr ? call->children : Nodes()) {
    if (argument->kind != NodeKind::Keyword) continue;
    const Node* value = argument->children[0];
    keywords.push_back({.name = argument->value.str(),
                        .source = std::string(source.text(value->range)),
                        .tree = as_tree(value),
                        .regular = as_regular_text(value),
                        .literal = literal_value(*value)});
  }
  return keywords;
}

}  // namespace lauter::jinja
