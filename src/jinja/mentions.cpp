#include "jinja/mentions.h"

#include <algorithm>
#include <utility>

#include "base/object.h"
#include "base/text.h"
#include "jinja/macro.h"
#include "jinja/syntax/parser.h"

namespace lauter::jinja {
namespace {

const Node& value_of_argument(const Node& argument) {
  return argument.kind == NodeKind::Keyword ? argument[0] : argument;
}

void add_joined_strings(const Node& expression, std::vector<std::string>& pieces) {
  if (expression.kind == NodeKind::Literal && expression.value.is_string())
    pieces.push_back(expression.value.str());
  const bool adds =
      expression.kind == NodeKind::Arithmetic && expression.option == std::to_underlying(Operator::Add);
  if (expression.kind != NodeKind::Concat && !adds) return;
  for (const Node* operand : expression.children) add_joined_strings(*operand, pieces);
}

class MentionFinder {
 public:
  Mentions find(const Node& root) && {
    visit(root);
    std::erase_if(found_.values,
                  [&](std::string_view name) { return assigned_.contains(name.substr(0, name.find('.'))); });
    return std::move(found_);
  }

 private:
  void visit(const Node& node) {
    Nodes children = node.children;
    std::string name;
    if (append_dotted_name(name, node)) {
      found_.values.push_back(std::move(name));
      return;
    }
    if (node.kind == NodeKind::Call && append_dotted_name(name, node[0])) {
      children = children.subspan(1);
      add_call(std::move(name), children);
    } else if (node.kind == NodeKind::Literal && node.value.is_string()) {
      found_.strings.push_back(node.value.str());
    } else if (node.kind == NodeKind::Parameter || (node.kind == NodeKind::NameTarget && !reads_itself_)) {
      assigned_.emplace(node.name());
    }
    for (const Node* child : children) {
      // In `set rate = pick(rate)` the name is read before it is assigned.
      reads_itself_ = node.kind == NodeKind::Set && node[0].kind == NodeKind::NameTarget &&
                      reads(node[1], node[0].name());
      if (child != nullptr) visit(*child);
    }
  }

  static bool reads(const Node& expression, std::string_view name) {
    return (expression.kind == NodeKind::Name && expression.name() == name) ||
           std::ranges::any_of(expression.children,
                               [&](const Node* child) { return child != nullptr && reads(*child, name); });
  }

  void add_call(std::string callee, Nodes arguments) {
    Mentions::Call& call = found_.calls.emplace_back(std::move(callee));
    if (arguments.empty()) return;
    call.first = literal_value(value_of_argument(*arguments[0]));
    if (arguments.size() > 1) call.second = literal_value(value_of_argument(*arguments[1]));
    if (call.first.is_undefined()) add_joined_strings(value_of_argument(*arguments[0]), call.pieces);
  }

  Mentions found_;
  StringSet assigned_;
  /// Whether the target being visited is given a value that is made from its own name.
  bool reads_itself_ = false;
};

}  // namespace

Mentions find_mentions(std::string_view text) {
  const TemplateText source(text, {});
  NodeArena arena(arena_size_for(source));
  return MentionFinder().find(parse_template(source, arena));
}

Mentions Macro::mentions() const {
  const TemplateText source = definition_text();
  NodeArena arena(arena_size_for(source));
  return MentionFinder().find(parse_definition(source, arena));
}

std::vector<std::vector<Value>> find_printed_calls(std::string_view text, std::string_view callee) {
  const TemplateText source(text, {});
  NodeArena arena(arena_size_for(source));
  std::vector<std::vector<Value>> calls;
  for (const Node* statement : parse_template(source, arena).children) {
    if (statement->kind != NodeKind::Output) continue;
    const Node& call = (*statement)[0];
    if (call.kind != NodeKind::Call || call[0].kind != NodeKind::Name || call[0].name() != callee) continue;
    std::vector<Value>& arguments = calls.emplace_back();
    for (const Node* argument : call.children.subspan(1)) {
      if (argument->kind == NodeKind::Literal) arguments.push_back(argument->value);
    }
  }
  return calls;
}

}  // namespace lauter::jinja
