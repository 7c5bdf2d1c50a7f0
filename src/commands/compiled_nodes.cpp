#include "commands/compiled_nodes.h"

#include <algorithm>

#include "base/json.h"
#include "base/text.h"
#include "run/compile.h"

namespace lauter::commands {

std::vector<NodeId> select_compilable(const Job& job, EmptyNodes empty_nodes) {
  using enum ResourceType;
  for (const project::Node& node : job.invocation().manifest.nodes) {
    if (node.type == SqlOperation) return {node.id};
  }
  return job.select({{Model, Seed, Snapshot, Test, Analysis, Operation, Function}}, empty_nodes);
}

void compile_only(run::Task& task) {
  if (task.node.type == ResourceType::Seed) {
    task.timed("compile", [] {});
  } else {
    run::compile_node(task);
  }
  task.timed("execute", [] {});
}

bool is_asked_for(const project::Node& node, const project::Options& options) {
  return node.type == ResourceType::SqlOperation ||
         std::ranges::any_of(options.get("select").items(), [&](const Value& criterion) {
           return contains_word(criterion.string_or(""), node.name);
         });
}

void print_exhibit(const context::Invocation& invocation, const project::Node* node, const Exhibit& exhibit) {
  bool is_inline = !node || node->type == ResourceType::SqlOperation;
  bool as_json = invocation.options.text("output") == "json";
  std::string name = node ? node->name : "direct-query";
  if (node && !node->version.is_missing()) name += ".v" + node->version.str();

  std::string text = exhibit.text;
  if (as_json) {
    Value document = is_inline ? Value::dict() : Value::dict({{"node", name}});
    document.as_dict().set(exhibit.json.key, exhibit.json.value);
    text = to_json(document, {.ascii_only = false, .indent = 2});
  } else {
    invocation.events.info("Note", exhibit.heading);
  }
  Value data = Value::dict({{"node_name", name},
                            {exhibit.data_key, exhibit.text},
                            {"is_inline", is_inline},
                            {"output_format", as_json ? "json" : "text"},
                            {"unique_id", node ? node->unique_id : name}});
  invocation.events.print({Level::Info, exhibit.event, text, data});
}

}  // namespace lauter::commands
