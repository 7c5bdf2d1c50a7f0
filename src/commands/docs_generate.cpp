#include <fmt/format.h>

#include "artifacts/artifacts.h"
#include "artifacts/last_results.h"
#include "base/files.h"
#include "base/json.h"
#include "commands/catalog.h"
#include "commands/compiled_nodes.h"
#include "commands/site_facts.h"
#include "run/catalog.h"
#include "site/site.h"

namespace lauter::commands {
namespace {

/// Copies the folders of `asset-paths` into the target folder, where descriptions expect them.
/// Returns the files' paths.
std::vector<std::string> copy_assets(const context::Invocation& invocation) {
  std::vector<std::string> copied;
  const project::Package& root = invocation.settings.root();
  for (const Value& entry : root.config.get("asset-paths").items()) {
    std::string folder = normal_path(entry.str());
    if (folder.empty() || folder == "." || folder.starts_with('/') || folder == ".." ||
        folder.starts_with("../")) {
      throw Error("invalid-asset-path",
                  fmt::format("the asset path '{}' is not a folder inside the project", entry.str()))
          .hint("change `asset-paths` in dbt_project.yml");
    }
    for (const std::string& file : list_files(join_path(root.root, folder))) {
      std::string path = join_path(folder, file);
      write_file(artifacts::target_file(invocation, path), read_file(join_path(root.root, path)));
      copied.push_back(std::move(path));
    }
  }
  return copied;
}

}  // namespace

Outcome docs_job(Job& job) {
  context::Invocation& invocation = job.invocation();
  std::vector<NodeId> nodes = select_compilable(job, EmptyNodes::Keep);
  // Compiling replaces run_results.json.
  const Value last_results = artifacts::recall_results(invocation);
  const warehouse::Engine& engine = *invocation.settings.profile.engine;
  if (!engine.can_connect()) {
    invocation.events.info(
        "Note",
        fmt::format(
            "lauter cannot connect to {}, so the site has no compiled SQL and only the declared columns",
            engine.name()));
    job.write_artifacts(std::nullopt);
  }
  const bool compiles = engine.can_connect() && invocation.options.flag("compile");
  if (compiles) job.inspect(nodes, compile_only);
  const std::vector<std::string> assets = copy_assets(invocation);

  run::Catalog catalog;
  const bool reads_warehouse = engine.can_connect() && !invocation.options.flag("empty_catalog");
  if (reads_warehouse) {
    nodes.append_range(job.select({{ResourceType::Source}}));
    catalog = run::read_catalog(job.run(), nodes);
  }
  job.throw_if_interrupted();
  const Outcome outcome = write_catalog(invocation, nodes, catalog);
  const std::string catalog_path = artifacts::target_file(invocation, "catalog.json");
  const std::vector<const project::Compiled*> compiled = job.run().compiled_nodes();
  site::Facts facts{.invocation = invocation,
                    .graph = job.graph(),
                    .compiled = compiled,
                    .catalog = parse_json(read_file(catalog_path)),
                    .last_results = last_results,
                    .freshness = freshness_facts(invocation)};
  if (reads_warehouse) facts.loads = load_facts(job);
  if (reads_warehouse || compiles) facts.origins = column_facts(job, nodes, facts.catalog);
  const std::string page = site::write_site(facts, assets);
  invocation.events.info("CatalogWritten", fmt::format("Wrote {} and {}", catalog_path, page));
  return outcome;
}

Outcome docs_generate(context::Invocation& invocation, project::Progress& progress) {
  Job job(invocation, progress);
  return docs_job(job);
}

}  // namespace lauter::commands
