#include "run/survey/survey.h"

#include <fmt/format.h>

#include <algorithm>
#include <deque>

#include "run/operation_scope.h"
#include "run/survey/query_check.h"
#include "run/survey/table_shapes.h"
#include "run/worker_pool.h"
#include "warehouse/bulk.h"

namespace lauter::run {
namespace {

using project::ResourceType;

std::string relation_key(std::string_view schema, std::string_view identifier) {
  return to_lower(fmt::format("{}.{}", schema, identifier));
}

/// The nodes and all upstream of them. A source follows the seed that fills its table.
graph::Plan upstream_plan(const Survey& survey, const context::Invocation& invocation,
                          std::span<const NodeId> nodes) {
  graph::Plan plan{.is_work = std::vector<bool>(invocation.manifest.nodes.size()), .edges = {}};
  std::vector<NodeId> waiting(nodes.begin(), nodes.end());
  while (!waiting.empty()) {
    const Node& node = invocation.manifest[waiting.back()];
    waiting.pop_back();
    const auto task = std::to_underlying(node.id);
    if (plan.is_work[task]) continue;
    plan.is_work[task] = true;
    std::vector<NodeId> parents = node.parents;
    if (const Node* seed = seed_behind(survey, node, invocation.settings)) parents.push_back(seed->id);
    for (const NodeId parent : parents) plan.edges.push_back({std::to_underlying(parent), task});
    waiting.append_range(parents);
  }
  return plan;
}

bool has_query(const Node& node) {
  const bool is_code = node.type == ResourceType::Model || node.type == ResourceType::Snapshot ||
                       node.type == ResourceType::Test;
  return is_code && node.language == "sql" && node.materialized() != "table_function";
}

}  // namespace

Survey::Survey(Run& run, BuiltColumns built_columns)
    : run_(run),
      built_columns_(std::move(built_columns)),
      shapes_(run.invocation().manifest.nodes.size()),
      stand_ins_(shapes_.size()) {
  constexpr std::string_view mark = "lauter_query";
  OperationScope master(run, "master");
  const std::string wrapped = master.scope.call_macro("get_empty_subquery_sql", {mark}).str();
  empty_prefix_ = wrapped.substr(0, wrapped.find(mark)) + "\n";
  empty_suffix_ = "\n" + wrapped.substr(std::min(empty_prefix_.size() - 1 + mark.size(), wrapped.size()));
  for (const Node& node : run.invocation().manifest.nodes) {
    if (node.is_refable() && !node.is_ephemeral())
      by_relation_.emplace(relation_key(node.schema, node.alias), &node);
  }
}

void Survey::walk(std::span<const NodeId> nodes, const Visit& visit) {
  const context::Invocation& invocation = run_.invocation();
  const std::size_t threads = invocation.settings.profile.threads;
  std::deque<context::Session> sessions;
  while (sessions.size() < threads) sessions.emplace_back(run_.warehouse(), "survey");
  std::mutex mutex;
  std::exception_ptr failure;
  const auto perform = [&](graph::Schedule::Claim claim, std::size_t worker) {
    if (run_.is_interrupted()) return Verdict::Stop;
    try {
      Task task(run_, invocation.manifest[NodeId{claim.task}], sessions[worker]);
      visit_node(task, visit);
      return Verdict::Proceed;
    } catch (const std::exception&) {
      const std::lock_guard lock(mutex);
      if (!failure) failure = std::current_exception();
      return Verdict::Stop;
    }
  };
  // An idle worker gives its connection back, since a pooler may have fewer of them than there are workers.
  run_plan(upstream_plan(*this, invocation, nodes),
           {.threads = threads,
            .perform = perform,
            .cancel = [&] { run_.warehouse().pool.cancel_all(); },
            .on_idle = [&](std::size_t worker) { sessions[worker].release(); }});
  if (run_.is_interrupted()) throw Error("interrupted", "the run was interrupted");
  if (failure) std::rethrow_exception(failure);
}

void Survey::visit_node(Task& task, const Visit& visit) {
  const auto index = static_cast<std::size_t>(task.node.id);
  std::optional<QueryCheck> query;
  Surveyed found;
  Shape shape;
  if (has_query(task.node)) {
    query.emplace(*this, task, BuildKind::Full);
    found = {&*query, query->errors(), query->unchecked()};
    if (task.node.is_refable()) shape = query->shape();
    if (task.node.type == ResourceType::Snapshot) add_snapshot_columns(shape, task);
  } else {
    shape = shape_without_query(*this, task, found);
  }
  shape.is_broken = !found.errors.empty() || std::ranges::any_of(task.node.parents, [&](NodeId parent) {
    return shapes_[static_cast<std::size_t>(parent)].is_broken;
  });
  if (task.node.type != ResourceType::Test) {
    stand_ins_[index] = empty_query(shape.null_row(run_.invocation().settings.profile.engine->dialect()));
  }
  shapes_[index] = std::move(shape);
  visit(task, found);
}

std::string Survey::empty_query(std::string_view select) const {
  return fmt::format("{}{}{}", empty_prefix_, select, empty_suffix_);
}

std::vector<warehouse::ResultColumn> Survey::describe(Task& task, const std::string& query) const {
  run_.invocation().events.debug("SQLQuery", fmt::format("On {}: describing {}", task.node.unique_id, query));
  return task.session.connection().bulk()->native_columns(query);
}

Shape Survey::stored_shape(Task& task, std::string_view relation) const {
  return {.columns = describe(task, empty_query(fmt::format("select * from {}", relation))),
          .is_open = false};
}

std::vector<warehouse::ResultColumn> Survey::built_columns(const Node& node) const {
  return built_columns_ ? built_columns_(node) : std::vector<warehouse::ResultColumn>();
}

Value Survey::parse(std::string_view query) const {
  const auto respell = run_.invocation().settings.profile.engine->dialect().respell_for_parser;
  return parser_.parse(respell != nullptr ? respell(query) : std::string(query));
}

const Node* Survey::built_as(const warehouse::Relation& relation) const {
  const auto [first, last] =
      by_relation_.equal_range(relation_key(relation.schema.value_or(""), relation.identifier.value_or("")));
  const auto found = std::find_if(first, last, [&](const auto& entry) {
    return !relation.database ||
           equals_ignoring_case(*relation.database, entry.second->database.value_or(""));
  });
  return found == last ? nullptr : found->second;
}

}  // namespace lauter::run
