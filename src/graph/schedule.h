#pragma once

#include <cstdint>
#include <optional>
#include <queue>
#include <span>
#include <vector>

namespace lauter::graph {

using TaskId = std::uint32_t;

/// Work and the order that it must keep.
struct Plan {
  struct Edge {
    TaskId before;
    TaskId after;
  };

  /// For each id, whether it is work to hand out. The others only pass order and failure along.
  std::vector<bool> is_work;
  /// Must form no cycle. May repeat.
  std::vector<Edge> edges;
  /// Ids that are not work, and that pass order along but not failure.
  std::vector<TaskId> firebreaks = {};
  /// Work that leaves the depth of what follows it as it is, because dbt has no such node in its order.
  std::vector<TaskId> preludes = {};
};

/// What a finished task means for those that wait on it.
enum class Downstream : std::uint8_t { Proceed, Skip };

/// Decides which task runs next. Does no I/O. Not thread-safe.
class Schedule {
 public:
  struct Claim {
    TaskId task;
    /// Set if the task must not run: the task upstream that finished with Downstream::Skip.
    std::optional<TaskId> skipped_by;
  };

  explicit Schedule(const Plan& plan);

  /// Claims the shallowest ready task: the one with the fewest layers of work above it. That is dbt's
  /// order, on which projects rely when they read a table without `ref`. Ties go to the task with the longest
  /// chain of work waiting on it, and then to the lowest id. Empty while all unclaimed tasks are blocked: see
  /// done(). Tasks to skip are handed out like any other.
  std::optional<Claim> claim();
  /// Call once for each claim. Whatever waits on a skipped task is skipped too, whatever `downstream` says.
  void finish(TaskId task, Downstream downstream);

  /// How many tasks claim() could hand out now.
  std::size_t ready_count() const { return ready_.size(); }
  /// Whether every task has finished.
  bool done() const { return unfinished_ == 0; }

 private:
  struct Ready {
    std::uint32_t depth;
    std::uint32_t chain;
    TaskId task;
    /// Whether `other` is to start first.
    bool operator<(const Ready& other) const {
      if (depth != other.depth) return depth > other.depth;
      return chain != other.chain ? chain < other.chain : task > other.task;
    }
  };

  std::span<const TaskId> followers(TaskId task) const;
  /// Finds each task's depth and chain. `order` starts as the tasks that wait on nothing.
  void measure(std::vector<TaskId> order, std::span<const TaskId> preludes);
  void make_ready(TaskId task) { ready_.push({depth_[task], chain_[task], task}); }
  void release_followers(TaskId task);

  std::vector<bool> is_work_;
  std::vector<bool> is_firebreak_;
  std::vector<std::uint32_t> first_follower_;  // for each id and one more, a position in followers_
  std::vector<TaskId> followers_;
  std::vector<std::uint32_t> waiting_on_;
  std::vector<std::uint32_t> depth_;
  std::vector<std::uint32_t> chain_;
  std::vector<std::optional<TaskId>> skipped_by_;
  std::priority_queue<Ready> ready_;
  std::size_t unfinished_ = 0;
};

}  // namespace lauter::graph
