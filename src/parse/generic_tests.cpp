#include "parse/generic_tests.h"

#include <fmt/format.h>

#include <algorithm>

#include "context/test_arguments.h"
#include "parse/columns.h"
#include "parse/config_merge.h"
#include "parse/draft.h"
#include "parse/macros.h"
#include "parse/naming.h"
#include "parse/references.h"
#include "parse/test_definition.h"
#include "parse/test_names.h"
#include "parse/written_config.h"
#include "warehouse/engine.h"

namespace lauter::parse {
namespace {

using project::Node;

constexpr std::string_view arguments_name = "_dbt_generic_test_kwargs";

struct TestedColumn {
  std::optional<std::string> name = {};
  std::vector<std::string> tags = {};
};

std::string subject_call(const TestSubject& subject) {
  if (subject.source_name) return fmt::format("source('{}', '{}')", *subject.source_name, subject.name);
  if (!subject.version.truthy()) return fmt::format("ref('{}')", subject.name);
  return fmt::format("ref('{}', version='{}')", subject.name, subject.version.str());
}

TestNames names_of(const TestSubject& subject, const TestDefinition& definition) {
  if (definition.custom_name) return {*definition.custom_name, *definition.custom_name};
  const project::GenericTest& test = definition.test;
  std::string kind = subject.source_name ? "source_" + test.name : test.name;
  if (test.package) kind.insert(0, *test.package + "_");
  std::string tested =
      subject.source_name ? fmt::format("{}_{}", *subject.source_name, subject.name) : subject.name;
  if (subject.version.truthy()) tested += "_v" + subject.version.str();
  return synthesize_test_names(kind, tested, test.kwargs);
}

std::string raw_code_of(const TestDefinition& definition) {
  const project::GenericTest& test = definition.test;
  std::string code = fmt::format("{{{{ {}test_{}(**{}) }}}}", test.package ? *test.package + "." : "",
                                 test.name, arguments_name);
  std::vector<std::string> settings;
  for (const auto& [key, value] : definition.config.entries()) {
    settings.push_back(value.is_string()
                           ? fmt::format("{}=\"{}\"", key.str(), replace_all(value.as_string(), "\"", "\\\""))
                           : fmt::format("{}={}", key.str(), value.str()));
  }
  if (!settings.empty()) code += fmt::format("{{{{ config({}) }}}}", join(settings, ","));
  return code;
}

/// A project's own `ref` and `source` have no say in what a test depends on, unless a flag gives them one.
void use_built_in_references(context::Scope& scope) {
  if (scope.invocation().options.flag("support_custom_ref_kwargs")) return;
  for (const char* name : {"ref", "source"}) scope.set(name, scope.builtin(intern(name)));
}

/// The macro and all that it calls, at any depth, without the built-in ones.
std::vector<const project::Macro*> macros_led_to(const context::MacroTable& macros,
                                                 const project::Macro& first) {
  std::vector<const project::Macro*> reached;
  std::vector<std::string> ids{first.unique_id};
  for (std::size_t next = 0; next < ids.size(); ++next) {
    const std::vector<std::string_view> parts = split(ids[next], '.');
    const project::Macro* macro = macros.find_in(parts[1], parts.back());
    if (macro == nullptr || macro->built_in) continue;
    reached.push_back(macro);
    for (const std::string& id : macro->depends_on) add_missing(ids, id);
  }
  return reached;
}

/// While parsing, dbt lets a test call by bare name each macro that its own leads to, whatever the package.
void expose_called_macros(context::Scope& scope, const project::Macro& test_macro) {
  for (const project::Macro* macro : macros_led_to(scope.invocation().macros, test_macro)) {
    if (scope.lookup(intern(macro->name)).is_undefined()) scope.set(macro->name, macro->callable);
  }
}

/// Makes the node of one generic test.
class TestBuilder {
 public:
  TestBuilder(ParseState& state, const TestSubject& subject, TestDefinition definition, Node& node)
      : state_(state), subject_(subject), definition_(std::move(definition)), node_(node) {}

