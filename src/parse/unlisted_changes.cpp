#include "parse/unlisted_changes.h"

#include <fmt/format.h>

#include <algorithm>
#include <deque>
#include <unordered_set>

#include "base/parallel.h"
#include "context/project_vars.h"
#include "graph/state_comparison.h"
#include "jinja/macro.h"
#include "jinja/mentions.h"
#include "jinja/template.h"
#include "parse/fields.h"

namespace lauter::parse {
namespace {

using project::Macro;
using project::Node;

/// What one template may use when it is rendered for a node of one package.
struct Uses {
  std::vector<const Macro*> macros;
  std::vector<std::string> vars;
  /// For each `var()` with a computed name, the strings that the name is sure to hold.
  std::vector<std::vector<std::string>> computed_vars;
  /// Whether it looks macros up by computed names, as `context[name]` does.
  bool computes_macros = false;
  std::vector<std::string> strings;
};

/// Resolves the names in templates as a node of one package would.
class PackageView {
 public:
  PackageView(const context::Invocation& invocation, const project::Package& package,
              std::span<const jinja::Mentions> macro_mentions)
      : vars(context::declared_vars(invocation.settings, package)),
        invocation_(invocation),
        package_(package.name),
        macro_uses_(macro_mentions.size()) {
    parallel_for(macro_uses_.size(),
                 [&](std::size_t index) { macro_uses_[index] = uses(macro_mentions[index]); });
  }

  const Value vars;

  const Uses& uses(const Macro& macro) const {
    return macro_uses_[static_cast<std::size_t>(&macro - invocation_.manifest.macros.data())];
  }

  Uses uses(const jinja::Mentions& mentions) const {
    Uses found;
    found.strings = mentions.strings;
    for (const std::string& name : mentions.values) {
      if (name == "var") found.computed_vars.emplace_back();
      add_name(name, found);
    }
    for (const jinja::Mentions::Call& call : mentions.calls) {
      if (is_one_of(call.callee, {"var", "var.has_var", "builtins.var", "context.var"})) {
        call.first.is_string() ? found.vars.push_back(call.first.str())
                               : found.computed_vars.push_back(call.pieces);
      } else if (call.callee != "adapter.dispatch") {
        add_name(call.callee, found);
      } else if (call.first.is_string()) {
        add(invocation_.macros.dispatch(call.first.as_string(), call.second.string_or(""), package_), found);
      } else {
        found.computes_macros = true;
      }
    }
    return found;
  }

  /// The macros of any package that a lookup or a dispatch of that name may find.
  std::vector<const Macro*> macros_called(std::string_view name) const {
    Uses found;
    name = name.substr(name.rfind('.') + 1);
    for (const project::Package& package : invocation_.settings.packages) {
      add(invocation_.macros.find_in(package.name, name), found);
      add(invocation_.macros.dispatch(name, package.name, package_), found);
    }
    return found.macros;
  }

 private:
  static void add(const Macro* macro, Uses& found) {
    if (macro != nullptr && !std::ranges::contains(found.macros, macro)) found.macros.push_back(macro);
  }

  void add_name(std::string_view dotted, Uses& found) const {
    const context::MacroTable& macros = invocation_.macros;
    const std::vector<std::string_view> parts = split(dotted, '.');
    const bool is_package = macros.is_package(parts[0]);
    const Macro* member = is_package && parts.size() > 1 ? macros.find_in(parts[0], parts[1]) : nullptr;
    add(member != nullptr ? member : macros.find(parts[0], package_), found);
    if (parts[0] != "context" && (!is_package || member != nullptr)) return;
    found.computes_macros = true;
    found.strings.emplace_back(parts.back());
  }

  const context::Invocation& invocation_;
  std::string_view package_;
  std::vector<Uses> macro_uses_;
};

/// Follows all that one node may use.
class NodeReach {
 public:
  NodeReach(const PackageView& view, const Node& node) : view_(view), node_(node) {
    if (node.language == "sql") add_text(node.raw_code);
    for (const char* key : {"pre-hook", "post-hook"}) add_texts(node.config.get(key));
    add_texts(node.unrendered_config);
    for (const char* key : {"unrendered_database", "unrendered_schema", "given"})
      add_texts(node.details.get(key));
    if (node.generic_test) add_texts(node.generic_test->kwargs);
    for (const Value& name : node.details.get("vars_read").items()) add_var(name.as_string());
    follow();
  }

  void add_macro(const Macro& macro) {
    if (macros_.insert(&macro).second) waiting_.push_back(&view_.uses(macro));
  }

  /// Goes on until nothing new is found.
  void follow() {
    while (!waiting_.empty() || (computes_macros_ && strings_tried_ < strings_.size())) {
      if (waiting_.empty()) {
        for (const Macro* macro : view_.macros_called(strings_[strings_tried_++])) add_macro(*macro);
        continue;
      }
      const Uses& uses = *waiting_.back();
      waiting_.pop_back();
      for (const Macro* macro : uses.macros) add_macro(*macro);
      for (const std::string& name : uses.vars) {
        named_vars_.insert(name);
        add_var(name);
      }
      for (const std::vector<std::string>& pieces : uses.computed_vars) computed_vars_.push_back(&pieces);
      computes_macros_ |= uses.computes_macros;
      strings_.append_range(uses.strings);
      // A string may be a template in its turn, for `render()` or as a hook.
      for (const std::string& text : uses.strings) add_text(text);
    }
  }

