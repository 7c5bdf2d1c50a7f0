#include "run/materialize.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.h"
#include "context/adapter/operations.h"
#include "context/adapter/relation_value.h"
#include "jinja/macro.h"
#include "jinja/operators.h"
#include "run/compile.h"
#include "run/foreign_keys.h"
#include "run/python/python_job.h"

namespace lauter::run {
namespace {

Error unknown_materialization(const context::MacroTable& macros, std::string_view name) {
  constexpr std::string_view prefix = "materialization_";
  std::vector<std::string_view> known;
  for (const project::Macro& macro : macros.all()) {
    std::string_view full_name = macro.name;
    if (!full_name.starts_with(prefix)) continue;
    known.push_back(full_name.substr(prefix.size(), full_name.rfind('_') - prefix.size()));
  }
  return Error("unknown-materialization", fmt::format("there is no materialization '{}'", name))
      .hint(did_you_mean(name, known));
}

bool supports_language(const project::Macro& materialization, std::string_view language) {
  if (materialization.built_in && language == "sql") return true;
  const jinja::Block& block = materialization.callable.object_if<jinja::Macro>()->block();
  for (const jinja::StaticArgument& option : jinja::parse_header(block).options) {
    if (option.name == "supported_languages") return to_lower(option.source).contains(language);
  }
  return language == "sql";
}

void cache_relations(Task& task, const Value& returned, std::string_view name) {
  const Value& relations = returned.get("relations");
  if (!relations.is_sequence() || !std::ranges::all_of(relations.items(), context::relation_if)) {
    throw Error("invalid-materialization",
                fmt::format("the materialization '{}' does not say which relations it built", name))
        .hint("end it with {{ return({'relations': [target_relation]}) }}");
  }
  for (const Value& relation : relations.items())
    task.session.relations().add(*context::relation_if(relation));
}

void add_defer_relation(context::Scope& scope, const Task& task) {
  Value deferred = task.run.deferred(task.node);
  if (deferred.is_missing()) return;
  scope.set("defer_relation", context::relation_value(deferred_relation(task.run, task.node, deferred)));
  scope.model().as_dict().set("defer_relation", std::move(deferred));
}

}  // namespace

Value call_materialization(context::Scope& scope, std::string_view name) {
  const context::MacroTable& macros = scope.invocation().macros;
  const project::Macro* materialization = macros.find_materialization(name);
  if (!materialization) throw unknown_materialization(macros, name);
  const Node& node = *scope.spec().node;
  if (name == node.materialized() && !supports_language(*materialization, node.language)) {
    throw Error("unsupported-language",
                fmt::format("the materialization '{}' cannot build {} code", name, node.language))
        .hint("choose another with `materialized`, such as 'table'");
  }
  return scope.call(materialization->callable);
}

Value main_statement(context::Scope& scope) {
  const Value* stored = scope.stored_results().find_text("main");
  return stored && !stored->is_missing() ? *stored : Value();
}

Value expect_main_statement(context::Scope& scope) {
  Value stored = main_statement(scope);
  if (stored.is_undefined()) {
    throw Error("invalid-materialization", "the materialization ran no statement named 'main'")
        .hint("wrap its chief statement in {% call statement('main') %}");
  }
  return stored;
}

const context::Table& rows_of(const Value& stored) {
  static const Value key = intern("table");
  const auto* table = jinja::get_attr(stored, key).object_if<context::Table>();
  if (!table) throw Error("invalid-result", fmt::format("expected a query's result, not {}", stored.repr()));
  return *table;
}

Value response_of(const Value& stored) {
  static const Value key = intern("response");
  return jinja::get_attr(stored, key);
}

Value adapter_response_of(const Value& stored) {
  Value response = response_of(stored);
  Value plain = response.is_object() ? response.as_object().to_plain() : Value();
  return plain.is_dict() ? plain : Value();
}

void materialize_in(context::Scope& scope, Task& task, std::string_view name) {
  add_defer_relation(scope, task);
  resolve_foreign_keys(scope);
  if (task.node.language == "python") {
    scope.set("submit_python_job",
              make_function("submit_python_job", std::bind_front(submit_python_job, std::cref(task.run))));
  }
  Value returned = call_materialization(scope, name);
  if (task.node.is_refable()) cache_relations(task, returned, name);
  Value stored = name == "clone" ? main_statement(scope) : expect_main_statement(scope);
  if (stored.is_undefined()) return;
  task.result.message = response_of(stored).str();
  task.result.adapter_response = adapter_response_of(stored);
}

void build_from_code(Task& task) {
  CompiledNode& compiled = compile_node(task);
  task.timed("execute", [&] {
    context::Scope scope(task.run.invocation(), task.scope_spec(&compiled));
    materialize_in(scope, task, task.node.materialized());
  });
}

void load_seed(Task& task) {
  task.timed("compile", [] {});
  task.timed("execute", [&] {
    // A seed has no code, but the manifest tells where its statements were written.
    std::unique_ptr<CompiledNode>& kept = task.run.slot(task.node).compiled;
    kept = std::make_unique<CompiledNode>();
    context::ScopeSpec spec = task.scope_spec(kept.get());
    spec.compiled = nullptr;
    context::Scope scope(task.run.invocation(), std::move(spec));
    materialize_in(scope, task, task.node.materialized());
  });
}

void clone_node(Task& task) {
  task.timed("compile", [] {});
  task.timed("execute", [&] {
    context::Scope scope(task.run.invocation(), task.scope_spec());
    task.result.message = "No-op";
    materialize_in(scope, task, "clone");
  });
}

}  // namespace lauter::run
