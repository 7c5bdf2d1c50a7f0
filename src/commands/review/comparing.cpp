#include "commands/review/comparing.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>

#include "commands/review/page.h"

namespace lauter::commands {
namespace {

using run::Comparison;

constexpr std::size_t usual_sample_rows = 20;
constexpr std::size_t usual_groups = 200;

double read_tolerance(const project::Options& options) {
  const std::string text = options.get("tolerance").value_or("0").str();
  double tolerance = 0;
  const auto [end, failure] = std::from_chars(text.data(), text.data() + text.size(), tolerance);
  if (failure == std::errc() && end == text.data() + text.size() && std::isfinite(tolerance) &&
      tolerance >= 0)
    return tolerance;
  throw Error("invalid-option",
              fmt::format("--tolerance must be a number that is not negative, but is '{}'", text))
      .hint("give the largest difference that is still to count as none, such as 0.001");
}

run::ComparisonRules read_comparison_rules(const project::Options& options) {
  const Value& limit = options.get("limit");
  if (!limit.is_missing() && limit.as_int() < 0)
    throw Error("invalid-option", "--limit must not be negative");
  return {.where = std::string(trim(options.text("where"))),
          .ignored = run::listed_columns(options.get("ignore_columns")),
          .by = run::listed_columns(options.get("by")),
          .sums = run::listed_columns(options.get("sum")),
          .tolerance = read_tolerance(options),
          .sample_rows = static_cast<std::size_t>(limit.value_or(usual_sample_rows).as_int()),
          .groups = static_cast<std::size_t>(limit.value_or(usual_groups).as_int())};
}

/// With `--exit-code`, 0 says that the rows are the same, which nobody knows if all was skipped. Sources do
/// not count, as both sides usually share them.
void require_a_comparison(std::span<const Comparison> comparisons) {
  const Comparison* skipped = nullptr;
  for (const Comparison& comparison : comparisons) {
    if (comparison.node->type == ResourceType::Source) continue;
    if (comparison.status != Comparison::Status::Skipped) return;
    skipped = &comparison;
  }
  if (!skipped) return;
  throw Error("nothing-compared",
              "nothing was compared, so --exit-code cannot say that the rows are the same")
      .note(fmt::format("{} was skipped: {}", report_name(*skipped->node), join(skipped->notes, "; ")))
      .hint("build this target first, and check that the two sides are different relations");
}

}  // namespace

std::string_view to_string(Comparison::Status status) {
  constexpr std::string_view names[] = {"same", "different", "new", "skipped", "error"};
  return names[std::to_underlying(status)];
}

Outcome compare_nodes(Job& job, std::span<const NodeId> nodes, const Wording& wording,
                      const CompareNode& compare) {
  const context::Invocation& invocation = job.invocation();
  const project::Options& options = invocation.options;
  run::ComparisonRules rules = read_comparison_rules(options);
  const run::Key given_key{run::listed_columns(options.get("key")), "--key"};
  job.run().select(nodes);
  job.run().warehouse().pool.borrow();

  std::vector<Comparison> comparisons;
  std::vector<Diagnostic> errors;
  for (const NodeId id : nodes) {
    const project::Node& node = invocation.manifest[id];
    context::Session session(job.run().warehouse(), node.unique_id);
    job.run().commenter().label(session, &node);
    run::Task task(job.run(), node, session);
    rules.keys = given_key.columns.empty() ? run::candidate_keys(job.graph(), node) : std::vector{given_key};
    Comparison& comparison = comparisons.emplace_back(&node);
    task.attempt([&] { compare(task, rules, comparison); });
    job.throw_if_interrupted();
    if (!task.result.error) continue;
    comparison.status = Comparison::Status::Failed;
    comparison.error = errors.emplace_back(*task.result.error);
  }

  const bool differs = std::ranges::any_of(comparisons, [](const Comparison& one) {
    return one.status == Comparison::Status::Different || one.status == Comparison::Status::New;
  });
  if (options.text("output") == "json") {
    std::vector<Value> results;
    for (const Comparison& comparison : comparisons) results.push_back(comparison_json(comparison));
    print_json_report(invocation,
                      Value::dict({{"differs", differs}, {"results", Value::list(std::move(results))}}));
  } else {
    print_report(invocation, comparison_page(options, comparisons, wording));
  }
  if (!errors.empty()) throw Errors(std::move(errors));
  // `drift` skips only what cannot drift or be rebuilt, which is no mistake of the caller's.
  if (options.flag("exit_code") && options.which() == "diff" && !differs) require_a_comparison(comparisons);
  return differs && options.flag("exit_code") ? Outcome::NodesFailed : Outcome::Success;
}

}  // namespace lauter::commands
