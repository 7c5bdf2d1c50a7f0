#include <algorithm>
#include <iterator>
#include <memory>

#include "base/parallel.h"
#include "jinja/step_limit.h"
#include "parse/checks.h"
#include "parse/code_nodes.h"
#include "parse/doc_blocks.h"
#include "parse/macros.h"
#include "parse/parse.h"
#include "parse/project_config.h"
#include "parse/property_pass.h"
#include "parse/resolve.h"
#include "parse/semantic/semantic.h"
#include "parse/unit_tests.h"
#include "parse/unsupported_files.h"

namespace lauter::parse {
namespace {

using project::Manifest;
using project::Node;

bool defines_nodes(const ProjectFile& file) { return file.kind >= FileKind::Model; }

template <typename T>
std::vector<T> flatten(std::vector<std::vector<T>>& lists) {
  std::vector<T> all;
  for (std::vector<T>& list : lists) std::ranges::move(list, std::back_inserter(all));
  return all;
}

/// Reads what nodes build on: macros and docs blocks into the manifest, and the property files. A file that
/// cannot be read has a null in their place.
PropertyFiles read_definitions(ParseState& state, std::span<const ProjectFile> files) {
  std::vector<const ProjectFile*> wanted;
  for (const ProjectFile& file : files) {
    if (!defines_nodes(file) && file.kind != FileKind::Fixture) wanted.push_back(&file);
  }
  std::vector<std::vector<MacroDraft>> macros(wanted.size());
  std::vector<std::vector<DocDraft>> docs(wanted.size());
  PropertyFiles slots(wanted.size());
  parallel_for(wanted.size(), [&](std::size_t index) {
    const ProjectFile& file = *wanted[index];
    state.errors.attempt({}, [&] {
      if (file.kind == FileKind::Properties) {
        slots[index] = std::make_unique<PropertyFile>(state, file);
      } else if (file.kind == FileKind::Docs) {
        docs[index] = read_doc_blocks(state, file);
      } else {
        macros[index] = read_macros(state, file);
      }
    });
  });
  install_macros(state, flatten(macros));
  install_doc_blocks(state, flatten(docs));

  PropertyFiles properties;
  for (std::size_t index = 0; index < wanted.size(); ++index) {
    if (wanted[index]->kind == FileKind::Properties) properties.push_back(std::move(slots[index]));
  }
  return properties;
}

Drafts read_code_files(ParseState& state, std::span<const ProjectFile> files) {
  Drafts drafts(files.size());
  parallel_for(files.size(), [&](std::size_t index) {
    if (defines_nodes(files[index])) drafts[index] = read_code_file(state, files[index]);
  });
  for (const project::Package& package : state.settings.packages)
    drafts.push_back(read_project_hooks(state, package));
  if (const Value& sql = state.invocation.options.get("inline"); sql.truthy()) {
    drafts.emplace_back().push_back(read_inline_query(state, sql.str()));
  }
  return drafts;
}

void add_node(Manifest& manifest, Node& node) {
  (node.is_enabled() ? manifest.nodes : manifest.disabled).push_back(std::move(node));
}

void collect_nodes(Manifest& manifest, Drafts drafts, std::vector<std::vector<Node>> declared) {
  std::size_t count = 0;
  for (const std::vector<Draft>& list : drafts) count += list.size();
  for (const std::vector<Node>& list : declared) count += list.size();
  manifest.nodes.reserve(count);
  for (std::vector<Draft>& list : drafts) {
    for (Draft& draft : list) add_node(manifest, draft.node);
  }
  for (std::vector<Node>& list : declared) {
    for (Node& node : list) add_node(manifest, node);
  }
  manifest.index();
}

void add_unit_tests(ParseState& state, const PropertyFiles& properties, std::span<const ProjectFile> files) {
  std::vector<std::pair<const PropertyFile*, const Fields*>> entries;
  for_each_entry(properties, [&](const PropertyFile& file, const PropertyEntry& entry) {
    if (entry.section == "unit_tests") entries.emplace_back(&file, &entry.fields);
  });
  if (entries.empty()) return;
  std::vector<std::vector<Node>> tests(entries.size());
  parallel_for(entries.size(), [&](std::size_t index) {
    const auto [file, entry] = entries[index];
    state.errors.attempt(entry->span(), [&] { tests[index] = read_unit_test(state, *file, *entry, files); });
  });
  for (Node& test : flatten(tests)) add_node(state.invocation.manifest, test);
  state.invocation.manifest.index();
}

Properties completeness_of(const PropertyFiles& properties) {
  const bool complete =
      std::ranges::all_of(properties, [](const auto& file) { return file && file->is_complete; });
  return complete ? Properties::Complete : Properties::Incomplete;
}

}  // namespace

void load_manifest(context::Invocation& invocation) {
  // Real work waits for `execute`, so a template that runs long here will not end.
  const jinja::StepLimit step_limit(20'000'000);
  load_installed_packages(invocation);
  ParseState state(invocation);
  refuse_unsupported_files(state);
  Manifest& manifest = invocation.manifest;
  manifest.project_name = state.settings.root().name;
  manifest.adapter_type = state.settings.profile.target.get("type").str();
  manifest.own_package_first = invocation.options.flag("require_ref_searches_node_package_before_root");
  state.errors.attempt({}, [&] { manifest.selectors = load_selectors(invocation); });

  const std::vector<ProjectFile> files = find_project_files(
      state.settings, invocation.options.flag("allow_jinja_file_extensions") ? JinjaSuffixes::Allowed
                                                                             : JinjaSuffixes::Ignored);
  PropertyFiles properties = read_definitions(state, files);
  Drafts drafts = read_code_files(state, files);
  std::vector<std::vector<Node>> declared = apply_properties(state, properties, drafts);
  collect_nodes(manifest, std::move(drafts), std::move(declared));
  add_unit_tests(state, properties, files);

  resolve_references(state, completeness_of(properties));
  link_semantic_nodes(state);
  manifest.link();
  check_configs(state);
  check_config_spelling(state);
  check_graph(state);
  parallel_for(properties.size(), [&](std::size_t index) { properties[index].reset(); });
  state.report();
}

}  // namespace lauter::parse
