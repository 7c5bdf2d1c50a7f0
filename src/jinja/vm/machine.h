#pragma once

#include <memory>
#include <string>
#include <typeinfo>
#include <vector>

#include "base/shared_values.h"
#include "jinja/render.h"

namespace lauter::jinja {

class Frame;

/// Memory for the slots and stacks of frames. It comes in chunks, so values never move while a call borrows
/// them.
class FrameMemory {
 public:
  /// Room for values that the holder constructs and destroys. Leases must end in reverse order.
  class Lease {
   public:
    Lease(FrameMemory& memory, std::size_t size) : memory_(memory), saved_(memory.cursor_) {
      if (size > memory.cursor_.room) memory.next_chunk(size);
      values_ = memory.cursor_.free;
      memory.cursor_.free += size;
      memory.cursor_.room -= size;
    }
    ~Lease() { memory_.cursor_ = saved_; }
    Lease(const Lease&) = delete;
    Lease& operator=(const Lease&) = delete;

    Value* values() const { return values_; }

   private:
    FrameMemory& memory_;
    struct Cursor {
      Value* free = nullptr;
      std::size_t room = 0;
      std::size_t chunks_in_use = 0;
    } saved_;
    Value* values_;

    friend class FrameMemory;
  };

 private:
  void next_chunk(std::size_t size);

  std::vector<std::vector<std::byte>> chunks_;
  Lease::Cursor cursor_;
};

/// What the renders of one thread share.
struct Machine {
  static Machine& of_this_thread();

  Globals* globals = nullptr;
  /// The Macros that are running under `globals`.
  std::size_t macro_depth = 0;
  /// The innermost one.
  Frame* frame = nullptr;
  FrameMemory memory;
  /// Every render and call writes at the end, and then takes its part away or leaves it for its caller.
  std::string output;
  /// Set by `return()`. Frames end at once while it is, until a macro takes `returned`.
  bool is_returning = false;
  Value returned;
  /// Of the outermost render; see step_limit.h. It gets them in portions, and heeds a signal between two.
  std::int64_t steps_left = 0;
  std::int64_t steps_in_reserve = 0;

  void take_steps(std::int64_t count) {
    steps_left -= count;
    if (steps_left < 0) [[unlikely]]
      draw_steps();
  }
  void draw_steps();
  void begin_return(Value value) {
    returned = std::move(value);
    is_returning = true;
  }
  Value end_return() {
    is_returning = false;
    return std::move(returned);
  }
};

/// Drops whatever is written during its life.
class OutputScope {
 public:
  explicit OutputScope(Machine& machine) : output_(machine.output), begin_(output_.size()) {}
  ~OutputScope() { output_.erase(begin_); }
  OutputScope(const OutputScope&) = delete;
  OutputScope& operator=(const OutputScope&) = delete;

  /// What has been written so far; valid until more is.
  std::string_view text() const { return std::string_view(output_).substr(begin_); }

 private:
  std::string& output_;
  std::size_t begin_;
};

/// Makes `globals` those of this thread's current render.
class RenderScope {
 public:
  explicit RenderScope(Globals& globals);
  ~RenderScope();
  RenderScope(const RenderScope&) = delete;
  RenderScope& operator=(const RenderScope&) = delete;

  Machine& machine() const { return machine_; }

 private:
  SharedValuesScope shared_values_;
  Machine& machine_;
  Globals* outer_globals_;
  std::size_t outer_macro_depth_;
};

/// Value::object_if() for a final class, at the cost of one comparison.
template <typename T>
  requires std::is_final_v<T>
T* exactly(const Value& value) {
  if (!value.is_object()) return nullptr;
  Object& object = value.as_object();
  return &typeid(object) == &typeid(T) ? static_cast<T*>(&object) : nullptr;
}

}  // namespace lauter::jinja
