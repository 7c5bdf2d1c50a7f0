// Incremental models whose rows were made by code that has since changed.

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "graph/state_comparison.h"
#include "run/validate/checks.h"

namespace lauter::run {
namespace {

/// Erases each stretch from `open` to `close` for which `is_noise` holds.
void erase_blocks(std::string& code, std::string_view open, std::string_view close,
                  bool (*is_noise)(std::string_view inside)) {
  for (std::size_t begin = code.find(open); begin != std::string::npos; begin = code.find(open, begin)) {
    // The arguments of config() may hold braces of their own, in strings.
    std::size_t end = begin + open.size();
    while (end < code.size() && !std::string_view(code).substr(end).starts_with(close)) {
      end += open == "{{" ? sql::token_at(code, end).size() : 1;
    }
    if (is_noise(std::string_view(code).substr(begin + open.size(), end - begin - open.size()))) {
      code.replace(begin, end + close.size() - begin, " ");
    } else {
      begin = end;
    }
  }
}

/// Without comments, spacing and the call of config().
std::string logic_of(std::string_view raw_code) {
  std::string code(raw_code);
  erase_blocks(code, "{#", "#}", [](std::string_view) { return true; });
  erase_blocks(code, "{{", "}}", [](std::string_view inside) {
    return trim(inside.substr(inside.starts_with('-') ? 1 : 0)).starts_with("config(");
  });
  std::string logic;
  const auto add = [&](std::string_view text) {
    for (const std::string_view token : sql::tokens_of(text)) logic += fmt::format("{} ", token);
  };
  add(code);
  // A Jinja statement runs even within a SQL comment.
  for (std::size_t at = code.find("{%"); at != std::string::npos; at = code.find("{%", at + 1))
    add(std::string_view(code).substr(at, code.find("%}", at) - at));
  return logic;
}

/// Tells which models and snapshots compute their rows in another way than the state's manifest says.
class LogicChanges {
 public:
  explicit LogicChanges(const graph::SelectionContext& context)
      : state_(context.state.manifest),
        comparison_(context),
        calls_changed_macro_(comparison_.test_for("modified.macros")),
        reads_changed_var_(comparison_.test_for("modified.vars")),
        has_changed_config_(comparison_.test_for("modified.configs")) {}

  /// What changed in the node itself, as in "its SQL"; empty if nothing did.
  std::string in(const Node& node) const {
    if (node.type != project::ResourceType::Model && node.type != project::ResourceType::Snapshot &&
        node.type != project::ResourceType::Function)
      return {};
    const Value& before = graph::find_previous(state_, node.unique_id);
    const std::string_view code = before.get("raw_code").string_or("");
    if (code != node.raw_code && logic_of(code) != logic_of(node.raw_code))
      return node.language == "sql" ? "its SQL" : "its code";
    if (calls_changed_macro_(node)) return "a macro that it calls";
    if (reads_changed_var_(node)) return "a var that it reads";
    if (has_changed_config_(node) && logic_of(node.raw_code).contains(" config . "))
      return "the config that it reads";
    const bool has_new_key =
        node.materialized() == "incremental" &&
        before.get("config").get("unique_key").value_or("") != node.config.get("unique_key").value_or("");
    return has_new_key ? "its unique_key" : "";
  }

  /// Only a table is added to; anything else is replaced.
  bool keeps_old_rows(const Node& node) const {
    const Value& was = graph::find_previous(state_, node.unique_id).get("config").get("materialized");
    return node.materialized() == "incremental" &&
           warehouse::is_one_of(was.string_or(""), {"incremental", "table"});
  }

 private:
  const Value& state_;
  graph::StateComparison comparison_;
  graph::NodeTest calls_changed_macro_;
  graph::NodeTest reads_changed_var_;
  graph::NodeTest has_changed_config_;
};

/// For each NodeId, the nearest of `changed` that is the node or lies above it; null if there is none.
std::vector<const Node*> nearest_changes(const graph::Graph& graph, std::vector<NodeId> changed) {
  std::vector<const Node*> nearest(graph.size());
  for (const NodeId id : changed) nearest[std::to_underlying(id)] = &graph.manifest()[id];
  for (std::size_t next = 0; next < changed.size(); ++next) {
    const NodeId parent = changed[next];
    for (const NodeId child : graph.children(parent)) {
      if (nearest[std::to_underlying(child)]) continue;
      nearest[std::to_underlying(child)] = nearest[std::to_underlying(parent)];
      changed.push_back(child);
    }
  }
  return nearest;
}

Finding needs_full_refresh(const Node& model, const Node& cause, const LogicChanges& changes) {
  const std::string change = &cause == &model
                                 ? changes.in(model)
                                 : fmt::format("the {}{} '{}'", cause.is_ephemeral() ? "ephemeral " : "",
                                               to_string(cause.type), cause.name);
  return {&model,
          {.severity = Severity::Warning,
           .code = "needs-full-refresh",
           .message = fmt::format(
               "the incremental model '{}' needs a full refresh: {} changed, and its old rows will not",
               model.name, change),
           .span = model.span,
           .hint = fmt::format("once this ships, run `lauter run --full-refresh --select {}`", model.name)}};
}

}  // namespace

std::vector<Finding> find_changed_logic(const graph::SelectionContext& context,
                                        std::span<const NodeId> nodes) {
  const LogicChanges changes(context);
  std::vector<bool> is_selected(context.graph.size());
  for (const NodeId id : nodes) is_selected[std::to_underlying(id)] = true;
  std::vector<NodeId> changed;
  std::vector<NodeId> changed_and_selected;
  for (const Node& node : context.graph.manifest().nodes) {
    if (!node.is_enabled() || changes.in(node).empty()) continue;
    changed.push_back(node.id);
    if (is_selected[std::to_underlying(node.id)]) changed_and_selected.push_back(node.id);
  }
  const std::vector<const Node*> any_cause = nearest_changes(context.graph, std::move(changed));
  const std::vector<const Node*> selected_cause =
      nearest_changes(context.graph, std::move(changed_and_selected));

  std::vector<Finding> findings;
  for (const Node& node : context.graph.manifest().nodes) {
    const auto index = std::to_underlying(node.id);
    const Node* cause = is_selected[index] ? any_cause[index] : selected_cause[index];
    if (cause && changes.keeps_old_rows(node)) findings.push_back(needs_full_refresh(node, *cause, changes));
  }
  return findings;
}

}  // namespace lauter::run
