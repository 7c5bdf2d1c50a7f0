#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "graph/graph.h"
#include "graph/schedule.h"

namespace lauter::graph {

/// The order of a build that tests before it publishes.
///
/// A test holds back the audited nodes that it reads, directly or through views. Those nodes, the test and
/// whatever must be built between them form a group. All of a group is built and tested, then the group is
/// approved, then its nodes are published, parents first. So only its own members read a group's candidates,
/// and the rest of the project reads what is published. After a failure the approval is skipped, but the
/// publications are still handed out, and must then do nothing. A node that no test reads is in no group.
struct AuditPlan {
  enum class Role : std::uint8_t {
    None,
    /// Built under a side name, and published later.
    Candidate,
    /// A view that is not selected, but through which a member reads a candidate. It is built under a side
    /// name too, and never published.
    Mirror,
  };

  /// A task beyond those of the plain plan.
  struct Step {
    enum class Kind : std::uint8_t { Mirror, Approve, Publish };
    Kind kind;
    std::size_t group;
    /// Not for Approve. A test is published too if it stores its failures as a view.
    NodeId node = {};
  };

  Plan plan;
  /// For each NodeId.
  std::vector<Role> roles;
  /// The nodes of each group, tests included.
  std::vector<std::vector<NodeId>> groups;
  /// For each task id.
  std::vector<std::optional<Step>> steps;
};

/// `build` is a plan in which the task of a node has the node's id. With `audits_all`, every selected model,
/// seed, snapshot and source is audited, and otherwise those that ask for it under `meta.lauter`.
AuditPlan plan_audit(const Graph& graph, Plan build, bool audits_all);

/// Whether the node has `audit: true` under `meta.lauter`.
bool asks_for_audit(const project::Node& node);

/// For each NodeId, whether it is a data test that reads one of `nodes`, directly or through views.
std::vector<bool> tests_reading(const Graph& graph, std::span<const NodeId> nodes);

}  // namespace lauter::graph
