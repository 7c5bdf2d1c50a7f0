#pragma once

#include "base/datetime.h"
#include "project/results.h"

// What tells the templates of a microbatch model which batch they build.

namespace lauter::run {

/// A copy of the model, with a config of its own that has the batch's bounds.
project::Node model_in_batch(const project::Node& model, project::Batch batch);

/// The value of `model.batch`.
Value batch_description(project::Batch batch, TimeUnit size);

}  // namespace lauter::run
