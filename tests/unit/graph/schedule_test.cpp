#include "graph/schedule.h"

#include <gtest/gtest.h>

namespace lauter::graph {
namespace {

Plan all_work(std::size_t size, std::vector<Plan::Edge> edges) {
  return {std::vector<bool>(size, true), std::move(edges)};
}

std::vector<TaskId> run_one_by_one(const Plan& plan) {
  Schedule schedule(plan);
  std::vector<TaskId> order;
  while (const auto claim = schedule.claim()) {
    order.push_back(claim->task);
    schedule.finish(claim->task, Downstream::Proceed);
  }
  EXPECT_TRUE(schedule.done());
  return order;
}

TEST(Schedule, EmptyPlanIsDone) { EXPECT_TRUE(run_one_by_one({}).empty()); }

TEST(Schedule, ShallowTasksStartFirstAndTiesGoToTheLongestChainThenTheLowestId) {
  EXPECT_EQ(run_one_by_one(all_work(5, {{2, 3}, {3, 4}})), (std::vector<TaskId>{2, 0, 1, 3, 4}));
}

TEST(Schedule, APreludeAddsNoDepth) {
  Plan plan = all_work(5, {{0, 1}, {2, 3}, {3, 4}});
  EXPECT_EQ(run_one_by_one(plan), (std::vector<TaskId>{2, 0, 3, 1, 4}));
  plan.preludes = {0};
  EXPECT_EQ(run_one_by_one(plan), (std::vector<TaskId>{2, 0, 1, 3, 4}));
}

TEST(Schedule, OnlyWorkLengthensAChain) {
  const Plan plan{{true, false, false, true, true}, {{0, 1}, {1, 2}, {3, 4}}};
  EXPECT_EQ(run_one_by_one(plan), (std::vector<TaskId>{3, 0, 4}));
}

TEST(Schedule, TaskWaitsForAllBeforeIt) {
  Schedule schedule(all_work(3, {{0, 2}, {1, 2}, {1, 2}}));
  EXPECT_EQ(schedule.ready_count(), 2U);
  EXPECT_EQ(schedule.claim()->task, 0U);
  EXPECT_EQ(schedule.claim()->task, 1U);
  schedule.finish(1, Downstream::Proceed);
  EXPECT_FALSE(schedule.claim());
  EXPECT_FALSE(schedule.done());
  schedule.finish(0, Downstream::Proceed);
  EXPECT_EQ(schedule.claim()->task, 2U);
}

TEST(Schedule, SkipReachesEverythingDownstreamAndNamesItsCause) {
  Schedule schedule({{true, false, true, true, true}, {{0, 1}, {1, 2}, {2, 3}}});
  std::vector<std::optional<TaskId>> causes(5);
  while (const auto claim = schedule.claim()) {
    causes[claim->task] = claim->skipped_by;
    schedule.finish(claim->task, claim->task == 0 ? Downstream::Skip : Downstream::Proceed);
  }
  EXPECT_EQ(causes, (std::vector<std::optional<TaskId>>{{}, {}, 0, 0, {}}));
}

TEST(Schedule, OrderHoldsThroughAMillionIdsThatAreNoWork) {
  constexpr TaskId last = 1'000'000;
  Plan plan{std::vector<bool>(last + 1), {}};
  plan.is_work.front() = true;
  plan.is_work.back() = true;
  for (TaskId task = last; task > 0; --task) plan.edges.push_back({task, task - 1});
  EXPECT_EQ(run_one_by_one(plan), (std::vector<TaskId>{last, 0}));
}

}  // namespace
}  // namespace lauter::graph
