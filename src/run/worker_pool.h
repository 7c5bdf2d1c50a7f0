#pragma once

#include <cstddef>
#include <functional>

#include "graph/schedule.h"

namespace lauter::run {

/// What a finished task means for the rest.
enum class Verdict : std::uint8_t { Proceed, SkipDownstream, Stop };

struct PoolSpec {
  /// The most tasks to run at once.
  std::size_t threads = 1;
  /// Performs or skips a task on the worker of that number, from 0. Must not throw.
  std::function<Verdict(graph::Schedule::Claim claim, std::size_t worker)> perform;
  /// After a Stop, called again and again until no task is running.
  std::function<void()> cancel;
  /// Called by a worker that finds no task ready, before it waits or ends.
  std::function<void(std::size_t worker)> on_idle = [](std::size_t) {};
};

/// Hands out the plan's tasks until all are finished, or one says Stop. It knows only task ids.
void run_plan(const graph::Plan& plan, const PoolSpec& spec);

}  // namespace lauter::run
