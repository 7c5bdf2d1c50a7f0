#include "commands/partial_results.h"

#include <unordered_set>
#include <utility>

#include "run/execute.h"

namespace lauter::commands {

void PartialResults::expect(std::vector<const project::Node*> nodes) {
  const std::lock_guard lock(mutex_);
  are_owed_ = true;
  expected_ = std::move(nodes);
}

void PartialResults::expect(project::Result unfinished) {
  const std::lock_guard lock(mutex_);
  are_owed_ = true;
  results_.push_back(std::move(unfinished));
}

void PartialResults::settle(const std::function<void()>& write) {
  const std::lock_guard lock(mutex_);
  are_owed_ = false;
  write();
}

void PartialResults::salvage(const std::function<void(std::span<const project::Result>)>& write) {
  const std::lock_guard lock(mutex_);
  if (!std::exchange(are_owed_, false)) return;
  skip_what_is_left(expected_, results_);
  write(results_);
}

void PartialResults::node_finished(const project::Result& result) {
  if (const std::lock_guard lock(mutex_); are_owed_) results_.push_back(result);
  shown_.node_finished(result);
}

void skip_what_is_left(std::span<const project::Node* const> nodes, std::vector<project::Result>& results) {
  std::unordered_set<const project::Node*> finished;
  for (const project::Result& result : results) finished.insert(result.node);
  for (const project::Node* node : nodes) {
    if (!finished.contains(node))
      results.push_back(run::skipped_result(*node, "skipped because the run was interrupted"));
  }
}

}  // namespace lauter::commands
