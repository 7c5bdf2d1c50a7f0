#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "base/text.h"
#include "warehouse/relation.h"

// Pointing SQL text at another relation. Strings and comments stay as they are, and names match in any case,
// quoted or not.

namespace lauter::warehouse {

/// `sql` with the identifier of `to` wherever that of `from` follows its schema.
std::string rename_relation_in(std::string_view sql, const Relation& from, const Relation& to);

/// `sql` with the identifier of `to` wherever `name` is followed by a dot.
std::string rename_qualifier(std::string_view sql, std::string_view name, const Relation& to);

/// Relations that are read in the place of others, by SQL that still expects the others' names, as
/// `select orders.id from shop.orders` does. Reading is thread-safe.
class Substitutes {
 public:
  void add(const Relation& substitute, const Relation& original);

  /// `sql` with the original's name as the alias of each substitute that has none, if it uses that name.
  /// Nothing if there is no such place. Every token stays on its line.
  std::optional<std::string> with_aliases(std::string_view sql) const;
  /// `sql` with the originals' names in the strings that it selects as values, as in `'shop.orders' as
  /// origin`. Other strings may look a table up, and stay.
  std::string with_original_labels(std::string_view sql) const;

 private:
  struct Original {
    std::string name;
    /// As its identifier is rendered.
    std::string alias;
  };

  /// By the substitute's identifier, in lower case.
  StringMap<Original> originals_;
};

}  // namespace lauter::warehouse
