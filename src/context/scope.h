#pragma once

#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/object.h"
#include "context/invocation.h"
#include "jinja/template.h"
#include "warehouse/relation.h"

namespace lauter::context {

class Session;

/// The kind of text being rendered, which decides the names that it can use.
enum class Surface : std::uint8_t {
  /// profiles.yml and packages.yml: `env_var` with secrets, `var` from `--vars`, and the plain functions.
  Secrets,
  /// dbt_project.yml and selectors.yml: no secrets, and `target`.
  ProjectFile,
  /// Property files: also the package's vars.
  Properties,
  /// Descriptions: also `doc`.
  Description,
  /// Models, macros and hooks: everything but `doc`.
  Code,
};

/// What a node's templates asked for while it was parsed.
struct ParseRecord {
  std::vector<project::RefCall> refs;
  std::vector<project::NamedCall> sources;
  std::vector<project::NamedCall> metrics;
  std::vector<project::NamedCall> functions;
  /// A dict for each `config()` call, in order, with `pre_hook` and `post_hook` renamed to their manifest
  /// form.
  std::vector<Value> config_calls;
  /// Unique ids of the blocks that `doc()` read.
  std::vector<std::string> docs;
  /// The names that `var()` was asked for, without repeats.
  std::vector<Value> vars;
};

/// Says which relation a node stands for in this run. Deferral, `--empty` and unit tests are such maps.
class RelationMap {
 public:
  virtual ~RelationMap() = default;
  /// What `ref`, `source` or `function` gives `reader`, which is null outside any node.
  virtual warehouse::Relation resolve(const project::Node& target, const project::Node* reader) const = 0;
};

/// Where a node is built, or where a source stands.
warehouse::Relation relation_of(const project::Node& node, const project::Settings& settings);
/// The name of the CTE that stands for an ephemeral model.
std::string cte_name(const project::Node& ephemeral);

/// All pointers are borrowed and must outlive the Scope.
struct ScopeSpec {
  Surface surface = Surface::Code;
  /// Whose macros and vars apply. If empty: the node's package, or else the root project.
  std::string_view package = {};
  /// Gives `model`, `this` and `config`.
  const project::Node* node = nullptr;

  /// Set while parsing. `execute` is then false, and calls to `ref`, `config` and the like are noted here.
  ParseRecord* record = nullptr;

  /// Null where there is no warehouse.
  Session* session = nullptr;
  /// If null, every node stands for its own relation.
  const RelationMap* relations = nullptr;
  /// Gives `sql`, `compiled_code` and the same fields of `model`.
  const project::Compiled* compiled = nullptr;
  /// Stands behind `write()`.
  std::function<void(std::string_view)> write = {};
  /// A unit test's `overrides`: a dict of `macros`, `vars` and `env_vars`.
  Value overrides = {};
};

/// The names that one node's templates see: a few of its own, over the shared macro table. Making one
/// costs next to nothing. It belongs to one thread.
class Scope final : public jinja::Globals {
 public:
  Scope(Invocation& invocation, ScopeSpec spec);
  Scope(const Scope&) = delete;
  Scope& operator=(const Scope&) = delete;
  ~Scope() override;

  /// The scope whose render is running on this thread. The functions and objects that templates see hold
  /// no state and ask for this, so they stay valid wherever a template keeps them.
  static Scope& current();

  /// Makes a scope current for a while. The functions below do so themselves.
  class Activation {
   public:
    explicit Activation(Scope& scope);
    ~Activation();
    Activation(const Activation&) = delete;
    Activation& operator=(const Activation&) = delete;

   private:
    Scope* outer_;
  };

  /// While parsing Code, the template's own undefined names are lenient.
  std::string render(const jinja::Template& source, jinja::SourceMap* map = nullptr);
  /// Text without Jinja comes back as it is. Errors point at `origin`. Compiled templates are cached by text.
  std::string render_text(std::string_view text, Span origin = {});
  /// Like render_text(), but `as_number` and its kind convert, and a lone expression keeps its type.
  Value render_native(std::string_view text, Span origin = {});

  Value call(const Value& callee, const Args& args = {});
  /// Calls the macro that the bare `name` means here, so that a project's override wins.
  Value call_macro(std::string_view name, std::initializer_list<Value> positional = {},
                   std::initializer_list<DictEntry> keywords = {});
  /// `adapter.dispatch`; the namespace may be empty. Throws if there is no such macro.
  Value dispatch(std::string_view name, std::string_view macro_namespace);

  /// Adds or replaces a name, such as `results`.
  void set(std::string_view name, Value value);
  Value lookup(const Value& name) override;
  /// What `builtins` holds: the same names without the macros. `name` comes from intern().
  Value builtin(const Value& name);
  /// The macro as a callable, or what a unit test puts in its place; undefined for null.
  Value callable(const project::Macro* macro) const;
  void on_macro_call(const jinja::Macro& macro, std::size_t depth) override;

  /// The dict that templates see as `model`; undefined without a node. Changes to it stay in this scope.
  Value model() { return lookup(intern("model")); }
  /// A dict of what `store_result` stored, by name.
  Dict& stored_results();
  /// The macros that templates called directly, not through another macro, in order and without repeats.
  std::span<const project::Macro* const> called_macros() const { return called_macros_; }
  /// The ephemeral models that `ref` resolved, in order and without repeats.
  std::span<const project::Node* const> ephemeral_parents() const { return ephemeral_parents_; }
  void note_ephemeral_parent(const project::Node& parent);

  Invocation& invocation() const { return invocation_; }
  const ScopeSpec& spec() const { return spec_; }
  bool is_parsing() const { return spec_.record != nullptr; }

 private:
  bool is_lenient() const { return is_parsing() && spec_.surface == Surface::Code; }

  Invocation& invocation_;
  ScopeSpec spec_;
  Dict names_;
  /// The built-in values that were made for this scope, each on first use.
  Dict made_;
  Dict stored_results_;
  std::vector<const project::Macro*> called_macros_;
  std::vector<const project::Node*> ephemeral_parents_;
};

}  // namespace lauter::context
