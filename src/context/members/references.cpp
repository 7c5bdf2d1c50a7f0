// `ref`, `source`, `function` and `metric`. Parsing notes each call; running resolves it.

#include <fmt/format.h>

#include <algorithm>

#include "context/adapter/relation_value.h"
#include "context/fields_object.h"
#include "context/members/members.h"
#include "context/runtime_config.h"
#include "project/projection.h"
#include "warehouse/engine.h"

namespace lauter::context {
namespace {

using project::Node;
using project::ResourceType;

/// The one or two positional arguments of a call.
project::NamedCall read_call(std::string_view function, const Args& args, std::size_t fewest,
                             std::string_view usage) {
  const std::size_t count = args.positional.size();
  if (count < fewest || count > 2)
    throw Error("bad-arguments", fmt::format("{}() takes {}", function, usage));
  project::NamedCall call{.arguments = {}, .span = jinja::current_argument_span(count - 1)};
  for (const Value& argument : args.positional) {
    if (!argument.is_string()) {
      throw Error("bad-arguments",
                  fmt::format("{}() takes names as text, but got {}", function, argument.type_name()))
          .hint(argument.is_undefined() ? "put quotes around the name" : "");
    }
    call.arguments.emplace_back(argument.as_string());
  }
  return call;
}

project::NamedCall read_packaged_call(std::string_view function, const Args& args) {
  return read_call(function, args, 1, "a name, or a package and a name");
}

std::string_view package_in(const project::NamedCall& call) {
  return call.arguments.size() == 2 ? std::string_view(call.arguments.front()) : "";
}

Error not_found(const Scope& scope, std::string_view kind, const project::NamedCall& call) {
  const project::Manifest& manifest = scope.invocation().manifest;
  const std::string& name = call.arguments.back();
  const bool is_disabled = std::ranges::contains(manifest.disabled, name, &Node::name);
  std::vector<std::string_view> names;
  for (const Node& node : manifest.nodes) {
    if (kind == "model" ? node.is_refable() : to_string(node.type) == kind) names.emplace_back(node.name);
  }
  return Error(fmt::format("unknown-{}", kind == "model" ? "ref" : kind),
               fmt::format("no {} named '{}'", kind, join(call.arguments, ".")))
      .at(call.span)
      .hint(is_disabled ? "it is disabled; set `enabled: true` for it" : did_you_mean(name, names));
}

/// While parsing, every reference stands for the node that makes it.
warehouse::Relation placeholder(const Scope& scope) {
  return scope.spec().node ? relation_of(*scope.spec().node, scope.invocation().settings)
                           : relation_of(Node(), scope.invocation().settings);
}

Value resolve(Scope& scope, const Node& target) {
  const ScopeSpec& spec = scope.spec();
  if (spec.relations) return relation_value(spec.relations->resolve(target, spec.node));
  const project::Settings& settings = scope.invocation().settings;
  return relation_value(target.is_ephemeral()
                            ? warehouse::Relation::ephemeral(settings.profile.engine->dialect(), target.alias)
                            : relation_of(target, settings));
}

/// A node may only read what the graph put before it.
void check_declared(const Node* reader, const Node& target, Span span) {
  if (!reader && target.is_ephemeral()) {
    throw Error("ephemeral-ref",
                fmt::format("an operation cannot read the ephemeral model '{}'", target.name))
        .at(span)
        .hint("materialize it as a view or a table");
  }
  if (!reader || reader->type == ResourceType::Source || reader->type == ResourceType::Function) return;
  if (std::ranges::contains(reader->parents, target.id)) return;
  throw Error("undeclared-ref", fmt::format("'{}' reads '{}', but that ref() did not run while parsing",
                                            reader->name, target.name))
      .at(span)
      .hint(fmt::format("add the line `-- depends_on: {{{{ ref('{}') }}}}` outside any `if`", target.name));
}

Value ref(const Args& args) {
  const project::NamedCall named = read_packaged_call("ref", args);
  project::RefCall call{.name = named.arguments.back(), .span = named.span};
  if (named.arguments.size() == 2) call.package = named.arguments.front();
  call.version =
      args.keyword("version").truthy() ? args.keyword("version") : args.keyword("v").value_or(Value::none());
  if (!call.version.is_none() && !call.version.is_string() && !call.version.is_number()) {
    throw Error("bad-arguments",
                fmt::format("a version is text or a number, not {}", call.version.type_name()));
  }
  Scope& scope = Scope::current();
  if (scope.is_parsing()) {
    scope.spec().record->refs.push_back(std::move(call));
    return relation_value(placeholder(scope));
  }
  const Node* target = scope.invocation().manifest.find_ref(call, scope.spec().package);
  if (!target) throw not_found(scope, "model", named);
  check_declared(scope.spec().node, *target, call.span);
  if (target->is_ephemeral()) scope.note_ephemeral_parent(*target);
  return resolve(scope, *target);
}

Value source(const Args& args) {
  project::NamedCall call = read_call("source", args, 2, "the names of a source and of its table");
  Scope& scope = Scope::current();
  if (scope.is_parsing()) {
    scope.spec().record->sources.push_back(std::move(call));
    return relation_value(placeholder(scope));
  }
  const Node* target =
      scope.invocation().manifest.find_source(call.arguments[0], call.arguments[1], scope.spec().package);
  if (!target) throw not_found(scope, "source", call);
  return resolve(scope, *target);
}

const Node& find_named(const Scope& scope, ResourceType type, const project::NamedCall& call) {
  const Node* target = scope.invocation().manifest.find_named(type, call.arguments.back(), package_in(call),
                                                              scope.spec().package);
  if (!target) throw not_found(scope, to_string(type), call);
  return *target;
}

Value function(const Args& args) {
  project::NamedCall call = read_packaged_call("function", args);
  Scope& scope = Scope::current();
  if (!scope.is_parsing()) return resolve(scope, find_named(scope, ResourceType::Function, call));
  scope.spec().record->functions.push_back(std::move(call));
  warehouse::Relation relation = placeholder(scope);
  relation.type = "function";
  return relation_value(std::move(relation));
}

/// The `type` of what `metric()` gives. In dbt it is a member of an enum, and so equals no string.
class MetricType final : public Object {
 public:
  explicit MetricType(std::string word) : word_(std::move(word)) {}

