#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "warehouse/dialect.h"

namespace lauter::warehouse {

/// A column of a relation or a query.
struct Column {
  /// Never null.
  const Dialect* dialect = nullptr;
  std::string name = {};
  /// The type as the engine reports it.
  std::string dtype = {};
  std::optional<std::int64_t> char_size = {};
  std::optional<std::int64_t> numeric_precision = {};
  std::optional<std::int64_t> numeric_scale = {};
  /// The type in full, from an engine whose `dtype` may leave out an array's element or a time's precision.
  std::string described_type = {};

  /// Splits a type such as `varchar(10)` or `numeric(12,2)` into its name and sizes. Throws if a size is
  /// not a number.
  static Column from_description(const Dialect& dialect, std::string name, std::string_view description);

  bool is_string() const;
  bool is_integer() const;
  bool is_float() const;
  bool is_numeric() const;
  bool is_struct() const;

  /// The type with its sizes, fit for DDL.
  std::string data_type() const;
  /// The type exactly as the engine has it. data_type() follows dbt, which gives unlimited text a length.
  std::string exact_type() const;
  /// Throws unless is_string().
  std::int64_t string_size() const;
  /// Whether both are text and `other` is the longer.
  bool can_expand_to(const Column& other) const;

  /// The members of a `STRUCT(name type, ...)`; none for any other type.
  std::vector<Column> fields() const;
  /// The innermost members of a struct, named `column.member`; any other column gives itself.
  std::vector<Column> flatten() const;

  /// Compares what dbt's class does, and so not `described_type`.
  bool operator==(const Column& other) const;
};

/// The type of text of at most `size` characters.
std::string string_type(const Dialect& dialect, std::int64_t size);

}  // namespace lauter::warehouse
