#pragma once

#include <optional>
#include <string>

#include "base/value.h"
#include "context/adapter/seed_file.h"
#include "warehouse/relation.h"

namespace lauter::context {

class Scope;

/// The Table of the seed that `scope` belongs to. It makes no Value of a cell until a template reads one.
Value load_seed_table(Scope& scope);

/// Whether the table is a seed's, and every cell of that column is null.
bool is_blank_seed_column(const Value& table, std::size_t column);

/// For a seed's column of amounts that a float would round: their decimal places.
std::optional<int> exact_seed_places(const Value& table, std::size_t column);

/// Has the warehouse load the rows of such a table into `relation`. Returns the statement that did it.
std::string load_seed_rows(Scope& scope, const warehouse::Relation& relation, const Value& table,
                           SeedCells cells);

}  // namespace lauter::context
