#include "graph/state_comparison.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "base/datetime.h"
#include "base/json.h"
#include "base/parallel.h"
#include "graph/contracts.h"
#include "project/options.h"
#include "project/projection.h"

namespace lauter::graph {
namespace {

using project::Node;
using project::ResourceType;
using Fields = std::initializer_list<std::string_view>;

enum Change : std::uint16_t {
  New = 1U << 0U,
  Modified = 1U << 1U,
  Body = 1U << 2U,
  Configs = 1U << 3U,
  Descriptions = 1U << 4U,
  Relation = 1U << 5U,
  Macros = 1U << 6U,
  Contract = 1U << 7U,
  Vars = 1U << 8U,
};

/// The node as it would be read back from manifest.json, where dates are text and tuples are lists.
Value as_written(const Node& node) {
  std::string json;
  JsonWriter out(json);
  project::write_node(out, node, nullptr, project::Audience::Artifact);
  return parse_json(json);
}

/// The ids of the macros that are new or changed, and of those that call them.
StringSet changed_macros(const project::Manifest& manifest, const Value& previous) {
  std::vector<std::string_view> pending;
  StringMap<std::vector<std::string_view>> callers;
  for (const project::Macro& macro : manifest.macros) {
    for (const std::string& callee : macro.depends_on) callers[callee].emplace_back(macro.unique_id);
    const Value& text = previous.get("macros").get(macro.unique_id).get("macro_sql");
    if (!macro.built_in && text.string_or("") != macro.span.text()) pending.emplace_back(macro.unique_id);
  }
  StringSet changed;
  while (!pending.empty()) {
    const auto [macro, is_new] = changed.emplace(pending.back());
    pending.pop_back();
    if (is_new) pending.append_range(callers[*macro]);
  }
  return changed;
}

/// A copy of a config without those keys and without our own settings.
Value comparable(const Value& config, Fields ignored) {
  const Value kept = config.is_dict() ? config.deep_copy() : Value::dict();
  for (const std::string_view key : ignored) kept.as_dict().erase(key);
  if (const Value& meta = kept.get("meta"); meta.is_dict()) {
    meta.as_dict().erase("lauter");
    if (!meta.truthy()) kept.as_dict().erase("meta");
  }
  return kept;
}

bool has_only_own_meta(const Value& config) {
  const Value& meta = config.get("meta");
  return meta.entries().size() == 1 && !meta.get("lauter").is_undefined();
}

bool same_fields(const Value& left, const Value& right, Fields fields) {
  return std::ranges::all_of(fields, [&](std::string_view field) {
    return left.get(field).value_or(Value::none()) == right.get(field).value_or(Value::none());
  });
}

/// Undefined unless the seed was too large for a checksum, and lauter wrote that manifest.
Value earlier_digest(const Value& previous, const Node& seed) {
  return own_facts_in(previous).get("large_seeds").get(seed.unique_id);
}

/// One node in two manifests.
class Pair {
 public:
  Pair(const Node& node, const Value& before, const SelectionContext& context)
      : node_(node), before_(before), now_(as_written(node)), context_(context) {
    align_config_call();
  }

  unsigned changes() const {
    unsigned found = 0;
    if (!same_config()) found |= Configs;
    if (node_.type <= ResourceType::Function) {
      if (!same_body()) found |= Body;
      if (!same_persisted_descriptions()) found |= Descriptions;
      if (!same_fields(before_.get("unrendered_config"), now_.get("unrendered_config"),
                       {"database", "schema", "alias"})) {
        found |= Relation;
      }
      if (!same_contract()) found |= Contract;
    } else if (node_.type == ResourceType::Source && !same_source_relation()) {
      found |= Relation;
    }
    // The code of a generic test is generated.
    const unsigned decisive = node_.generic_test ? found & Configs : found;
    return decisive != 0 || !same_otherwise() ? found | Modified : found;
  }

 private:
  /// What `config()` set is recorded rendered or as written, and the written form differs between releases
  /// of dbt. Where only that form differs, this gives our copy of the node the earlier manifest's.
  void align_config_call() {
    const Value& earlier = before_.get("unrendered_config");
    const Value& own = now_.get("unrendered_config");
    const Value& called = node_.details.get("config_call_dict");
    if (!called.truthy() || !context_.config_spellings || earlier == own) return;
    const Value spellings = context_.config_spellings(node_);
    const auto adopt = [&](std::string_view key) {
      earlier.get(key).is_undefined() ? (void)own.as_dict().erase(key)
                                      : own.as_dict().set(key, earlier.get(key));
    };
    const bool same_code = same({"raw_code"});
    for (const auto& [name, value] : called.entries()) {
      const std::string key = name.str();
      // A hook has a hyphen in its rendered form and an underscore as written.
      const std::string keyword = replace_all(key, "-hook", "_hook");
      const auto is_written = [&](const Value& node) {
        const Value& unrendered = node.get("unrendered_config");
        const Value& recorded =
            unrendered.get(keyword).is_undefined() ? unrendered.get(key) : unrendered.get(keyword);
        return std::ranges::contains(spellings.get(keyword).items(), recorded) &&
               recorded != node.get("config").get(key);
      };
      const bool same_call = is_written(before_) && (is_written(now_) || own.get(key) == value);
      const bool same_effect = same_code && same_fields(before_.get("config"), now_.get("config"), {key});
      if (!same_call && !same_effect) continue;
      adopt(key);
      adopt(keyword);
    }
  }

