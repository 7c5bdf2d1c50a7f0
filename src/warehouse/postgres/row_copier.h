#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "warehouse/postgres/copy_binary.h"
#include "warehouse/postgres/link.h"

namespace lauter::warehouse::postgres {

/// Sends rows to a table in batches: as binary up to the first row that cannot go so, and as text from there.
class RowCopier {
 public:
  /// Both must outlive it. Without finish(), the statement fails.
  RowCopier(Link& link, const BulkWrite& write, std::span<const TypedColumn> columns);

  void add(TextRow row);
  /// Returns the number of rows that the server took.
  std::int64_t finish();

 private:
  void start();
  void flush();

  Link& link_;
  const BulkWrite& write_;
  std::span<const TypedColumn> columns_;
  std::optional<BinaryRows> binary_;
  std::optional<Link::CopyIn> copy_;
  std::string buffer_;
  std::size_t used_ = 0;
  std::int64_t waiting_rows_ = 0;
  std::int64_t taken_rows_ = 0;
};

}  // namespace lauter::warehouse::postgres
