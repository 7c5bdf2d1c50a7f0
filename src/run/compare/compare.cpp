#include "run/compare/compare.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/files.h"
#include "base/parallel.h"
#include "run/compare/canonical_json.h"
#include "run/compare/matching.h"
#include "run/compare/table_pair.h"
#include "warehouse/scratch.h"

namespace lauter::run {
namespace {

/// Enough to join quickly; the scratch database spills what is more. A wide table needs some for each column.
constexpr std::size_t scratch_memory_mb = 400;
constexpr std::size_t scratch_memory_mb_per_column = 8;

using Tables = std::array<ComparedTable, 2>;

const warehouse::Dialect& dialect_at(const ComparedTable& table) {
  return table.session->shared().credentials.engine().dialect();
}

std::string window_of(const ComparedTable& table, const ComparisonRules& rules) {
  return rules.where.empty() ? table.relation : fmt::format("{} where ({}\n)", table.relation, rules.where);
}

std::vector<std::size_t> find_flag_columns(const TablePair& pair, std::span<const std::string> names,
                                           std::string_view flag) {
  std::vector<std::string_view> known;
  for (const PairedColumn& column : pair.columns) known.push_back(column.name);
  std::vector<std::size_t> positions;
  for (const std::string& name : names) {
    const std::optional<std::size_t> position = find_name(known, name);
    if (!position) {
      const std::string guess = did_you_mean(name, known);
      throw Error("unknown-column",
                  fmt::format("{} names '{}', which is not a column of both sides", flag, name))
          .hint(guess.empty() ? "with several nodes selected, each must have it" : guess);
    }
    if (!std::ranges::contains(positions, *position)) positions.push_back(*position);
  }
  return positions;
}

RowDifferences compare_rows(const TablePair& pair, const ComparisonRules& rules, Comparison& into) {
  std::vector<std::vector<std::size_t>> tried;
  for (const Key& key : rules.keys) {
    std::vector<std::size_t> columns;
    try {
      columns = find_flag_columns(pair, key.columns, key.origin);
    } catch (const Error& error) {
      if (key.origin == "--key") throw;
      into.notes.emplace_back(fmt::format("the {}", error.what()));
    }
    if (columns.empty() || std::ranges::contains(tried, columns)) continue;
    tried.push_back(columns);
    if (std::optional<RowDifferences> found = compare_by_key(pair, columns, rules.sample_rows)) {
      found->key.origin = key.origin;
      for (const std::size_t column : columns) found->key.columns.push_back(pair.columns[column].name);
      return std::move(*found);
    }
    into.notes.push_back(
        fmt::format("the key ({}) is not unique, so it cannot pair rows", join(key.columns, ", ")));
  }
  return compare_whole_rows(pair, rules.sample_rows);
}

void compare_pair(const TablePair& pair, const ComparisonRules& rules, Comparison& into) {
  bool differs = !into.column_changes.empty();
  if (rules.by.empty() && rules.sums.empty()) {
    RowDifferences& rows = into.rows.emplace(compare_rows(pair, rules, into));
    for (const PairedColumn& column : pair.columns) rows.columns.push_back(column.name);
    differs = differs || rows.added + rows.removed + rows.changed > 0;
  } else {
    into.totals = compare_totals(pair, find_flag_columns(pair, rules.by, "--by"),
                                 find_flag_columns(pair, rules.sums, "--sum"), rules.groups);
    differs = differs || into.totals->overall.differs || into.totals->differing_count > 0;
  }
  into.status = differs ? Comparison::Status::Different : Comparison::Status::Same;
}

void compare_in_place(const Tables& tables, std::span<const MatchedColumn> matched,
                      const ComparisonRules& rules, Comparison& into) {
  const warehouse::Dialect& dialect = dialect_at(tables[After]);
  TablePair pair{.dialect = dialect,
                 .query = [&](const std::string& sql) { return tables[After].session->query({sql}); },
                 .from = {window_of(tables[Before], rules), window_of(tables[After], rules)},
                 .tolerance = rules.tolerance};
  for (const MatchedColumn& column : matched) {
    const auto side = [&](When when) {
      return SideColumn{dialect.quote(column[when].name), column[when].type};
    };
    pair.columns.push_back(
        pair_column(column[After].name, {side(Before), side(After)}, dialect, Venue::Warehouse));
  }
  compare_pair(pair, rules, into);
}

/// Streams one side into a table of the scratch database, with equal values spelt alike.
std::vector<warehouse::TypedColumn> import_side(warehouse::Scratch& scratch, std::string_view name,
                                                const ComparedTable& table, When when,
                                                std::span<const MatchedColumn> matched,
                                                const ComparisonRules& rules) {
  const auto is_json = [](const MatchedSide& side) {
    return side.type.kind == warehouse::DataType::Kind::Json;
  };
  std::string items;
  std::vector<std::pair<std::size_t, std::string>> documents;
  for (std::size_t position = 0; position < matched.size(); ++position) {
    const MatchedSide& side = matched[position][when];
    const std::string column = dialect_at(table).quote(side.name);
    items += fmt::format("{} as v{}, ", side.is_padded ? fmt::format("rtrim({})", column) : column, position);
    if (std::ranges::all_of(matched[position], is_json)) documents.emplace_back(position, "");
  }
  std::vector<std::string_view> cells;
  const auto respell = [&](warehouse::TextRow row) {
    if (documents.empty()) return row;
    cells.assign_range(row);
    for (auto& [position, text] : documents) {
      if (!warehouse::is_null(row[position])) cells[position] = text = canonical_json(row[position]);
    }
    return warehouse::TextRow(cells);
  };
  return scratch.import(name, table.session->connection(),
                        fmt::format("select {}1 as one from {}", items, window_of(table, rules)), respell);
}

void compare_in_scratch(const Tables& tables, std::span<const MatchedColumn> matched,
                        const ComparisonRules& rules, Comparison& into) {
  const TemporaryFolder folder;
  warehouse::Scratch scratch(folder.path());
  scratch.connection().execute(fmt::format(
      "set preserve_insertion_order = false; set threads = {}; set memory_limit = '{}MB'",
      std::min(core_count(), 4uz), scratch_memory_mb + scratch_memory_mb_per_column * matched.size()));
  TablePair pair{.dialect = scratch.dialect(),
                 .query = [&](const std::string& sql) { return scratch.connection().query({sql}); },
                 .from = {"rows_before", "rows_after"},
                 .tolerance = rules.tolerance};
  std::array<std::vector<warehouse::TypedColumn>, 2> imported;
  for (const When when : {Before, After}) {
    imported[when] = import_side(scratch, pair.from[when], tables[when], when, matched, rules);
  }
  for (std::size_t position = 0; position < matched.size(); ++position) {
    const auto side = [&](When when) {
      const auto& [name, type] = imported[when][position];
      return SideColumn{name, type, matched[position][when].type.is_number() && !type.is_number()};
    };
    pair.columns.push_back(pair_column(matched[position][After].name, {side(Before), side(After)},
                                       scratch.dialect(), Venue::Scratch));
  }
  compare_pair(pair, rules, into);
}

}  // namespace

void compare_tables(const Tables& tables, const ComparisonRules& rules, Comparison& into) {
  for (const ComparedTable& table : tables) {
    try {
      if (!rules.where.empty())
        table.session->describe(fmt::format("select 1 from {} and 1 = 0", window_of(table, rules)));
    } catch (warehouse::SqlError& error) {
      throw error.hint(fmt::format("--where must be a condition that {} can answer", table.relation));
    }
  }
  const std::vector<MatchedColumn> matched = match_columns(tables, rules, into.column_changes);
  (tables[Before].session == tables[After].session ? compare_in_place : compare_in_scratch)(tables, matched,
                                                                                            rules, into);
}

}  // namespace lauter::run
