#include <fmt/format.h>

#include "load/modes.h"

namespace lauter::load {

Written replace_rows(Writer& writer) {
  if (writer.target.has_transactions) {
    writer.shape_table();
    if (!writer.stored.empty()) writer.target.run("delete from " + writer.table);
    writer.copy_into_table();
  } else {
    writer.rewrite(writer.staged_rows(writer.stage_batch()));
  }
  return {writer.batch.rows};
}

}  // namespace lauter::load