  void build(const TestedColumn& column) {
    identify();
    node_.generic_test->column_name = column.name;
    node_.tags = column.tags;
    add_missing(node_.tags, listify(definition_.config.get("tags")).items());
    std::ranges::sort(node_.tags);
    find_dependencies();
    configure(state_, node_,
              {.calls = calls_, .unrendered_calls = unrendered_calls_, .entry = &definition_.body});
    if (subject_.attached != nullptr) {
      node_.generic_test->attached_node = subject_.attached->unique_id;
      node_.group = subject_.attached->group;
    }
    if (!definition_.body.has("description")) return;
    Description description = read_description(state_, node_, definition_.body);
    node_.description = std::move(description.text);
    node_.doc_blocks = std::move(description.doc_blocks);
  }

 private:
  void identify() {
    static const Value model_key = intern("model");
    const ProjectFile& file = subject_.file.file;
    project::GenericTest& test = definition_.test;
    test.kwargs.as_dict().set(model_key,
                              fmt::format("{{{{ get_where_subquery({}) }}}}", subject_call(subject_)));
    test.file_key_name = subject_.file_key_name;
    TestNames names = names_of(subject_, definition_);
    if (names.shortened != names.full && definition_.config.get("alias").is_undefined()) {
      definition_.config = overlay(definition_.config, Value::dict({{"alias", names.shortened}}));
    }
    node_.type = project::ResourceType::Test;
    node_.name = std::move(names.full);
    node_.package_name = file.package->name;
    node_.unique_id =
        fmt::format("test.{}.{}.{}", node_.package_name, node_.name, test_hash(node_.name, test));
    node_.path = names.shortened + ".sql";
    node_.original_file_path = file.original_file_path;
    node_.fqn = test_fqn_prefix(file);
    node_.fqn.push_back(node_.name);
    node_.span = definition_.span;
    node_.raw_code = raw_code_of(definition_);
    node_.generic_test = std::move(test);
    calls_ = definition_.config;
  }

  void find_dependencies() {
    const std::string name = "test_" + node_.generic_test->name;
    const project::Macro* macro = find_macro_anywhere(state_.invocation, node_.package_name, name);
    if (macro != nullptr) node_.depends_on_macros.push_back(macro->unique_id);
    const bool is_built_in = macro != nullptr && macro->built_in;
    if (is_built_in && (name == "test_unique" || name == "test_not_null"))
      return refer_to_subject(subject_.version);
    if (definition_.config.truthy() &&
        state_.invocation.options.flag("state_modified_compare_more_unrendered_values")) {
      unrendered_calls_ = written_config_call(node_.raw_code, state_.release);
    }
    if (is_built_in && try_without_rendering(name)) return;
    is_shadowed_ = macro != nullptr && is_shadowed_by(*macro);
    try {
      render(nullptr);
    } catch (const Error&) {
      if (macro == nullptr) throw;
      // Few tests need their helpers by bare name, so only those pay for finding them.
      node_.refs.clear();
      node_.sources.clear();
      calls_ = definition_.config;
      render(macro);
    }
  }

  /// dbt finds the macro of `package.test` by its bare name while parsing. If that gives another package's
  /// macro, the test's own is not called until it runs, and so the `config()` in it has no effect.
  bool is_shadowed_by(const project::Macro& found) const {
    const std::optional<std::string>& package = node_.generic_test->package;
    if (!package || *package == found.package_name) return false;
    const context::MacroTable& macros = state_.invocation.macros;
    const project::Macro* own = macros.find_in(*package, found.name);
    return own != nullptr && !own->built_in && !std::ranges::contains(macros_led_to(macros, found), own);
  }

  void refer_to_subject(const Value& version) {
    if (subject_.source_name) {
      node_.sources.push_back({{*subject_.source_name, subject_.name}, node_.span});
    } else {
      node_.refs.push_back({subject_.name, std::nullopt, version, node_.span});
    }
  }

  /// A built-in test with plain arguments does nothing while parsing that is not known beforehand.
  bool try_without_rendering(std::string_view name) {
    const context::MacroTable& macros = state_.invocation.macros;
    if (node_.generic_test->package || node_.raw_code.contains('\\') || macros.is_overridden(name) ||
        macros.is_overridden("get_where_subquery")) {
      return false;
    }
    for (const auto& [key, value] : node_.generic_test->kwargs.entries()) {
      if (is_one_of(key.string_or(""), {"model", "column_name"}) || read_plain_argument(value)) continue;
      node_.refs.clear();
      node_.sources.clear();
      return false;
    }
    refer_to_subject(subject_.version.truthy() ? Value(subject_.version.str()) : Value::none());
    node_.depends_on_macros.push_back(macros.find_in("dbt", "get_where_subquery")->unique_id);
    calls_ = overlay(calls_, {});
    merge_config_call(calls_, definition_.config);
    return true;
  }

