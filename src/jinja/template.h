#pragma once

#include <memory>
#include <string>
#include <vector>

#include "jinja/render.h"
#include "jinja/static_calls.h"

namespace lauter::jinja {

struct Program;

/// Whether `text` holds a Jinja delimiter. Text without one needs no Template, which would also drop its
/// final newline and turn CRLF into LF.
bool has_jinja(std::string_view text);

/// Which part of a template made which part of its output.
struct SourceMap {
  struct Piece {
    /// Where the piece begins in the output. It ends where the next one begins.
    std::uint32_t offset;
    /// Literal text, or the expression that was printed; a macro's output belongs to its call.
    Span source;
    bool is_literal;
  };
  /// Ordered by offset.
  std::vector<Piece> pieces;

  /// What made the output at `offset`: the same byte of literal text, or a whole expression.
  Span find(std::size_t offset) const;
};

struct RenderOptions {
  /// Attributes, items and calls of an undefined value give undefined again, in the template's own text.
  bool lenient_undefined = false;
  /// Filled if given.
  SourceMap* source_map = nullptr;
};

/// A compiled template. Immutable and cheap to copy; any number of threads may render it at once.
class Template {
 public:
  /// Compiles part of a file, and throws a "jinja-syntax" Error if it is not valid. Appends the calls that
  /// it makes to `calls`, if given.
  explicit Template(Span source, std::vector<StaticCall>* calls = nullptr);
  /// Compiles a copy of `text`. Errors point at `blame`, which may point nowhere, or into it if it holds
  /// the same text.
  Template(std::string_view text, Span blame, std::vector<StaticCall>* calls = nullptr);

  std::string render(Globals& globals, const RenderOptions& options = {}) const;

  /// Renders to a value. A template that prints exactly one expression gives that expression's value, unless
  /// it is a constant; all others give a string. `as_bool`, `as_number` and `as_native` on such an
  /// expression read its text as a Python literal, and `as_text` keeps it text.
  Value render_native(Globals& globals, const RenderOptions& options = {}) const;

 private:
  std::shared_ptr<const Program> program_;
};

}  // namespace lauter::jinja
