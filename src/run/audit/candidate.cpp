#include "run/audit/candidate.h"

#include <fmt/format.h>

#include <algorithm>

#include "context/adapter/operations.h"
#include "context/adapter/relation_value.h"
#include "run/audit/audit.h"
#include "run/audit/side_names.h"
#include "run/audit/stand_in.h"
#include "run/compile.h"
#include "run/foreign_keys.h"
#include "run/microbatch.h"
#include "warehouse/renaming.h"

namespace lauter::run {
namespace {

using context::relation_value;
using warehouse::Relation;
using Publishing = Candidate::Publishing;

/// Whether the project or a package has a say in how a batch enters the table.
bool has_own_strategy(const context::MacroTable& macros, const Node& model) {
  const std::string strategy = model.config.get("incremental_strategy").value_or("default").str();
  const std::string own = fmt::format("get_incremental_{}_sql", replace_all(strategy, "+", "_"));
  const auto names = std::to_array<std::string_view>(
      {own, "get_incremental_append_sql", "get_incremental_delete_insert_sql", "get_incremental_merge_sql",
       "get_delete_insert_merge_sql", "get_merge_sql", "get_merge_unique_key_match", "get_insert_into_sql"});
  return std::ranges::any_of(names, [&](std::string_view name) { return macros.is_overridden(name); });
}

class CandidateBuild {
 public:
  explicit CandidateBuild(Task& task)
      : task_(task),
        macros_(task.run.invocation().macros),
        own_(context::relation_of(task.node, task.run.invocation().settings)),
        candidate_(side_relation(task.run, task.node, Side::Candidate)),
        batch_(side_relation(task.run, task.node, Side::Batch)),
        scope_(task.run.invocation(), task.scope_spec(task.run.slot(task.node).compiled.get())) {}

  Candidate build() {
    drop_last_candidate();
    existing_ = context::get_relation(scope_, own_);
    run_pre_hooks();
    Candidate built = build_by_method();
    const Value& config = task_.node.config;
    const bool has_state =
        hooks_left_state_ || leaves_state_on_connection(config.get("sql_header").string_or(""));
    const bool runs_users_sql = config.get("post-hook").truthy() || built.publishing == Publishing::Rebuild;
    built.needs_its_connection = has_state && runs_users_sql && !runs_in_batches(task_);
    return built;
  }

 private:
  Candidate build_by_method() {
    const project::Macro* materialization = macros_.find_materialization(task_.node.materialized());
    const bool is_custom = !materialization || !materialization->built_in;
    const std::string method = is_custom ? "copy" : scope_.call_macro("lauter_audit_method").str();
    if (method == "query" || method == "rows" || (method == "new" && would_refer_to_candidate())) {
      stage(candidate_);
      if (method == "query") return {Publishing::Rebuild};
      return {Publishing::Replay, candidate_};
    }
    // An earlier run's batches lie between this one's, so these have no single span.
    if (method == "batch" && !copy_identity_ && !task_.run.earlier_batches(task_.node))
      return build_on_batch();
    const bool starts_afresh =
        method == "new" || task_.node.materialized() == "table" || task_.node.materialized() == "view";
    if (!starts_afresh) copy_existing(method != "empty copy");
    Candidate built = build_in_full();
    built.is_bare = !is_custom && !copy_identity_;
    return built;
  }

  /// In the transaction that makes the next, as an engine may not free the names of its indexes otherwise.
  void drop_last_candidate() {
    for (Relation& leftover : find_side_relations(scope_, task_.run, task_.node)) {
      task_.session.begin();
      scope_.call_macro("lauter_discard", {Value::list({relation_value(std::move(leftover))})});
    }
  }

  /// A foreign key must refer to the published table, which a candidate need not become.
  bool would_refer_to_candidate() const {
    const Node& node = task_.node;
    if (!has_foreign_keys(node) || node.materialized() == "view" || runs_in_batches(task_)) return false;
    return std::ranges::any_of(node.parents, [&](NodeId parent) {
      return task_.run.audit()->standing(task_.run.invocation().manifest[parent]).has_value();
    });
  }

  /// A hook that names the node's relation gets a copy of it instead.
  void run_pre_hooks() {
    if (!task_.node.config.get("pre-hook").truthy()) return;
    const Value render = make_function("render", [this](const Args& args) {
      const std::string sql = scope_.render_text(args.get(0, "string").str(), jinja::current_span());
      hooks_left_state_ |= leaves_state_on_connection(sql);
      const std::string renamed = warehouse::rename_relation_in(sql, own_, candidate_);
      return Value::tuple({renamed, renamed != sql});
    });
    const Value copy =
        scope_.call_macro("lauter_run_audited_pre_hooks", {render, relation_value(candidate_)});
    if (copy.truthy()) copy_identity_ = identity_of_candidate();
  }

  void copy_existing(bool with_rows) {
    if (!existing_ || copy_identity_) return;
    scope_.call_macro("lauter_copy_relation",
                      {relation_value(*existing_), relation_value(candidate_), with_rows});
    copy_identity_ = identity_of_candidate();
    task_.session.commit();
  }

