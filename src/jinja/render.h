#pragma once

#include "base/object.h"
#include "base/source.h"

namespace lauter::jinja {

class Macro;

/// Gives a render the names that it does not define itself. Each thread has at most one current render;
/// renders nest, and every macro sees the Globals of the innermost one.
class Globals {
 public:
  virtual ~Globals() = default;

  /// Called each time a template reads a name that is not local; `name` comes from intern(). If the
  /// result is undefined, Jinja's own globals (`range`, `dict`, `namespace`, `return`…) are tried.
  virtual Value lookup(const Value& name) = 0;

  /// Called before each Macro runs. `depth` counts the macros that are already running under these
  /// Globals, so it is 0 for a call that a template makes itself.
  virtual void on_macro_call(const Macro& /*macro*/, std::size_t /*depth*/) {}
};

/// Calls a macro, or any other callable, as a new render. Within a render, `callee.as_object().call()` and
/// lauter::call() also work, and keep the current Globals.
Value call(const Value& callee, const Args& args, Globals& globals);

/// For native functions: where the template makes the call that is running. Points nowhere outside a render.
Span current_span();
/// Where that call's positional argument at `position` is written; current_span() if there is no such place.
Span current_argument_span(std::size_t position = 0);

/// Jinja's own global called `name`, which comes from intern(); undefined if there is none.
Value builtin_global(const Value& name);

}  // namespace lauter::jinja