  bool same(Fields fields) const { return same_fields(before_, now_, fields); }

  bool same_body() const {
    if (node_.type != ResourceType::Seed) return same({"raw_code"});
    // Unlike our other settings, these change a seed's values.
    const auto own = [](const Value& seed) { return seed.get("config").get("meta").get("lauter"); };
    if (!same_fields(own(before_), own(now_), {"day_first", "decimal_separator"})) return false;
    const Value digest = earlier_digest(context_.state.manifest, node_);
    if (digest.is_string() && digest != node_.details.get("content_digest")) return false;
    const Value& other_checksum = node_.details.get("checksum_of_other_release");
    const bool is_of_other_release =
        context_.state.manifest.get("metadata").get("dbt_version") != Value(project::dbt_version);
    return same({"checksum"}) || (is_of_other_release && other_checksum.is_string() &&
                                  before_.get("checksum").get("checksum") == other_checksum);
  }

  bool same_config_but(std::string_view field, Fields ignored) const {
    const Value before = comparable(before_.get(field), ignored);
    const Value now = comparable(now_.get(field), ignored);
    // As written, a `meta` that holds only our settings hides the one that the node inherits.
    if (has_only_own_meta(before_.get(field)) != has_only_own_meta(now_.get(field))) {
      before.as_dict().set("meta", comparable(before_.get("config"), {}).get("meta").value_or(Value::none()));
      now.as_dict().set("meta", comparable(now_.get("config"), {}).get("meta").value_or(Value::none()));
    }
    return before == now;
  }

  // Configs are compared as written, so that a change of target alone changes nothing.
  bool same_config() const {
    switch (node_.type) {
      case ResourceType::Test:
        return same_fields(before_.get("unrendered_config"), now_.get("unrendered_config"),
                           {"severity", "where", "limit", "fail_calc", "warn_if", "error_if",
                            "store_failures", "store_failures_as", "sql_header"});
      case ResourceType::Source:
      case ResourceType::Exposure:
        return same_config_but("unrendered_config", {});
      case ResourceType::Metric:
        return same_config_but("unrendered_config", {"group"});
      case ResourceType::SemanticModel:
      case ResourceType::SavedQuery:
        return same_config_but("config", {});
      case ResourceType::UnitTest:
        return true;
      default:
        return same_config_but("unrendered_config", {"alias", "schema", "database", "tags", "group"});
    }
  }

  bool same_persisted_descriptions() const {
    const Value& persisted = node_.config.get("persist_docs");
    if (persisted.get("relation").truthy() && !same({"description"})) return false;
    if (!persisted.get("columns").truthy()) return true;
    const Value& columns = before_.get("columns");
    return columns.entries().size() == node_.columns.size() &&
           std::ranges::all_of(node_.columns, [&](const project::ColumnInfo& column) {
             return columns.get(column.name).get("description") == Value(column.description);
           });
  }

  bool same_contract() const {
    return node_.type != ResourceType::Model ||
           same_fields(before_.get("contract"), now_.get("contract"), {"enforced", "checksum"});
  }

  bool same_source_relation() const {
    return context_.compare_unrendered_sources
               ? same({"unrendered_database", "unrendered_schema", "identifier"})
               : same({"database", "schema", "identifier"});
  }

  /// What no `modified.…` selector looks at.
  bool same_otherwise() const {
    switch (node_.type) {
      case ResourceType::Model:
        return same({"fqn", "latest_version", "access"}) && same_deprecation_date();
      case ResourceType::Function:
        return same({"fqn", "arguments", "returns"});
      case ResourceType::Source:
        return same({"fqn", "quoting", "freshness", "loaded_at_field", "external"});
      case ResourceType::Exposure:
        return same({"fqn", "type", "owner", "maturity", "url", "description", "label"}) &&
               std::ranges::is_permutation(before_.get("depends_on").get("nodes").items(),
                                           now_.get("depends_on").get("nodes").items());
      case ResourceType::Metric:
        // dbt overlooks how a metric is computed, and its releases differ in how they record that.
        return same({"type", "description", "label"}) &&
               (own_facts_in(context_.state.manifest).is_undefined() ||
                same({"type_params", "filter", "time_granularity"}));
      case ResourceType::SemanticModel:
        return same({"model", "description", "defaults", "entities", "dimensions", "measures",
                     "primary_entity", "group"});
      case ResourceType::SavedQuery:
        return same({"description", "label", "group", "tags"}) && same_exports() &&
               same_fields(before_.get("query_params"), now_.get("query_params"),
                           {"metrics", "group_by", "where"});
      case ResourceType::UnitTest:
        return same({"model", "versions", "given", "expect", "overrides"});
      default:
        return same({"fqn"});
    }
  }

