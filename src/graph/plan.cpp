#include "graph/plan.h"

#include <algorithm>
#include <bit>
#include <utility>

#include "project/projection.h"

namespace lauter::graph {
namespace {

using project::Node;
using project::ResourceType;

TaskId task_of(NodeId node) { return std::to_underlying(node); }

/// Exposures, metrics and the like do not, though what is built on them does.
bool waits_for_tests(const Node& node) { return project::is_in_nodes_section(node.type) && !node.is_test(); }

/// An edge from each test to each node below it would make the plan quadratic. So every node gets two more
/// ids that are not work: its entrance, which comes after the tests above it, and its exit, which comes
/// after its own tests too.
class BuildPlanner {
 public:
  BuildPlanner(const Graph& graph, std::span<const NodeId> selected)
      : graph_(graph), size_(static_cast<TaskId>(graph.size())), plan_(plan_nodes(graph, selected)) {
    plan_.is_work.resize(3 * graph.size());
    std::erase_if(plan_.edges, [&](const Plan::Edge& edge) {
      return graph.manifest().nodes[edge.after].type == ResourceType::UnitTest;
    });
  }

  Plan plan() && {
    std::vector<const Node*> joint_tests;
    for (const Node& node : graph_.manifest().nodes) {
      if (!node.is_test()) {
        add_node(node);
      } else if (node.parents.empty() || !plan_.is_work[task_of(node.id)]) {
        continue;
      } else if (node.type == ResourceType::UnitTest) {
        add_unit_test(node);
      } else if (node.parents.size() == 1) {
        order(task_of(node.id), exit(node.parents.front()));
      } else {
        joint_tests.push_back(&node);
      }
    }
    add_joint_tests(joint_tests);
    return std::move(plan_);
  }

 private:
  /// One bit for each test of a batch.
  using TestBits = std::uint64_t;
  static constexpr std::size_t batch_size = 64;

  TaskId entrance(NodeId node) const { return size_ + task_of(node); }
  TaskId exit(NodeId node) const { return (2 * size_) + task_of(node); }
  void order(TaskId before, TaskId after) { plan_.edges.push_back({before, after}); }

  void add_node(const Node& node) {
    for (const NodeId parent : node.parents) order(exit(parent), entrance(node.id));
    order(entrance(node.id), waits_for_tests(node) ? task_of(node.id) : exit(node.id));
    order(task_of(node.id), exit(node.id));
  }

  /// The test's first parent is its model; any others are above that model.
  void add_unit_test(const Node& test) {
    order(entrance(test.parents.front()), task_of(test.id));
    order(task_of(test.id), task_of(test.parents.front()));
  }

  /// A test of several nodes goes before the first nodes that are below all of them.
  void add_joint_tests(std::vector<const Node*> tests) {
    if (tests.empty()) return;
    std::ranges::stable_sort(tests, {}, [](const Node* test) { return test->parents.size(); });
    std::vector<NodeId> nodes = graph_.parents_first();
    std::erase_if(nodes, [&](NodeId node) { return graph_.manifest()[node].is_test(); });
    for (std::size_t first = 0; first < tests.size(); first += batch_size) {
      add_batch(std::span(tests).subspan(first, std::min(batch_size, tests.size() - first)), nodes);
    }
  }

  void add_batch(std::span<const Node* const> tests, std::span<const NodeId> parents_first) {
    std::vector<TestBits> below_all(size_, ~TestBits{0});
    std::vector<TestBits> at_or_below(size_);
    for (std::size_t nth = 0; nth < tests.back()->parents.size(); ++nth) {
      std::ranges::fill(at_or_below, 0);
      for (std::size_t bit = 0; bit < tests.size(); ++bit) {
        const std::vector<NodeId>& read = tests[bit]->parents;
        at_or_below[task_of(read[std::min(nth, read.size() - 1)])] |= TestBits{1} << bit;
      }
      for (const NodeId node : parents_first) {
        const TestBits below = of_parents(at_or_below, node);
        at_or_below[task_of(node)] |= below;
        below_all[task_of(node)] &= below;
      }
    }
    for (const NodeId node : parents_first) {
      for (TestBits first = below_all[task_of(node)] & ~of_parents(below_all, node); first != 0;
           first &= first - 1) {
        order(task_of(tests[static_cast<std::size_t>(std::countr_zero(first))]->id), entrance(node));
      }
    }
  }

  TestBits of_parents(std::span<const TestBits> bits, NodeId node) const {
    TestBits any = 0;
    for (const NodeId parent : graph_.parents(node)) any |= bits[task_of(parent)];
    return any;
  }

  const Graph& graph_;
  TaskId size_;
  Plan plan_;
};

}  // namespace

Plan plan_nodes(const Graph& graph, std::span<const NodeId> selected) {
  Plan plan{.is_work = std::vector<bool>(graph.size()), .edges = {}};
  for (const NodeId node : selected) plan.is_work[task_of(node)] = true;
  for (const Node& node : graph.manifest().nodes) {
    for (const NodeId parent : node.parents) plan.edges.push_back({task_of(parent), task_of(node.id)});
    if (node.type == ResourceType::Source || node.type == ResourceType::UnitTest)
      plan.preludes.push_back(task_of(node.id));
  }
  return plan;
}

Plan plan_build(const Graph& graph, std::span<const NodeId> selected) {
  return BuildPlanner(graph, selected).plan();
}

}  // namespace lauter::graph
