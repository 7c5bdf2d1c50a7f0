#include "run/unloaded_sources.h"

#include <fmt/format.h>

#include "base/text.h"
#include "context/adapter/operations.h"
#include "context/adapter/relation_value.h"
#include "load/settings.h"
#include "run/operation_scope.h"

namespace lauter::run {
namespace {

std::string list_sources(std::span<const Node* const> sources) {
  constexpr std::size_t most_shown = 5;
  std::vector<std::string> names;
  for (const Node* source : sources.first(std::min(sources.size(), most_shown)))
    names.push_back(fmt::format("{}.{}", source->source_name, source->name));
  if (sources.size() > most_shown) names.push_back(fmt::format("and {} more", sources.size() - most_shown));
  return join(names, ", ");
}

Diagnostic not_loaded(std::span<const Node* const> sources) {
  return Error("source-not-loaded",
               fmt::format("{} not been loaded into this target yet: {}",
                           sources.size() == 1 ? "a source has" : "some sources have", list_sources(sources)))
      .at(sources.front()->span)
      .hint(
          "use `lauter build --load` with the sources among what is selected, or run `lauter load` and "
          "then this command again")
      .diagnostic();
}

}  // namespace

void UnloadedSources::explain(project::Result& result) {
  const Node& node = *result.node;
  // Any kind of error counts, since a template that asks for the table's columns fails before its SQL does.
  if (!result.error || run_.is_interrupted()) return;
  const project::Manifest& manifest = run_.invocation().manifest;
  std::vector<const Node*> sources;
  std::vector<bool> is_visited(manifest.nodes.size());
  collect(node, sources, is_visited);
  if (sources.empty()) return;

  const std::scoped_lock lock(mutex_);
  if (!explanation_) {
    for (const Node& other : manifest.nodes) {
      if (run_.is_selected(other)) collect(other, sources, is_visited);
    }
    explanation_ = not_loaded(sources);
  }
  result.batch_results.reset();
  result.error = explanation_;
  result.message = format_diagnostic(*explanation_);
}

bool UnloadedSources::lacks_table(const Node& source) {
  try {
    OperationScope master(run_, "master");
    return !context::get_relation(master.scope, context::relation_of(source, run_.invocation().settings));
  } catch (const Error&) {
    // The warehouse is in worse trouble, of which the node's own error tells.
    return false;
  }
}

void UnloadedSources::collect(const Node& reader, std::vector<const Node*>& sources,
                              std::vector<bool>& is_visited) {
  for (const NodeId id : reader.parents) {
    if (is_visited[std::to_underlying(id)]) continue;
    is_visited[std::to_underlying(id)] = true;
    const Node& parent = run_.invocation().manifest[id];
    // A unit test takes the columns of its fixtures from what its model reads.
    if (parent.is_ephemeral() ||
        (reader.type == project::ResourceType::UnitTest && id == reader.parents.front()))
      collect(parent, sources, is_visited);
    if (load::is_loaded(parent) && !run_.is_selected(parent) && lacks_table(parent))
      sources.push_back(&parent);
  }
}

}  // namespace lauter::run