  bool same_deprecation_date() const {
    const auto moment = [](const Value& model) {
      return parse_iso_time(model.get("deprecation_date").string_or("")).transform(&ParsedTime::moment);
    };
    return moment(before_) == moment(now_);
  }

  bool same_exports() const {
    return std::ranges::equal(before_.get("exports").items(), now_.get("exports").items(),
                              [](const Value& left, const Value& right) {
                                return left.get("name") == right.get("name") &&
                                       same_fields(left.get("unrendered_config"),
                                                   right.get("unrendered_config"),
                                                   {"export_as", "schema", "alias"});
                              });
  }

  const Node& node_;
  const Value& before_;
  Value now_;
  const SelectionContext& context_;
};

/// A new node differs in each aspect that its kind has. As in dbt, a new source, exposure or part of the
/// semantic layer is still not `modified`.
unsigned changes_of_new(ResourceType type) {
  if (type <= ResourceType::Function)
    return New | Modified | Body | Configs | Descriptions | Relation | Contract;
  if (type == ResourceType::UnitTest) return New | Modified;
  return type == ResourceType::Source ? New | Configs | Relation : New | Configs;
}

}  // namespace

Value own_facts_in(const Value& manifest) {
  const Value& facts = manifest.get("macros").get(state_macro_id).get("meta");
  return facts.get("version") == Value(1) ? facts : Value();
}

StateComparison::StateComparison(const SelectionContext& context)
    : context_(context),
      previous_(require_state(Method::State, context.state, context.state.manifest, "manifest.json")),
      changes_(context.graph.size()) {
  const project::Manifest& manifest = context.graph.manifest();
  const StringSet macros = changed_macros(manifest, previous_);
  std::vector<UnlistedChanges> unlisted;
  if (context.unlisted_changes) unlisted = context.unlisted_changes(macros);
  unlisted.resize(changes_.size());
  parallel_for(changes_.size(), [&](std::size_t index) {
    const Node& node = manifest.nodes[index];
    const Value& before = find_previous(previous_, node.unique_id);
    unsigned found =
        before.is_undefined() ? changes_of_new(node.type) : Pair(node, before, context).changes();
    if (unlisted[index].has_changed_var) found |= Vars | Modified;
    if (unlisted[index].has_changed_macro ||
        std::ranges::any_of(node.depends_on_macros,
                            [&](const std::string& macro) { return macros.contains(macro); })) {
      found |= Macros | Modified;
    }
    changes_[index] = static_cast<std::uint16_t>(found);
  });
}

NodeTest StateComparison::test_for(std::string_view selector) {
  // The selectors of each Change in turn, and then the opposites of the first two.
  constexpr auto selectors = std::to_array<std::string_view>(
      {"new", "modified", "modified.body", "modified.configs", "modified.persisted_descriptions",
       "modified.relation", "modified.macros", "modified.contract", "modified.vars", "old", "unmodified"});
  constexpr std::size_t change_count = 9;
  const std::size_t choice = choose(Method::State, selector, selectors);
  const unsigned change = 1U << (choice % change_count);
  const bool wanted = choice < change_count;

  const unsigned unreported = (change == Modified ? Body | Contract : change) & ~unsigned{reported_};
  reported_ |= unreported;
  if ((unreported & Body) != 0) report_large_seeds();
  if ((unreported & Contract) != 0) report_contracts();
  return [this, change, wanted](const Node& node) {
    return ((changes_[std::to_underlying(node.id)] & change) != 0) == wanted;
  };
}

void StateComparison::report_contracts() const {
  ErrorList errors;
  for (const auto& [unique_id, before] : previous_.get("nodes").entries()) {
    if (before.get("resource_type") != Value("model") || !before.get("contract").get("enforced").truthy())
      continue;
    const Node* node = context_.graph.manifest().find(unique_id.as_string());
    errors.attempt({}, [&] {
      if (node == nullptr) {
        report_broken_contract(context_, before, {}, {});
      } else if ((changes_[std::to_underlying(node->id)] & Contract) != 0) {
        report_broken_contract(context_, before, as_written(*node), node->span);
      }
    });
  }
  errors.throw_if_any();
}

void StateComparison::report_large_seeds() const {
  for (const Node& node : context_.graph.manifest().nodes) {
    if (node.checksum_name != "path") continue;
    const Value& before = find_previous(previous_, node.unique_id).get("checksum");
    if (before.is_undefined() || earlier_digest(previous_, node).is_string()) continue;
    const bool grew = before.get("name") != Value("path");
    const bool moved = before.get("checksum") != Value(node.checksum);
    const std::string_view name = moved ? "SeedExceedsLimitAndPathChanged" : "SeedExceedsLimitSamePath";
    context_.events.warn(
        grew ? "SeedIncreased" : name,
        {.severity = Severity::Warning,
         .code = "large-seed",
         .message = fmt::format("the seed '{}' is too large to compare, so it counts as {}", node.name,
                                moved ? "modified" : "unmodified"),
         .hint = moved ? "" : "set the flag `maximum_seed_size_mib: 0` to compare every seed"});
  }
}

}  // namespace lauter::graph
