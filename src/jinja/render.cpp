#include "jinja/render.h"

#include "jinja/library/library.h"
#include "jinja/vm/frame.h"
#include "jinja/vm/namespace.h"

namespace lauter::jinja {
namespace {

Value return_function(const Args& args) {
  auto [value] = args.bind("return", {"data"});
  Machine::of_this_thread().begin_return(std::move(value));
  return Value::none();
}

Value make_builtin_globals() {
  Value globals = library_globals().as_dict().copy();
  globals.as_dict().set(intern("namespace"), make_function("namespace", Namespace::create));
  globals.as_dict().set(intern("return"), make_function("return", return_function));
  return globals.make_immortal();
}

}  // namespace

Value call(const Value& callee, const Args& args, Globals& globals) {
  if (callee.is_undefined()) throw_undefined(callee);
  const RenderScope render(globals);
  return call_value(callee, args);
}

Span current_span() {
  const Frame* frame = Machine::of_this_thread().frame;
  return frame ? frame->span() : Span();
}

Span current_argument_span(std::size_t position) {
  const Frame* frame = Machine::of_this_thread().frame;
  return frame ? frame->argument_span(position) : Span();
}

Value builtin_global(const Value& name) {
  static const Value jinja_globals = make_builtin_globals();
  const Value* found = jinja_globals.as_dict().find(name);
  return found ? *found : Value();
}

}  // namespace lauter::jinja
