#include "cli/command_table.h"

namespace lauter::cli {

std::span<const CommandSpec> command_table() {
  using namespace commands;
  static constexpr CommandSpec table[] = {
      {"build", "build", build, "Load seeds, build models, take snapshots and run tests, in graph order",
       "--select orders+ --audit"},
      {"load", "load", load_sources, "Load raw data into the source tables that say where it comes from",
       "--select source:shop"},
      {"run", "run", run_models, "Build models", "--select tag:nightly --full-refresh"},
      {"test", "test", test, "Run data tests and unit tests", "--select orders"},
      {"seed", "seed", seed, "Load CSV files into the warehouse", "--select countries --full-refresh"},
      {"snapshot", "snapshot", snapshot, "Record how rows changed", "--select customers_history"},
      {"retry", "retry", retry, "Repeat the last command for the nodes that failed or were skipped",
       "--threads 8"},
      {"clone", "clone", commands::clone, "Copy relations from the state in --state into this target",
       "--state prod_artifacts"},
      {"show", "show", show, "Preview the rows of a model or a query", "--select orders --limit 20"},
      {"compile", "compile", compile, "Write the SQL of models and tests to target/compiled",
       "--select orders"},
      {"parse", "parse", parse_project, "Check the project and write target/manifest.json", "--target prod"},
      {"ls", "list", list, "List the selected resources", "--select +orders --output name"},
      {"list", "list", list, ""},
      {"source freshness", "freshness", source_freshness, "Check how recently sources were loaded",
       "--select source:shop"},
      {"source snapshot-freshness", "freshness", source_freshness, ""},
      {"docs generate", "generate", docs_generate, "Write the documentation site and target/catalog.json",
       "--static"},
      {"docs serve", "serve", docs_serve, "Show the documentation site on this machine", "--port 9000"},
      {"validate", "validate", validate, "Find mistakes in SQL, columns and layers without building anything",
       "--state prod_artifacts --strict"},
      {"lineage", "lineage", lineage, "Trace a MODEL or MODEL.COLUMN to its sources, or to what reads it",
       "orders.amount --downstream", "node"},
      {"diff", "diff", diff, "Compare the rows of this target with production or another target",
       "--select orders --against prod"},
      {"drift", "drift", drift, "Compare incremental models with their full rebuild",
       "--select page_views --exit-code"},
      {"run-operation", "run-operation", run_operation, "Run a macro or a statement",
       "grant_select --args '{role: analyst}'", "macro"},
      {"deps", "deps", deps, "Install the packages that the project lists",
       "--add-package dbt-labs/dbt_utils@1.3.0"},
      {"init", "init", init, "Start a project that builds at once", "shop", "project_name", NeedsProject::No},
      {"debug", "debug", debug, "Check the project file, the profile and the connection", "--target prod", "",
       NeedsProject::No},
      {"clean", "clean", clean, "Delete the folders that clean-targets lists", "--project-dir shop"},
      {"completion", "completion", nullptr, "Print the script that completes words in bash, zsh or fish",
       "bash", "shell"},
  };
  return table;
}

std::vector<const CommandSpec*> command_group(std::string_view word) {
  std::vector<const CommandSpec*> group;
  for (const CommandSpec& command : command_table()) {
    if (!command.summary.empty() && command.words.starts_with(std::string(word) + " "))
      group.push_back(&command);
  }
  return group;
}

const CommandSpec* find_command(std::string_view words) {
  for (const CommandSpec& command : command_table()) {
    if (command.words == words) return &command;
  }
  return nullptr;
}

}  // namespace lauter::cli
