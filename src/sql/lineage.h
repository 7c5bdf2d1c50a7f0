#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/value.h"

// Where the columns of one query come from. Names match in any letter case.

namespace lauter::sql {

/// A column of a table that the query reads.
struct Origin {
  /// An index into QueryLineage::tables.
  std::size_t table = 0;
  /// Empty for the table's rows as such, which `count(*)` reads.
  std::string column = {};
  /// Whether its values arrive unchanged.
  bool is_copy = false;
};

/// A column of a query, or of a part of one.
struct Field {
  /// Empty for an expression that is given none.
  std::string name = {};
  std::vector<Origin> origins = {};
  /// Why `origins` may be incomplete; empty if they are not.
  std::string gap = {};

  /// Adds the origins and the gap of `other`.
  void absorb(const Field& other);
};

/// Stands for any number of columns whose names are not known.
struct UnknownFields {
  /// The table that each is a copy from, under the same name.
  std::optional<std::size_t> table = {};
  /// Otherwise, what each is made from.
  Field source = {};
};

/// The columns of a table, a subquery or a join.
struct Rowset {
  std::vector<Field> fields = {};
  std::vector<UnknownFields> rest = {};
  /// The tables that its rows come from.
  std::vector<std::size_t> tables = {};

  bool is_open() const { return !rest.empty(); }
  const Field* find(std::string_view name) const;
  /// What a column of that name must be, if it is among `rest`.
  Field infer(std::string_view name) const;
};

struct TableUse {
  /// As written: one to three parts.
  std::vector<std::string> name;
  /// Of its first mention.
  std::optional<std::size_t> offset;
};

/// A name that no table in reach has, although all their columns are known.
struct UnknownColumn {
  std::string name;
  std::optional<std::size_t> offset;
  /// "did you mean …?", or empty.
  std::string hint;
};

struct QueryLineage {
  /// Those that are not CTEs, each once.
  std::vector<TableUse> tables;
  Rowset result;
  /// Every column that an expression names, in filters and joins too.
  std::vector<Origin> reads;
  std::vector<UnknownColumn> unknown_columns;

  /// A field for each of the names that an engine gives the query's columns.
  std::vector<Field> fields_named(std::span<const std::string> names) const;
};

struct TableColumns {
  std::vector<std::string> names = {};
  /// Whether it may have more.
  bool is_open = true;
};

using Catalog = std::function<TableColumns(const TableUse& table)>;

/// `query` comes from Parser::parse(). `catalog` is asked once about each table.
QueryLineage trace_query(const Value& query, const Catalog& catalog);

}  // namespace lauter::sql
