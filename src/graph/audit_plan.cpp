#include "graph/audit_plan.h"

#include <algorithm>
#include <array>
#include <map>
#include <ranges>
#include <utility>

#include "graph/components.h"
#include "project/own_settings.h"

namespace lauter::graph {
namespace {

using project::Node;
using project::ResourceType;
using std::to_underlying;

/// Whether reading the node may mean reading its parents. A custom materialization may well make a view.
bool shows_its_parents(const Node& node) {
  constexpr auto stored = std::to_array<std::string_view>({"table", "incremental", "external"});
  return node.type == ResourceType::Model && !std::ranges::contains(stored, node.materialized());
}

/// Whether building or loading the node writes a relation. A source is work only if it is loaded.
bool is_written(const Node& node) {
  return node.type == ResourceType::Source || (node.is_refable() && !node.is_ephemeral());
}

class AuditPlanner {
 public:
  AuditPlanner(const Graph& graph, Plan build) : graph_(graph), nodes_(graph.manifest().nodes) {
    result_.plan = std::move(build);
    result_.roles.resize(graph.size());
    result_.steps.resize(result_.plan.is_work.size());
  }

  AuditPlan plan(bool audits_all) && {
    find_groups(audited_nodes(audits_all));
    assign_roles();
    add_steps();
    return std::move(result_);
  }

 private:
  using Role = AuditPlan::Role;
  using Kind = AuditPlan::Step::Kind;

  bool is_selected(const Node& node) const { return result_.plan.is_work[to_underlying(node.id)]; }
  bool is_built(const Node& node) const { return is_selected(node) && is_written(node); }

  bool makes_view_of_failures(const Node& node) const {
    return is_selected(node) && node.config.get("store_failures_as").string_or("") == "view";
  }

  /// An audited view keeps its old rows only if what it shows is audited too.
  std::vector<bool> audited_nodes(bool audits_all) const {
    std::vector<bool> is_audited(nodes_.size());
    std::vector<bool> is_shown(nodes_.size());
    for (const NodeId id : graph_.parents_first() | std::views::reverse) {
      const TaskId at = to_underlying(id);
      const Node& node = nodes_[at];
      const bool is_wanted = project::own_setting(node, "audit").value_or(bool{is_shown[at]}).truthy();
      is_audited[at] = is_built(node) && (audits_all || is_wanted);
      if (!shows_its_parents(node) || !(is_audited[at] || is_shown[at])) continue;
      for (const NodeId parent : node.parents) is_shown[to_underlying(parent)] = true;
    }
    return is_audited;
  }

  /// With an edge back from each test to what it holds, each cycle is a group. Those edges go through one
  /// more id for each node, which stands for reading it, or there would be quadratically many.
  void find_groups(const std::vector<bool>& is_audited) {
    const std::size_t size = result_.plan.is_work.size();
    const auto reading = [&](NodeId node) { return static_cast<TaskId>(size) + to_underlying(node); };
    std::vector<Plan::Edge> edges = result_.plan.edges;
    for (const Node& node : nodes_) {
      const TaskId task = to_underlying(node.id);
      if (is_audited[task]) edges.push_back({reading(node.id), task});
      const bool is_test = node.type == ResourceType::Test && is_selected(node);
      if (!is_test && !shows_its_parents(node)) continue;
      for (const NodeId parent : node.parents) {
        edges.push_back({is_test ? task : reading(node.id), reading(parent)});
      }
    }
    const std::vector<std::uint32_t> components = find_components(size + nodes_.size(), edges);

    std::map<std::uint32_t, std::size_t> numbers;
    for (const Node& node : nodes_) {
      const TaskId task = to_underlying(node.id);
      const bool is_held = is_audited[task] && components[task] == components[reading(node.id)];
      if (is_held) numbers.try_emplace(components[task], numbers.size());
    }
    result_.groups.resize(numbers.size());
    group_of_.resize(size);
    for (TaskId task = 0; task < size; ++task) {
      if (const auto found = numbers.find(components[task]); found != numbers.end()) {
        group_of_[task] = found->second;
      }
    }
  }

  void assign_roles() {
    std::vector<bool> shows_candidate(nodes_.size());
    for (const NodeId id : graph_.parents_first()) {
      const TaskId task = to_underlying(id);
      const Node& node = nodes_[task];
      if (!group_of_[task]) continue;
      result_.groups[*group_of_[task]].push_back(id);
      const bool reads_candidate = std::ranges::any_of(node.parents, [&](NodeId parent) {
        return shows_candidate[to_underlying(parent)] && group_of_[to_underlying(parent)] == group_of_[task];
      });
      shows_candidate[task] = is_built(node) || (reads_candidate && shows_its_parents(node));
      if (is_built(node)) {
        result_.roles[task] = Role::Candidate;
      } else if (shows_candidate[task] && node.materialized().ends_with("view")) {
        result_.roles[task] = Role::Mirror;
      }
    }
  }

