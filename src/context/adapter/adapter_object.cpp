#include "context/adapter/adapter_object.h"

#include <fmt/format.h>

#include <mutex>
#include <unordered_map>

#include "context/adapter/column_value.h"
#include "context/adapter/engine_methods.h"
#include "context/adapter/methods.h"
#include "context/adapter/relation_value.h"
#include "context/adapter/table.h"
#include "context/runtime_config.h"

namespace lauter::context {
namespace {

Value dispatch(Scope& scope, const Args& args) {
  const auto [name, macro_namespace, packages] =
      args.bind("dispatch", {"macro_name", "macro_namespace", "packages"}, 1);
  if (!packages.is_missing() || macro_namespace.is_sequence()) {
    throw Error("invalid-dispatch", "adapter.dispatch() takes the name of one package, not a list")
        .hint("pass `macro_namespace`, and set the search order under `dispatch` in dbt_project.yml");
  }
  const std::string_view macro = name.as_string();
  if (const std::size_t dot = macro.find('.'); dot != std::string_view::npos) {
    throw Error("invalid-dispatch",
                fmt::format("adapter.dispatch() takes a macro's bare name, not '{}'", macro))
        .hint(fmt::format("write adapter.dispatch('{}', '{}')", macro.substr(dot + 1), macro.substr(0, dot)));
  }
  return scope.dispatch(macro, macro_namespace.is_missing() ? "" : macro_namespace.as_string());
}

Value warn_once(Scope& scope, const Args& args) {
  static std::mutex mutex;
  static StringSet said;
  const std::string message = args.get(0, "msg").str();
  const std::lock_guard lock(mutex);
  if (said.insert(message).second)
    scope.invocation().events.emit({Level::Warn, "AdapterEventWarning", message});
  return Value::none();
}

std::span<const AdapterMethod> general_methods() {
  static constexpr AdapterMethod methods[] = {
      {"dispatch", dispatch},
      {"type", [](Scope& scope, const Args&) { return Value(engine_of(scope).name()); }},
      {"warn_once", warn_once},
  };
  return methods;
}

Value stand_in(WhileParsing rule) {
  switch (rule) {
    case WhileParsing::GivesFalse:
      return false;
    case WhileParsing::GivesList:
      return Value::list();
    case WhileParsing::GivesNoResult:
      return Value::tuple({"", make_ref<Table>()});
    case WhileParsing::GivesNoCursor:
      return Value::tuple({Value::none(), Value::none()});
    default:
      return Value::none();
  }
}

Value call_method(const AdapterMethod& method, const Args& args) {
  Scope& scope = Scope::current();
  const bool is_replaced = method.while_parsing != WhileParsing::Runs && scope.is_parsing();
  return is_replaced ? stand_in(method.while_parsing) : method.call(scope, args);
}

/// One of dbt_project.yml's `flags`, as `adapter.behavior` shows it.
class BehaviorFlag final : public Object {
 public:
  explicit BehaviorFlag(bool is_on) : is_on_(is_on) {}

  std::string_view type_name() const override { return "BehaviorFlagRendered"; }
  bool truthy() const override { return is_on_; }
  Value attr(std::string_view name) override {
    return name == "no_warn" || name == "setting" ? Value(is_on_) : Value();
  }

 private:
  bool is_on_;
};

class Behavior final : public Object {
 public:
  std::string_view type_name() const override { return "Behavior"; }
  Value attr(std::string_view name) override {
    const Value& flags = Scope::current().invocation().settings.root().config.get("flags");
    return make_ref<BehaviorFlag>(flags.get(name).truthy());
  }
};

class Adapter final : public Object {
 public:
  Adapter() {
    for (const auto group : {general_methods(), statement_methods(), relation_methods(), column_methods(),
                             constraint_methods(), strategy_methods()}) {
      for (const AdapterMethod& method : group) {
        methods_[method.name] = make_function(method.name, [&method](const Args& args) {
                                  return call_method(method, args);
                                }).make_immortal();
      }
    }
  }

  std::string_view type_name() const override { return "Adapter"; }

  Value attr(std::string_view name) override {
    if (const auto found = methods_.find(name); found != methods_.end()) return found->second;
    Scope& scope = Scope::current();
    if (name == "Relation") return relation_class(dialect_of(scope), quoting_of(scope));
    if (name == "Column") return column_class(dialect_of(scope));
    if (name == "behavior") return make_ref<Behavior>();
    if (name == "config") return runtime_config(scope.invocation());
    for (const warehouse::AdapterMethod& method : engine_of(scope).adapter_methods()) {
      if (method.name != name) continue;
      return make_function(method.name,
                           [&method](const Args& args) { return call_engine_method(method, args); });
    }
    // lauter does not know the methods of an adapter that it cannot connect with. Most give nothing while
    // parsing.
    if (scope.is_parsing() && !engine_of(scope).can_connect())
      return make_function("method", [](const Args&) { return Value::none(); });
    return {};
  }

 private:
  std::unordered_map<std::string_view, Value> methods_;
};

}  // namespace

Value make_adapter() { return make_ref<Adapter>(); }

Session& session_of(Scope& scope) {
  if (scope.spec().session != nullptr) return *scope.spec().session;
  throw Error("no-warehouse", "the warehouse cannot be reached from here")
      .hint("put the call under `{% if execute %}`, in a model, hook or macro");
}

const warehouse::Engine& engine_of(Scope& scope) { return *scope.invocation().settings.profile.engine; }

warehouse::Policy quoting_of(Scope& scope) {
  return updated_policy(dialect_of(scope).quoting, scope.invocation().settings.quoting);
}

}  // namespace lauter::context
