#include <fmt/format.h>

#include <algorithm>

#include "load/columns.h"

namespace lauter::load {
namespace {

using warehouse::widest_decimal;

/// Such a type takes 1.1 and 1.10 for one value, which as codes they are not.
bool has_fraction(const DataType& type) {
  return type.kind == DataType::Kind::Double || type.kind == DataType::Kind::Float ||
         (type.kind == DataType::Kind::Decimal && type.scale > 0);
}

/// Whether a value as text may differ from how its source wrote it.
bool forgets_spelling(const DataType& type) {
  using enum DataType::Kind;
  return has_fraction(type) || type.kind == Boolean || (type.kind >= Time && type.kind <= TimestampTz);
}

class TypeChooser {
 public:
  TypeChooser(const Settings& settings, const Target& target, const Parts& parts, Column& column)
      : settings_(settings), target_(target), parts_(parts), column_(column) {}

  /// Returns whether the column still has no type of its own.
  bool choose(bool was_untyped) {
    using enum DataType::Kind;
    std::optional<DataType>& stored = column_.stored;
    if (stored && stored->kind == Decimal && !is_known(*stored)) stored = DataType{Decimal, widest_decimal};
    const bool is_free = !stored || was_untyped;
    column_.starts_afresh = was_untyped || settings_.mode == Mode::Replace;
    const std::optional<DataType> given = source_type();

    if (column_.declared) {
      column_.type = declared_type();
      if (!is_free && column_.is_key && column_.type.kind == Text && forgets_spelling(*stored)) {
        throw change_error("as text its keys may not match the source's spelling of them")
            .hint("drop the table to load it afresh");
      }
      if (!is_free && !column_.starts_afresh && column_.type != *stored && !keeps_values(column_.type)) {
        throw change_error(fmt::format("not all its values fit the declared {}", to_string(column_.type)))
            .hint("declare a type that holds them, or drop the table to load it afresh");
      }
    } else if (given && is_known(*given) && (is_free || given == stored)) {
      column_.type = *given;
    } else if (is_free) {
      const Tally values = tally();
      column_.type = values.own_type();
      if (given && given->kind == Decimal && (column_.type.kind == BigInt || values.is_empty()))
        column_.type = {Decimal, widest_decimal};
      if (const std::string doubt = column_.type.kind == Text ? values.doubt() : ""; !doubt.empty())
        column_.doubt = fmt::format("{} {}", quoted_value(values.first_text()), doubt);
      if (column_.is_key && !has_source_type() && has_fraction(column_.type)) column_.type = {Text};
      return values.is_empty() && column_.type.kind == Text;
    } else {
      column_.type = widened();
    }
    return false;
  }

  /// Call after choose().
  bool is_json_text() const {
    using enum DataType::Kind;
    if (target_.bulk->compares_json()) return false;
    // On an engine with no type for JSON, such a column is found as text.
    const bool may_be_json = column_.type.kind == Text && target_.type_name(Json) == target_.type_name(Text);
    return column_.type.kind == Json || (may_be_json && tally().own_type().kind == Json);
  }

 private:
  bool is_known(const DataType& type) const {
    return type.kind != DataType::Kind::Unknown && !target_.bulk->type_name(type).empty();
  }

  /// The type that all parts give it, if they agree.
  std::optional<DataType> source_type() const {
    std::optional<DataType> type;
    for (std::size_t nth = 0; nth < parts_.size(); ++nth) {
      if (column_.positions[nth] == nowhere) continue;
      const DataType& own = parts_[nth]->columns[column_.positions[nth]].type;
      if (type && *type != own) return std::nullopt;
      type = own;
    }
    return type;
  }

  bool has_source_type() const {
    const std::optional<DataType> given = source_type();
    return !given || given->kind != DataType::Kind::Unknown;
  }

  Tally tally() const {
    Tally all;
    for (std::size_t nth = 0; nth < parts_.size(); ++nth) {
      if (column_.positions[nth] == nowhere) continue;
      parts_[nth]->survey();
      all.add(parts_[nth]->columns[column_.positions[nth]].tally);
    }
    return all;
  }

