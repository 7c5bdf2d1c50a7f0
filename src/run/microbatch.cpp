#include "run/microbatch.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.h"
#include "context/adapter/operations.h"
#include "context/adapter/relation_value.h"
#include "context/secrets.h"
#include "run/batch_context.h"
#include "run/batch_progress.h"
#include "run/compile.h"
#include "run/materialize.h"
#include "run/sample_window.h"

namespace lauter::run {
namespace {

using project::Batch;
using project::Status;

Error lacks_config(std::string_view key, std::string_view example) {
  return Error("invalid-microbatch", fmt::format("a microbatch model needs a valid `{}`", key))
      .hint(fmt::format("add it to the model's config, as in {}='{}'", key, example));
}

TimeUnit batch_size(const Node& model) {
  std::optional<TimeUnit> size = batch_unit(model.config.get("batch_size").string_or(""));
  if (!size) throw lacks_config("batch_size", "day");
  return *size;
}

bool adds_to_existing_table(Task& task) {
  context::Scope scope(task.run.invocation(), task.scope_spec());
  if (scope.call_macro("should_full_refresh").truthy()) return false;
  auto existing =
      context::get_relation(scope, context::relation_of(task.node, task.run.invocation().settings));
  return existing && existing->type == "table";
}

/// They have a start only if the options give one.
BatchRules read_rules(const Task& task) {
  const Value& config = task.node.config;
  BatchRules rules{.size = batch_size(task.node), .lookback = config.get("lookback").value_or(1).as_int()};
  if (const std::optional<Batch>& sample = task.run.sample()) {
    rules.start = sample->start;
    rules.end = sample->end;
    return rules;
  }
  rules.start = read_moment(task.run.options().get("event_time_start"));
  rules.end = read_moment(task.run.options().get("event_time_end")).value_or(task.run.first_started_at());
  return rules;
}

Micros begin_of(const Node& model) {
  const std::optional<Micros> begin = read_moment(model.config.get("begin"));
  if (!begin) throw lacks_config("begin", "2025-01-01");
  return *begin;
}

/// Whether the run leaves it to the model where its batches start, and builds them from whole inputs.
bool follows_progress(const Run& run) {
  return !run.is_partial() && run.options().get("event_time_start").is_missing();
}

Value constant_function(std::string_view name, bool answer) {
  return make_function(name, [answer](const Args&) { return Value(answer); });
}

bool is_batched(const Run& run, const Node& node) {
  if (!is_microbatch(node)) return false;
  if (run.options().flag("require_batched_execution_for_custom_microbatch_strategy")) return true;
  const context::Invocation& invocation = run.invocation();
  const project::Macro* strategy =
      invocation.macros.find("get_incremental_microbatch_sql", invocation.settings.root().name);
  return !strategy || strategy->built_in;
}

class BatchedBuild {
 public:
  BatchedBuild(Task& task, const warehouse::Relation* read_as_this)
      : task_(task),
        read_as_this_(read_as_this),
        rules_(read_rules(task)),
        is_incremental_(adds_to_existing_table(task)) {
    if (const project::BatchResults* earlier = task.run.earlier_batches(task.node)) {
      batches_ = earlier->failed;
      outcome_.successful = earlier->successful;
      // The earlier batches are in the table, so even a full refresh must now add to it.
      is_incremental_ = true;
      return;
    }
    if (!rules_.start) {
      if (!is_incremental_) {
        rules_.start = begin_of(task.node);
      } else if (follows_progress(task.run)) {
        rules_.start = progress_.start_of_increment();
      }
    } else if (is_incremental_ && !task.run.is_partial()) {
      progress_.note_jump(*rules_.start);
    }
    batches_ = plan_batches(rules_);
  }

  void run() {
    // An audit's stand-in is published whole or not at all, and note_published_batches() follows that.
    const bool notes_progress = !read_as_this_ && follows_progress(task_.run);
    if (!is_incremental_ && !read_as_this_) progress_.note_restart();
    bool gave_up = false;
    for (std::size_t index = 0; index < batches_.size(); ++index) {
      const bool succeeded = !gave_up && !task_.run.is_stopping() && attempt(index);
      if (!succeeded && (index == 0 || task_.run.options().flag("fail_fast"))) gave_up = true;
      const bool opens_gap = !succeeded && outcome_.failed.empty() && !gave_up && !task_.run.is_stopping();
      if (opens_gap && notes_progress) progress_.note_failure(batches_[index].start);
      (succeeded ? outcome_.successful : outcome_.failed).push_back(batches_[index]);
    }
    if (notes_progress && outcome_.failed.empty() && !batches_.empty())
      progress_.note_completion(batches_.front().start);
    conclude();
  }

 private:
  /// The model as one batch sees it: only the first has its pre-hooks, and only the last its post-hooks.
  Node node_for(std::size_t index) const {
    Node node = model_in_batch(task_.node, batches_[index]);
    Dict& config = node.config.as_dict();
    if (index != 0) config.set("pre-hook", Value::list());
    if (index + 1 != batches_.size()) config.set("post-hook", Value::list());
    return node;
  }