  TaskId add_task(std::optional<AuditPlan::Step> step) {
    result_.plan.is_work.push_back(step.has_value());
    result_.steps.push_back(step);
    return static_cast<TaskId>(result_.steps.size() - 1);
  }

  void order(TaskId before, TaskId after) { result_.plan.edges.push_back({before, after}); }

  void add_steps() {
    const std::size_t plain_edges = result_.plan.edges.size();
    std::vector<TaskId> approvals;
    std::vector<TaskId> ends;
    publications_.resize(nodes_.size());
    for (std::size_t group = 0; group < result_.groups.size(); ++group) {
      approvals.push_back(add_task({{Kind::Approve, group}}));
      ends.push_back(add_publications(group, approvals.back()));
    }
    for (std::size_t at = 0; at < plain_edges; ++at) {
      const auto [before, after] = result_.plan.edges[at];
      if (group_of_[before] && group_of_[before] != group_of_[after]) order(ends[*group_of_[before]], after);
    }
    pass_holds_down(approvals);
  }

  /// Gives the id that follows them all.
  TaskId add_publications(std::size_t group, TaskId approval) {
    const TaskId start = result_.plan.firebreaks.emplace_back(add_task({}));
    const TaskId end = add_task({});
    order(approval, start);
    for (const NodeId id : result_.groups[group]) {
      const TaskId task = to_underlying(id);
      const Node& node = nodes_[task];
      const bool is_published = result_.roles[task] == Role::Candidate || makes_view_of_failures(node);
      publications_[task] = is_published ? add_task({{Kind::Publish, group, id}}) : add_task({});
      order(task, approval);
      order(start, publications_[task]);
      order(publications_[task], end);
      for (const NodeId parent : node.parents) {
        const TaskId above = to_underlying(parent);
        if (group_of_[above] == group) order(publications_[above], publications_[task]);
      }
      if (result_.roles[task] != Role::Mirror) continue;
      result_.plan.is_work[task] = true;
      result_.steps[task] = {Kind::Mirror, group, id};
    }
    return end;
  }

  /// Nothing is published from rows that are held back. Below them, a group is still built and tested, so
  /// that one run shows every failure, but it is not approved. Any other node is skipped.
  void pass_holds_down(std::span<const TaskId> approvals) {
    std::vector<std::optional<TaskId>> cleared(nodes_.size());
    for (const NodeId id : graph_.parents_first()) {
      const TaskId task = to_underlying(id);
      if (group_of_[task]) cleared[task] = approvals[*group_of_[task]];
      for (const NodeId parent : nodes_[task].parents) {
        const std::optional<TaskId> above = cleared[to_underlying(parent)];
        if (!above || above == cleared[task]) continue;
        if (!cleared[task]) cleared[task] = add_task({});
        order(*above, *cleared[task]);
      }
      const Node& node = nodes_[task];
      const bool is_work = is_selected(node) && !node.is_ephemeral() && node.type != ResourceType::UnitTest;
      if (cleared[task] && !group_of_[task] && is_work) order(*cleared[task], task);
    }
  }

  const Graph& graph_;
  const std::vector<Node>& nodes_;
  /// For each task of the plain plan.
  std::vector<std::optional<std::size_t>> group_of_;
  std::vector<TaskId> publications_;
  AuditPlan result_;
};

}  // namespace

AuditPlan plan_audit(const Graph& graph, Plan build, bool audits_all) {
  return AuditPlanner(graph, std::move(build)).plan(audits_all);
}

bool asks_for_audit(const Node& node) { return project::own_setting(node, "audit").truthy(); }

std::vector<bool> tests_reading(const Graph& graph, std::span<const NodeId> nodes) {
  std::vector<bool> shows_one(graph.size());
  std::vector<bool> tests(graph.size());
  for (const NodeId id : nodes) {
    const Node& node = graph.manifest()[id];
    shows_one[to_underlying(id)] = node.is_refable() || is_written(node);
  }
  for (const NodeId id : graph.parents_first()) {
    const Node& node = graph.manifest()[id];
    if (std::ranges::none_of(node.parents, [&](NodeId parent) { return shows_one[to_underlying(parent)]; }))
      continue;
    if (shows_its_parents(node)) shows_one[to_underlying(id)] = true;
    tests[to_underlying(id)] = node.type == ResourceType::Test;
  }
  return tests;
}

}  // namespace lauter::graph
