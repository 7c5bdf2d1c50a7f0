#include "run/execute.h"

#include <fmt/format.h>

#include <shared_mutex>

#include "context/thread_name.h"
#include "run/audit/audit.h"
#include "run/compile.h"
#include "run/data_test.h"
#include "run/materialize.h"
#include "run/microbatch.h"
#include "run/partial_runs.h"
#include "run/preview.h"
#include "run/unit_test.h"
#include "run/unloaded_sources.h"
#include "run/version_pointer.h"
#include "run/worker_pool.h"

namespace lauter::run {
namespace {

using project::ResourceType;
using project::Result;
using project::Status;

class Execution {
 public:
  Execution(Run& run, const graph::Plan& plan, const Work& work, project::Progress& progress)
      : run_(run), work_(work), progress_(progress), unfinished_(plan.is_work) {}

  Verdict perform(graph::Schedule::Claim claim, std::size_t worker) {
    if (run_.is_stopping()) return Verdict::Stop;
    context::thread_name() = fmt::format("Thread-{} (worker)", worker + 1);
    const Node& node = node_of(claim.task);
    if (audit_ && audit_->step(claim.task)) return perform_step(*audit_->step(claim.task), claim.skipped_by);
    if (!claim.skipped_by && !node.is_ephemeral()) progress_.node_started(node);
    Result result = claim.skipped_by ? skip(node, node_of(*claim.skipped_by)) : attempt(node, work_);
    bool was_cut_short = run_.is_stopping() && result.error && !result.batch_results;
    if (was_cut_short) return Verdict::Stop;
    result.thread_id = context::thread_name();
    Verdict verdict = judge(result);
    unloaded_sources_.explain(result);
    bool awaits_publishing = audit_ && audit_->has_candidate(node) && result.status == Status::Success;
    awaits_publishing ? audit_->keep(std::move(result)) : record(std::move(result));
    return verdict;
  }

  std::vector<Result> finish() {
    if (audit_) audit_->finish();
    for (graph::TaskId task = 0; task < unfinished_.size(); ++task) {
      if (!unfinished_[task]) continue;
      record(skipped_result(node_of(task), run_.is_interrupted() ? "skipped because the run was interrupted"
                                                                 : "skipped because of --fail-fast"));
    }
    return std::move(results_);
  }

 private:
  const Node& node_of(graph::TaskId task) const {
    return audit_ && audit_->step(task) ? audit_->subject(*audit_->step(task))
                                        : run_.invocation().manifest[NodeId{task}];
  }

  Verdict perform_step(const Audit::Step& step, std::optional<graph::TaskId> skipped_by) {
    std::optional<Result> result;
    Verdict verdict = Verdict::Proceed;
    if (const Node* cause = skipped_by ? &node_of(*skipped_by) : audit_->cause_of_hold(step)) {
      result = audit_->hold_back(step, *cause);
    } else {
      Result outcome = attempt(audit_->subject(step), [&](Task& task) { audit_->perform(step, task); });
      if (outcome.error && run_.is_stopping()) return Verdict::Stop;
      if (outcome.error && run_.options().flag("fail_fast")) run_.stop();
      if (outcome.error) verdict = Verdict::SkipDownstream;
      result = audit_->conclude(step, std::move(outcome));
    }
    if (result) record(std::move(*result));
    return run_.is_stopping() ? Verdict::Stop : verdict;
  }

  static Result skip(const Node& node, const Node& cause) {
    if (!cause.is_ephemeral()) return skipped_result(node);
    return skipped_result(node, fmt::format("the ephemeral model '{}' does not compile", cause.name));
  }

  Result attempt(const Node& node, const Work& work) {
    // A Python model may close the warehouse while it runs, so it runs alone.
    std::shared_lock beside_others(turn_, std::defer_lock);
    std::unique_lock alone(turn_, std::defer_lock);
    node.type == ResourceType::Model&& node.language == "python" ? alone.lock() : beside_others.lock();

    context::Session session(run_.warehouse(), node.unique_id);
    Task task(run_, node, session);
    task.attempt([&] {
      if (run_.is_stopping()) throw Error("interrupted", "the run has stopped");
      run_.commenter().label(session, &node);
      work(task);
    });
    return std::move(task.result);
  }

