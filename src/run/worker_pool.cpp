#include "run/worker_pool.h"

#include <algorithm>
#include <chrono>
#include <condition_variable>
#include <mutex>
#include <thread>

namespace lauter::run {
namespace {

constexpr std::chrono::milliseconds cancel_interval(25);

class WorkerPool {
 public:
  WorkerPool(const graph::Plan& plan, const PoolSpec& spec) : spec_(spec), schedule_(plan) {}

  void work(std::size_t worker) {
    std::unique_lock lock(mutex_);
    while (true) {
      if (schedule_.ready_count() == 0) {
        lock.unlock();
        spec_.on_idle(worker);
        lock.lock();
      }
      work_changed_.wait(lock, [&] { return is_over() || schedule_.ready_count() > 0; });
      if (is_over()) break;
      graph::Schedule::Claim claim = *schedule_.claim();
      // Each worker that takes a task wakes at most one more, so none wakes to find nothing.
      if (schedule_.ready_count() > 0) work_changed_.notify_one();
      ++running_;
      lock.unlock();
      Verdict verdict = spec_.perform(claim, worker);
      lock.lock();
      --running_;
      stopped_ = stopped_ || verdict == Verdict::Stop;
      schedule_.finish(claim.task,
                       verdict == Verdict::Proceed ? graph::Downstream::Proceed : graph::Downstream::Skip);
    }
    work_changed_.notify_all();
    worker_left_.notify_one();
  }

  void supervise() {
    std::unique_lock lock(mutex_);
    worker_left_.wait(lock, [&] { return is_over(); });
    while (running_ > 0) {
      lock.unlock();
      spec_.cancel();
      lock.lock();
      worker_left_.wait_for(lock, cancel_interval, [&] { return running_ == 0; });
    }
  }

 private:
  bool is_over() const { return stopped_ || schedule_.done(); }

  const PoolSpec& spec_;
  std::mutex mutex_;
  std::condition_variable work_changed_;
  std::condition_variable worker_left_;
  graph::Schedule schedule_;
  std::size_t running_ = 0;
  bool stopped_ = false;
};

}  // namespace

void run_plan(const graph::Plan& plan, const PoolSpec& spec) {
  auto task_count = static_cast<std::size_t>(std::ranges::count(plan.is_work, true));
  WorkerPool pool(plan, spec);
  std::vector<std::jthread> workers;
  for (std::size_t worker = 0; worker < std::min(std::max(spec.threads, 1uz), task_count); ++worker) {
    workers.emplace_back(&WorkerPool::work, &pool, worker);
  }
  if (!workers.empty()) pool.supervise();
}

}  // namespace lauter::run