  std::string identity_of_candidate() {
    return scope_.call_macro("lauter_table_identity", {relation_value(candidate_)}).str();
  }

  void stage(const Relation& table) {
    StandIn stand_in(task_);
    if (copy_identity_) stand_in.reading_own_rows_from(candidate_);
    stand_in.into(table).without_contract().materialize("table");
  }

  /// The materialization itself runs under the candidate's name, on the copy if there is one.
  Candidate build_in_full() {
    StandIn stand_in(task_);
    stand_in.into(candidate_);
    if (!runs_in_batches(task_)) {
      if (copy_identity_) stand_in.reading_own_rows_from(candidate_);
      stand_in.materialize();
    } else if (!build_batches(stand_in.node(), candidate_)) {
      return {};
    }
    const std::optional<Relation> built = context::get_relation(scope_, candidate_);
    if (!built) {
      throw Error("invalid-materialization",
                  fmt::format("the materialization '{}' did not build `this`, so it cannot be audited",
                              task_.node.materialized()))
          .hint("name the relation after `this` or `model.alias`, and return it under 'relations'");
    }
    if (built->type != "table") return {Publishing::Rebuild};
    const bool is_same_table = existing_ && existing_->type == "table" && copy_identity_ &&
                               copy_identity_ == identity_of_candidate();
    return {is_same_table ? Publishing::Refill : Publishing::Rename};
  }

  /// The query runs once. Its rows go first into a trial, and at publishing into the table, in the same way.
  Candidate build_on_batch() {
    Candidate result{Publishing::Replay, batch_};
    if (runs_in_batches(task_)) {
      scope_.call_macro("lauter_copy_columns", {relation_value(*existing_), relation_value(batch_)});
      task_.session.commit();
      result.span = build_batches(StandIn(task_).into(batch_).node(), own_);
      if (!result.span) return {};
      scope_.model().as_dict().set("batch", batch_value(*result.span));
    } else {
      stage(batch_);
    }
    const Value batch = relation_value(batch_);
    const bool is_known =
        task_.node.materialized() == "incremental" && !has_own_strategy(macros_, task_.node);
    const Value reach = is_known ? scope_.call_macro("lauter_reach_of_batch", {batch}) : Value();
    if (!reach.is_dict()) {
      copy_existing(true);
      apply_batch(candidate_, result.span);
      return result;
    }
    const Relation trial = side_relation(task_.run, task_.node, Side::Trial);
    scope_.call_macro("lauter_copy_reached_rows", {relation_value(trial), batch, reach});
    apply_batch(trial, result.span);
    scope_.call_macro("lauter_create_overlay",
                      {relation_value(candidate_), relation_value(trial), batch, reach});
    return result;
  }

  void apply_batch(const Relation& table, std::optional<project::Batch> span) {
    StandIn stand_in(task_);
    // A microbatch model's batches had connections of their own.
    if (!span) stand_in.without_header();
    stand_in.into(table).reading(batch_).spanning(span).materialize();
  }

  /// The span that the batches cover; nothing if none was due. All of them must succeed.
  std::optional<project::Batch> build_batches(const Node& stand_in, const Relation& read_as_this) {
    task_.session.commit();
    Task batched(task_.run, stand_in, task_.session);
    build_in_batches(batched, &read_as_this);
    task_.result.compiled = batched.result.compiled;
    if (batched.result.error) throw Error(*batched.result.error);
    const project::BatchResults& outcome = batched.result.batch_results.value();
    if (!outcome.failed.empty()) throw Error("interrupted", "the run has stopped");
    task_.result.message = batched.result.message;
    task_.result.failures = 0;
    task_.result.batch_results = outcome;
    if (outcome.successful.empty()) return std::nullopt;
    return project::Batch{outcome.successful.front().start, outcome.successful.back().end};
  }

  Task& task_;
  const context::MacroTable& macros_;
  Relation own_;
  Relation candidate_;
  Relation batch_;
  context::Scope scope_;
  std::optional<Relation> existing_;
  /// Set once the existing relation is copied to the candidate's name.
  std::optional<std::string> copy_identity_;
  bool hooks_left_state_ = false;
};

}  // namespace

Candidate build_candidate(Task& task) {
  if (task.node.type == project::ResourceType::Seed || runs_in_batches(task)) {
    task.timed("compile", [] {});
  } else {
    compile_node(task);
  }
  Candidate candidate;
  task.timed("execute", [&] { candidate = CandidateBuild(task).build(); });
  task.session.commit();
  return candidate;
}

bool build_mirror(Task& task) {
  context::Scope scope(task.run.invocation(), task.scope_spec());
  if (!context::get_relation(scope, context::relation_of(task.node, task.run.invocation().settings)))
    return false;
  discard(scope, find_side_relations(scope, task.run, task.node));
  compile_in(scope, task);
  StandIn(task)
      .into(side_relation(task.run, task.node, Side::Candidate))
      .without_contract()
      .materialize("view");
  return true;
}

}  // namespace lauter::run
