#include "load/target.h"

#include <fmt/format.h>

#include "base/text.h"
#include "load/values.h"

namespace lauter::load {

warehouse::QueryResult Target::run(std::string_view sql) const {
  constexpr std::size_t logged_bytes = 4000;
  const std::string_view shown = sql.size() > logged_bytes ? sql.substr(0, sql.find('\'')) : sql;
  log(shown);
  return connection.query({bulk->respell(sql)});
}

std::int64_t Target::change(std::string_view sql) const {
  const warehouse::QueryResult result = run(sql);
  const bool answers_with_count = !result.rows.empty() && result.rows[0].at(0).is_int();
  return !answers_with_count ? result.response.rows_affected.value_or(0) : result.rows[0].at(0).as_int();
}

bool Target::has_rows(std::string_view from) const {
  return !run(fmt::format("select 1 as found from {} limit 1", from)).rows.empty();
}

std::int64_t Target::count(std::string_view from) const {
  return change(fmt::format("select cast(count(*) as bigint) as found from {}", from));
}

std::string Target::quote(std::string_view name) const {
  return table.dialect->quote(table.dialect->name_case == warehouse::NameCase::Upper ? to_upper(name) : name);
}

warehouse::Relation Target::beside(std::string identifier) const {
  warehouse::Relation relation = table;
  relation.identifier = std::move(identifier);
  return relation;
}

std::string Target::work_table(WorkTable role, std::int64_t load_id) const {
  // A rehearsal uses up no id, so the next load has the same one and must not meet what it left.
  const std::string name = fmt::format("_lauter_{}_{}{}", work_table_names[std::to_underlying(role)], load_id,
                                       is_copy ? "_audit" : "");
  return bulk->has_temporary_tables() ? name : beside(name).render();
}

void Target::drop_work_tables(std::int64_t load_id) const {
  if (has_transactions && bulk->has_temporary_tables()) return;
  for (std::size_t role = 0; role < std::size(work_table_names); ++role)
    run("drop table if exists " + work_table(static_cast<WorkTable>(role), load_id));
}

std::vector<warehouse::TypedColumn> Target::columns(const warehouse::Relation& relation) const {
  if (connection.columns_of(relation).empty()) return {};
  return bulk->describe("select * from " + relation.render());
}

std::string load_id_literal(std::int64_t load_id) { return fmt::format("cast({} as bigint)", load_id); }

std::string timestamp_literal(std::int64_t moment) {
  return fmt::format("timestamp '{}'", iso_text({to_civil(moment)}));
}

}  // namespace lauter::load
