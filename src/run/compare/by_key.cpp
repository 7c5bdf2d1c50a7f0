// Pairs rows by a key, in one full join.

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "base/text.h"
#include "run/compare/table_pair.h"

namespace lauter::run {
namespace {

/// What became of a row, as the SQL numbers it.
enum RowState : std::uint8_t { Unchanged, Added, Removed, Changed };

/// A key that repeats often could make the join endless, so this many rows are searched for repeats first.
/// The join's own counts give away all others.
constexpr std::size_t screened_rows = 100'000;

/// Which columns of a row changed is kept in the bits of integers, m0, m1…, so that a row stays small.
constexpr std::size_t bits_per_mask = 30;

std::int64_t bit_of(std::size_t position) { return std::int64_t{1} << (position % bits_per_mask); }

struct KeyScreening {
  std::int64_t rows;
  bool has_nulls;
  bool repeats;
};

KeyScreening screen_key(const TablePair& pair, When when, std::span<const std::size_t> key) {
  const std::string columns = for_each(key, "c{0}");
  const auto row =
      pair.query(fmt::format("select count(*), count(case when {} then 1 end), (select count(*) from "
                             "(select {} from ({}) f group by {} having count(*) > 1) r) from {} s",
                             for_each(key, "c{0} is null", " or "), columns,
                             pair.first(screened_rows, columns, fmt::format("from {} s", pair.rows(when))),
                             columns, pair.rows(when)))
          .rows.at(0);
  return {read_row_count(row[0]), read_row_count(row[1]) > 0, read_row_count(row[2]) > 0};
}

class KeyedJoin {
 public:
  KeyedJoin(const TablePair& pair, std::span<const std::size_t> key, bool has_null_keys)
      : pair_(pair), key_(key), has_null_keys_(has_null_keys) {
    for (const std::size_t column : pair.all_columns()) {
      if (!std::ranges::contains(key, column)) others_.push_back(column);
    }
    while (masks_.size() * bits_per_mask < others_.size()) masks_.push_back(masks_.size());
  }

  /// Each row has a state and its count, and for each column the rows that changed in it. If the state has
  /// samples, there follow a sample's number, its side, its values, and its masks.
  std::string sql(std::size_t limit) const {
    const std::string keys = for_each(key_, "c{0}");
    std::string sums;
    for (std::size_t i = 0; i < others_.size(); ++i) {
      sums += fmt::format(", sum(case when m{} % {} >= {} then pairs else 0 end) as d{}", i / bits_per_mask,
                          2 * bit_of(i), bit_of(i), i);
    }
    std::vector<std::string> picks;
    for (const int state : {Added, Removed, Changed}) {
      picks.push_back(fmt::format(
          "select * from ({}) p",
          pair_.first(limit, "*", fmt::format("from paired where state = {} order by {}", state, keys))));
    }
    const auto sampled = [&](When when) {
      return fmt::format("select p.state, p.place, s.*{} from picked p join {} s on {}",
                         for_each(masks_, ", p.m{0}", ""), pair_.rows(when), match("p", "s"));
    };
    // The join runs once, and its result is read for the counts and for each kind of sample. Only rows that
    // differ keep their key in it. Nothing is grouped or sorted by key, which would cost more than the join.
    return fmt::format(
        R"(with paired as (
  select state, {kept_keys}{masks} from ({states}) s
), picked as (
  select p.*, row_number() over (order by state, {keys}) as place from ({picks}) p
)
select t.*, s.* from (
  select state, sum(pairs) as pairs{sums}
  from (select state{masks}, count(*) as pairs from paired group by state{masks}) g group by state
) t left join ({before} union all {after}) s on s.state = t.state)",
        fmt::arg("keys", keys), fmt::arg("sums", sums), fmt::arg("masks", for_each(masks_, ", m{0}", "")),
        fmt::arg("kept_keys", for_each(key_, "case when state <> 0 then c{0} end as c{0}")),
        fmt::arg("states", states()), fmt::arg("picks", join(picks, " union all ")),
        fmt::arg("before", sampled(Before)), fmt::arg("after", sampled(After)));
  }