  std::string_view type_name() const override { return "MetricType"; }
  Value attr(std::string_view name) override {
    if (name == "name") return to_upper(word_);
    return name == "value" ? Value(word_) : Value();
  }
  void append_str(std::string& out) const override { out += "MetricType." + to_upper(word_); }
  void append_repr(std::string& out) const override {
    out += fmt::format("<MetricType.{}: '{}'>", to_upper(word_), word_);
  }
  Value to_plain() const override { return word_; }
  bool equals(const Value& other) const override {
    const auto* type = other.object_if<MetricType>();
    return type != nullptr && type->word_ == word_;
  }
  std::uint32_t hash() const override { return hash_text(word_); }

 private:
  std::string word_;
};

Value metric(const Args& args) {
  project::NamedCall call = read_packaged_call("metric", args);
  Scope& scope = Scope::current();
  Value fields =
      Value::dict({{"package_name", call.arguments.size() == 2 ? Value(package_in(call)) : Value::none()}});
  const std::string name = call.arguments.back();
  if (scope.is_parsing()) {
    scope.spec().record->metrics.push_back(std::move(call));
  } else {
    fields =
        project::node_value(find_named(scope, ResourceType::Metric, call), nullptr, project::Audience::Graph);
    fields.as_dict().set("type", make_ref<MetricType>(fields.get("type").str()));
  }
  fields.as_dict().set("metric_name", name);
  return make_ref<FieldsObject>("MetricReference", std::move(fields), name);
}

/// One of the four functions. Packages read the project's settings off them.
class Resolver final : public Object {
 public:
  explicit Resolver(Value (*resolve_call)(const Args&)) : resolve_call_(resolve_call) {}

  std::string_view type_name() const override { return "Resolver"; }
  bool is_callable() const override { return true; }
  Value call(const Args& args) override { return resolve_call_(args); }
  Value attr(std::string_view name) override {
    if (name == "config") return runtime_config(Scope::current().invocation());
    return name == "model" ? Scope::current().model() : Value();
  }

 private:
  Value (*resolve_call_)(const Args&);
};

warehouse::SourceDescription describe_source(const Node& source) {
  Value properties = source.meta.is_dict() ? source.meta.as_dict().copy() : Value::dict();
  const Value& known = project::default_config(ResourceType::Source);
  for (const auto& [key, value] : source.config.entries()) {
    if (!known.as_dict().find(key)) properties.as_dict().set(key, value);
  }
  return {.name = source.name, .tags = Value::list_of(source.tags), .properties = std::move(properties)};
}

}  // namespace

warehouse::Relation relation_of(const Node& node, const project::Settings& settings) {
  const warehouse::Engine& engine = *settings.profile.engine;
  const warehouse::Dialect& dialect = engine.dialect();
  const bool is_source = node.type == ResourceType::Source;
  // The project's `quoting` is about what it builds, so it does not reach sources.
  const warehouse::Policy quoting =
      updated_policy(dialect.quoting, is_source ? node.details.get("quoting") : settings.quoting);
  warehouse::Relation relation =
      warehouse::Relation::named(dialect, node.database, node.schema, node.alias, quoting);
  if (node.type == ResourceType::Function) relation.type = "function";
  return is_source ? engine.source_relation(std::move(relation), describe_source(node)) : relation;
}

std::string cte_name(const Node& ephemeral) { return warehouse::ephemeral_name(ephemeral.alias); }

void add_references(Members& members) {
  members.constant(Surface::Code, "ref", make_ref<Resolver>(ref));
  members.constant(Surface::Code, "source", make_ref<Resolver>(source));
  members.constant(Surface::Code, "function", make_ref<Resolver>(function));
  members.constant(Surface::Code, "metric", make_ref<Resolver>(metric));
}

}  // namespace lauter::context
