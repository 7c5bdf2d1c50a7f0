#include "parse/property_file.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "jinja/mentions.h"
#include "parse/yaml_render.h"

namespace lauter::parse {
namespace {

/// Descriptions, tests and hooks are rendered later, with more names in scope.
bool renders_node_field(KeyPath path) {
  const auto is_at = [&](std::size_t depth, Words keys) {
    return depth < path.size() && is_one_of(path[depth], keys);
  };
  const Words late = {"tests", "data_tests", "description", "loaded_at_query"};
  if (is_at(0, late) || (path.size() == 2 && is_at(1, late))) return false;
  if (is_at(0, {"config"}) && is_at(1, {"pre_hook", "post_hook", "loaded_at_query"})) return false;
  if (path.size() == 5 && path[4] == "description") return false;
  return !(is_at(0, {"columns", "dimensions", "measures", "entities", "versions"}) &&
           is_at(2, {"tests", "data_tests", "description"}));
}

bool renders_source_field(KeyPath path) {
  if (path[0] == "tables") return path.size() < 2 || renders_node_field(path.subspan(2));
  return path[0] != "description" && path.back() != "loaded_at_query";
}

bool renders_macro_field(KeyPath path) {
  return renders_node_field(path.subspan(path[0] == "arguments" ? 1 : 0));
}

bool renders_metric_field(KeyPath path) {
  if (path.back() == "filter" || (path.size() > 1 && path[path.size() - 2] == "filter")) return false;
  return renders_node_field(path);
}

bool renders_model_field(KeyPath path) {
  if (path[0] == "metrics") return path.size() > 2 && renders_metric_field(path.subspan(2));
  const bool is_in_element = path[0] == "derived_semantics" || (path[0] == "columns" && path.size() > 2 &&
                                                                is_one_of(path[2], {"dimension", "entity"}));
  return !(is_in_element && path.size() == 4 && path[3] == "description") && renders_node_field(path);
}

bool renders_saved_query_field(KeyPath path) {
  return !(path.size() > 1 && path[0] == "query_params" && path[1] == "where") && renders_node_field(path);
}

struct Section {
  std::string_view key;
  std::string_view noun;
  RenderRule rule = renders_node_field;
};

constexpr auto sections = std::to_array<Section>({
    {"models", "model", renders_model_field},
    {"seeds", "seed"},
    {"snapshots", "snapshot"},
    {"sources", "source", renders_source_field},
    {"macros", "macro", renders_macro_field},
    {"data_tests", "test"},
    {"analyses", "analysis"},
    {"exposures", "exposure"},
    {"functions", "function"},
    {"metrics", "metric", renders_metric_field},
    {"groups", "group"},
    {"semantic_models", "semantic model"},
    {"unit_tests", "unit test"},
    {"saved_queries", "saved query", renders_saved_query_field},
});

Value keep_unrendered(const Fields& fields) {
  Value kept = Value::dict();
  for (const char* key : {"config", "database", "schema", "versions"}) {
    if (fields.has(key)) kept.as_dict().set(key, fields[key].deep_copy());
  }
  return kept;
}

/// Projects keep YAML anchors under keys of their own, so only a near miss is worth a word.
void warn_of_mistyped_sections(ParseState& state, const Fields& root) {
  std::vector<std::string_view> known{"version"};
  for (const Section& section : sections) known.push_back(section.key);
  for (const auto& [key, value] : root.value().entries()) {
    if (!value.is_list() || std::ranges::find(known, key.string_or("")) != known.end()) continue;
    const std::string guess = did_you_mean(key.str(), known);
    if (guess.empty()) continue;
    state.warn("LauterUnknownSection",
               Error("unknown-section", fmt::format("nothing reads the section `{}`", key.str()))
                   .at(root.document().span_of(key))
                   .hint(guess));
  }
}

/// Projects older than the `data_tests` section keep anchors of generic tests under that key.
void warn_of_nameless_test(ParseState& state, const Fields& entry) {
  state.warn("LauterNamelessTest",
             Error("nameless-test", "this entry of `data_tests` has no `name`, so it describes no test")
                 .at(entry.span())
                 .hint("name a singular test, or move the entry under `anchors:`"));
}

/// Of the blocks that a description `read`, dbt lists those whose `doc()` call has a tag to itself.
std::vector<std::string> listed_doc_blocks(ParseState& state, std::string_view package,
                                           std::string_view written, std::vector<std::string> read) {
  if (read.empty()) return read;
  // Nearly every description is one plain call, which needs no second parse.
  if (is_one_of(trim(written), {fmt::format("{{{{ doc('{}') }}}}", split(read[0], '.').back()),
                                fmt::format("{{{{ doc(\"{}\") }}}}", split(read[0], '.').back())})) {
    return read;
  }
  std::vector<std::string> listed;
  for (const std::vector<Value>& names : jinja::find_printed_calls(written, "doc")) {
    if (names.empty()) continue;
    const project::DocBlock* block =
        state.invocation.find_doc(names.back().str(), names.size() > 1 ? names.front().str() : "", package);
    if (block != nullptr) listed.push_back(block->unique_id);
  }
  return listed;
}

}  // namespace

PropertyFile::PropertyFile(ParseState& state, const ProjectFile& file)
    : file(file), document(without_final_space(file.read(state.settings))) {
  for (const Span span : document.duplicate_keys()) {
    state.deprecate("DuplicateYAMLKeysDeprecation",
                    Error("duplicate-key",
                          fmt::format("the key `{}` stands twice, and only the last counts", span.text()))
                        .at(span)
                        .hint("remove or rename one"));
  }
  const Fields root(document, document.root(), "property file");
  warn_of_mistyped_sections(state, root);
  context::Scope scope(state.invocation,
                       {.surface = context::Surface::Properties, .package = file.package->name});
  const bool compares_unrendered =
      state.invocation.options.flag("state_modified_compare_more_unrendered_values");

  for (const Section& section : sections) {
    std::vector<Fields> items;
    is_complete &= state.errors.attempt({}, [&] { items = root.entries(section.key, section.noun); });
    for (Fields& fields : items) {
      if (section.key == "data_tests" && !fields.has("name")) {
        warn_of_nameless_test(state, fields);
        continue;
      }
      is_complete &= state.errors.attempt({}, [&] {
        Value unrendered =
            compares_unrendered || section.key == "sources" ? keep_unrendered(fields) : Value();
        Value data = fields.value();
        render_yaml(scope, document, data, section.rule);
        fields.required_text("name");
        entries.push_back({section.key, std::move(fields), std::move(unrendered)});
      });
    }
  }
}

Description read_description(ParseState& state, const project::Node& owner, const Fields& fields) {
  if (owner.is_enabled()) return read_description(state, owner.package_name, fields);
  return {fields.text("description").value_or("")};
}

Description read_description(ParseState& state, std::string_view package, const Fields& fields) {
  Description description{fields.text("description").value_or("")};
  if (!jinja::has_jinja(description.text)) return description;
  context::ParseRecord record;
  context::Scope scope(state.invocation,
                       {.surface = context::Surface::Description, .package = package, .record = &record});
  const Span span = fields.span("description");
  state.errors.attempt(span, [&] {
    std::string text = scope.render_text(description.text, span);
    description = {std::move(text),
                   listed_doc_blocks(state, package, description.text, std::move(record.docs))};
  });
  return description;
}

void set_detail(project::Node& node, std::string_view key, Value value) {
  if (!node.details.is_dict()) node.details = Value::dict();
  node.details.as_dict().set(key, std::move(value));
}

}  // namespace lauter::parse
