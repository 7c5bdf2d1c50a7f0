#include <algorithm>
#include <map>

#include "artifacts/artifacts.h"
#include "artifacts/encoding.h"
#include "artifacts/semantic_manifest.h"
#include "base/datetime.h"
#include "base/digest.h"
#include "context/project_vars.h"
#include "context/secrets.h"
#include "graph/state_comparison.h"
#include "project/projection.h"
#include "project/record_writer.h"
#include "project/shapes.h"

namespace lauter::artifacts {
namespace {

using project::Audience;
using project::Manifest;
using project::Node;
using project::NodeId;
using project::RecordWriter;

/// The query of `--inline` is no part of the project.
bool is_written(const Node& node) { return node.type != project::ResourceType::SqlOperation; }

void write_metadata(JsonWriter& out, const context::Invocation& invocation) {
  const Manifest& manifest = invocation.manifest;
  RecordWriter metadata(out, RecordWriter::Nones::Keep);
  write_metadata_fields(out, invocation, manifest_schema);
  metadata.text("project_name", manifest.project_name);
  metadata.text("project_id", md5_hex(manifest.project_name));
  metadata.none("user_id");
  metadata.value("send_anonymous_usage_stats", false);
  metadata.text("adapter_type", manifest.adapter_type);
  metadata.record("quoting", invocation.settings.quoting, project::shapes().quoting);
  metadata.text("run_started_at", format_time(invocation.started_at, "%Y-%m-%dT%H:%M:%S.%f+00:00"));
  metadata.end();
}

void write_doc(JsonWriter& out, const project::DocBlock& doc) {
  out.key(doc.unique_id).begin_dict();
  out.key("name").text(doc.name);
  out.key("resource_type").text("doc");
  out.key("package_name").text(doc.package_name);
  out.key("path").text(doc.path);
  out.key("original_file_path").text(doc.original_file_path);
  out.key("unique_id").text(doc.unique_id);
  out.key("block_contents").text(doc.block_contents);
  out.end_dict();
}

/// Holds what a later `state:modified` needs to know beyond dbt's fields.
void write_state_macro(JsonWriter& out, const Manifest& manifest, const project::Settings& settings) {
  Value large_seeds = Value::dict();
  for (const Node& node : manifest.nodes) {
    if (const Value& digest = node.details.get("content_digest"); digest.is_string())
      large_seeds.as_dict().set(node.unique_id, digest);
  }
  project::Macro holder;
  holder.unique_id = graph::state_macro_id;
  holder.name = split(graph::state_macro_id, '.').back();
  holder.package_name = "dbt";
  holder.path = holder.original_file_path = "macros/state.sql";
  holder.details = Value::dict({{"meta", Value::dict({{"version", 1},
                                                      {"vars", context::var_digests(settings)},
                                                      {"large_seeds", large_seeds}})}});
  project::write_macro(out.key(holder.unique_id), holder);
}

/// Several disabled nodes may share an id.
void write_disabled(JsonWriter& out, const Manifest& manifest) {
  std::map<std::string_view, std::vector<const Node*>> by_id;
  for (const Node& node : manifest.disabled) by_id[node.unique_id].push_back(&node);
  out.begin_dict();
  for (const auto& [unique_id, nodes] : by_id) {
    out.key(unique_id).begin_list();
    for (const Node* node : nodes) project::write_node(out, *node, nullptr, Audience::Artifact);
    out.end_list();
  }
  out.end_dict();
}

void write_relatives(JsonWriter& out, const Manifest& manifest, NodeId node,
                     std::span<const NodeId> relatives) {
  std::vector<std::string_view> unique_ids;
  unique_ids.reserve(relatives.size());
  for (const NodeId relative : relatives) {
    if (is_written(manifest[relative])) unique_ids.emplace_back(manifest[relative].unique_id);
  }
  std::ranges::sort(unique_ids);
  out.key(manifest[node].unique_id).begin_list();
  for (const std::string_view unique_id : unique_ids) out.text(unique_id);
  out.end_list();
}

void write_group_map(JsonWriter& out, const Manifest& manifest) {
  std::map<std::string_view, std::vector<std::string>> members;
  for (const Value& group : manifest.groups) members[group.get("name").string_or("")];
  for (const std::string_view section : {"nodes", "saved_queries", "semantic_models", "metrics"}) {
    for (const Node& node : manifest.nodes) {
      if (!node.group || project::manifest_section(node.type) != section) continue;
      const auto group = members.find(*node.group);
      if (group != members.end()) group->second.push_back(node.unique_id);
    }
  }
  out.begin_dict();
  for (const auto& [name, unique_ids] : members) out.key(name).texts(unique_ids);
  out.end_dict();
}

project::Compiled without_readable_secrets(project::Compiled compiled) {
  compiled.code = context::scrub_readable_secrets(compiled.code);
  for (project::Cte& cte : compiled.extra_ctes) cte.sql = context::scrub_readable_secrets(cte.sql);
  return compiled;
}

}  // namespace

void write_manifest(const context::Invocation& invocation,
                    std::span<const project::Compiled* const> compiled) {
  if (!invocation.options.flag("write_json")) return;
  const Manifest& manifest = invocation.manifest;
  const graph::Graph graph(manifest);
  std::map<std::string_view, std::vector<NodeId>> sections;
  std::vector<NodeId> written;
  for (const Node& node : manifest.nodes) {
    if (!is_written(node)) continue;
    sections[project::manifest_section(node.type)].push_back(node.id);
    written.push_back(node.id);
  }

  ArtifactFile file;
  const auto add_section = [&](std::string_view name) {
    const std::span<const NodeId> ids = sections[name];
    file.add_dict(name, ids.size(), [&, ids](JsonWriter& out, std::size_t index) {
      const Node& node = manifest[ids[index]];
      const project::Compiled* code = compiled.empty() ? nullptr : compiled[std::to_underlying(node.id)];
      std::optional<project::Compiled> scrubbed;
      if (code && context::has_readable_secrets()) code = &scrubbed.emplace(without_readable_secrets(*code));
      project::write_node(out.key(node.unique_id), node, code, Audience::Artifact);
    });
  };

  file.add("metadata", [&](JsonWriter& out) { write_metadata(out, invocation); });
  add_section("nodes");
  add_section("sources");
  file.add_dict("macros", manifest.macros.size() + 1, [&](JsonWriter& out, std::size_t index) {
    if (index == manifest.macros.size()) return write_state_macro(out, manifest, invocation.settings);
    project::write_macro(out.key(manifest.macros[index].unique_id), manifest.macros[index]);
  });
  file.add_dict("docs", manifest.docs.size(),
                [&](JsonWriter& out, std::size_t index) { write_doc(out, manifest.docs[index]); });
  add_section("exposures");
  add_section("metrics");
  file.add_dict("groups", manifest.groups.size(), [&](JsonWriter& out, std::size_t index) {
    out.key(manifest.groups[index].get("unique_id").str()).value(manifest.groups[index]);
  });
  file.add("selectors", [&](JsonWriter& out) { out.value(manifest.selectors); });
  file.add("disabled", [&](JsonWriter& out) { write_disabled(out, manifest); });
  file.add_dict("parent_map", written.size(), [&](JsonWriter& out, std::size_t index) {
    const NodeId node = written[index];
    write_relatives(out, manifest, node, graph.parents(node));
  });
  file.add_dict("child_map", written.size(), [&](JsonWriter& out, std::size_t index) {
    const NodeId node = written[index];
    write_relatives(out, manifest, node, graph.children(node));
  });
  file.add("group_map", [&](JsonWriter& out) { write_group_map(out, manifest); });
  for (const std::string_view name : {"saved_queries", "semantic_models", "unit_tests", "functions"}) {
    add_section(name);
  }
  file.save(target_file(invocation, manifest_schema.file_name));
  write_semantic_manifest(invocation);
}

void write_graph_summary(const context::Invocation& invocation, const graph::Graph& graph) {
  if (!invocation.options.flag("write_json")) return;
  ArtifactFile file;
  file.add("_invocation_id", [&](JsonWriter& out) { out.text(invocation.id); });
  file.add_dict("linked", graph.size(), [&](JsonWriter& out, std::size_t index) {
    const Node& node = graph.manifest().nodes[index];
    out.key(std::to_string(index)).begin_dict();
    out.key("name").text(node.unique_id);
    out.key("type").text(to_string(node.type));
    if (!graph.children(node.id).empty()) {
      out.key("succ").begin_list();
      for (const NodeId child : graph.children(node.id)) out.value(std::to_underlying(child));
      out.end_list();
    }
    out.end_dict();
  });
  file.save(target_file(invocation, "graph_summary.json"));
}

}  // namespace lauter::artifacts
