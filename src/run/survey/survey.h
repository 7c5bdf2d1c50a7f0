#pragma once

#include <functional>
#include <span>
#include <string>
#include <vector>

#include "run/survey/shape.h"
#include "run/task.h"
#include "sql/parser.h"

namespace lauter::run {

class QueryCheck;

/// What a survey found out about one node.
struct Surveyed {
  /// Null for a node that has no SQL.
  QueryCheck* query = nullptr;
  std::vector<Diagnostic> errors = {};
  /// Why the engine gave no verdict on it; empty if it did.
  std::string unchecked = {};
};

/// The columns that a node's relation has in the warehouse; none if it is not built. Called on any thread.
using BuiltColumns = std::function<std::vector<warehouse::ResultColumn>(const Node& node)>;

/// Works out the columns of nodes from their code, parents first, and changes nothing in the warehouse: the
/// engine describes each query over empty stand-ins for what it reads. Where it cannot, or cannot be reached,
/// the columns are read off the syntax tree.
class Survey {
 public:
  /// `run` must outlive the survey. With `built_columns`, the engine is not asked about a query whose syntax
  /// tree gives just the columns that are built, so its errors may go unnoticed.
  explicit Survey(Run& run, BuiltColumns built_columns = {});

  /// Called on any thread, once the node's shape is known.
  using Visit = std::function<void(Task& task, Surveyed& found)>;
  /// Surveys the nodes and all upstream of them. Call once. Throws if the run is interrupted.
  void walk(std::span<const NodeId> nodes, const Visit& visit);

  /// Of a node that has been visited.
  const Shape& shape(const Node& node) const { return shapes_[static_cast<std::size_t>(node.id)]; }
  /// A `select` of no rows that has the node's shape.
  const std::string& stand_in(const Node& node) const {
    return stand_ins_[static_cast<std::size_t>(node.id)];
  }

  /// `select`, made to give no rows. It stands at empty_query_offset().
  std::string empty_query(std::string_view select) const;
  std::size_t empty_query_offset() const { return empty_prefix_.size(); }
  /// The columns of a query, with types that are fit for a `cast`. Throws what the warehouse does.
  std::vector<warehouse::ResultColumn> describe(Task& task, const std::string& query) const;
  /// The columns of a table or view as it is now. Throws what the warehouse does.
  Shape stored_shape(Task& task, std::string_view relation) const;

  std::vector<warehouse::ResultColumn> built_columns(const Node& node) const;

  /// See sql::Parser.
  Value parse(std::string_view query) const;
  /// The model, seed or snapshot that is built under that name, or null. The database may be left out.
  const Node* built_as(const warehouse::Relation& relation) const;

 private:
  void visit_node(Task& task, const Visit& visit);

  Run& run_;
  BuiltColumns built_columns_;
  sql::Parser parser_;
  std::string empty_prefix_;
  std::string empty_suffix_;
  std::unordered_multimap<std::string, const Node*> by_relation_;
  std::vector<Shape> shapes_;
  std::vector<std::string> stand_ins_;
};

}  // namespace lauter::run