  DataType declared_type() const {
    using enum DataType::Kind;
    DataType type = *column_.declared;
    const std::optional<DataType>& stored = column_.stored;
    if (type.kind != Text && type.kind != Decimal) type.size = 0;
    if (type.kind == Decimal && type.size > widest_decimal && !is_known(type))
      throw Error("invalid-config",
                  fmt::format("the column '{}' is declared as {}, which this warehouse lacks", column_.name,
                              to_string(type)))
          .at(settings_.places.of("columns"));
    if (!is_known(type)) {
      const int stored_scale = stored && stored->kind == Decimal ? stored->scale : 0;
      return {Decimal, widest_decimal, std::min(std::max(tally().scale(), stored_scale), widest_decimal - 1)};
    }
    return type;
  }

  DataType widened() const {
    using enum DataType::Kind;
    const DataType& stored = *column_.stored;
    const std::optional<DataType> given = source_type();
    if (given && given->kind == Binary) throw change_error("now binary values come").hint(next_step());
    if (stored == DataType{Text}) return stored;
    const Tally values = tally();
    if (values.is_empty()) return stored;
    const std::optional<DataType> wider = values.widen(stored);
    const bool blurs_keys =
        wider && column_.is_key && !has_source_type() && has_fraction(*wider) && !has_fraction(stored);
    if (blurs_keys) throw change_error("now keys with a point come, which may be codes").hint(next_step());
    if (wider && (*wider == stored || column_.starts_afresh || keeps_values(*wider))) return *wider;
    throw change_error(culprit()).hint(next_step());
  }

  /// Whether all that the table holds comes back from that type as it was.
  bool keeps_values(const DataType& type) const {
    using enum DataType::Kind;
    const DataType& stored = *column_.stored;
    if (type.kind == Other || (type.kind == stored.kind && type.size == 0)) return true;
    if (type.kind == Text && stored.kind == Text && !target_.table.dialect->limits_string_sizes) return true;
    // Which moment such a cast means depends on the session's zone.
    if (type.kind != stored.kind && type.kind != Text &&
        (type.kind == TimestampTz || stored.kind == TimestampTz))
      return false;
    try {
      return !target_.has_rows(fmt::format("{0} where cast(cast({1} as {2}) as {3}) is distinct from {1}",
                                           target_.table.render(), target_.quote(column_.name),
                                           target_.bulk->type_name(type), target_.bulk->type_name(stored)));
    } catch (const warehouse::SqlError&) {
      return false;
    }
  }

  /// Tells of the first value that the stored type cannot hold.
  std::string culprit() const {
    std::string found;
    std::string widening;
    for (std::size_t nth = 0; nth < parts_.size() && found.empty(); ++nth) {
      const std::size_t at = column_.positions[nth];
      if (at == nowhere) continue;
      parts_[nth]->scan([&](const Row& row) {
        if (!found.empty() || is_null(row.cells[at])) return;
        Tally one;
        one.add(row.cells[at], Form{row.forms[at]}, parts_[nth]->spelling);
        const std::optional<DataType> wider = one.widen(*column_.stored);
        if (wider == column_.stored || (wider && !widening.empty())) return;
        (wider ? widening : found) =
            fmt::format("{} has {} in it", row.place.str(), quoted_value(row.cells[at]));
      });
    }
    return !found.empty() ? found : widening + ", and no type holds that and all the others exactly";
  }

  Error change_error(std::string_view cause) const {
    return {"type-change",
            fmt::format("the column '{}' is {}, but {}", column_.name, to_string(*column_.stored), cause)};
  }

  static std::string next_step() {
    return "mend the data, or declare the column's `data_type`, such as text; nothing was loaded";
  }

  const Settings& settings_;
  const Target& target_;
  const Parts& parts_;
  Column& column_;
};

}  // namespace

void choose_types(const Settings& settings, const Target& target, const Parts& parts, Columns& columns,
                  State& state) {
  for (const std::string& name : settings.key) {
    if (const std::size_t at = find_column(columns, target, name); at != nowhere) columns[at].is_key = true;
  }
  std::set<std::string> untyped;
  for (Column& column : columns) {
    bool was_untyped = column.stored && state.untyped.contains(column.name);
    // Someone else may have filled it.
    if (was_untyped && (column.is_incoming() || column.declared))
      was_untyped = !target.has_rows(
          fmt::format("{} where {} is not null", target.table.render(), target.quote(column.name)));
    TypeChooser chooser(settings, target, parts, column);
    if (chooser.choose(was_untyped)) untyped.insert(column.name);
    column.is_json_text = chooser.is_json_text();
  }
  state.untyped = std::move(untyped);
}

}  // namespace lauter::load
