#include <fmt/format.h>
#include <gtest/gtest.h>

#include <thread>

#include "base/diagnostic.h"
#include "jinja/macro.h"
#include "jinja/template.h"
#include "jinja/vm/machine.h"

namespace lauter::jinja {
namespace {

Span file_of(std::string text) { return Span::whole(keep_source("model.sql", std::move(text))); }

class TestGlobals final : public Globals {
 public:
  explicit TestGlobals(std::string macros = {}) {
    for (const Block& block : find_blocks(file_of(std::move(macros)), {"macro"})) {
      set(block.name, make_ref<Macro>(block, std::string(block.name)));
    }
  }

  void set(std::string_view name, Value value) { names_.as_dict().set(name, std::move(value)); }
  Value lookup(const Value& name) override { return names_.get(name.as_string()); }
  void on_macro_call(const Macro& macro, std::size_t depth) override {
    calls += fmt::format("{}@{} ", macro.name(), depth);
  }

  std::string calls;

 private:
  Value names_ = Value::dict();
};

TEST(Render, SourceMapLeadsBackToTextAndCalls) {
  TestGlobals globals("{% macro m() %}from {{ 'macro' }}{% endmacro %}");
  const Span source =
      file_of("{% set x %}hidden{% endset %}select\r\n{{ m() }} {% for i in 'ab' %}Z{{ i }}{% endfor %}");
  SourceMap map;
  const std::string output = Template(source).render(globals, {.source_map = &map});
  ASSERT_EQ(output, "select\nfrom macro ZaZb");
  EXPECT_EQ(map.find(output.find("lect")).begin, source.text().find("lect"));
  EXPECT_EQ(map.find(output.find("macro")).text(), "m()");
  EXPECT_EQ(map.find(output.rfind('Z')).begin, source.text().find('Z'));
  EXPECT_EQ(map.find(output.rfind('b')).text(), "i");
  EXPECT_FALSE(SourceMap().find(0));
}

TEST(Render, NativeFunctionsSeeTheirCall) {
  TestGlobals globals;
  globals.set("where", make_function("where", [](const Args&) {
                return fmt::format("{}|{}", current_span().text(), current_argument_span().text());
              }));
  EXPECT_EQ(Template(file_of("{{ where('a', 2) }} {{ where(k=1) }}")).render(globals),
            "where('a', 2)|'a' where(k=1)|where(k=1)");
  EXPECT_FALSE(current_span());
}

TEST(Render, MacrosSeeTheInnermostGlobalsAndRendersNest) {
  TestGlobals outer("{% macro who() %}{{ name }}{% endmacro %}");
  TestGlobals inner;
  const Value who = outer.lookup("who");
  outer.set("name", "outer");
  inner.set("name", "inner");
  outer.set("nested", make_function("nested", [&](const Args&) { return call(who, {}, inner); }));
  EXPECT_EQ(Template(file_of("{{ who() }} {{ nested() }} {{ who() }}")).render(outer), "outer inner outer");
  EXPECT_EQ(Machine::of_this_thread().globals, nullptr);
}

TEST(Render, ACaughtErrorLeavesNoOutputBehind) {
  TestGlobals globals("{% macro bad() %}partial{% set t %}more{{ 1 / 0 }}{% endset %}{% endmacro %}");
  globals.set("attempt", make_function("attempt", [](const Args& args) -> Value {
                try {
                  return lauter::call(args.positional[0]);
                } catch (const Error&) {
                  return "caught";
                }
              }));
  EXPECT_EQ(Template(file_of("a {{ attempt(bad) }} b")).render(globals), "a caught b");
}

TEST(Render, TheHookTellsHowDeepEachMacroIs) {
  TestGlobals globals("{% macro a() %}{{ b() }}{{ caller() }}{% endmacro %}{% macro b() %}{% endmacro %}");
  Template(file_of("{% call a() %}{% do b() %}{% endcall %}{{ b() }}")).render(globals);
  EXPECT_EQ(globals.calls, "a@0 b@1 b@1 b@0 ");
}

TEST(Render, ErrorsInStringsPointIntoTheirFileWhereTheyCan) {
  const Span yaml = file_of(R"(hook: "{{ 1 / 0 }} \n")");
  const auto blamed = [&](std::string_view text) {
    TestGlobals globals;
    try {
      Template(text, yaml).render(globals);
    } catch (const Error& error) {
      return error.diagnostic().span.text();
    }
    return std::string_view("no error");
  };
  EXPECT_EQ(blamed("{{ 1 / 0 }}"), "1 / 0");
  EXPECT_EQ(blamed("{{ 1 / 0 }} \n"), yaml.text());
}

TEST(Render, StaticCallsGiveLiteralsOrSource) {
  std::vector<StaticCall> calls;
  const Template model(
      file_of("{{ config(tags=['a'], n=-1, meta={'k': (1, none)}, schema=var('s') ~ '_x', **more) }}"),
      &calls);
  ASSERT_EQ(calls.size(), 2U);
  const std::vector<StaticArgument>& keywords = calls[0].keywords;
  ASSERT_EQ(keywords.size(), 4U);
  EXPECT_EQ(keywords[0].literal.repr(), "['a']");
  EXPECT_EQ(keywords[1].literal.repr(), "-1");
  EXPECT_EQ(keywords[2].literal.repr(), "{'k': (1, None)}");
  EXPECT_TRUE(keywords[3].literal.is_undefined());
  EXPECT_EQ(keywords[3].source, "var('s') ~ '_x'");
  EXPECT_EQ(calls[1].callee, "var");
}

TEST(Render, ThreadsShareMacrosAndTemplates) {
  TestGlobals library("{% macro twice(x) %}{{ x }}{{ x }}{% endmacro %}");
  const Template model(file_of("{% for i in range(50) if i in [0, 49] %}{{ twice(id) }}{% endfor %}"));
  std::array<std::string, 4> outputs;
  {
    std::vector<std::jthread> threads;
    for (std::size_t id = 0; id < outputs.size(); ++id) {
      threads.emplace_back([&, id] {
        TestGlobals globals;
        globals.set("twice", library.lookup("twice"));
        globals.set("id", id);
        outputs[id] = model.render(globals);
      });
    }
  }
  EXPECT_EQ(outputs, (std::array<std::string, 4>{"0000", "1111", "2222", "3333"}));
}

TEST(Render, HasJinjaLooksForEitherDelimiter) {
  for (const char* text : {"{{", "a {% b", "{#", "a }}", "%}", "#}"}) EXPECT_TRUE(has_jinja(text)) << text;
  for (const char* text : {"", "}", "{", "{a} { {", "100% }"}) EXPECT_FALSE(has_jinja(text)) << text;
}

}  // namespace
}  // namespace lauter::jinja
