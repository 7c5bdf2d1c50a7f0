#include "load/state.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <mutex>

#include "base/text.h"
#include "load/bad_rows.h"
#include "load/row_ids.h"
#include "load/state_format.h"

namespace lauter::load {
namespace {

using warehouse::string_literal;

bool is_known_format(const Value& version) {
  return version == Value(1) || version == Value(state_format_version);
}

std::string stored_name(const warehouse::Relation& table) {
  const bool keeps_case =
      table.quoting.identifier && table.dialect->name_case != warehouse::NameCase::Ignored;
  return keeps_case ? table.identifier.value() : to_lower(table.identifier.value());
}

}  // namespace

StateStore::StateStore(const Target& target)
    : target_(target),
      store_(target.beside("_lauter_loads")),
      name_literal_(string_literal(stored_name(target.table))) {}

std::vector<std::vector<Value>> StateStore::stored_rows() const {
  if (target_.connection.columns_of(store_).empty()) return {};
  return target_
      .run(fmt::format("select format_version, load_id, state, pending from {} where table_name = {}",
                       store_.render(), name_literal_))
      .rows;
}

std::optional<State> StateStore::read() {
  const auto rows = stored_rows();
  found_.reset();
  if (rows.empty()) return std::nullopt;
  const std::vector<Value>& row = rows.front();
  if (!is_known_format(row[0])) {
    throw Error("newer-state",
                fmt::format("{} has this table's state in format {}, and this lauter knows only up to {}",
                            store_.render(), row[0].str(), state_format_version))
        .hint("load it with a newer lauter");
  }
  found_ = row[1].str();
  try {
    if (row[3].is_none()) return decode_state(row[2].as_string());
    settle(decode_state(row[3].as_string()));
  } catch (const Error& error) {
    if (error.diagnostic().code == "database-error") throw;
    throw Error("invalid-state",
                fmt::format("this table's state in {} is damaged: {}", store_.render(), error.what()))
        .hint("delete its row there, then load with --take-over, which reads everything again");
  }
  return read();
}

void StateStore::settle(const State& pending) const {
  target_.drop_work_tables(pending.load_id);
  const std::string of_load = fmt::format(" where {} between {} and {}", target_.quote("_load_id"),
                                          pending.load_id, pending.load_id + ids_per_load - 1);
  const auto columns = target_.connection.columns_of(target_.table);
  if (std::ranges::any_of(columns,
                          [](const auto& column) { return equals_ignoring_case(column.name, "_load_id"); }) &&
      target_.has_rows(target_.table.render() + of_load))
    return confirm();
  if (const warehouse::Relation side = side_table(target_); !target_.connection.columns_of(side).empty())
    target_.run("delete from " + side.render() + of_load);
  target_.run(
      fmt::format("update {} set pending = null where table_name = {}", store_.render(), name_literal_));
}

std::optional<Micros> StateStore::last_load_time() const {
  const auto rows = stored_rows();
  if (rows.empty() || !is_known_format(rows[0][0])) return std::nullopt;
  const Micros time = decode_state(rows[0][2].as_string()).loaded_at;
  return time > 0 ? std::optional(time) : std::nullopt;
}

void StateStore::assign_load_id(State& state) const {
  if (state.first_load_id == 0) {
    state.load_id = state.first_load_id = random_load_id();
    return;
  }
  // A load that died has used up its id, though `state` does not tell of it.
  state.load_id =
      std::max<std::int64_t>(state.load_id, std::strtoll(found_.value_or("").c_str(), nullptr, 10)) +
      ids_per_load;
}

bool StateStore::is_overtaken() {
  const auto rows = stored_rows();
  return !rows.empty() && rows[0][1].str() != found_;
}

void StateStore::prepare() const {
  static std::mutex one_at_a_time;
  const std::scoped_lock lock(one_at_a_time);
  if (!target_.connection.columns_of(store_).empty()) return;
  const auto create = [&] {
    target_.bulk->create_schema(store_);
    target_.run(
        fmt::format("create table if not exists {0} (table_name {1}, format_version integer, load_id {1}, "
                    "state {1}, pending {1})",
                    store_.render(), target_.type_name(DataType::Kind::Text)));
  };
  // Another process may be making the schema, and then the table.
  for (int attempt = 1;; ++attempt) {
    try {
      return create();
    } catch (const warehouse::SqlError&) {
      if (attempt == 3) throw;
    }
  }
}

void StateStore::begin(const State& next) const {
  const std::string id = string_literal(std::to_string(next.load_id));
  const std::string pending = string_literal(encode_state(next));
  if (!found_) {
    State claim;
    claim.target = next.target;
    target_.run(fmt::format("insert into {} values ({}, {}, {}, {}, {})", store_.render(), name_literal_,
                            state_format_version, id, string_literal(encode_state(claim)), pending));
  } else if (target_.change(fmt::format("update {} set format_version = {}, load_id = {}, pending = {} where "
                                        "table_name = {} and load_id = {}",
                                        store_.render(), state_format_version, id, pending, name_literal_,
                                        string_literal(*found_))) == 0) {
    throw Error("concurrent-load", "another load of this table ended while this one was reading")
        .hint("load again");
  }
}

void StateStore::confirm() const {
  target_.run(fmt::format("update {} set state = pending, pending = null where table_name = {}",
                          store_.render(), name_literal_));
}

}  // namespace lauter::load
