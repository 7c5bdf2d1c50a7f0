#include "run/survey/query_check.h"

#include <fmt/format.h>

#include <algorithm>

#include "context/adapter/operations.h"
#include "run/batch_context.h"
#include "run/batches.h"
#include "run/blame.h"
#include "run/compile.h"
#include "run/microbatch.h"
#include "run/sample_window.h"
#include "run/survey/excuses.h"
#include "run/survey/table_shapes.h"

namespace lauter::run {
namespace {

using project::ResourceType;

/// What `ref` or `source` gives for a node when nothing is deferred.
warehouse::Relation name_of(const Node& node, const project::Settings& settings) {
  return node.is_ephemeral() ? warehouse::Relation::ephemeral(settings.profile.engine->dialect(), node.alias)
                             : context::relation_of(node, settings);
}

/// The latest batch of a microbatch model, and the inputs as that batch reads them.
class TrialBatch final : public context::RelationMap {
 public:
  explicit TrialBatch(const Task& task)
      : settings_(task.run.invocation().settings),
        size_(batch_unit(task.node.config.get("batch_size").string_or("")).value_or(TimeUnit::Day)),
        span_(plan_batches({.size = size_, .end = task.run.first_started_at()}).back()),
        model_(model_in_batch(task.node, span_)) {}

  const Node& model() const { return model_; }
  Value description() const { return batch_description(span_, size_); }

  warehouse::Relation resolve(const Node& target, const Node* /*reader*/) const override {
    warehouse::Relation relation = name_of(target, settings_);
    cut_to_span(relation, target, span_);
    return relation;
  }

