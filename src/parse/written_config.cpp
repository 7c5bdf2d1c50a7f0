#include "parse/written_config.h"

#include <fmt/format.h>

#include "jinja/written_arguments.h"

namespace lauter::parse {
namespace {

std::vector<jinja::WrittenArgument> config_keywords(std::string_view code) {
  if (!code.contains("config(")) return {};
  return jinja::keywords_of_first_call(code, "config");
}

Value spelled_as_in(Release release, const jinja::WrittenArgument& argument) {
  if (release == Release::Dbt111)
    return fmt::format("Keyword(key='{}', value={})", argument.name, argument.tree);
  return argument.literal.is_string() ? argument.literal : Value(argument.regular);
}

}  // namespace

Value written_config_call(std::string_view code, Release release) {
  Value written;
  for (const jinja::WrittenArgument& argument : config_keywords(code)) {
    if (!written.is_dict()) written = Value::dict();
    written.as_dict().set(argument.name, spelled_as_in(release, argument));
  }
  return written;
}

Value spellings_of_config_call(const project::Node& node) {
  Value spellings = Value::dict();
  if (node.language != "sql") return spellings;
  for (const jinja::WrittenArgument& argument : config_keywords(node.raw_code)) {
    // lauter 0.1 recorded the source of a computed argument.
    spellings.as_dict().set(argument.name,
                            Value::list({spelled_as_in(Release::Dbt111, argument),
                                         spelled_as_in(Release::Dbt112, argument), argument.source}));
  }
  return spellings;
}

}  // namespace lauter::parse
