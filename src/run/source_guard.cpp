#include "run/source_guard.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/files.h"
#include "base/links.h"
#include "base/text.h"
#include "context/adapter/relation_value.h"
#include "load/read_tables.h"
#include "parse/profiles.h"
#include "run/operation_scope.h"
#include "run/schemas.h"

namespace lauter::run {
namespace {

/// The same text for all outputs that lead to `database` on one server or in one file, as far as their
/// settings tell.
std::string database_identity(const project::Profile& profile, std::string_view database) {
  const Value& fields = profile.target;
  if (fields.get("path").is_string()) {
    std::string path = fields.get("path").str();
    for (const Value& attachment : fields.get("attach").items()) {
      const std::string other = attachment.get("path").str();
      if (equals_ignoring_case(attachment.get("alias").string_or(file_stem(other)), database)) path = other;
    }
    return is_file(path) ? real_path(path) : fmt::format("{}\n{}", profile.target_name, path);
  }
  std::string host = to_lower(fields.get("account").value_or(fields.get("host")).str());
  if (host.starts_with('/') || host.starts_with("127.") || host == "::1") host = "localhost";
  return fmt::format("{}\n{}\n{}\n{}", profile.engine->name(), host, fields.get("port").str(),
                     to_lower(database));
}

class SourceGuard {
 public:
  SourceGuard(Run& run, std::span<const NodeId> nodes)
      : run_(run), invocation_(run.invocation()), target_(invocation_.settings.profile), nodes_(nodes) {}

  void check(const Node& source) {
    const load::Settings settings = load::read_settings(source).value();
    if (!std::holds_alternative<load::SqlSource>(settings.from)) return;
    const auto& sql = std::get<load::SqlSource>(settings.from);
    const project::Profile* output = find_output(sql.connection);
    if (output == nullptr) return;
    for (const load::TableName& name : load::tables_read_by(sql)) {
      const std::string database =
          name.size() > 2 ? name[name.size() - 3] : output->target.get("database").str();
      const Reading reading{source, sql, *output, name, database_identity(*output, database)};
      const Node* writer = find_writer(reading);
      if (writer == nullptr) continue;
      throw refusal(reading, *writer).at(settings.places.of("from.sql.connection"));
    }
  }

 private:
  /// One table that a load reads.
  struct Reading {
    const Node& source;
    const load::SqlSource& sql;
    const project::Profile& output;
    const load::TableName& name;
    std::string database;
  };

  /// Null if it cannot be read, as when it needs a variable that only loads are given. Its load will say so.
  const project::Profile* find_output(const std::string& name) {
    if (name == target_.target_name) return &target_;
    const auto [found, is_new] = outputs_.try_emplace(name);
    try {
      if (is_new) found->second = parse::read_output(invocation_, name);
    } catch (const Error& error) {
      invocation_.events.debug("LoadStep",
                               fmt::format("Cannot read the output '{}': {}", name, error.what()));
    }
    return found->second ? &*found->second : nullptr;
  }

  const std::string& identity_of(const Node& node) {
    const std::string database = node.database.value_or(target_.target.get("database").str());
    const auto [found, is_new] = identities_.try_emplace(database);
    if (is_new) found->second = database_identity(target_, database);
    return found->second;
  }

  /// A node that would be written in the table's schema; null if there is none.
  const Node* find_writer(const Reading& reading) {
    std::optional<std::string> schema;
    if (reading.name.size() > 1) schema = reading.name[reading.name.size() - 2];
    for (const NodeId id : nodes_) {
      const Node& node = invocation_.manifest[id];
      if (schema && !equals_ignoring_case(node.schema, *schema)) continue;
      const bool is_built = !reading.sql.allows_builds && has_relation(node, run_.options());
      const bool loads_itself = &node == &reading.source && !reading.sql.table.empty() &&
                                equals_ignoring_case(node.alias, reading.name.back());
      if ((!is_built && !loads_itself) || identity_of(node) != reading.database) continue;
      if (!schema) schema = find_schema(reading, node);
      if (equals_ignoring_case(node.schema, *schema)) return &node;
    }
    return nullptr;
  }

  /// Where the load finds a table that it names without a schema; empty if nowhere. `neighbour` is a node in
  /// that database.
  std::string find_schema(const Reading& reading, const Node& neighbour) {
    OperationScope master(run_, "master");
    std::vector<std::string> schemas;
    if (!reading.sql.table.empty()) schemas.push_back(reading.output.target.get("schema").str());
    const Value search_path = master.scope.call_macro("lauter_search_path", {reading.output.target});
    for (const Value& schema : search_path.items()) schemas.push_back(schema.str());

    warehouse::Relation table = context::relation_of(neighbour, invocation_.settings);
    table.identifier = reading.name.back();
    for (const std::string& schema : schemas) {
      table.schema = schema;
      for (const bool is_quoted : {false, true}) {
        table.quoting.identifier = is_quoted;
        if (!master.session.columns_of(table).empty()) return schema;
      }
    }
    return {};
  }

  Error refusal(const Reading& reading, const Node& writer) const {
    const std::string load = fmt::format("{}.{}", reading.source.source_name, reading.source.name);
    if (&writer == &reading.source) {
      return Error("builds-in-source",
                   fmt::format("the load of '{}' would fill the very table that it reads, {}", load,
                               reading.sql.table))
          .hint("check --target, or give the source another `schema`; nothing was changed");
    }
    return Error(
               "builds-in-source",
               fmt::format("the target '{}' would build '{}' in the schema '{}', from which the load of '{}' "
                           "reads {}",
                           target_.target_name, writer.name, writer.schema, load, join(reading.name, ".")))
        .hint(
            "check --target, or build in another schema; nothing was changed. If that schema is meant to "
            "hold "
            "both, set `allow_builds: true` beside `connection`");
  }

  Run& run_;
  context::Invocation& invocation_;
  const project::Profile& target_;
  std::span<const NodeId> nodes_;
  StringMap<std::optional<project::Profile>> outputs_;
  /// Those of the target's databases, by name.
  StringMap<std::string> identities_;
};

}  // namespace

void refuse_writing_to_sources(Run& run, std::span<const NodeId> nodes) {
  SourceGuard guard(run, nodes);
  for (const Node& node : run.invocation().manifest.nodes) {
    if (load::is_loaded(node)) guard.check(node);
  }
}

}  // namespace lauter::run