  bool attempt(std::size_t index) {
    Node node = node_for(index);
    Task batch(task_.run, node, task_.session);
    batch.batch_name = batch_name(batches_[index], rules_.size);
    batch.relations.set_batch(batches_[index]);
    batch.attempt([&] { build(batch, index); });
    task_.session.release();
    report(batch, index);
    if (batch.result.error && !task_.result.error) {
      task_.result.error = batch.result.error;
      first_failed_code_ = std::move(task_.run.slot(task_.node).compiled);
      task_.result.error->notes.push_back({fmt::format("in the batch {}", batch.batch_name)});
    }
    return !batch.result.error;
  }

  void build(Task& batch, std::size_t index) const {
    const Value description = batch_description(batches_[index], rules_.size);
    context::Scope compiling(batch.run.invocation(), batch.scope_spec());
    compiling.model().as_dict().set("batch", description);
    if (read_as_this_) compiling.set("this", context::relation_value(*read_as_this_));
    CompiledNode& compiled = compile_in(compiling, batch);

    context::Scope building(batch.run.invocation(), batch.scope_spec(&compiled));
    building.model().as_dict().set("batch", description);
    if (is_incremental_ || index > 0) {
      building.set("is_incremental", constant_function("is_incremental", true));
      building.set("should_full_refresh", constant_function("should_full_refresh", false));
    }
    materialize_in(building, batch, batch.node.materialized());
  }

  void report(const Task& batch, std::size_t index) const {
    const std::optional<Diagnostic>& error = batch.result.error;
    std::string line =
        fmt::format("batch {} of {} for {} ({}) {}", index + 1, batches_.size(), batch.node.name,
                    batch.batch_name, error ? "failed: " + error->message : "built");
    task_.run.invocation().events.emit({error ? Level::Error : Level::Info, "LogBatchResult", line});
  }

  void conclude() {
    project::Result& result = task_.result;
    std::unique_ptr<CompiledNode>& kept = task_.run.slot(task_.node).compiled;
    if (first_failed_code_) kept = std::move(first_failed_code_);
    result.compiled = kept.get();
    std::size_t built = batches_.size() - outcome_.failed.size();
    if (!outcome_.failed.empty()) result.status = built == 0 ? Status::Error : Status::PartialSuccess;
    result.message =
        fmt::format("{} of {} {} built", built, batches_.size(), batches_.size() == 1 ? "batch" : "batches");
    if (result.error) *result.message += "\n" + context::scrub_secrets(format_diagnostic(*result.error));
    result.failures = 0;
    result.batch_results = std::move(outcome_);
  }

  Task& task_;
  const warehouse::Relation* read_as_this_;
  BatchRules rules_;
  BatchProgress progress_{task_, rules_};
  bool is_incremental_;
  std::vector<Batch> batches_;
  project::BatchResults outcome_;
  /// What the result shows, in place of the last batch's code.
  std::unique_ptr<CompiledNode> first_failed_code_;
};

}  // namespace

bool is_microbatch(const Node& node) {
  return node.materialized() == "incremental" &&
         node.config.get("incremental_strategy").string_or("") == "microbatch";
}

bool runs_in_batches(const Task& task) { return is_batched(task.run, task.node); }

void warn_of_ignored_event_times(const Run& run, std::span<const NodeId> nodes) {
  const project::Options& options = run.options();
  if (options.get("event_time_start").is_missing() && options.get("event_time_end").is_missing()) return;
  const project::Manifest& manifest = run.invocation().manifest;
  const bool has_effect =
      std::ranges::any_of(nodes, [&](NodeId id) { return is_batched(run, manifest[id]); });
  std::vector<std::string> names;
  for (const NodeId id : nodes) {
    const Node& node = manifest[id];
    if (node.type != project::ResourceType::Model || node.is_ephemeral() || is_batched(run, node)) continue;
    // Beside a backfill, a table or view is rebuilt whole and so has the span too.
    if (!has_effect || node.materialized() == "incremental") names.push_back(node.name);
  }
  if (names.empty()) return;
  constexpr std::size_t most_shown = 10;
  if (const std::size_t count = names.size(); count > most_shown) {
    names.resize(most_shown);
    names.push_back(fmt::format("and {} more", count - most_shown));
  }
  run.invocation().events.warn(
      "LauterEventTimeIgnored",
      Error(
          "event-time-ignored",
          fmt::format("--event-time-start and --event-time-end choose only a microbatch model's batches, and "
                      "are ignored by {}",
                      join(names, ", ")))
          .hint("to build past rows of another incremental model again, use --full-refresh")
          .diagnostic());
}

void note_published_batches(Task& task, std::optional<Batch> span) {
  if (!follows_progress(task.run)) return;
  BatchProgress(task, read_rules(task)).note_completion(span ? span->start : begin_of(task.node));
}

Value present_batch(const Task& task) {
  return batch_description(plan_batches(read_rules(task)).back(), batch_size(task.node));
}

void build_in_batches(Task& task, const warehouse::Relation* read_as_this) {
  task.timed("compile", [] {});
  task.timed("execute", [&] { BatchedBuild(task, read_as_this).run(); });
}

}  // namespace lauter::run
