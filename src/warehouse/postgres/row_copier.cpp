#include "warehouse/postgres/row_copier.h"

#include <fmt/format.h>

#include <utility>

#include "warehouse/postgres/copy_text.h"

namespace lauter::warehouse::postgres {
namespace {

constexpr std::size_t copy_batch_bytes = 1 << 17;

}  // namespace

RowCopier::RowCopier(Link& link, const BulkWrite& write, std::span<const TypedColumn> columns)
    : link_(link), write_(write), columns_(columns) {
  if (!write.filled.empty()) binary_ = BinaryRows::of(link.run(write.filled).column_types);
  start();
}

void RowCopier::add(TextRow row) {
  std::size_t most_bytes = used_;
  for (const std::string_view cell : row) most_bytes += 2 * cell.size() + 16;
  if (buffer_.size() < most_bytes) buffer_.resize(most_bytes + copy_batch_bytes);
  char* end = binary_ ? binary_->write(row, &buffer_[used_]) : nullptr;
  if (end == nullptr && binary_) {
    finish();
    binary_.reset();
    start();
  }
  if (end == nullptr) end = write_copy_row(row, columns_, &buffer_[used_]);
  used_ = static_cast<std::size_t>(end - buffer_.data());
  ++waiting_rows_;
  if (used_ >= copy_batch_bytes) flush();
}

std::int64_t RowCopier::finish() {
  flush();
  if (binary_) copy_->send(BinaryRows::trailer);
  return taken_rows_ += copy_->finish().rows_affected.value();
}

void RowCopier::start() {
  copy_.emplace(link_, fmt::format("copy {} from stdin{}", write_.table, binary_ ? " (format binary)" : ""));
  if (binary_) copy_->send(BinaryRows::header);
}

void RowCopier::flush() {
  copy_->send({buffer_.data(), std::exchange(used_, 0)});
  write_.on_rows(std::exchange(waiting_rows_, 0));
}

}  // namespace lauter::warehouse::postgres
