#include "load/versions.h"

#include <fmt/format.h>

#include "base/text.h"

namespace lauter::load {

Versions::Versions(const Writer& writer, const WritePlan& plan)
    : writer_(writer),
      plan_(plan),
      has_cursor_(writer.batch.cursor != nowhere),
      is_time_(has_cursor_ && plan.cursor->kind() == Cursor::Kind::Time),
      far_future_(has_cursor_ ? timestamp_literal(plan.cursor->far_future()) : "") {}

std::string Versions::key() const {
  std::vector<std::string> names;
  for (const std::size_t at : writer_.batch.key) names.push_back(writer_.name_of(at));
  return join(names, ", ");
}

std::string Versions::same_key(std::string_view first, std::string_view second) const {
  std::vector<std::string> matches;
  for (const std::size_t at : writer_.batch.key)
    matches.push_back(fmt::format("{0}.{2} = {1}.{2}", first, second, writer_.name_of(at)));
  return join(matches, " and ");
}

std::string Versions::differ(std::string_view first, std::string_view second) const {
  return fmt::format("({}false)",
                     writer_.each(fmt::format("{}.{{0}} is distinct from {}.{{0}}", first, second), " or "));
}

std::string Versions::newest_in(std::string_view staged) const {
  // The stage has its files in the order of their ranks.
  if (!has_cursor_) return fmt::format("select max(_lauter_order) from {} group by {}", staged, key());
  std::string rows(staged);
  if (is_time_ && plan_.cursor->has_met_far_future()) {
    rows = fmt::format(
        R"((select * from (
  select {0}, {1}_lauter_order,
         max(case when {2} <= {3} then _lauter_order end) over (partition by {0}) as _lauter_last_sound
  from {4}) as dated
where case when {2} > {3} and _lauter_order < _lauter_last_sound then 1 else 0 end = 0) as sound)",
        key(),
        writer_.columns[writer_.batch.cursor].is_key ? "" : writer_.name_of(writer_.batch.cursor) + ", ",
        cursor_of(), far_future_, staged);
  }
  return fmt::format(R"(select _lauter_order from (
  select _lauter_order, row_number() over (partition by {} order by {}_lauter_order desc) as _lauter_place
  from {}) as versions where _lauter_place = 1)",
                     key(), latest_cursor_first(), rows);
}

std::string Versions::is_fresh_newer() const {
  if (!writer_.settings.finds_deletes()) return has_fresh_later_version();
  // The table mirrors a database, which gives every version from the cursor's start on. If the held version
  // came from there and is not among them, it has been overwritten.
  if (writer_.load.source_since == 0) return "1 = 1";
  return fmt::format(
      "({} or {}{})", writer_.ids().is_from_load("held." + writer_.id, writer_.load.source_since),
      has_fresh_later_version(),
      writer_.load.owns_deleted_at ? fmt::format(" or held.{} is not null", writer_.deleted_at) : "");
}

std::string Versions::has_fresh_later_version() const {
  using namespace fmt::literals;
  const std::string came_later =
      writer_.settings.has_files()
          ? fmt::format("{} <= fresh.{} % {}", writer_.ids().file_number("held." + writer_.id), writer_.id,
                        ids_per_load)
          : "1 = 1";
  if (!has_cursor_) return came_later;
  const std::string held = cursor_of("held");
  const std::string fresh = cursor_of("fresh");
  // Between a time far in the future and a sound one, only the order of their coming counts.
  const std::string one_is_mistake =
      is_time_
          ? fmt::format("({0} > {2} and {1} <= {2}) or ({0} <= {2} and {1} > {2})", fresh, held, far_future_)
          : "1 = 0";
  return fmt::format(
      "(case when {one_is_mistake} or {fresh} = {held} or ({fresh} is null and {held} is null) "
      "then case when {came_later} then 1 else 0 end when {fresh} > {held} or {held} is null then 1 else 0 "
      "end = 1)",
      "one_is_mistake"_a = one_is_mistake, "fresh"_a = fresh, "held"_a = held, "came_later"_a = came_later);
}

std::string Versions::newest_held_first() const {
  const std::string_view position = writer_.target.bulk->row_position();
  return fmt::format("{}{} desc, {} desc{}", has_cursor_ ? latest_cursor_first() : "",
                     writer_.ids().file_number(writer_.id), writer_.loaded_at,
                     position.empty() ? "" : fmt::format(", {} desc", position));
}

std::string Versions::cursor_of(std::string_view alias) const {
  using enum DataType::Kind;
  const Target& target = writer_.target;
  const std::string value =
      fmt::format("{}{}{}", alias, alias.empty() ? "" : ".", writer_.name_of(writer_.batch.cursor));
  const Cursor::Kind kind = plan_.cursor->kind();
  if (writer_.columns[writer_.batch.cursor].type.kind != Text || kind == Cursor::Kind::Code) return value;
  // As text, 9 would come after 10, and times with different offsets would be out of order.
  const std::string filled = fmt::format("nullif(trim({}), '')", value);
  if (is_time_)
    return fmt::format("cast(replace({}, 'T', ' ') as {})", filled, target.type_name(TimestampTz));
  return fmt::format("cast({} as {})", filled,
                     target.bulk->type_name({Decimal, warehouse::widest_decimal, 9}));
}

std::string Versions::latest_cursor_first() const {
  return fmt::format("case when {0} is null then 1 else 0 end, {0} desc, ", cursor_of());
}

}  // namespace lauter::load
