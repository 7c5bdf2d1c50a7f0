#include "run/survey/excuses.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "base/text.h"
#include "sql/splice.h"

namespace lauter::run {
namespace {

using project::ResourceType;

/// Template text, with that of the project's macros that it calls at any depth, in lower case.
std::string with_macros(const project::Manifest& manifest, std::string_view template_text) {
  std::string text = to_lower(template_text);
  std::set<const project::Macro*> added;
  for (bool grew = !text.empty(); std::exchange(grew, false);) {
    for (const project::Macro& macro : manifest.macros) {
      // A dispatched macro is called by what follows its prefix.
      const std::size_t prefix = macro.name.find("__");
      const std::string name =
          to_lower(prefix == std::string::npos ? macro.name : macro.name.substr(prefix + 2));
      if (macro.built_in || added.contains(&macro) || !contains_word(text, name)) continue;
      added.insert(&macro);
      text += "\n" + to_lower(macro.span.text());
      grew = true;
    }
  }
  return text;
}

std::string hooks_of(const Node& node, std::string_view key) {
  std::string text;
  for (const Value& hook : node.config.get(key).items()) text += hook.get("sql").str() + "\n";
  return text;
}

/// Empty for a built-in one.
std::string_view own_materialization(const context::Invocation& invocation, const Node& node) {
  if (!node.is_refable() || node.is_ephemeral()) return {};
  const project::Macro* macro = invocation.macros.find_materialization(node.materialized());
  return macro && !macro->built_in ? macro->span.text() : "";
}

/// The node and all upstream of it.
std::set<const Node*> lineal_nodes(const project::Manifest& manifest, const Node& node) {
  std::set<const Node*> found = {&node};
  for (std::vector<NodeId> waiting = node.parents; !waiting.empty();) {
    const Node& parent = manifest[waiting.back()];
    waiting.pop_back();
    if (found.insert(&parent).second) waiting.append_range(parent.parents);
  }
  return found;
}

std::string excuse_for_column(const Complaint& complaint, const Task& task) {
  const context::Invocation& invocation = task.run.invocation();
  if (warehouse::is_one_of(complaint.name, {"rowid", "ctid", "xmin", "tableoid"})) {
    return "stand-ins lack a table's hidden columns";
  }
  for (const Node* node : lineal_nodes(invocation.manifest, task.node)) {
    if (node == &task.node) continue;
    const bool has_key =
        node->config.get("contract").get("enforced").truthy() && node->details.get("primary_key").truthy();
    if (has_key && complaint.message.contains("group by")) return "stand-ins lack a table's primary key";
    const std::string after = with_macros(
        invocation.manifest, hooks_of(*node, "post-hook").append(own_materialization(invocation, *node)));
    const bool reshapes = contains_word(after, "alter") || !own_materialization(invocation, *node).empty();
    if (reshapes && contains_word(after, complaint.name)) {
      return fmt::format("a hook or the materialization of '{}' may add the column", node->name);
    }
  }
  return {};
}

std::string excuse_for_object(const Complaint& complaint, const Task& task) {
  const project::Manifest& manifest = task.run.invocation().manifest;
  std::string before = task.node.config.get("sql_header").value_or("").str();
  if (task.node.raw_code.contains("set_sql_header")) return "its header is not run";
  for (const Node* node : lineal_nodes(manifest, task.node)) {
    if (node->type == ResourceType::Function && contains_word(complaint.message, to_lower(node->alias))) {
      return fmt::format("the function '{}' is not built", node->name);
    }
    before += hooks_of(*node, "pre-hook") + hooks_of(*node, "post-hook");
  }
  for (const Node& node : manifest.nodes) {
    if (node.type == ResourceType::Operation) before += "\n" + node.raw_code;
    const bool is_missing =
        complaint.message.contains("exist") && contains_word(complaint.message, complaint.name);
    if (node.is_refable() && is_missing && equals_ignoring_case(node.alias, complaint.name)) {
      return fmt::format("it reads '{}' by name, and that is not built", node.name);
    }
  }
  const std::string text = with_macros(manifest, before);
  const bool is_absent =
      complaint.message.contains("exist") || complaint.message.contains("not in the catalog");
  const bool adds_names =
      std::ranges::any_of(warehouse::Words{"extension", "attach", "install", "search_path"},
                          [&](auto word) { return contains_word(text, word); });
  // Without a position, the name may be any word of the complaint.
  const bool names_it =
      complaint.name.empty() ? contains_word(text, "create") : contains_word(text, complaint.name);
  return is_absent && (adds_names || names_it) ? "it may need what a hook or a header sets up" : "";
}

}  // namespace

Complaint read_complaint(std::string_view message, std::string_view code, std::optional<std::size_t> offset) {
  Complaint complaint{.message = to_lower(message.substr(0, message.find('\n'))), .name = {}};
  complaint.is_about_syntax =
      complaint.message.contains("syntax error") || complaint.message.contains("unterminated");
  complaint.is_about_column = !complaint.is_about_syntax && contains_word(complaint.message, "column");
  for (std::size_t at = offset.value_or(code.size()); at < code.size(); ++at) {
    const std::string_view part = sql::token_at(code, at);
    complaint.name = to_lower(replace_all(part, "\"", ""));
    at += part.size();
    if (sql::token_at(code, at) != ".") break;
  }
  return complaint;
}

std::string excuse_for(const Complaint& complaint, const Task& task) {
  const context::Invocation& invocation = task.run.invocation();
  // A materialization may fill in a placeholder such as __PERIOD_FILTER__.
  if (complaint.name.starts_with("__") && !own_materialization(invocation, task.node).empty()) {
    return "its materialization may rewrite its SQL";
  }
  if (complaint.is_about_syntax) return {};
  if (contains_word(complaint.message, "tablesample") && complaint.message.contains("only"))
    return "stand-ins cannot be sampled";
  return complaint.is_about_column ? excuse_for_column(complaint, task) : excuse_for_object(complaint, task);
}

bool may_need_hooks(const Diagnostic& failure, const project::Manifest& manifest) {
  const auto macro = std::ranges::find(manifest.macros, failure.span.file,
                                       [](const project::Macro& one) { return one.span.file; });
  if (macro == manifest.macros.end() || macro->package_name == manifest.project_name) return false;
  return std::ranges::any_of(manifest.nodes, [&](const Node& node) {
    return node.type == ResourceType::Operation && node.package_name == macro->package_name;
  });
}

}  // namespace lauter::run
