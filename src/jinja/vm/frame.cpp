#include "jinja/vm/frame.h"

#include <fmt/format.h>

#include <atomic>

#include "base/text.h"
#include "jinja/operators/small_integers.h"
#include "jinja/step_limit.h"
#include "jinja/vm/closure.h"
#include "jinja/vm/loop.h"
#include "jinja/vm/namespace.h"
#include "jinja/vm/native_output.h"

namespace lauter::jinja {
namespace {

/// More than Python's own limit allows Jinja2, and far less than a thread's stack holds.
constexpr std::size_t max_frames = 500;
constexpr std::size_t max_call_notes = 10;

std::size_t checked_depth(std::size_t depth) {
  if (depth > max_frames) [[unlikely]] {
    throw Error(
        "limit-exceeded",
        fmt::format("the recursion of macros and templates is deeper than the limit of {}", max_frames))
        .hint("check that the recursion ends");
  }
  return depth;
}

bool condition_holds(const Value& value) { return value.is_bool() ? value.as_bool() : value.truthy(); }

}  // namespace

Frame::Frame(Machine& machine, const Program& program, const Function& function)
    : machine_(machine),
      program_(program),
      function_(function),
      caller_(machine.frame),
      depth_(checked_depth(caller_ ? caller_->depth_ + 1 : 1)),
      memory_(machine.memory, function.slots.size() + function.stack_size),
      slots_(memory_.values()),
      stack_(std::uninitialized_default_construct_n(slots_, function.slots.size())),
      next_(function.code.data()) {
  machine.frame = this;
}

Frame::Frame(Frame& maker, const Function& function) : Frame(maker.machine_, maker.program_, function) {
  maker_ = &maker;
  is_lenient_ = maker.is_lenient_;
}

Frame::~Frame() {
  std::destroy(slots_, stack_);
  machine_.frame = caller_;
}

void Frame::configure(const RenderOptions& options, NativeOutput* native) {
  is_lenient_ = options.lenient_undefined;
  source_map_ = options.source_map;
  output_begin_ = machine_.output.size();
  native_ = native;
  if (source_map_) source_map_->pieces.clear();
}

Frame* Frame::find(const Machine& machine, std::uint64_t id) {
  Frame* frame = machine.frame;
  while (frame && frame->id_ != id) frame = frame->caller_;
  return frame;
}

Span Frame::span() const { return next_ == function_.code.data() ? Span() : program_.source.span(range()); }

Span Frame::argument_span(std::size_t position) const {
  if (next_ == function_.code.data() || (next_[-1].op != Op::Call && next_[-1].op != Op::CallMethod))
    return span();
  const CallSite& site = program_.call_sites[next_[-1].a];
  if (position >= site.positional_count) return span();
  return program_.source.span(program_.argument_ranges[site.first_range + position]);
}

void Frame::run() {
  try {
    try {
      machine_.take_steps(steps_per_call);
      execute();
    } catch (const std::bad_alloc&) {
      throw_out_of_memory();
    }
  } catch (Error& error) {
    add_call_note(error.at(span()));
    throw;
  }
}

void Frame::add_call_note(Error& error) const {
  if (function_.kind != Function::Kind::Macro || !caller_) return;
  // A long chain keeps its innermost calls and its outermost one.
  std::vector<Note>& notes = error.diagnostic().notes;
  if (notes.size() >= max_call_notes) notes.pop_back();
  error.note(fmt::format("in the macro '{}', called here", function_.name.as_string()), caller_->span());
}

inline void Frame::text(const Instruction& instruction) {
  if (instruction.flags & Instruction::top_level_flag) {
    if (source_map_) map_source(instruction);
    if (native_) native_->add_text();
  }
  machine_.output.append(program_.source.text().data() + instruction.a, instruction.b);
  check_text_size(machine_.output.size());
}

inline void Frame::output(const Value& value, const Instruction& instruction) {
  if ((instruction.flags & Instruction::top_level_flag) && (source_map_ || native_))
    watch_output(value, instruction);
  if (value.is_string()) {
    machine_.output += value.as_string();
  } else {
    value.append_str(machine_.output);
  }
  check_text_size(machine_.output.size());
}

void Frame::watch_output(const Value& value, const Instruction& instruction) {
  if (source_map_) map_source(instruction);
  if (!native_) return;
  if ((instruction.flags & Instruction::constant_flag) && !value.is_undefined()) return native_->add_text();
  native_->add_value(value);
}

void Frame::map_source(const Instruction& instruction) {
  source_map_->pieces.push_back({.offset = static_cast<std::uint32_t>(machine_.output.size() - output_begin_),
                                 .source = span(),
                                 .is_literal = instruction.op == Op::Text && program_.source.is_in_file()});
}

Value Frame::undefined(const Value& name) const {
  return is_lenient_ ? Value::lenient_undefined(name) : Value::undefined(name);
}

Value Frame::undefined_expression() const { return undefined(intern(program_.source.text(range()))); }

inline Value Frame::global(const Value& name) const {
  Value value = machine_.globals->lookup(name);
  if (value.is_undefined()) value = builtin_global(name);
  if (value.is_undefined()) value = undefined(name);
  return value;
}

inline Frame& Frame::outer(std::uint16_t distance) {
  Frame* frame = this;
  for (; distance > 0; --distance) frame = frame->maker_;
  return *frame;
}

Value Frame::unset_value(const Frame& owner, std::uint32_t slot) const {
  const Slot& variable = owner.function_.slots[slot];
  return variable.shows_global ? global(variable.name) : undefined(variable.name);
}

inline void Frame::load(const Frame& owner, std::uint32_t slot) {
  if (owner.slots_[slot].is_nameless()) [[unlikely]]
    return push(unset_value(owner, slot));
  push(owner.slots_[slot]);
}

inline void Frame::output_local(const Instruction& instruction) {
  if (slots_[instruction.b].is_nameless()) [[unlikely]]
    return output(unset_value(*this, instruction.b), instruction);
  output(slots_[instruction.b], instruction);
}

inline void Frame::local_attribute(const Instruction& instruction) {
  const Value& name = constant(instruction.a);
  if (slots_[instruction.b].is_nameless()) [[unlikely]] {
    return push(attribute(unset_value(*this, instruction.b), name, instruction.flags != 0));
  }
  push(attribute(slots_[instruction.b], name, instruction.flags != 0));
}

void Frame::store_attr(const Value& name) {
  const Value owner = pop();
  const auto* space = exactly<Namespace>(owner);
  if (!space) {
    if (owner.is_undefined()) throw_undefined(owner);
    throw Error("type-error",
                fmt::format("cannot assign an attribute of a value of type {}", owner.type_name()))
        .hint("make it with namespace(), or change a dict with '{% do name.update(…) %}'");
  }
  space->members().set(name, pop());
}

void Frame::unpack(std::uint32_t count) {
  const Value sequence = top().is_sequence() ? pop() : to_sequence(pop());
  const std::span<const Value> items = sequence.items();
  if (items.size() != count) {
    throw Error("value-error", fmt::format("cannot unpack {} into {}", plural(items.size(), "value"),
                                           plural(count, "name")));
  }
  while (count > 0) push(items[--count]);
}

std::vector<Value> Frame::pop_items(std::uint32_t count) {
  std::vector<Value> items(std::make_move_iterator(stack_ - count), std::make_move_iterator(stack_));
  for (; count > 0; --count) drop();
  return items;
}

void Frame::make_dict(std::uint32_t count) {
  Value result = Value::dict();
  Dict& dict = result.as_dict();
  dict.reserve(count / 2);
  for (Value* key = stack_ - count; key != stack_; key += 2) dict.set(std::move(key[0]), std::move(key[1]));
  replace(stack_ - count, std::move(result));
}

void Frame::make_closure(std::uint32_t function) {
  static std::atomic<std::uint64_t> last_id{0};
  if (id_ == 0) id_ = last_id.fetch_add(1, std::memory_order_relaxed) + 1;
  push(make_ref<Closure>(program_.functions[function], id_));
}

Value Frame::attribute(const Value& object, const Value& name, bool is_built_in_name) const {
  const auto* space = exactly<Namespace>(object);
  if (space || (object.is_dict() && !is_built_in_name)) {
    const Value* found = (space ? space->members() : object.as_dict()).find(name);
    return found && !found->is_nameless() ? *found : undefined(name);
  }
  if (object.is_undefined() && is_lenient_ && !object.is_lenient()) return undefined(name);
  Value value = get_attr(object, name);
  if (value.is_nameless()) value = undefined(name);
  return value;
}

void Frame::item() {
  Value* object = stack_ - 2;
  if (object->is_undefined() && is_lenient_) return set_result(object, Value(*object));
  set_result(object, get_item(*object, top()));
}

void Frame::slice() {
  Value* object = stack_ - 4;
  if (object->is_undefined() && is_lenient_) return set_result(object, Value(*object));
  replace(object, get_slice(*object, object[1], object[2], object[3]));
}

inline void Frame::arithmetic(Operator op) {
  Value* left = stack_ - 2;
  std::int64_t result = 0;
  if (left->is_int() && top().is_int() && try_small_integers(op, left->as_int(), top().as_int(), result)) {
    std::construct_at(left, result);
    --stack_;
    return;
  }
  replace(left, jinja::arithmetic(op, *left, top()));
}

inline void Frame::compare(Comparison comparison) {
  replace(stack_ - 2, jinja::compare(comparison, stack_[-2], top()));
}

void Frame::concat(std::uint32_t count) {
  const OutputScope joined(machine_);
  for (const Value& part : std::span(stack_ - count, count)) {
    part.append_str(machine_.output);
    check_text_size(machine_.output.size());
  }
  replace(stack_ - count, joined.text());
}

void Frame::compare_chain(const Instruction& instruction) {
  const bool holds = jinja::compare(static_cast<Comparison>(instruction.c), stack_[-2], top());
  replace(stack_ - 2, holds ? top() : Value(false));
  if (!holds) jump(instruction);
}

void Frame::end_capture(std::uint32_t slot) {
  const auto begin = static_cast<std::size_t>(slots_[slot].as_int());
  push(std::string_view(machine_.output).substr(begin));
  machine_.output.erase(begin);
}

void Frame::start_loop(std::uint32_t slot) {
  const Value iterable = pop();
  slots_[slot] = exactly<Iterator>(iterable)
                     ? Value(make_ref<Loop>(iterable, Value::none(), Value::none(), 0))
                     : to_sequence(iterable);
  slots_[slot + 1] = 0;
}

void Frame::start_loop_object(std::uint32_t slot) {
  slots_[slot] = make_ref<Loop>(stack_[-4], stack_[-3], stack_[-2], top().as_int());
  for (int operand = 0; operand < 4; ++operand) drop();
}

inline void Frame::next_item(const Instruction& instruction) {
  Value* loop = slots_ + instruction.b;
  machine_.take_steps(1);
  if (loop->is_object()) {
    std::optional<Value> item = static_cast<Loop&>(loop->as_object()).next();
    return item ? push(std::move(*item)) : jump(instruction);
  }
  const std::vector<Value>& items = loop->as_list().items;
  const auto position = static_cast<std::size_t>(loop[1].as_int());
  if (position >= items.size()) return jump(instruction);
  if (position >= max_items) throw_endless_loop();
  std::construct_at(loop + 1, position + 1);
  push(items[position]);
}

inline Value Frame::loop_field_of(const Instruction& instruction) const {
  const Value* loop = slots_ + instruction.b;
  const auto field = static_cast<LoopField>(instruction.c);
  if (loop->is_object()) return static_cast<Loop&>(loop->as_object()).field(field);
  return loop_field(field, loop[1].as_int(), std::ssize(loop->as_list().items));
}

void Frame::execute() {
  while (true) {
    const Instruction& step = *next_++;
    // clang-format off
    switch (step.op) {
      case Op::Text:         text(step); break;
      case Op::Output:       output(top(), step); drop(); break;
      case Op::OutputLocal:  output_local(step); break;
      case Op::Constant:     push(constant(step.a)); break;
      case Op::Pop:          drop(); break;

      case Op::LoadGlobal:   push(global(constant(step.a))); break;
      case Op::LoadLocal:    load(*this, step.a); break;
      case Op::LoadOuter:    load(outer(step.c), step.a); break;
      case Op::Store:        store(step.a, pop()); break;
      case Op::Inherit:      slots_[step.a] = outer(step.c).slots_[step.b]; break;
      case Op::Unset:        std::fill_n(slots_ + step.a, step.b, Value()); break;
      case Op::StoreAttr:    store_attr(constant(step.a)); break;
      case Op::Unpack:       unpack(step.a); break;

      case Op::MakeList:     push(Value::list(pop_items(step.a))); break;
      case Op::MakeTuple:    push(Value::tuple(pop_items(step.a))); break;
      case Op::MakeDict:     make_dict(step.a); break;
      case Op::MakeClosure:  make_closure(step.a); break;

      case Op::GetAttr:      top() = attribute(top(), constant(step.a), step.flags != 0); break;
      case Op::GetLocalAttr: local_attribute(step); break;
      case Op::GetItem:      item(); break;
      case Op::GetSlice:     slice(); break;
      case Op::Arithmetic:   arithmetic(static_cast<Operator>(step.c)); break;
      case Op::Negate:       top() = negate(top()); break;
      case Op::Plus:         top() = unary_plus(top()); break;
      case Op::Not:          top() = !condition_holds(top()); break;
      case Op::Concat:       concat(step.a); break;
      case Op::Compare:      compare(static_cast<Comparison>(step.c)); break;
      case Op::CompareChain: compare_chain(step); break;

      case Op::Jump:         jump(step); break;
      case Op::JumpIf:       if (condition_holds(pop()) == (step.c != 0)) jump(step); break;
      case Op::JumpIfOrPop:  condition_holds(top()) == (step.c != 0) ? jump(step) : drop(); break;
      case Op::JumpIfSet:    if (!slots_[step.b].is_nameless()) jump(step); break;

      case Op::Call:
      case Op::CallMethod:   call(step); if (machine_.is_returning) return; break;
      case Op::Filter:
      case Op::Test:         filter_or_test(step); break;
      case Op::Convert:      if (native_) top() = native_->mark(top(), static_cast<Conversion>(step.c)); break;

      case Op::BeginCapture: slots_[step.a] = machine_.output.size(); break;
      case Op::EndCapture:   end_capture(step.a); break;

      case Op::StartLoop:       start_loop(step.b); break;
      case Op::StartLoopObject: start_loop_object(step.b); break;
      case Op::NextItem:        next_item(step); break;
      case Op::LoopField:       push(loop_field_of(step)); break;

      case Op::Fail:         throw Error(program_.failures[step.a]);
      case Op::Return:       machine_.begin_return(pop()); return;
      case Op::End:          return;
    }
    // clang-format on
  }
}

}  // namespace lauter::jinja
