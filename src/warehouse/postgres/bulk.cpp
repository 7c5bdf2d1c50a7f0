#include "warehouse/postgres/bulk.h"

#include <fmt/format.h>

#include "base/text.h"
#include "warehouse/bulk.h"
#include "warehouse/postgres/copy_text.h"
#include "warehouse/postgres/database.h"
#include "warehouse/postgres/kept_views.h"
#include "warehouse/postgres/link.h"
#include "warehouse/postgres/row_copier.h"

namespace lauter::warehouse::postgres {
namespace {

/// SQL for a value in the form that a TextRow has.
std::string portable_text(const DataType& type, const std::string& column) {
  using enum DataType::Kind;
  if (type.kind == Binary) return fmt::format("encode({}, 'hex')", column);
  if (type.kind == Json) return fmt::format("to_json({})", column);
  if (type.kind == Boolean) return column + "::text";
  if (type.kind == Decimal) return column + "::numeric";
  if (type.kind == Interval) return fmt::format("replace({}::text, '+', '')", column);
  if (!type.is_moment()) return column;
  return fmt::format(
      R"(case when {0} < '0001-01-02' then regexp_replace({0}::text, '^(\S+)(.*) BC$', '\1 (BC)\2'))"
      " else {0}::text end",
      column);
}

class PostgresBulkPath final : public BulkPath {
 public:
  explicit PostgresBulkPath(Connection& connection) : connection_(connection) {}

  std::vector<TypedColumn> describe(std::string_view select) override {
    constexpr std::string_view portable_type =
        R"(case when typcategory in ('A', 'C') or oid = 'record'::regtype then 'json'
                when oid = 'money'::regtype then 'numeric' else format_type(oid, modifier) end)";
    std::vector<TypedColumn> columns;
    for (const auto& [name, type] :
         columns_of(fmt::format("select * from ({}\n) as source limit 0", select), portable_type))
      columns.push_back({name, parse_type(type)});
    return columns;
  }

  std::vector<ResultColumn> native_columns(std::string_view select) override {
    return columns_of(std::string(select), "format_type(oid, modifier)");
  }

  void read(std::string_view select, std::span<const TypedColumn> columns, const RowSink& sink) override {
    std::vector<std::string> texts;
    for (const auto& [name, type] : columns)
      texts.push_back(portable_text(type, fmt::format("c{}", texts.size())));
    std::vector<std::string_view> cells;
    link_of(connection_)
        .copy_out(
            fmt::format(
                "set local extra_float_digits = 3; copy (select {} from ({}\n) as source ({})) to stdout",
                join(texts, ", "), select, numbered_columns(columns.size())),
            [&](std::span<char> line) {
              split_copy_row(line, cells);
              sink(cells);
            });
  }

  std::int64_t write(const BulkWrite& rows) override {
    const std::vector<TypedColumn> columns = rows.scratch.describe(rows.select);
    RowCopier copier(link_of(connection_), rows, columns);
    rows.scratch.read(rows.select, columns, [&](TextRow row) { copier.add(row); });
    return copier.finish();
  }

  void gather_statistics(std::string_view table) override {
    connection_.execute(fmt::format("analyze {}", table));
  }

  std::string type_name(const DataType& type) const override {
    return type.kind == DataType::Kind::Json ? "jsonb" : to_string(type);
  }

  bool holds_nul() const override { return false; }
  bool compares_json() const override { return true; }
  std::string_view row_position() const override { return "ctid"; }

  std::string text_hash(std::string_view text) const override {
    return fmt::format("('x' || substr(md5({}), 1, 7))::bit(28)::bigint", text);
  }

  /// `if not exists` would need the right to create one even then.
  void create_schema(const Relation& table) override {
    Relation schema = table.without_identifier();
    schema.inclusion.database = false;
    const std::string found = fmt::format("select to_regnamespace({})", string_literal(schema.render()));
    if (connection_.query({found}).rows.at(0).at(0).is_none())
      connection_.execute("create schema " + schema.render());
  }

  /// Views forbid the change, so meanwhile they read a stand-in for the column.
  void change_type(const Relation& table, std::string_view column, std::string_view type,
                   std::string_view value) override {
    const RunSql run{[&](std::string_view sql) { return connection_.query({sql}); },
                     [&](std::string_view sql) { link_of(connection_).defer(sql); }};
    const std::string alter = "alter table " + table.render();
    const auto change = [&](const std::string& name) {
      run(fmt::format("{} alter column {} type {} using {}", alter, name, type,
                      replace_all(value, "{}", name)));
    };
    const std::string name = table.dialect->quote(column);
    if (find_with_views(run, find_relation_sql(table)).size() < 2) return change(name);

    const auto rebind = [&](const std::string& first, const std::string& second) {
      const ViewReport report = change_columns(run, table, first, second);
      if (report.lost.empty()) return;
      const LostView& lost = report.lost.front();
      throw SqlError(
          fmt::format("the {} {} would stop working: {}", lost.view.kind, lost.view.name(), lost.reason));
    };
    rebind(fmt::format("{0} rename {1} to lauter_real; {0} add {1} {2}", alter, name, type), "");
    change("lauter_real");
    rebind(fmt::format("{0} rename {1} to lauter_stand_in; {0} rename lauter_real to {1}", alter, name),
           alter + " drop lauter_stand_in cascade");
  }

 private:
  /// `type` is SQL for the name of a column's type, over its row of pg_type and its `modifier`.
  std::vector<ResultColumn> columns_of(const std::string& select, std::string_view type) {
    Reply reply = link_of(connection_).run(select, 0);
    std::vector<std::string> types;
    for (const ObjectId id : reply.column_types)
      types.push_back(
          fmt::format("({0}, {1}::oid, {2})", types.size(), id, reply.type_modifiers[types.size()]));
    if (types.empty()) return {};
    const std::string names = fmt::format(
        "select {} from (values {}) as wanted (place, id, modifier) join pg_type on oid = id order by place",
        type, join(types, ", "));
    const QueryResult named = connection_.query({names});
    for (std::size_t place = 0; place < types.size(); ++place)
      reply.result.columns[place].type = named.rows.at(place)[0].str();
    return std::move(reply.result.columns);
  }

  Connection& connection_;
};

}  // namespace

std::unique_ptr<BulkPath> bulk_path(Connection& connection) {
  return std::make_unique<PostgresBulkPath>(connection);
}

}  // namespace lauter::warehouse::postgres