  /// Returns the number of rows that are on both sides.
  std::int64_t read(const warehouse::QueryResult& result, RowDifferences& found) const {
    const std::size_t width = pair_.columns.size();
    std::array<std::int64_t, 4> counts{};
    std::map<std::int64_t, RowChange> samples;
    found.changes_by_column.resize(width);
    for (const std::span<const Value> row : result.rows) {
      const auto state = static_cast<std::size_t>(read_row_count(row[0]));
      counts.at(state) = read_row_count(row[1]);
      for (std::size_t i = 0; state == Changed && i < others_.size(); ++i) {
        found.changes_by_column[others_[i]] = read_row_count(row[2 + i]);
      }
      const std::span<const Value> sample = row.subspan(3 + others_.size());
      if (sample[0].is_none()) continue;
      RowChange& change = samples[read_row_count(sample[0])];
      (read_row_count(sample[1]) < 0 ? change.before : change.after).assign_range(sample.subspan(2, width));
      if (state != Changed) continue;
      change.differs.resize(width);
      for (std::size_t i = 0; i < others_.size(); ++i)
        change.differs[others_[i]] = (read_row_count(sample[2 + width + i / bits_per_mask]) & bit_of(i)) != 0;
    }
    for (auto& [place, change] : samples) found.samples.push_back(std::move(change));
    found.added = counts[Added];
    found.removed = counts[Removed];
    found.changed = counts[Changed];
    return counts[Unchanged] + counts[Changed];
  }

 private:
  /// Some engines run a full join only on plain equality, so a key that may be NULL is matched as text.
  std::string match(std::string_view left, std::string_view right) const {
    if (!has_null_keys_) return for_each(key_, fmt::format("{}.c{{0}} = {}.c{{0}}", left, right), " and ");
    std::vector<std::string> conditions;
    for (const std::size_t column : key_) {
      const PairedColumn& paired = pair_.columns[column];
      const auto comparable = [&](std::string_view table) {
        return paired.is_number && !paired.is_spelled ? fmt::format("coalesce({}.c{}, 0)", table, column)
                                                      : fmt::format("coalesce(cast({}.c{} as {}), '')", table,
                                                                    column, pair_.dialect.seed_types.text);
      };
      conditions.push_back(
          fmt::format("{0} = {1} and case when {2}.c{4} is null then 1 else 0 end = case when {3}.c{4} is "
                      "null then 1 else 0 end",
                      comparable(left), comparable(right), left, right, column));
    }
    return join(conditions, " and ");
  }

  std::string states() const {
    std::string masks;
    for (std::size_t i = 0; i < others_.size(); ++i) {
      const std::size_t column = others_[i];
      const std::string near = pair_.is_tolerant(column)
                                   ? fmt::format("when {} <= {} then 0 ",
                                                 pair_.distance(column, fmt::format("b.c{}", column),
                                                                fmt::format("a.c{}", column)),
                                                 pair_.tolerance)
                                   : "";
      masks += fmt::format("{0} case {1}when b.c{2} is distinct from a.c{2} then {3} else 0 end",
                           bit_of(i) == 1 ? "," : " +", near, column, bit_of(i));
      if (bit_of(i + 1) == 1 || i + 1 == others_.size()) masks += fmt::format(" as m{}", i / bits_per_mask);
    }
    return fmt::format(
        "select case when side_before is null then 1 when side_after is null then 2 when {} then 3 else 0 "
        "end "
        "as state, j.* from (select b.side as side_before, a.side as side_after, {}{} from {} b full join {} "
        "a on {}) j",
        others_.empty() ? "1 = 0" : for_each(masks_, "m{0} > 0", " or "),
        for_each(key_, "coalesce(a.c{0}, b.c{0}) as c{0}"), masks, pair_.rows(Before), pair_.rows(After),
        match("b", "a"));
  }

  const TablePair& pair_;
  std::span<const std::size_t> key_;
  std::vector<std::size_t> others_;
  std::vector<std::size_t> masks_;
  bool has_null_keys_;
};

}  // namespace

std::optional<RowDifferences> compare_by_key(const TablePair& pair, std::span<const std::size_t> key,
                                             std::size_t limit) {
  const KeyScreening before = screen_key(pair, Before, key);
  const KeyScreening after = screen_key(pair, After, key);
  if (before.repeats || after.repeats) return std::nullopt;
  RowDifferences found{.rows_before = before.rows, .rows_after = after.rows};
  const KeyedJoin joined(pair, key, before.has_nulls || after.has_nulls);
  const std::int64_t matched = joined.read(pair.query(joined.sql(limit)), found);
  // A row that met two others was counted twice.
  if (matched + found.removed != before.rows || matched + found.added != after.rows) return std::nullopt;
  return found;
}

}  // namespace lauter::run