  bool read_plain_argument(const Value& value) {
    if (!value.is_string()) {
      return !value.is_dict() &&
             std::ranges::all_of(value.items(), [&](const Value& item) { return read_plain_argument(item); });
    }
    const std::string_view text = value.as_string();
    if (text.contains('('))
      return try_read_reference(text, definition_.body.locate(value, node_.span), node_);
    return !jinja::has_jinja(text);
  }

  /// The macros that `exposed` leads to can be called by bare name; it may be null.
  void render(const project::Macro* exposed) {
    give_default_names(state_.settings, node_);
    state_.configs.apply(node_, {.calls = calls_, .entry = &definition_.body});
    calls_ = overlay(calls_, {});
    NodeRender render(state_.invocation, node_);
    use_built_in_references(render.scope());
    if (exposed != nullptr) expose_called_macros(render.scope(), *exposed);
    try {
      context::set_test_arguments(render.scope(), node_);
    } catch (const Error&) {
      render.scope().set(arguments_name, render_arguments_without_macros());
    }
    if (is_shadowed_)
      render.scope().set(*node_.generic_test->package,
                         Value::lenient_undefined(intern(*node_.generic_test->package)));
    render.scope().render_text(node_.raw_code, node_.span);
    render.take_calls(calls_, node_.span);
  }

  /// While parsing, dbt hides from a test's arguments the macros that the test itself does not call. So they
  /// may use one that works only with a warehouse.
  Value render_arguments_without_macros() {
    NodeRender render(state_.invocation, node_);
    use_built_in_references(render.scope());
    for (const project::Macro& macro : state_.invocation.macros.all()) {
      if (macro.built_in || is_one_of(macro.name, {"ref", "source", "get_where_subquery"})) continue;
      render.scope().set(macro.name, {});
      render.scope().set(macro.package_name, {});
    }
    render.scope().set("run_query", {});
    context::set_test_arguments(render.scope(), node_);
    render.take_calls(calls_, node_.span);
    return render.scope().lookup(intern(arguments_name));
  }

  ParseState& state_;
  const TestSubject& subject_;
  TestDefinition definition_;
  Node& node_;
  Value calls_;
  Value unrendered_calls_;
  bool is_shadowed_ = false;
};

void read_tests(ParseState& state, const TestSubject& subject, const Fields& owner,
                const TestedColumn& column, std::vector<Node>& out) {
  const std::span<const Value> items = test_items(owner);
  if (out.empty()) out.reserve(items.size());
  for (const Value& item : items) {
    Node& node = out.emplace_back();
    const bool built = state.errors.attempt(owner.locate(item), [&] {
      TestBuilder(state, subject,
                  read_test_definition(state, subject.file.file.package->name, owner, item, column.name),
                  node)
          .build(column);
    });
    if (!built) out.pop_back();
  }
}

}  // namespace

void read_table_tests(ParseState& state, const TestSubject& subject, const Fields& owner,
                      std::vector<Node>& out) {
  state.errors.attempt({}, [&] { read_tests(state, subject, owner, {.tags = subject.tags}, out); });
}

void read_column_tests(ParseState& state, const TestSubject& subject, std::span<const Fields> columns,
                       std::vector<Node>& out) {
  for (const Fields& fields : columns) {
    state.errors.attempt({}, [&] {
      if (test_items(fields).empty()) return;
      TestedColumn column{fields.required_text("name"), subject.tags};
      if (fields.flag("quote").value_or(subject.quotes_columns)) {
        column.name = state.settings.profile.engine->dialect().quote(*column.name);
      }
      for (const std::string& tag : column_tags(fields)) add_missing(column.tags, tag);
      read_tests(state, subject, fields, column, out);
    });
  }
}

}  // namespace lauter::parse
