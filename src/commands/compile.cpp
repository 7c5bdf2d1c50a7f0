#include <fmt/format.h>

#include "base/text.h"
#include "commands/catalog.h"
#include "commands/compiled_nodes.h"
#include "commands/job.h"

namespace lauter::commands {

Outcome compile_job(Job& job) {
  context::Invocation& invocation = job.invocation();
  std::vector<project::Result> results = job.inspect(select_compilable(job), compile_only);
  for (const project::Result& result : results) {
    if (!result.compiled || !is_asked_for(*result.node, invocation.options)) continue;
    print_exhibit(invocation, result.node,
                  {.event = "CompiledNode",
                   .heading = fmt::format("Compiled {}:", result.node->name),
                   .text = result.compiled->code,
                   .data_key = "compiled",
                   .json = {"compiled", result.compiled->code}});
  }
  if (results.size() > 1) {
    invocation.events.info("Note", fmt::format("Compiled {} into {}/compiled", plural(results.size(), "node"),
                                               invocation.settings.target_path));
  }
  return write_catalog_if_asked(job);
}

Outcome compile(context::Invocation& invocation, project::Progress& progress) {
  Job job(invocation, progress);
  return compile_job(job);
}

}  // namespace lauter::commands
