#include "jinja/syntax/tree.h"

#include "jinja/operators.h"

namespace lauter::jinja {
namespace {

Value literal_sequence(const Node& node) {
  std::vector<Value> items;
  items.reserve(node.children.size());
  for (const Node* child : node.children) {
    if (items.emplace_back(literal_value(*child)).is_undefined()) return {};
  }
  return node.kind == NodeKind::List ? Value::list(std::move(items)) : Value::tuple(std::move(items));
}

Value literal_dict(const Node& node) {
  Value dict = Value::dict();
  for (std::size_t i = 0; i < node.children.size(); i += 2) {
    Value key = literal_value(node[i]);
    Value value = literal_value(node[i + 1]);
    if (key.is_undefined() || value.is_undefined() || !is_hashable(key)) return {};
    dict.as_dict().set(std::move(key), std::move(value));
  }
  return dict;
}

Value signed_literal(const Node& node) {
  const Value& number = node[0].value;
  if (node[0].kind != NodeKind::Literal || !(number.is_int() || number.is_float() || number.is_object()))
    return {};
  return node.kind == NodeKind::Negate ? negate(number) : number;
}

void add_call(const Node& node, const TemplateText& source, std::vector<StaticCall>& calls) {
  StaticCall call{.callee = {}, .span = source.span(node.range), .positional = {}, .keywords = {}};
  if (!append_dotted_name(call.callee, node[0])) return;
  for (const Node* argument : node.children.subspan(1)) {
    if (argument->kind == NodeKind::Keyword) {
      call.keywords.push_back(describe_argument(argument->name(), argument->children[0], source));
    } else if (argument->kind != NodeKind::Spread && argument->kind != NodeKind::SpreadKeywords) {
      call.positional.push_back(describe_argument({}, argument, source));
    }
  }
  calls.push_back(std::move(call));
}

}  // namespace

bool append_dotted_name(std::string& out, const Node& node) {
  if (node.kind == NodeKind::Attribute) {
    if (!append_dotted_name(out, node[0])) return false;
    out += '.';
  } else if (node.kind != NodeKind::Name) {
    return false;
  }
  out += node.name();
  return true;
}

Value literal_value(const Node& expression) {
  switch (expression.kind) {
    case NodeKind::Literal:
      return expression.value;
    case NodeKind::List:
    case NodeKind::Tuple:
      return literal_sequence(expression);
    case NodeKind::Dict:
      return literal_dict(expression);
    case NodeKind::Negate:
    case NodeKind::Plus:
      return signed_literal(expression);
    default:
      return {};
  }
}

StaticArgument describe_argument(std::string_view name, const Node* expression, const TemplateText& source) {
  if (!expression) return {.name = name};
  return {.name = name, .literal = literal_value(*expression), .source = source.text(expression->range)};
}

void collect_calls(const Node& node, const TemplateText& source, std::vector<StaticCall>& calls) {
  if (node.kind == NodeKind::Call) add_call(node, source, calls);
  for (const Node* child : node.children) {
    if (child) collect_calls(*child, source, calls);
  }
}

}  // namespace lauter::jinja
