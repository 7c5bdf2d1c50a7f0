#pragma once

#include <optional>
#include <string>
#include <vector>

#include "run/survey/reading_adapter.h"
#include "run/survey/survey.h"
#include "sql/lineage.h"
#include "sql/splice.h"

namespace lauter::run {

/// A node's query as a syntax tree, and where its columns come from.
struct QueryTrace {
  /// What was parsed: the query, with each node that it reads under its stand-in's name.
  sql::Spliced spliced;
  Value tree = {};
  sql::QueryLineage lineage = {};
  /// For each of `lineage.tables`, the node; null for any other table.
  std::vector<const Node*> nodes = {};
};

/// The name under which a node's stand-in is read.
std::string stand_in_name(const Node& node);

/// One node's query, rendered and then described by the engine over stand-ins for its parents.
class QueryCheck {
 public:
  /// The parents must have been surveyed, and for BuildKind::Incremental the node itself. Both arguments
  /// must outlive the check.
  QueryCheck(const Survey& survey, Task& task, BuildKind kind);

  const std::vector<Diagnostic>& errors() const { return errors_; }
  /// Why the engine's verdict is missing or cannot be trusted; empty if it stands.
  const std::string& unchecked() const { return unchecked_; }
  /// The columns that it gives, as far as they can be told.
  Shape shape();

  /// Null if it did not render.
  const CompiledNode* code() const { return code_ ? &*code_ : nullptr; }
  /// What the engine described.
  const std::string& described_sql() const { return described_sql_; }
  /// Made on first use. Null if it cannot be made, and untraced() then says why.
  const QueryTrace* trace();
  const std::string& untraced() const { return untraced_; }
  /// The user's text behind an offset in the trace's tree; the node's start if that is not known.
  Span place(std::optional<std::size_t> offset) const;
  /// Whether the user wrote what stands there, rather than a template's expression.
  bool is_literal(std::optional<std::size_t> offset) const;

 private:
  // query_check.cpp
  void render();
  std::optional<const Shape*> pretend(const warehouse::Relation& relation) const;
  /// Takes the columns of the built relation, and returns true, if the syntax tree gives the same names.
  bool take_built_columns();
  void ask_engine();
  bool inlines_stand_ins() const;
  std::vector<sql::Replacement> replacements(bool of_stored_inputs) const;
  sql::TableColumns columns_of_table(const sql::TableUse& table, std::vector<const Node*>& nodes);
  Span place_in_code(std::optional<std::size_t> offset) const;

  // verdict.cpp
  /// `offset` is in the compiled code.
  void judge_refusal(const Error& refusal, std::optional<std::size_t> offset);
  /// Why the stand-ins may mislead the engine about this query; empty if they cannot.
  std::string doubt_about_inputs();
  void report_unknown_columns();
  /// The type of the one column that a field copies; empty if there is no such thing.
  std::string copied_type(const sql::Field& field) const;
  const Node* untyped_input(const sql::Origin& origin) const;

  const Survey& survey_;
  Task& task_;
  BuildKind kind_;
  std::vector<const Node*> inputs_;
  std::optional<CompiledNode> code_;
  /// Whether a real build might render other code.
  bool is_code_in_doubt_ = false;
  std::string described_sql_;
  std::optional<std::vector<warehouse::ResultColumn>> described_;
  std::optional<QueryTrace> trace_;
  std::string untraced_;
  std::vector<Diagnostic> errors_;
  std::string unchecked_;
};

}  // namespace lauter::run
