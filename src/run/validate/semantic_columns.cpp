// Columns that the semantic layer reads. No build looks at them, so a mistake would show only in a metric's
// query.

#include <fmt/format.h>

#include "run/survey/excuses.h"
#include "run/survey/table_shapes.h"
#include "run/validate/checks.h"

namespace lauter::run {
namespace {

/// An entity, a dimension, a measure or a metric.
struct SemanticElement {
  std::string_view kind;
  std::string name;
  /// SQL over the model's columns.
  std::string expression;
  Span span;
};

std::vector<SemanticElement> semantic_elements(const graph::Graph& graph, const Node& semantic_model) {
  std::vector<SemanticElement> elements;
  const auto add = [&](std::string_view kind, const std::string& name, const Value& expression, Span from) {
    elements.push_back({kind, name, expression.value_or(name).str(), find_word(from, name)});
  };
  for (const auto& [key, kind] :
       {std::pair{"entities", "entity"}, {"dimensions", "dimension"}, {"measures", "measure"}}) {
    const Span section = find_word(semantic_model.span, key);
    const Value& entries = semantic_model.details.get(key);
    for (const Value& entry : entries.items()) add(kind, entry.get("name").str(), entry.get("expr"), section);
  }
  for (const NodeId child : graph.children(semantic_model.id)) {
    const Node& metric = graph.manifest()[child];
    const Value& parameters = metric.details.get("type_params");
    if (parameters.get("metric_aggregation_params").get("semantic_model").string_or("") ==
        semantic_model.name)
      add("metric", metric.name, parameters.get("expr"), metric.span);
  }
  return elements;
}

void check_element(const Survey& survey, Task& task, const Node& model, const SemanticElement& element,
                   Surveyed& found) {
  const Shape& shape = survey.shape(model);
  if (element.expression == "*" || shape.find(element.expression)) return;
  try {
    task.session.describe(survey.empty_query(fmt::format(
        "select {}\nas lauter_element from ({}) lauter_model", element.expression, survey.stand_in(model))));
  } catch (const warehouse::SqlError& refusal) {
    const std::string_view reason = first_line(refusal.what());
    const bool is_name = sql::tokens_of(element.expression).size() == 1;
    const Complaint complaint =
        read_complaint(reason, element.expression, is_name ? std::optional(0uz) : std::nullopt);
    if (const std::string excuse = excuse_for(complaint, task); !excuse.empty()) {
      found.unchecked = fmt::format("{}: {}", excuse, reason);
    } else if (!is_name && !shape.is_exact()) {
      found.unchecked = fmt::format("the types of the columns of '{}' are not all known", model.name);
    } else {
      const std::string subject =
          fmt::format("the {} '{}' of the semantic model '{}'", element.kind, element.name, task.node.name);
      found.errors.push_back(
          {.code = is_name || complaint.is_about_column ? "bad-column" : "bad-sql",
           .message = is_name ? fmt::format("{} reads '{}', which is not a column of '{}'", subject,
                                            element.expression, model.name)
                              : fmt::format("{} cannot be read from '{}': {}", subject, model.name, reason),
           .span = element.span,
           .hint = is_name ? shape.suggest(element.expression) : ""});
    }
  }
}

}  // namespace

void check_semantic_model(const Survey& survey, const graph::Graph& graph, Task& task, Surveyed& found) {
  if (task.node.parents.empty()) return;
  const Node& model = graph.manifest()[task.node.parents.front()];
  if (survey.shape(model).is_open) {
    found.unchecked = fmt::format("the columns of '{}' are not fully known", model.name);
    return;
  }
  for (const SemanticElement& element : semantic_elements(graph, task.node))
    check_element(survey, task, model, element, found);
}

}  // namespace lauter::run
