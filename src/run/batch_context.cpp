#include "run/batch_context.h"

#include "base/text.h"
#include "run/batches.h"

namespace lauter::run {

project::Node model_in_batch(const project::Node& model, project::Batch batch) {
  project::Node node = model;
  node.config = node.config.as_dict().copy();
  node.config.as_dict().set("__dbt_internal_microbatch_event_time_start", make_utc_datetime(batch.start));
  node.config.as_dict().set("__dbt_internal_microbatch_event_time_end", make_utc_datetime(batch.end));
  return node;
}

Value batch_description(project::Batch batch, TimeUnit size) {
  return Value::dict({{"id", replace_all(batch_name(batch, size), "-", "")},
                      {"event_time_start", make_utc_datetime(batch.start)},
                      {"event_time_end", make_utc_datetime(batch.end)}});
}

}  // namespace lauter::run
