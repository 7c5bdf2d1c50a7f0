// What the site needs before it shows anything, and the two parts that span all pages.

#include <fmt/format.h>

#include <map>

#include "base/datetime.h"
#include "context/secrets.h"
#include "site/content.h"
#include "site/fields.h"

namespace lauter::site {
namespace {

constexpr int site_data_version = 1;

/// Most nodes share their config with many others, so each is written once.
class ConfigTable {
 public:
  std::size_t add(const Node& node) {
    const Value& defaults = project::default_config(node.type);
    const Value changed = Value::dict();
    for (const auto& [key, value] : node.config.entries()) {
      if (key == "materialized" || value != defaults.get(key.str())) changed.as_dict().set(key, value);
    }
    std::string text;
    JsonWriter(text).value(presentable(changed).value_or(Value::dict()));
    const auto [entry, is_new] = numbers_.emplace(std::move(text), texts_.size());
    if (is_new) texts_.emplace_back(entry->first);
    return entry->second;
  }

  void write(JsonWriter& out) const {
    out.begin_list();
    for (const std::string_view text : texts_) out.raw(text);
    out.end_list();
  }

 private:
  StringMap<std::size_t> numbers_;
  std::vector<std::string_view> texts_;
};

Value test_tally(const Content& content, const Node& node) {
  std::map<std::string_view, int> counts;
  for (const Node* test : content.tests_of(node)) {
    ++counts[content.result_of(*test).get("status").string_or("none")];
  }
  const Value tally = Value::dict();
  for (const auto& [status, count] : counts) tally.as_dict().set(status, count);
  return tally;
}

void write_source_state(Fields& entry, const Content& content, const Node& source) {
  const Value& freshness = content.facts.freshness.get(source.unique_id);
  entry.name("source", source.source_name);
  entry.name("freshness", freshness.get("status").string_or(""));
  for (const auto& [key, field] :
       {std::pair{"newestRowAt", "max_loaded_at"}, {"checkedAt", "snapshotted_at"}}) {
    if (const auto time = parse_iso_time(freshness.get(field).string_or(""))) entry.time(key, time->moment());
  }
  entry.time("loadedAt", content.facts.loads.get(source.unique_id).get("loaded_at"));
}

void write_node_entry(JsonWriter& out, const Content& content, const Node& node, ConfigTable& configs) {
  Fields entry(out);
  entry.name("id", node.unique_id);
  entry.name("name", node.name);
  entry.name("path", node.original_file_path);
  entry.name("patchPath", node.patch_path.value_or(""));
  entry.name("fqn", join(node.fqn, "."));
  if (node.relation_name) entry.names("relation", {{node.database.value_or(""), node.schema, node.alias}});
  entry.names("tags", node.tags);
  entry.value("version", node.version);
  entry.value("latestVersion", node.latest_version);
  entry.value("access", node.details.get("access"));
  entry.value("label", node.details.get("label"));
  out.key("config").value(configs.add(node));
  if (node.details.get("docs").get("show").value_or(node.config.get("docs").get("show")) == false) {
    out.key("hidden").value(true);
  }
  std::vector<std::size_t> parents;
  for (const NodeId parent : node.parents) {
    if (const auto page = content.page_of(parent)) parents.push_back(*page);
  }
  entry.pages("parents", parents);

  const Value& result = content.result_of(node);
  entry.name("status", result.get("status").string_or(""));
  entry.time("builtAt", result.get("built_at"));
  entry.value("tests", test_tally(content, node));
  if (node.type == ResourceType::Source) write_source_state(entry, content, node);
  entry.end();
}

void write_macro_entry(JsonWriter& out, const project::Macro& macro) {
  Fields entry(out);
  entry.name("id", macro.unique_id);
  entry.name("name", macro.name);
  entry.name("path", macro.original_file_path);
  if (macro.details.get("docs").get("show") == false) out.key("hidden").value(true);
  entry.end();
}

/// The root project's `__overview__` wins over a package's, as its `__<package>__` does.
Value overviews(const Content& content) {
  const Value blocks = Value::dict();
  for (const project::DocBlock& doc : content.manifest.docs) {
    const bool is_own = doc.package_name == content.manifest.project_name;
    if (doc.package_name == "dbt" || !doc.name.starts_with("__") || !doc.name.ends_with("__")) continue;
    if (is_own || blocks.get(doc.name).is_undefined()) blocks.as_dict().set(doc.name, doc.block_contents);
  }
  return blocks;
}

}  // namespace

void write_index(JsonWriter& out, const Content& content) {
  const context::Invocation& invocation = content.facts.invocation;
  Fields index(out);
  index.value("version", site_data_version);
  index.name("build", invocation.id);
  index.name("project", content.manifest.project_name);
  index.name("target", invocation.settings.profile.target_name);
  index.time("generatedAt", invocation.started_at);
  index.value("pagesPerPart", pages_per_part);
  index.value("overviews", overviews(content));
  if (const Value& run = content.facts.last_results.get("run"); run.is_dict()) {
    out.key("run");
    Fields fields(out);
    fields.name("command", run.get("command").string_or(""));
    fields.time("startedAt", run.get("started_at"));
    fields.value("seconds", run.get("seconds"));
    fields.end();
  }
  const Value tests = Value::dict();
  for (const Node& node : content.manifest.nodes) {
    if (!node.is_test() || !node.is_enabled()) continue;
    const std::string_view status = content.result_of(node).get("status").string_or("none");
    tests.as_dict().set(status, tests.get(status).value_or(0).as_int() + 1);
  }
  index.value("tests", tests);

  ConfigTable configs;
  out.key("entries").begin_list();
  for (const Node* node : content.nodes) write_node_entry(out, content, *node, configs);
  for (const project::Macro* macro : content.macros) write_macro_entry(out, *macro);
  out.end_list();
  out.key("configs");
  configs.write(out);
  index.end();
}

void write_search_text(JsonWriter& out, const Content& content) {
  out.begin_list();
  for (const Node* node : content.nodes) {
    out.begin_list();
    out.text(context::scrub_readable_secrets(content.description_of(*node)));
    for (const Column& column : content.columns_of(*node)) {
      std::string text = context::scrub_readable_secrets(description_of(column));
      if (column.described != nullptr) {
        for (const std::string& tag : column.described->tags) text += " #" + tag;
      }
      out.text(column.name);
      out.text(text);
    }
    out.end_list();
  }
  for (const project::Macro* macro : content.macros) {
    out.texts({{context::scrub_readable_secrets(macro->details.get("description").string_or(""))}});
  }
  out.end_list();
}

void write_column_lineage(JsonWriter& out, const Content& content) {
  out.begin_list();
  for (const Node* node : content.facts.origins.empty() ? std::span<const Node* const>() : content.nodes) {
    out.begin_list();
    for (const ColumnOrigin& origin : content.facts.origins[std::to_underlying(node->id)]) {
      out.begin_list();
      out.text(origin.column);
      out.value(origin.is_resolved ? 1 : 0);
      for (const ColumnOrigin::Input& input : origin.inputs) {
        if (const auto page = content.page_of(input.node)) out.value(Value::list({*page, input.column}));
      }
      out.end_list();
    }
    out.end_list();
  }
  out.end_list();
}

}  // namespace lauter::site