 private:
  const project::Settings& settings_;
  TimeUnit size_;
  project::Batch span_;
  Node model_;
};

/// Whether the node and its parents are in the warehouse, so that its template sees what a build would.
bool is_built(context::Scope& scope, const Node& node) {
  const context::Invocation& invocation = scope.invocation();
  const auto is_there = [&](NodeId id) {
    const Node& other = invocation.manifest[id];
    return !other.is_refable() || other.is_ephemeral() ||
           context::get_relation(scope, context::relation_of(other, invocation.settings));
  };
  try {
    return is_there(node.id) && std::ranges::all_of(node.parents, is_there);
  } catch (const Error&) {
    return false;
  }
}

bool names_table(const warehouse::Relation& relation, std::span<const std::string> parts) {
  const warehouse::Relation::Part* own[] = {&relation.database, &relation.schema, &relation.identifier};
  return std::ranges::equal(std::span(own).last(parts.size()), parts, [](const auto* part, const auto& name) {
    return equals_ignoring_case(part->value_or(""), name);
  });
}

}  // namespace

std::string stand_in_name(const Node& node) {
  return fmt::format("lauter_input_{}", std::to_underlying(node.id));
}

QueryCheck::QueryCheck(const Survey& survey, Task& task, BuildKind kind)
    : survey_(survey), task_(task), kind_(kind) {
  for (const NodeId parent : task.node.parents) {
    const Node& node = task.run.invocation().manifest[parent];
    if (node.is_refable() || node.type == ResourceType::Source) inputs_.push_back(&node);
  }
  if (kind == BuildKind::Incremental) inputs_.push_back(&task.node);
  render();
  task.session.rollback();
  if (code_ && !is_code_in_doubt_ && !take_built_columns()) ask_engine();
}

void QueryCheck::render() {
  std::optional<TrialBatch> batch;
  if (runs_in_batches(task_)) batch.emplace(task_);
  const Node& node = batch ? batch->model() : task_.node;
  context::Scope scope(task_.run.invocation(), {.node = &node,
                                                .session = &task_.session,
                                                .relations = batch ? &*batch : nullptr,
                                                .write = [](std::string_view) {},
                                                .overrides = overrides_for(kind_)});
  if (batch) scope.model().as_dict().set("batch", batch->description());
  const auto adapter = ReadingAdapter::install(scope, std::bind_front(&QueryCheck::pretend, this));
  std::optional<Diagnostic> failure;
  try {
    code_ = render_code(scope, node);
    (void)replacements(true);  // Throws for a source that has no relation.
  } catch (const Error& error) {
    code_.reset();
    failure = error.diagnostic();
  }
  const bool needs_tables = adapter->has_browsed || (failure && adapter->has_queried);
  if (adapter->has_guessed) {
    unchecked_ = "its template lists the columns of a parent, and those are not known";
  } else if (needs_tables && !is_built(scope, node)) {
    unchecked_ = "its template reads the warehouse, so it can be checked only once it is built";
  } else if (failure && warehouse::is_one_of(failure->code, {"database-error", "cannot-connect"})) {
    unchecked_ = fmt::format("a query in its template failed: {}", first_line(failure->message));
  } else if (failure && failure->code == "would-write") {
    unchecked_ = failure->message;
  } else if (failure && may_need_hooks(*failure, task_.run.invocation().manifest)) {
    unchecked_ = fmt::format("its package's hooks are not run, and its template failed: {}",
                             first_line(failure->message));
  } else if (failure) {
    blame_users_call(errors_.emplace_back(*failure), place_of(node));
  }
  is_code_in_doubt_ = !unchecked_.empty();
  if (!code_) untraced_ = errors_.empty() ? unchecked_ : "it does not compile: " + errors_.front().message;
}

std::optional<const Shape*> QueryCheck::pretend(const warehouse::Relation& relation) const {
  const project::Settings& settings = task_.run.invocation().settings;
  const std::string parts[] = {relation.database.value_or(""), relation.schema.value_or(""),
                               relation.identifier.value_or("")};
  const auto is_it = [&](const Node& node) {
    return !node.is_ephemeral() &&
           names_table(name_of(node, settings), std::span(parts).last(relation.database ? 3 : 2));
  };
  for (const Node* input : inputs_) {
    if (!is_it(*input)) continue;
    const Shape& shape = survey_.shape(*input);
    return shape.is_stored ? std::nullopt : std::optional(&shape);
  }
  return is_it(task_.node) ? std::optional<const Shape*>(nullptr) : std::nullopt;
}

/// An engine may count each CTE as a level of nesting, and allow only so many.
bool QueryCheck::inlines_stand_ins() const {
  constexpr std::size_t most_ctes = 100;
  return inputs_.size() > most_ctes;
}

std::vector<sql::Replacement> QueryCheck::replacements(bool of_stored_inputs) const {
  std::vector<sql::Replacement> all;
  for (const Node* input : inputs_) {
    if (!of_stored_inputs && survey_.shape(*input).is_stored) continue;
    const warehouse::Relation relation = name_of(*input, task_.run.invocation().settings);
    const auto spelled = [&](warehouse::Policy inclusion, warehouse::Policy quoting) {
      warehouse::Relation other = relation;
      other.inclusion = inclusion;
      other.quoting = quoting;
      return other.render();
    };
    const std::string name = !of_stored_inputs && inlines_stand_ins()
                                 ? fmt::format("({})", survey_.stand_in(*input))
                                 : stand_in_name(*input);
    const std::string alias =
        relation.external.empty() ? spelled({false, false, true}, relation.quoting) : "";
    all.push_back({relation.render(), name, alias});
    if (input->is_ephemeral() || alias.empty() || !relation.schema) continue;
    // A template may leave the database out, and a column may be named after its schema and table.
    all.push_back({spelled({.database = false}, relation.quoting), name, alias});
    for (const bool has_database : {false, true})
      all.push_back({spelled({.database = has_database}, {false, false, false}), name, alias, true});
  }
  return all;
}

bool QueryCheck::take_built_columns() {
  std::vector<warehouse::ResultColumn> built = survey_.built_columns(task_.node);
  if (built.empty() || kind_ != BuildKind::Full || !trace()) return false;
  const sql::Rowset& result = trace_->lineage.result;
  const auto is_same = [](const sql::Field& field, const warehouse::ResultColumn& column) {
    return equals_ignoring_case(field.name, column.name);
  };
  if (result.is_open() || !std::ranges::equal(result.fields, built, is_same)) return false;
  described_ = std::move(built);
  return true;
}

void QueryCheck::ask_engine() {
  const sql::Spliced spliced(code_->code, replacements(false));
  for (const Node* input : inputs_) {
    if (survey_.shape(*input).is_stored || inlines_stand_ins()) continue;
    described_sql_ += fmt::format("{} {} as ({})\n", described_sql_.empty() ? "with" : ",",
                                  stand_in_name(*input), survey_.stand_in(*input));
  }
  const std::size_t begin = described_sql_.size() + survey_.empty_query_offset();
  described_sql_ += survey_.empty_query(spliced.text());
  try {
    described_ = task_.node.is_refable() ? survey_.describe(task_, described_sql_)
                                         : task_.session.describe(described_sql_);
    unchecked_ = doubt_about_inputs();
  } catch (const warehouse::SqlError& refusal) {
    std::optional<std::size_t> offset;
    if (refusal.position() >= begin) offset = spliced.original_offset(*refusal.position() - begin);
    judge_refusal(refusal, offset);
  } catch (const Error& error) {
    unchecked_ = first_line(error.what());
  }
}

const QueryTrace* QueryCheck::trace() {
  if (trace_ || !untraced_.empty()) return trace_ ? &*trace_ : nullptr;
  QueryTrace made{sql::Spliced(code_->code, replacements(true))};
  try {
    made.tree = survey_.parse(made.spliced.text());
  } catch (const Error& error) {
    untraced_ = fmt::format("lauter cannot follow its SQL: {}", first_line(error.what()));
    return nullptr;
  }
  made.lineage = sql::trace_query(
      made.tree, [&](const sql::TableUse& table) { return columns_of_table(table, made.nodes); });
  return &trace_.emplace(std::move(made));
}

sql::TableColumns QueryCheck::columns_of_table(const sql::TableUse& table, std::vector<const Node*>& nodes) {
  const project::Settings& settings = task_.run.invocation().settings;
  const auto input = std::ranges::find_if(inputs_, [&](const Node* node) {
    return table.name.front() == stand_in_name(*node) ||
           (table.name.size() > 1 && names_table(name_of(*node, settings), table.name));
  });
  nodes.push_back(input == inputs_.end() ? nullptr : *input);
  if (nodes.back()) return {survey_.shape(**input).names(), survey_.shape(**input).is_open};
  std::vector<std::string> quoted;
  for (const std::string& part : table.name) quoted.push_back(settings.profile.engine->dialect().quote(part));
  try {
    return {survey_.stored_shape(task_, join(quoted, ".")).names(), false};
  } catch (const Error&) {
    return {};
  }
}

Span QueryCheck::place(std::optional<std::size_t> offset) const {
  return place_in_code(offset.transform([&](std::size_t at) { return trace_->spliced.original_offset(at); }));
}

bool QueryCheck::is_literal(std::optional<std::size_t> offset) const {
  const auto& pieces = code_->map.pieces;
  if (!offset || pieces.empty()) return false;
  const std::size_t begin = trace_->spliced.original_offset(*offset);
  const auto next = std::ranges::upper_bound(pieces, begin, {}, &jinja::SourceMap::Piece::offset);
  return next != pieces.begin() && next[-1].is_literal;
}

Span QueryCheck::place_in_code(std::optional<std::size_t> offset) const {
  if (!offset || code_->map.pieces.empty()) return place_of(task_.node);
  // A query that ends too early is at fault at its last word.
  const std::size_t at = std::min(*offset, code_->code.find_last_not_of(" \t\r\n"));
  Span span = code_->map.find(at);
  if (!span) return place_of(task_.node);
  const std::string_view word = sql::token_at(code_->code, at);
  if (std::string_view(span.file->text).substr(span.begin).starts_with(word) && span.end == span.begin + 1) {
    span.end = span.begin + static_cast<std::uint32_t>(word.size());
  }
  return span;
}

}  // namespace lauter::run
