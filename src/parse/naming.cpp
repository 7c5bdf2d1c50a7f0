#include "parse/naming.h"

#include <fmt/format.h>

#include "context/scope.h"
#include "parse/project_files.h"
#include "project/projection.h"

namespace lauter::parse {
namespace {

using project::Node;

/// The `node` of the naming macros. Most read one or two of its fields, so the whole is made only on demand.
class NodeArgument final : public Object {
 public:
  explicit NodeArgument(const Node& node) : node_(&node) {}
  /// A macro may keep the object for longer than the node stays where it is.
  void detach() { node_ = nullptr; }

  std::string_view type_name() const override { return "Node"; }
  Value attr(std::string_view name) override {
    if (node_ == nullptr) return {};
    if (name == "name") return node_->name;
    if (name == "resource_type") return to_string(node_->type);
    if (name == "package_name") return node_->package_name;
    if (name == "version" && node_->type == project::ResourceType::Model) return node_->version;
    if (name == "fqn") return Value::list_of(node_->fqn);
    if (name == "path") return node_->path;
    if (name == "config") return node_->config.deep_copy();
    if (name == "identifier") return node_->alias;
    if (whole_.is_undefined()) whole_ = project::node_value(*node_, nullptr, project::Audience::Graph);
    return whole_.get(name);
  }

 private:
  const Node* node_;
  Value whole_;
};

/// Nothing if the built-in macro applies.
std::optional<Value> call_override(context::Invocation& invocation, std::string_view macro_name,
                                   const Node& node, const Value& custom) {
  if (!invocation.macros.is_overridden(macro_name)) return std::nullopt;
  const project::Macro* macro = invocation.macros.find(macro_name, node.package_name);
  if (macro == nullptr) return std::nullopt;
  context::ParseRecord unused;
  context::Scope scope(invocation,
                       {.package = macro->built_in ? invocation.settings.root().name : macro->package_name,
                        .record = &unused});
  const auto argument = make_ref<NodeArgument>(node);
  const std::array<Value, 2> arguments{custom, argument};
  try {
    const Value name = scope.call(macro->callable, {arguments});
    argument->detach();
    return name.is_missing() ? Value::none() : Value(strip(name.str()));
  } catch (Error& error) {
    argument->detach();
    throw error.at(macro->span);
  }
}

std::optional<std::string> database_of(context::Invocation& invocation, const Node& node,
                                       const Value& custom) {
  const Value name = call_override(invocation, "generate_database_name", node, custom)
                         .value_or(custom.value_or(invocation.settings.profile.target.get("database")));
  if (name.is_missing()) return std::nullopt;
  return std::string(trim(name.str()));
}

std::string schema_of(context::Invocation& invocation, const Node& node, const Value& custom) {
  if (const auto name = call_override(invocation, "generate_schema_name", node, custom)) {
    if (name->is_none() && invocation.options.flag("require_valid_schema_from_generate_schema_name")) {
      throw Error("invalid-config", fmt::format("`generate_schema_name` gives no schema for '{}'", node.name))
          .at(node.span)
          .hint("make each branch of that macro give a name");
    }
    return std::string(name->string_or(""));
  }
  const std::string base = invocation.settings.profile.target.get("schema").str();
  return custom.is_missing() ? base : fmt::format("{}_{}", base, trim(custom.str()));
}

std::string alias_of(context::Invocation& invocation, const Node& node, const Value& custom) {
  if (const auto name = call_override(invocation, "generate_alias_name", node, custom)) {
    return std::string(name->string_or(""));
  }
  if (custom.truthy()) return std::string(trim(custom.str()));
  if (!node.version.truthy()) return node.name;
  return fmt::format("{}_v{}", node.name, replace_all(node.version.str(), ".", "_"));
}

}  // namespace

void name_relation(context::Invocation& invocation, Node& node) {
  const auto custom = [&](std::string_view key) { return node.config.get(key).value_or(Value::none()); };
  node.database = database_of(invocation, node, custom("database"));
  node.schema = schema_of(invocation, node, custom("schema"));
  node.alias = alias_of(invocation, node, custom("alias"));
  if (node.type == project::ResourceType::Snapshot) {
    if (custom("target_database").truthy()) node.database = custom("target_database").str();
    if (custom("target_schema").truthy()) node.schema = custom("target_schema").str();
  }
  node.relation_name.reset();
  if (is_relational(node, invocation.options) && !node.is_ephemeral()) {
    node.relation_name = context::relation_of(node, invocation.settings).render();
  }
}

void give_default_names(const project::Settings& settings, Node& node) {
  const Value& database = settings.profile.target.get("database");
  if (!database.is_missing()) node.database = database.str();
  node.schema = settings.profile.target.get("schema").str();
  node.alias = node.name;
}

bool is_relational(const Node& node, const project::Options& options) {
  if (node.type != project::ResourceType::Test) return node.is_refable();
  return node.config.get("store_failures").truthy() || options.flag("store_failures");
}

}  // namespace lauter::parse
