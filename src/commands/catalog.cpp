#include "commands/catalog.h"

#include "artifacts/artifacts.h"
#include "context/secrets.h"

namespace lauter::commands {

Outcome write_catalog(const context::Invocation& invocation, std::span<const NodeId> nodes,
                      const run::Catalog& catalog) {
  std::vector<std::string> errors;
  for (const Diagnostic& error : catalog.errors) {
    errors.push_back(context::scrub_secrets(format_diagnostic(error)));
    invocation.events.emit({Level::Error, "WriteCatalogFailure", errors.back()});
  }
  artifacts::write_catalog(invocation, nodes, catalog.rows, errors);
  return errors.empty() ? Outcome::Success : Outcome::NodesFailed;
}

Outcome write_catalog_if_asked(Job& job) {
  const context::Invocation& invocation = job.invocation();
  if (!invocation.options.flag("write_catalog")) return Outcome::Success;
  std::vector<NodeId> nodes;
  for (const project::Node& node : invocation.manifest.nodes) {
    if (node.is_refable() || node.type == ResourceType::Source) nodes.push_back(node.id);
  }
  return write_catalog(invocation, nodes, run::read_catalog(job.run(), nodes));
}

}  // namespace lauter::commands
