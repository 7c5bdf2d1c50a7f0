#include "jinja/macro.h"

#include <fmt/format.h>

#include <memory>
#include <stdexcept>

#include "jinja/compiler/compiler.h"
#include "jinja/syntax/parser.h"
#include "jinja/vm/closure.h"
#include "jinja/vm/frame.h"

namespace lauter::jinja {
namespace {

BlockHeader describe_header(const Node& definition, const TemplateText& source) {
  BlockHeader header;
  for (const Node* parameter : definition[0].children) header.parameters.push_back(parameter->name());
  for (const Node* option : definition[2].children) {
    header.options.push_back(describe_argument(option->name(), option->children[0], source));
  }
  return header;
}

}  // namespace

BlockHeader parse_header(const Block& block) {
  const TemplateText source(block.header);
  NodeArena arena;
  return describe_header(parse_definition_header(source, arena), source);
}

Macro::Macro(const Block& block, std::string name, std::uint32_t id)
    : block_(block), name_(std::move(name)), id_(id) {}

Macro::~Macro() { delete program_.load(); }

TemplateText Macro::definition_text() const {
  return TemplateText({block_.whole.file, block_.header.begin, block_.whole.end});
}

MacroOutline Macro::check() const {
  const TemplateText source = definition_text();
  NodeArena arena(arena_size_for(source));
  const Node& definition = parse_definition(source, arena);
  MacroOutline outline{.header = describe_header(definition, source), .calls = {}};
  collect_calls(definition, source, outline.calls);
  return outline;
}

const Program& Macro::program() const {
  const Program* published = program_.load(std::memory_order_acquire);
  if (published) [[likely]]
    return *published;
  // Threads that race here each compile, which is cheaper than waiting; the first to finish wins.
  auto program = std::make_unique<Program>();
  program->source = definition_text();
  NodeArena arena(arena_size_for(program->source));
  compile_macro(parse_definition(program->source, arena), name_, *program);
  if (!program_.compare_exchange_strong(published, program.get(), std::memory_order_acq_rel))
    return *published;
  return *program.release();
}

Value Macro::call(const Args& args) {
  Machine& machine = Machine::of_this_thread();
  if (!machine.globals)
    throw std::logic_error(fmt::format("the macro '{}' is called outside a render", name_));
  const OutputScope output(machine);
  run_macro(machine, *this, args);
  return machine.is_returning ? machine.end_return() : Value(output.text());
}

Value Macro::attr(std::string_view name) {
  if (name == "get_macro") return method([this](const Args&) { return Value(Ref<Macro>(this)); });
  return function_attribute(program().functions.front(), name);
}

void Macro::append_repr(std::string& out) const { out += fmt::format("<Macro '{}'>", name_); }

}  // namespace lauter::jinja
