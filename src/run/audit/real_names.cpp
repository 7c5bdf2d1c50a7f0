#include "run/audit/real_names.h"

#include "base/text.h"
#include "run/audit/side_names.h"
#include "run/task.h"

namespace lauter::run {

void restore_real_names(Run& run, context::Session& session, std::span<const NodeId> group) {
  const project::Manifest& manifest = run.invocation().manifest;
  const std::string_view suffix = side_suffix(Side::Candidate);
  // Dropping the suffix restores every name but those that were cut to make room for it.
  std::vector<std::pair<std::string, std::string_view>> replacements;
  for (const NodeId id : group) {
    const Node& node = manifest[id];
    if (!node.is_refable() && node.type != project::ResourceType::Source) continue;
    std::string name = side_relation(run, node, Side::Candidate).identifier.value_or("");
    if (!name.starts_with(node.alias)) replacements.emplace_back(std::move(name), node.alias);
  }
  replacements.emplace_back(suffix, "");
  const auto restored = [&](std::string text) {
    for (const auto& [from, to] : replacements) text = replace_all(text, from, to);
    return text;
  };

  for (const NodeId id : group) {
    CompiledNode* compiled = run.slot(manifest[id]).compiled.get();
    if (!compiled || !compiled->code.contains(suffix)) continue;
    const std::size_t ctes_end =
        restored(compiled->code.substr(0, compiled->injected_at + compiled->injected_size)).size();
    compiled->injected_at = restored(compiled->code.substr(0, compiled->injected_at)).size();
    compiled->injected_size = ctes_end - compiled->injected_at;
    compiled->code = restored(std::move(compiled->code));
    for (project::Cte& cte : compiled->extra_ctes) cte.sql = restored(std::move(cte.sql));
    if (compiled->compiled_path) Task(run, manifest[id], session).write_output("compiled", compiled->code);
  }
}

}  // namespace lauter::run
