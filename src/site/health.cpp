// The tasks of the last run, and whatever is not in order.

#include <algorithm>

#include "site/content.h"
#include "site/fields.h"

namespace lauter::site {
namespace {

constexpr std::string_view troubled_statuses[] = {"error", "fail", "warn", "partial success"};

bool was_in_last_run(const Content& content, const Node& node) {
  const Value& run = content.result_of(node).get("run");
  return run.is_int() && content.result_of(node).get("status") != "no-op" &&
         run == content.facts.last_results.get("run").get("started_at");
}

std::int64_t micros_in_last_run(const Content& content, const Node& node) {
  const Value& result = content.result_of(node);
  if (!was_in_last_run(content, node) || !result.get("started_at").is_int()) return 0;
  return result.get("completed_at").as_int() - result.get("started_at").as_int();
}

/// Marks the chain of tasks, each waiting for the one before, that took longest: no number of threads would
/// have made the run shorter than that. In `build`, a node also waits for the tests of its parents.
std::vector<bool> critical_path(const Content& content) {
  struct Chain {
    std::int64_t micros = 0;
    const Node* before = nullptr;
    /// The slowest test that only this node feeds, if its children waited for it.
    const Node* gate = nullptr;
  };
  const graph::Graph& graph = content.facts.graph;
  const bool tests_gate = content.facts.last_results.get("run").get("command") == "build";
  std::vector<Chain> chains(graph.size());
  const auto chain_of = [&](NodeId node) -> Chain& { return chains[std::to_underlying(node)]; };
  const auto micros_of = [&](const Node* node) { return node ? micros_in_last_run(content, *node) : 0; };

  const Node* last = nullptr;
  for (const NodeId id : graph.parents_first()) {
    const Node& node = content.manifest[id];
    Chain& chain = chain_of(id);
    for (const NodeId parent : node.parents) {
      const Node* gate = node.is_test() ? nullptr : chain_of(parent).gate;
      const std::int64_t ready = chain_of(parent).micros + micros_of(gate);
      if (ready > chain.micros) chain = {ready, gate != nullptr ? gate : &content.manifest[parent]};
    }
    chain.micros += micros_of(&node);
    for (const Node* test : content.tests_of(node)) {
      const bool gates = tests_gate && test->type == ResourceType::Test && test->parents.size() == 1;
      if (gates && micros_of(test) > micros_of(chain.gate)) chain.gate = test;
    }
    if (last == nullptr || chain.micros > chain_of(last->id).micros) last = &node;
  }
  std::vector<bool> is_critical(graph.size());
  for (; last != nullptr; last = chain_of(last->id).before) {
    is_critical[std::to_underlying(last->id)] = micros_of(last) > 0;
  }
  return is_critical;
}

void write_task(JsonWriter& out, const Content& content, const Node& node, bool is_critical) {
  const Value& result = content.result_of(node);
  const std::string_view status = result.get("status").string_or("");
  Fields task(out);
  if (const auto page = content.page_of(node.id)) {
    task.value("page", *page);
  } else {
    task.name("name", node.name);
  }
  if (node.is_test()) {
    task.name("test", node.unique_id);
    const std::vector<NodeId> tested = tested_nodes(content.manifest, node);
    if (const auto page = tested.empty() ? std::nullopt : content.page_of(tested.front())) {
      task.value("page", *page);
    }
  }
  task.name("status", status);
  if (!was_in_last_run(content, node)) out.key("earlier").value(true);
  if (is_critical) out.key("critical").value(true);
  task.time("startedAt", result.get("started_at"));
  task.time("endedAt", result.get("completed_at"));
  task.name("thread", result.get("thread").string_or(""));
  if (std::ranges::contains(troubled_statuses, status)) {
    task.value("message", result.get("message"));
    task.value("failures", result.get("failures"));
  }
  task.end();
}

}  // namespace

void write_health(JsonWriter& out, const Content& content) {
  const std::vector<bool> is_critical = critical_path(content);
  out.begin_list();
  for (const Node& node : content.manifest.nodes) {
    const std::string_view status = content.result_of(node).get("status").string_or("");
    if (was_in_last_run(content, node) || std::ranges::contains(troubled_statuses, status)) {
      write_task(out, content, node, is_critical[std::to_underlying(node.id)]);
    }
  }
  out.end_list();
}

}  // namespace lauter::site
