#include "warehouse/postgres/adapter_methods.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/digest.h"
#include "base/files.h"
#include "base/text.h"
#include "warehouse/index_config.h"
#include "warehouse/method_host.h"
#include "warehouse/postgres/database.h"
#include "warehouse/postgres/kept_views.h"
#include "warehouse/postgres/link.h"
#include "warehouse/postgres/locks.h"
#include "warehouse/postgres/profile.h"

namespace lauter::warehouse::postgres {
namespace {

Value verify_database(const MethodCall& call) {
  const auto [given] = call.args.bind("verify_database", {"database"});
  std::string_view name = given.as_string();
  if (name.size() > 1 && name.starts_with('"') && name.ends_with('"')) name = name.substr(1, name.size() - 2);
  if (equals_ignoring_case(name, call.credentials.database())) return "";
  throw Error("cross-database-reference",
              fmt::format("Postgres cannot reach the database '{}' from a connection to '{}'", name,
                          call.credentials.database()))
      .hint("remove the `database` config, or use a target on that database");
}

Value parse_index(const MethodCall& call) {
  return index_config(call.args, "PostgresIndexConfig", IndexTypes::Many);
}

/// A name with a suffix. If they do not fit, a digest stands for the name's end, to keep names apart.
Value suffixed_name(const MethodCall& call) {
  constexpr std::size_t digest_bytes = 8;
  const auto [name, ending] = call.args.bind("suffixed_name", {"name", "suffix"});
  const std::size_t limit = engine().dialect().max_name_length.value();
  const std::string stem = name.str();
  const std::string suffix = ending.str();
  if (stem.size() + suffix.size() <= limit) return stem + suffix;
  if (suffix.size() > limit) {
    throw Error(
        "name-too-long",
        fmt::format("the suffix '{}' is longer than the {} bytes that a name may have", suffix, limit));
  }
  const std::string tail = md5_hex(stem).substr(0, std::min(digest_bytes, limit - suffix.size())) + suffix;
  const std::string head = stem.substr(0, limit - tail.size());
  return head.substr(0, find_invalid_utf8(head)) + tail;
}

Value is_cut_short(const MethodCall& call) {
  const auto [name] = call.args.bind("is_cut_short", {"name"});
  return name.str().size() > engine().dialect().max_name_length;
}

/// A hook may have ended the transaction behind the session's back.
RunSql in_transaction(const MethodCall& call) {
  Link& link = link_of(call.host.begin());
  if (!link.in_transaction()) link.begin();
  return {[&call](std::string_view sql) { return call.host.try_query(sql); },
          [&link](std::string_view sql) { link.defer(sql); }};
}

void refuse_foreign_losses(const ViewReport& report, const Relation& changed) {
  std::string names;
  for (const auto& [view, reason, script] : report.lost) {
    if (view.is_ours) continue;
    names += fmt::format("\n  {} {}, owned by {}: {}", view.kind, view.name(), view.owner, reason);
  }
  if (names.empty()) return;
  throw Error("dependent-view",
              fmt::format("{} is unchanged, as the change would drop what other roles own:{}",
                          changed.render(), names))
      .hint("have the owner change or drop it, or pass --cascade to drop it");
}

/// Makes a change, and tells of the views that it cost. Unless it may stand, it is rolled back.
Value keeping_views(const MethodCall& call, const Relation& changed,
                    const std::function<ViewReport(const RunSql&)>& change) {
  const ViewReport report = change(in_transaction(call));
  if (!call.host.flag("cascade")) refuse_foreign_losses(report, changed);
  for (const auto& [view, reason, script] : report.lost) {
    const std::string file = replace_all(fmt::format("{}.{}.sql", view.schema, view.identifier), "/", "%2F");
    const std::string path = call.host.save("dropped_views/" + file, script);
    call.host.warn("DependentViewDropped",
                   fmt::format("dropped the {} {}, which no longer works on {}: {}\nits definition is in {}",
                               view.kind, view.name(), changed.render(), reason, path));
    call.host.forget(Relation::named(*changed.dialect, changed.database, view.schema, view.identifier, {}));
  }
  for (const Stored& view : report.stale) {
    call.host.warn("DependentViewStale",
                   fmt::format("the materialized view {} has the old rows of {} until {} refreshes it",
                               view.name(), changed.render(), view.owner));
  }
  return Value::none();
}

Value replace_keeping_views(const MethodCall& call) {
  const auto [old, built, identifier, has_grants] =
      call.args.bind("replace_keeping_views", {"existing", "built", "identifier", "has_grants"});
  const Relation& existing = call.host.relation(old);
  return keeping_views(call, existing, [&](const RunSql& run) {
    return replace_relation(run, existing, call.host.relation(built), identifier.as_string(),
                            has_grants.truthy() ? Grants::Configured : Grants::Unmanaged);
  });
}

Value hand_over_dependent_views(const MethodCall& call) {
  const auto [old, successor, has_grants] =
      call.args.bind("hand_over_dependent_views", {"backup", "successor", "has_grants"});
  const Relation& backup = call.host.relation(old);
  return keeping_views(call, backup, [&](const RunSql& run) {
    return hand_over_views(run, backup, call.host.relation(successor),
                           has_grants.truthy() ? Grants::Configured : Grants::Unmanaged);
  });
}

Value has_dependent_views(const MethodCall& call) {
  const auto [relation, materialized] =
      call.args.bind("has_dependent_views", {"relation", "materialized"}, 1);
  const std::vector<Stored> found =
      find_with_views({call.query}, find_relation_sql(call.host.relation(relation)));
  if (found.size() < 2) return false;
  return !materialized.truthy() || std::ranges::any_of(std::span(found).subspan(1), &Stored::is_materialized);
}

Value alter_keeping_views(const MethodCall& call) {
  const auto [relation, first, second] =
      call.args.bind("alter_keeping_views", {"relation", "first_sql", "second_sql"});
  const Relation& table = call.host.relation(relation);
  return keeping_views(call, table, [&](const RunSql& run) {
    return change_columns(run, table, first.as_string(), second.as_string());
  });
}

Value refresh_dependent_views(const MethodCall& call) {
  const auto [relation] = call.args.bind("refresh_dependent_views", {"relation"});
  const Relation& source = call.host.relation(relation);
  return keeping_views(call, source, [&](const RunSql& run) { return refresh_views(run, source); });
}

Value lock_with_views(const MethodCall& call) {
  const auto [relation] = call.args.bind("lock_with_views", {"relation"});
  with_views_locked(in_transaction(call), call.host.relation(relation), [](std::span<const Stored>) {});
  return Value::none();
}

/// Takes the views that a `drop ... cascade` is about to drop out of the relation cache.
Value forget_dependent_views(const MethodCall& call) {
  const auto [relation] = call.args.bind("forget_dependent_views", {"relation"});
  const Relation& dropped = call.host.relation(relation);
  for (const Stored& view : find_with_views({call.query}, find_relation_sql(dropped))) {
    call.host.forget(Relation::named(*dropped.dialect, dropped.database.value_or(call.credentials.database()),
                                     view.schema, view.identifier, {}));
  }
  return Value::none();
}

/// Whether a view was made from this query, or from one that the server reads alike.
Value is_defined_as(const MethodCall& call) {
  const auto [relation, sql] = call.args.bind("is_defined_as", {"relation", "sql"});
  const RunSql run = in_transaction(call);
  const std::string probe = fmt::format(
      "savepoint lauter_probe; create temporary view lauter_probe as {}\n;\n"
      "select pg_get_viewdef('lauter_probe'::regclass) = pg_get_viewdef(({}))",
      sql.str(), find_relation_sql(call.host.relation(relation)));
  bool is_same = false;
  try {
    is_same = run(probe).rows.at(0).at(0).truthy();
  } catch (const ServerError& error) {
    if (!error.state().starts_with("42")) throw;
  }
  run("rollback to lauter_probe; release lauter_probe");
  return is_same;
}

/// Writes the rows of a query as CSV, in which only a null is an empty field without quotes.
Value copy_to_file(const MethodCall& call) {
  const auto [query, path] = call.args.bind("copy_to_file", {"query", "path"});
  const std::string sql = fmt::format("copy ({}) to stdout (format csv, force_quote *)", query.str());
  write_file(call.host.scratch_file(path), link_of(call.host.begin()).copy_out(sql));
  return Value::none();
}

Value copy_from_file(const MethodCall& call) {
  const auto [table, path] = call.args.bind("copy_from_file", {"table", "path"});
  const std::string sql = fmt::format("copy {} from stdin (format csv)", table.str());
  link_of(call.host.begin()).copy_in(sql, read_file(call.host.scratch_file(path)));
  return Value::none();
}

}  // namespace

std::span<const AdapterMethod> adapter_methods() {
  static constexpr AdapterMethod methods[] = {
      {"alter_keeping_views", alter_keeping_views},
      {"copy_from_file", copy_from_file},
      {"copy_to_file", copy_to_file},
      {"forget_dependent_views", forget_dependent_views},
      {"hand_over_dependent_views", hand_over_dependent_views},
      {"has_dependent_views", has_dependent_views},
      {"is_cut_short", is_cut_short},
      {"is_defined_as", is_defined_as},
      {"lock_with_views", lock_with_views},
      {"parse_index", parse_index},
      {"refresh_dependent_views", refresh_dependent_views},
      {"replace_keeping_views", replace_keeping_views},
      {"suffixed_name", suffixed_name},
      {"verify_database", verify_database},
  };
  return methods;
}

}  // namespace lauter::warehouse::postgres
