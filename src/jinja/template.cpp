#include "jinja/template.h"

#include <algorithm>

#include "jinja/compiler/compiler.h"
#include "jinja/syntax/parser.h"
#include "jinja/syntax/scanning.h"
#include "jinja/vm/frame.h"
#include "jinja/vm/native_output.h"

namespace lauter::jinja {
namespace {

void compile(Program& program, std::vector<StaticCall>* calls) {
  NodeArena arena(arena_size_for(program.source));
  const Node& body = parse_template(program.source, arena);
  if (calls) collect_calls(body, program.source, *calls);
  compile_template(body, program);
}

/// Leaves the text in the machine's output.
void run(Machine& machine, const Program& program, const RenderOptions& options, NativeOutput* native) {
  Frame frame(machine, program);
  frame.configure(options, native);
  frame.run();
  if (machine.is_returning) {
    throw Error("jinja-error", "return() is used outside a macro")
        .at(frame.span())
        .hint("print the value instead, or move this code into a macro");
  }
}

}  // namespace

bool has_jinja(std::string_view text) {
  for (std::size_t close = 0; (close = text.find('}', close + 1)) != nowhere;) {
    if (text[close - 1] == '}' || text[close - 1] == '%' || text[close - 1] == '#') return true;
  }
  return find_delimiter(text, 0) != nowhere;
}

Span SourceMap::find(std::size_t offset) const {
  const auto after = std::ranges::upper_bound(pieces, offset, {}, &Piece::offset);
  if (after == pieces.begin()) return {};
  const Piece& piece = after[-1];
  if (!piece.is_literal) return piece.source;
  const auto begin = static_cast<std::uint32_t>(
      std::min<std::size_t>(piece.source.begin + offset - piece.offset, piece.source.end - 1));
  return {piece.source.file, begin, begin + 1};
}

Template::Template(Span source, std::vector<StaticCall>* calls) {
  auto program = std::make_shared<Program>();
  program->source = TemplateText(source);
  compile(*program, calls);
  program_ = std::move(program);
}

Template::Template(std::string_view text, Span blame, std::vector<StaticCall>* calls) {
  auto program = std::make_shared<Program>();
  if (const std::size_t found = blame ? blame.text().find(text) : nowhere; found != nowhere) {
    program->source = TemplateText(TemplateText(blame).span(range_of(found, found + text.size())));
  } else {
    program->own_text = text;
    program->source = TemplateText(program->own_text, blame);
  }
  compile(*program, calls);
  program_ = std::move(program);
}

std::string Template::render(Globals& globals, const RenderOptions& options) const {
  const RenderScope render(globals);
  const OutputScope output(render.machine());
  run(render.machine(), *program_, options, nullptr);
  return std::string(output.text());
}

Value Template::render_native(Globals& globals, const RenderOptions& options) const {
  const RenderScope render(globals);
  const OutputScope output(render.machine());
  NativeOutput native;
  run(render.machine(), *program_, options, &native);
  try {
    return native.result(output.text());
  } catch (Error& error) {
    throw error.at(program_->source.span(range_of(0, program_->source.text().size())));
  }
}

}  // namespace lauter::jinja
