#include "parse/draft.h"

#include <algorithm>
#include <utility>

#include "parse/config_merge.h"
#include "parse/naming.h"
#include "parse/property_file.h"

namespace lauter::parse {
namespace {

template <typename Call>
void move_calls(std::vector<Call>& from, std::vector<Call>& to, Span fallback) {
  for (Call& call : from) {
    if (!call.span) call.span = fallback;
    to.push_back(std::move(call));
  }
  from.clear();
}

/// In dbt, None clears a setting for the naming macros, but the config keeps what it had before.
void keep_cleared_settings(project::Node& node, const Value& earlier) {
  for (const auto& [key, fallback] : project::default_config(node.type).entries()) {
    const Value& before = earlier.get(key.as_string());
    if (before.is_missing() || !node.config.get(key.as_string()).is_none()) continue;
    node.config = node.config.as_dict().copy();
    node.config.as_dict().set(key, before);
  }
}

/// Where a dbt_project.yml holds the hook, or else the node.
Span span_of_hook(const project::Settings& settings, const project::Node& node, const Value& sql) {
  for (const project::Package& package : settings.packages) {
    if (const Span span = package.document->span_of(sql); span.end != 0) return span;
  }
  return node.span;
}

void render_hooks(ParseState& state, project::Node& node) {
  std::optional<NodeRender> render;
  const Value config = node.config;
  for (const char* key : {"pre-hook", "post-hook"}) {
    for (const Value& hook : config.get(key).items()) {
      const std::string_view sql = hook.get("sql").string_or("");
      if (!jinja::has_jinja(sql)) continue;
      if (!render) render.emplace(state.invocation, node);
      const Span origin = span_of_hook(state.settings, node, hook.get("sql"));
      try {
        render->scope().render_text(sql, origin);
      } catch (Error& error) {
        throw error.at(origin).note("in the " + std::string(key) + " of '" + node.name + "'");
      }
      Value unused;
      render->take_calls(unused, origin);
    }
  }
  if (node.type == project::ResourceType::Seed &&
      !(node.refs.empty() && node.sources.empty() && node.metrics.empty())) {
    node.refs.clear();
    node.sources.clear();
    throw Error("invalid-config", "a hook of the seed '" + node.name +
                                      "' refers to another node, and seeds can have no parents")
        .at(node.span)
        .hint("use `{{ this }}` in it, or move the hook to a model");
  }
}

}  // namespace

NodeRender::NodeRender(context::Invocation& invocation, project::Node& node)
    : node_(node), scope_(invocation, {.node = &node, .record = &record_}) {}

void NodeRender::take_calls(Value& config_calls, Span fallback) {
  move_calls(record_.refs, node_.refs, fallback);
  move_calls(record_.sources, node_.sources, fallback);
  move_calls(record_.metrics, node_.metrics, fallback);
  move_calls(record_.functions, node_.functions, fallback);
  for (const Value& call : record_.config_calls) merge_config_call(config_calls, call);
  record_.config_calls.clear();
  if (!record_.vars.empty()) {
    Value read = listify(node_.details.get("vars_read"));
    read.as_list().items.append_range(std::exchange(record_.vars, {}));
    set_detail(node_, "vars_read", std::move(read));
  }
  for (const project::Macro* macro : scope_.called_macros())
    add_missing(node_.depends_on_macros, macro->unique_id);
}

void configure(ParseState& state, project::Node& node, OwnConfig own) {
  if (node.language == "python" && node.type == project::ResourceType::Model) {
    own.patch = overlay(Value::dict({{"materialized", "table"}}), own.patch);
  }
  const Value earlier = node.config;
  state.configs.apply(node, own);
  if (own.calls.truthy()) set_detail(node, "config_call_dict", own.calls);
  add_missing(node.tags, node.config.get("tags").items());
  if (const Value& meta = node.config.get("meta"); meta.truthy()) node.meta = meta;
  if (const Value& group = node.config.get("group"); group.truthy()) node.group = group.str();
  name_relation(state.invocation, node);
  if (earlier.is_dict() && !node.config.identical(earlier)) keep_cleared_settings(node, earlier);
  if (node.type != project::ResourceType::Test) render_hooks(state, node);
}

void add_missing(std::vector<std::string>& items, std::span<const Value> more) {
  for (const Value& item : more) add_missing(items, item.str());
}

void add_missing(std::vector<std::string>& items, std::string_view item) {
  if (!std::ranges::contains(items, item)) items.emplace_back(item);
}

}  // namespace lauter::parse
