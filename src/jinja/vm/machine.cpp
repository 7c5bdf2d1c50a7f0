#include "jinja/vm/machine.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/diagnostic.h"
#include "base/interrupts.h"
#include "jinja/step_limit.h"

namespace lauter::jinja {
namespace {

void portion_steps(Machine& machine, std::int64_t steps) {
  constexpr std::int64_t portion = 1 << 16;
  machine.steps_left = std::min(steps, portion);
  machine.steps_in_reserve = steps - machine.steps_left;
}

}  // namespace

void FrameMemory::next_chunk(std::size_t size) {
  constexpr std::size_t values_per_chunk = 1024;
  if (cursor_.chunks_in_use == chunks_.size()) chunks_.emplace_back();
  std::vector<std::byte>& chunk = chunks_[cursor_.chunks_in_use];
  chunk.resize(std::max(chunk.size(), std::max(size, values_per_chunk) * sizeof(Value)));
  cursor_ = {.free = reinterpret_cast<Value*>(chunk.data()),
             .room = chunk.size() / sizeof(Value),
             .chunks_in_use = cursor_.chunks_in_use + 1};
}

Machine& Machine::of_this_thread() {
  thread_local Machine machine;
  return machine;
}

void Machine::draw_steps() {
  if (steps_left + steps_in_reserve < 0) {
    throw Error("limit-exceeded",
                fmt::format("the loops and macro calls of this template pass the limit of {} steps",
                            StepLimit::current()))
        .hint("check that they end; work that parsing does not need can go under `{% if execute %}`");
  }
  if (was_interrupted()) throw Error("interrupted", "the run was interrupted");
  portion_steps(*this, steps_left + steps_in_reserve);
}

RenderScope::RenderScope(Globals& globals)
    : machine_(Machine::of_this_thread()),
      outer_globals_(std::exchange(machine_.globals, &globals)),
      outer_macro_depth_(machine_.macro_depth) {
  if (outer_globals_ != &globals) machine_.macro_depth = 0;
  if (!outer_globals_) portion_steps(machine_, StepLimit::current());
}

RenderScope::~RenderScope() {
  constexpr std::size_t kept_output_bytes = std::size_t{1} << 20;
  machine_.globals = outer_globals_;
  machine_.macro_depth = outer_macro_depth_;
  machine_.end_return();
  if (!outer_globals_ && machine_.output.capacity() > kept_output_bytes) machine_.output.shrink_to_fit();
}

}  // namespace lauter::jinja