  Verdict judge(const Result& result) {
    if (!is_failure(result.status)) return Verdict::Proceed;
    if (run_.options().flag("fail_fast")) {
      run_.stop();
      return Verdict::Stop;
    }
    const Node& node = *result.node;
    bool continues =
        node.type == ResourceType::Model && node.config.get("on_error").string_or("") == "continue";
    return continues ? Verdict::Proceed : Verdict::SkipDownstream;
  }

  void record(Result result) {
    if (!result.node->is_ephemeral()) progress_.node_finished(result);
    std::lock_guard lock(results_mutex_);
    unfinished_[static_cast<std::size_t>(result.node->id)] = false;
    results_.push_back(std::move(result));
  }

  Run& run_;
  Audit* audit_ = run_.audit();
  UnloadedSources unloaded_sources_{run_};
  const Work& work_;
  project::Progress& progress_;
  std::shared_mutex turn_;
  std::mutex results_mutex_;
  std::vector<bool> unfinished_;
  std::vector<Result> results_;
};

/// With these settings of dbt 1.12 passed over, the node would be another relation than dbt builds.
void refuse_unsupported_settings(const Task& task) {
  const Node& node = task.node;
  if (node.details.get("has_overloads").truthy()) {
    throw Error("unsupported", fmt::format("lauter does not build the `overloads` of '{}'", node.name))
        .hint("make each overload a function with a name of its own");
  }
  if (node.is_refable() && node.config.get("catalog_name").truthy() &&
      task.run.options().flag("use_catalogs_v2")) {
    throw Error(
        "unsupported",
        fmt::format("lauter does not read catalogs.yml, so '{}' cannot have a `catalog_name`", node.name))
        .hint("name the catalog's database with `database` instead");
  }
}

void show_seed(Task& task) {
  constexpr std::size_t shown_rows = 10;
  std::string rows = context::format_table(*preview_seed(task, shown_rows), {.max_columns = std::nullopt});
  task.run.invocation().events.info(
      "SeedHeader", fmt::format("First rows of {}.{}:\n{}", task.node.schema, task.node.alias, rows));
}

}  // namespace

std::vector<Result> execute_plan(Run& run, const graph::Plan& plan, const Work& work,
                                 project::Progress& progress) {
  Execution execution(run, plan, work, progress);
  run_plan(run.audit() ? run.audit()->plan() : plan,
           {.threads = run.options().flag("single_threaded") ? 1 : run.invocation().settings.profile.threads,
            .perform = std::bind_front(&Execution::perform, &execution),
            .cancel = [&] { run.warehouse().pool.cancel_all(); },
            .on_idle = [&](std::size_t) { run.warehouse().pool.finish_resets(); }});
  return execution.finish();
}

Result skipped_result(const Node& node, std::optional<std::string> reason) {
  return {.node = &node,
          .unique_id = node.unique_id,
          .status = Status::Skipped,
          .message = std::move(reason),
          .thread_id = context::thread_name()};
}

void build_node(Task& task) {
  refuse_unsupported_settings(task);
  Audit* audit = task.run.audit();
  const bool may_close_warehouse = task.node.type == ResourceType::Model && task.node.language == "python";
  if (audit && may_close_warehouse) audit->release_connections();
  if (must_rehearse(task)) return rehearse(task);
  heed_thinned_rows(task);
  const bool is_audited = audit && audit->has_candidate(task.node);
  if (is_audited && task.node.type != ResourceType::Seed) return audit->build(task);
  switch (task.node.type) {
    case ResourceType::Model:
      if (task.node.is_ephemeral()) {
        compile_node(task);
        return;
      }
      runs_in_batches(task) ? build_in_batches(task) : build_from_code(task);
      if (task.result.status == Status::Success) build_version_pointer(task);
      if (task.result.status != Status::Error) note_built(task);
      return;
    case ResourceType::Snapshot:
    case ResourceType::Function:
      return build_from_code(task);
    case ResourceType::Seed:
      is_audited ? audit->build(task) : load_seed(task);
      if (task.run.options().flag("show")) show_seed(task);
      return;
    case ResourceType::Test:
      return run_data_test(task);
    case ResourceType::UnitTest:
      return run_unit_test(task);
    default:
      task.timed("compile", [] {});
      task.timed("execute", [] {});
      task.result.status = Status::NoOp;
      task.result.message = "NO-OP";
      task.result.failures = 0;
  }
}

}  // namespace lauter::run
