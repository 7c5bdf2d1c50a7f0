#include "run/version_pointer.h"

#include <fmt/format.h>

#include "base/text.h"
#include "run/materialize.h"

namespace lauter::run {
namespace {

std::string pointer_name(Task& task, const Value& custom_alias) {
  context::Scope scope(task.run.invocation(), task.scope_spec());
  return std::string(
      trim(scope.call_macro("generate_latest_version_pointer_alias", {custom_alias, scope.model()}).str()));
}

/// The node that is built under that name beside `model`, which may be `model` itself; or null.
const Node* built_under_name(const project::Manifest& manifest, const Node& model, std::string_view name) {
  for (const Node& node : manifest.nodes) {
    if (node.relation_name && node.database == model.database && node.schema == model.schema &&
        equals_ignoring_case(node.alias, name)) {
      return &node;
    }
  }
  return nullptr;
}

}  // namespace

void build_version_pointer(Task& task) {
  const Value& settings = task.node.details.get("version_pointer");
  if (settings.is_missing()) return;
  context::Invocation& invocation = task.run.invocation();
  Node view = task.node;
  view.alias = pointer_name(task, settings.get("alias"));
  if (const Node* holder = built_under_name(invocation.manifest, task.node, view.alias)) {
    if (holder == &task.node && !settings.get("is_asked_for").truthy()) return;
    throw Error("duplicate-relation",
                fmt::format("the view of the latest version of '{}' would replace '{}', the relation of {}",
                            view.name, view.alias, holder->unique_id))
        .hint("give `latest_version_pointer` another `alias`, or set `enabled: false` in it");
  }
  view.language = "sql";
  view.relation_name = context::relation_of(view, invocation.settings).render();
  // Of the model's settings, only those about who may read it hold for the view.
  view.config = project::default_config(view.type).as_dict().copy();
  for (const char* key : {"grants", "secure", "copy_grants", "view_security"}) {
    if (const Value& value = task.node.config.get(key); !value.is_undefined())
      view.config.as_dict().set(key, value);
  }
  view.details = Value();
  project::Compiled compiled;
  compiled.code = "select * from " + context::relation_of(task.node, invocation.settings).render();

  context::ScopeSpec spec = task.scope_spec();
  spec.node = &view;
  spec.compiled = &compiled;
  spec.write = [](std::string_view) {};
  context::Scope scope(invocation, std::move(spec));
  // The result stays that of the model.
  const auto message = task.result.message;
  const Value response = task.result.adapter_response;
  materialize_in(scope, task, "view");
  task.session.commit();
  task.result.message = message;
  task.result.adapter_response = response;
}

}  // namespace lauter::run
