// `var`, `env_var` and `doc`: text that is kept outside the template.

#include <fmt/format.h>

#include <algorithm>

#include "base/process.h"
#include "base/shared_values.h"
#include "context/members/members.h"
#include "context/secrets.h"

namespace lauter::context {
namespace {

bool has_default(const Args& args) {
  return args.positional.size() > 1 ||
         std::ranges::contains(args.keywords, Value("default"), &DictEntry::key);
}

const Value& visible_vars(Scope& scope) {
  Invocation& invocation = scope.invocation();
  return scope.spec().surface < Surface::Properties ? invocation.options.get("vars")
                                                    : invocation.vars_for(scope.spec().package);
}

/// Undefined if there is no such var.
Value find_var(Scope& scope, std::string_view name) {
  if (ParseRecord* record = scope.spec().record;
      record != nullptr && !std::ranges::contains(record->vars, name, &Value::as_string)) {
    record->vars.emplace_back(name);
  }
  if (const Value& overridden = scope.spec().overrides.get("vars").get(name); !overridden.is_undefined()) {
    return overridden.deep_copy();
  }
  const Value& value = visible_vars(scope).get(name);
  if (scope.spec().surface < Surface::Properties) return value.deep_copy();
  if (value.is_sequence() || value.is_dict()) lock_shared_values();
  return value;
}

Error missing_var(Scope& scope, std::string_view name) {
  std::vector<std::string_view> names;
  for (const DictEntry& entry : visible_vars(scope).entries()) names.push_back(entry.key.string_or(""));
  std::string hint = did_you_mean(name, names);
  if (hint.empty()) {
    hint = scope.spec().surface < Surface::Properties
               ? "this file sees only the vars given by --vars: pass it there, or give var() a default"
               : "set it under `vars` in dbt_project.yml or by --vars, or give var() a default";
  }
  return Error("missing-var", fmt::format("the var '{}' is not set", name))
      .at(jinja::current_argument_span())
      .hint(hint);
}

class Var final : public Object {
 public:
  std::string_view type_name() const override { return "Var"; }
  bool is_callable() const override { return true; }

  Value call(const Args& args) override {
    const auto [name, fallback] = args.bind("var", {"var_name", "default"}, 1);
    Scope& scope = Scope::current();
    const Surface surface = scope.spec().surface;
    Value value = find_var(scope, name.string_or(""));
    if (value.is_string() && surface != Surface::Properties && surface != Surface::Description) {
      return jinja::has_jinja(value.as_string())
                 ? Value(scope.render_text(value.as_string(), jinja::current_span()))
                 : value;
    }
    if (!value.is_undefined()) return value;
    if (has_default(args)) return fallback;
    // `deps` must work before anyone knows which vars the packages need.
    // A node is rendered again when it runs, but the macros that name it are not.
    const bool is_optional = surface == Surface::Code ? scope.is_parsing() && scope.spec().node != nullptr
                                                      : scope.invocation().options.which() == "deps";
    if (is_optional) return Value::none();
    throw missing_var(scope, name.str());
  }

  Value attr(std::string_view name) override {
    if (name != "has_var") return {};
    return method([](const Args& args) {
      return !find_var(Scope::current(), args.bind("has_var", {"var_name"})[0].as_string()).is_undefined();
    });
  }
};

Value env_var(const Args& args) {
  const auto [variable, fallback] = args.bind("env_var", {"var", "default"}, 1);
  const std::string_view name = variable.as_string();
  const ScopeSpec& spec = Scope::current().spec();
  if (const Value& overridden = spec.overrides.get("env_vars").get(name); !overridden.is_undefined())
    return overridden.deep_copy();
  if (name.starts_with(secret_prefix) && spec.surface != Surface::Secrets) {
    throw Error("secret-variable", fmt::format("the secret '{}' cannot be read here", name))
        .at(jinja::current_argument_span())
        .hint(
            "only profiles.yml and packages.yml may read secrets, so that none reaches the warehouse or an "
            "artifact");
  }
  if (const auto value = get_env(name)) return *value;
  if (has_default(args) && !fallback.is_none()) return fallback;
  throw Error("missing-env-var", fmt::format("the environment variable '{}' is not set", name))
      .at(jinja::current_argument_span())
      .hint("set it, or give env_var() a default as its second argument");
}

Value doc(const Args& args) {
  if (args.positional.empty() || args.positional.size() > 2) {
    throw Error("bad-arguments", "doc() takes a name, or a package and a name");
  }
  Scope& scope = Scope::current();
  Invocation& invocation = scope.invocation();
  const std::string_view name = args.positional.back().as_string();
  const std::string_view package = args.positional.size() == 2 ? args.positional.front().as_string() : "";
  const project::DocBlock* block = invocation.find_doc(name, package, scope.spec().package);
  if (!block) {
    std::vector<std::string_view> names;
    for (const project::DocBlock& known : invocation.manifest.docs) names.emplace_back(known.name);
    const std::string nearest = did_you_mean(name, names);
    throw Error("unknown-doc", fmt::format("no docs block named '{}'", name))
        .at(jinja::current_argument_span(args.positional.size() - 1))
        .hint(nearest.empty() ? fmt::format("define it in a .md file, with {{% docs {} %}}", name) : nearest);
  }
  if (scope.is_parsing()) scope.spec().record->docs.push_back(block->unique_id);
  return block->block_contents;
}

}  // namespace

void add_variables(Members& members) {
  members.constant(Surface::Secrets, "var", make_ref<Var>());
  members.function(Surface::Secrets, "env_var", env_var);
  members.per_scope(Surface::Description, "doc", [](Scope& scope) {
    static const Value function = make_function("doc", doc).make_immortal();
    return scope.spec().surface == Surface::Description ? function : Value();
  });
}

}  // namespace lauter::context