  bool uses_any(const StringSet& macro_ids) const {
    return std::ranges::any_of(macros_,
                               [&](const Macro* macro) { return macro_ids.contains(macro->unique_id); });
  }

  bool may_read(std::string_view var) const {
    if (vars_.contains(var)) return true;
    // If parsing met no computed name, nothing tells which var such a call reads, and it may be any.
    const bool met_computed_name =
        std::ranges::any_of(node_.details.get("vars_read").items(),
                            [&](const Value& name) { return !named_vars_.contains(name.as_string()); });
    return std::ranges::any_of(computed_vars_, [&](const std::vector<std::string>* pieces) {
      if (pieces->empty()) return !met_computed_name || std::ranges::contains(strings_, var);
      return std::ranges::all_of(*pieces, [&](const std::string& piece) { return var.contains(piece); });
    });
  }

 private:
  /// A var's value may be a template in its turn.
  void add_var(std::string_view name) {
    if (vars_.emplace(name).second) add_texts(view_.vars.get(name));
  }

  void add_texts(const Value& value) {
    for (const Value& item : value.items()) add_texts(item);
    for (const DictEntry& entry : value.entries()) add_texts(entry.value);
    if (!value.is_string()) return;
    strings_.push_back(value.as_string());
    add_text(value.as_string());
  }

  void add_text(std::string_view text) {
    if (!jinja::has_jinja(text)) return;
    try {
      waiting_.push_back(&own_uses_.emplace_back(view_.uses(jinja::find_mentions(text))));
    } catch (const Error&) {
      return;  // Text that is no valid template is never rendered, or fails when it is.
    }
  }

  const PackageView& view_;
  const Node& node_;
  std::deque<Uses> own_uses_;
  std::vector<const Uses*> waiting_;
  std::unordered_set<const Macro*> macros_;
  std::unordered_set<std::string_view> vars_;
  /// Those of `vars_` that a template names with a literal.
  std::unordered_set<std::string_view> named_vars_;
  std::vector<const std::vector<std::string>*> computed_vars_;
  bool computes_macros_ = false;
  std::vector<std::string_view> strings_;
  std::size_t strings_tried_ = 0;
};

/// The macros that name and build the node's relation, though its code does not call them.
std::vector<const Macro*> macros_around(const context::MacroTable& macros, const Node& node) {
  if (!node.is_refable()) return {};
  const std::string_view strategy = node.config.get("incremental_strategy").string_or("default");
  std::vector<const Macro*> around{macros.find_materialization(node.materialized())};
  around.push_back(
      macros.find(fmt::format("get_incremental_{}_sql", replace_all(strategy, "+", "_")), node.package_name));
  for (const char* name : {"generate_database_name", "generate_schema_name", "generate_alias_name"})
    around.push_back(macros.find(name, node.package_name));
  std::erase(around, nullptr);
  return around;
}

/// The names that were added, removed or given another value.
std::vector<std::string> changed_vars(const Value& digests, const Value& earlier_digests) {
  std::vector<std::string> names;
  for (const auto& [name, digest] : digests.entries()) {
    if (earlier_digests.get(name.as_string()) != digest) names.push_back(name.str());
  }
  for (const DictEntry& earlier : earlier_digests.entries()) {
    if (digests.get(earlier.key.as_string()).is_undefined()) names.push_back(earlier.key.str());
  }
  return names;
}

}  // namespace

std::vector<graph::UnlistedChanges> find_unlisted_changes(const context::Invocation& invocation,
                                                          const Value& previous,
                                                          const StringSet& changed_macros) {
  const Value facts = graph::own_facts_in(previous);
  if (facts.is_undefined()) return {};
  const project::Manifest& manifest = invocation.manifest;
  const Value digests = context::var_digests(invocation.settings);
  if (changed_macros.empty() && digests == facts.get("vars")) return {};

  std::vector<jinja::Mentions> mentions(manifest.macros.size());
  parallel_for(mentions.size(), [&](std::size_t index) {
    mentions[index] = manifest.macros[index].callable.object_if<jinja::Macro>()->mentions();
  });
  std::vector<graph::UnlistedChanges> changes(manifest.nodes.size());
  for (const project::Package& package : invocation.settings.packages) {
    if (!std::ranges::contains(manifest.nodes, package.name, &Node::package_name)) continue;
    const std::vector<std::string> vars =
        changed_vars(digests.get(package.name), facts.get("vars").get(package.name));
    const PackageView view(invocation, package, mentions);
    parallel_for(changes.size(), [&](std::size_t index) {
      const Node& node = manifest.nodes[index];
      if (node.package_name != package.name) return;
      NodeReach reach(view, node);
      changes[index].has_changed_macro = reach.uses_any(changed_macros);
      if (vars.empty()) return;
      // As in dbt, a change to these macros modifies nothing. A var that they read is a setting of the node.
      for (const Macro* macro : macros_around(invocation.macros, node)) reach.add_macro(*macro);
      reach.follow();
      changes[index].has_changed_var =
          std::ranges::any_of(vars, [&](const std::string& name) { return reach.may_read(name); });
    });
  }
  return changes;
}

}  // namespace lauter::parse
