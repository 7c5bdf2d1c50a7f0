#pragma once

#include <atomic>
#include <vector>

#include "base/object.h"
#include "jinja/blocks.h"
#include "jinja/static_calls.h"

namespace lauter::jinja {

class TemplateText;
struct Mentions;
struct Program;

/// What a block's opening tag says after its name: `(a, b=1)` or `, default, adapter='x'`.
struct BlockHeader {
  std::vector<std::string_view> parameters;
  /// The options after commas. One without `=` has an empty `source`. They are not parameters.
  std::vector<StaticArgument> options;
};

/// Parses only the opening tag. Throws a "jinja-syntax" Error.
BlockHeader parse_header(const Block& block);

struct MacroOutline {
  BlockHeader header;
  /// In defaults and in the body.
  std::vector<StaticCall> calls;
};

/// A top-level block as a callable, shared by all threads. Making one costs nothing: it is compiled when
/// first called. A call gives the text of the body, or the value passed to `return()`, and needs a current
/// render (see render.h), whose Globals it reads.
class Macro final : public Object {
 public:
  /// `id` is for the caller's own use.
  Macro(const Block& block, std::string name, std::uint32_t id = 0);
  ~Macro() override;

  const std::string& name() const { return name_; }
  const Block& block() const { return block_; }
  std::uint32_t id() const { return id_; }

  /// Parses the block, and throws a "jinja-syntax" Error if it is not valid. Keeps nothing.
  MacroOutline check() const;
  /// What its defaults and its body name. Throws as check() does.
  Mentions mentions() const;
  /// The bytecode, which the first caller compiles. Throws as check() does, and for an unknown filter or
  /// test.
  const Program& program() const;

  std::string_view type_name() const override { return "Macro"; }
  bool is_callable() const override { return true; }
  Value call(const Args& args) override;
  /// `get_macro()`, `name`, `arguments`, `caller`, `catch_kwargs` and `catch_varargs`.
  Value attr(std::string_view name) override;
  void append_repr(std::string& out) const override;

 private:
  TemplateText definition_text() const;

  Block block_;
  std::string name_;
  std::uint32_t id_;
  mutable std::atomic<const Program*> program_{nullptr};
};

}  // namespace lauter::jinja
