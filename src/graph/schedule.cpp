#include "graph/schedule.h"

#include <algorithm>
#include <numeric>

namespace lauter::graph {

Schedule::Schedule(const Plan& plan)
    : is_work_(plan.is_work),
      is_firebreak_(is_work_.size()),
      first_follower_(is_work_.size() + 1),
      followers_(plan.edges.size()),
      waiting_on_(is_work_.size()),
      depth_(is_work_.size()),
      chain_(is_work_.size()),
      skipped_by_(is_work_.size()),
      unfinished_(static_cast<std::size_t>(std::ranges::count(is_work_, true))) {
  for (const TaskId firebreak : plan.firebreaks) is_firebreak_[firebreak] = true;
  for (const Plan::Edge& edge : plan.edges) {
    ++first_follower_[edge.before + 1];
    ++waiting_on_[edge.after];
  }
  std::partial_sum(first_follower_.begin(), first_follower_.end(), first_follower_.begin());
  std::vector<std::uint32_t> next = first_follower_;
  for (const Plan::Edge& edge : plan.edges) followers_[next[edge.before]++] = edge.after;

  std::vector<TaskId> roots;
  for (TaskId task = 0; task < is_work_.size(); ++task) {
    if (waiting_on_[task] == 0) roots.push_back(task);
  }
  measure(roots, plan.preludes);
  for (const TaskId root : roots) {
    is_work_[root] ? make_ready(root) : release_followers(root);
  }
}

std::span<const TaskId> Schedule::followers(TaskId task) const {
  return std::span(followers_)
      .subspan(first_follower_[task], first_follower_[task + 1] - first_follower_[task]);
}

void Schedule::measure(std::vector<TaskId> order, std::span<const TaskId> preludes) {
  std::vector<bool> adds_depth = is_work_;
  for (const TaskId prelude : preludes) adds_depth[prelude] = false;
  std::vector<std::uint32_t> waiting_on = waiting_on_;
  for (std::size_t next = 0; next < order.size(); ++next) {
    const TaskId task = order[next];
    for (const TaskId follower : followers(task)) {
      depth_[follower] = std::max(depth_[follower], depth_[task] + (adds_depth[task] ? 1 : 0));
      if (--waiting_on[follower] == 0) order.push_back(follower);
    }
  }
  for (std::size_t position = order.size(); position-- > 0;) {
    const TaskId task = order[position];
    for (const TaskId follower : followers(task)) chain_[task] = std::max(chain_[task], chain_[follower]);
    if (is_work_[task]) ++chain_[task];
  }
}

std::optional<Schedule::Claim> Schedule::claim() {
  if (ready_.empty()) return std::nullopt;
  const TaskId task = ready_.top().task;
  ready_.pop();
  return Claim{task, skipped_by_[task]};
}

void Schedule::finish(TaskId task, Downstream downstream) {
  --unfinished_;
  if (downstream == Downstream::Skip && !skipped_by_[task]) skipped_by_[task] = task;
  release_followers(task);
}

void Schedule::release_followers(TaskId task) {
  std::vector<TaskId> finished = {task};
  while (!finished.empty()) {
    const TaskId current = finished.back();
    finished.pop_back();
    for (const TaskId follower : followers(current)) {
      if (!skipped_by_[follower] && !is_firebreak_[follower]) skipped_by_[follower] = skipped_by_[current];
      if (--waiting_on_[follower] > 0) continue;
      is_work_[follower] ? make_ready(follower) : finished.push_back(follower);
    }
  }
}

}  // namespace lauter::graph
