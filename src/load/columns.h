#pragma once

#include <optional>
#include <string>
#include <vector>

#include "load/part.h"
#include "load/state.h"

namespace lauter::load {

inline constexpr std::size_t nowhere = SIZE_MAX;

/// A column of the table, as it will be after the load.
struct Column {
  std::string name;
  /// Nothing for a new column.
  std::optional<DataType> stored = {};
  std::optional<DataType> declared = {};
  /// For each part, its position among the part's columns, or `nowhere`.
  std::vector<std::size_t> positions = {};
  bool is_key = false;
  DataType type = {};
  /// Whether the change from `stored` to `type` has no values to keep.
  bool starts_afresh = false;
  /// Tally::doubt(), if the column becomes text in this load.
  std::string doubt = {};
  /// Whether it gets JSON, which the engine will keep and compare as text.
  bool is_json_text = false;

  /// Whether any part has it.
  bool is_incoming() const;
};

/// All but lauter's own, such as `_loaded_at`.
using Columns = std::vector<Column>;

/// Puts together, by name, the columns of the table, the parts and the declarations. Notes names that are cut
/// short in `state`. Throws if two would collide.
Columns match_columns(const Settings& settings, const Target& target, std::span<const TypedColumn> stored,
                      const Parts& parts, State& state);
/// The name that an incoming column has in the table.
std::string name_in_table(const Target& target, std::string_view incoming, const State& state);
/// The position of a column that the settings name, such as a key; `nowhere` if there is none.
std::size_t find_column(const Columns& columns, const Target& target, std::string_view name);

/// Gives each its `type`, and notes those without values in `state`. Throws "type-change" where one would
/// lose something.
void choose_types(const Settings& settings, const Target& target, const Parts& parts, Columns& columns,
                  State& state);

/// A value in quotes for a message, cut short if it is long.
std::string quoted_value(std::string_view text);

}  // namespace lauter::load
