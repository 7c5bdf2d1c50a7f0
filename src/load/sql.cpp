#include "load/sql.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.h"
#include "warehouse/row_file.h"

namespace lauter::load {
namespace {

constexpr const char* no_row = "1 = 0";

std::string table_query(const std::string& table, warehouse::Connection& connection,
                        warehouse::Relation relation) {
  relation.identifier = table;
  relation.quoting.identifier = false;
  const bool is_in_schema = !table.contains('.') && !connection.columns_of(relation).empty();
  return "select * from " + (is_in_schema ? relation.render() : table);
}

/// The placeholder may stand in quotes or not.
std::string with_cursor(std::string_view query, std::string_view literal) {
  return replace_all(replace_all(query, "'{cursor}'", "{cursor}"), "{cursor}", literal);
}

/// Where there is no cursor yet, one that every row is past.
std::string cursor_literal(const std::optional<std::string>& start, const DataType& type) {
  const std::string text = start.value_or(type.is_number()   ? "-9223372036854775807"
                                          : type.is_moment() ? "0001-01-01"
                                                             : "");
  return type.is_number() && parse_number(text) ? fmt::format("({})", text) : warehouse::string_literal(text);
}

}  // namespace

SqlReader::SqlReader(Workspace& work, const SqlSource& source, std::function<Upstream()> connect)
    : work_(work), source_(source), connect_(std::move(connect)), query_(trim(source.query)) {
  const std::optional<CursorSettings>& cursor = work.settings.cursor;
  if (!cursor && query_.contains("{cursor}")) {
    throw Error("invalid-config", "the query has a `{cursor}`, but the load has no `cursor`")
        .at(work.settings.places.of("from.sql.query"));
  }
  this->connect();
  if (query_.ends_with(';')) query_.pop_back();
  if (query_.empty()) query_ = table_query(source.table, *upstream_->connection, upstream_->schema);
  columns_ = bulk_->describe(with_cursor(query_, "null"));
  if (cursor) cursor_ = find(cursor->column);
}

void SqlReader::connect() {
  upstream_.emplace(connect_());
  bulk_ = upstream_->connection->bulk();
  dialect_ = upstream_->schema.dialect;
}

void SqlReader::disconnect() {
  bulk_.reset();
  upstream_.reset();
}

/// Engines order text in their own ways, and compare a short float with a long one.
bool SqlReader::filters_by_cursor() const {
  return cursor_ != nullptr && cursor_->type.kind != DataType::Kind::Float &&
         (cursor_->type.is_number() || cursor_->type.is_moment());
}

bool SqlReader::has_old_values(const TypedColumn& column, const std::string& reached) {
  std::string rows = all_rows();
  if (filters_by_cursor()) {
    rows += fmt::format(" where {0} <= {1} or {0} is null", quoted(*cursor_),
                        cursor_literal(reached, cursor_->type));
  }
  const std::string query = fmt::format(
      "select max(case when {} is null then 0 else 1 end) as has_values from {}", quoted(column), rows);
  work_.log(fmt::format("On {}: {}", source_.connection, query));
  return upstream_->connection->query({query}).rows.at(0).at(0).truthy();
}

Parts SqlReader::read(const Cursor& cursor) {
  start_ = cursor.start({});
  const std::string start = cursor_literal(start_, cursor_ == nullptr ? DataType() : cursor_->type);
  std::string query = with_cursor(query_, start);
  if (start_ && filters_by_cursor())
    query = fmt::format("select * from ({0}\n) as source where {1} >= {2} or {1} is null", query,
                        quoted(*cursor_), start);

  work_.log(fmt::format("On {}: {}", source_.connection, query));
  constexpr std::int64_t step = 4096;
  warehouse::RowFile file(work_.scratch.new_file());
  bulk_->read(query, columns_, [&](TextRow row) {
    file.add(row);
    if (file.rows() % step == 0) work_.count_read(step);
  });
  work_.count_read(file.rows() % step);
  const std::string origin =
      fmt::format("{} on '{}'", source_.table.empty() ? "the query" : source_.table, source_.connection);
  Parts parts;
  parts.push_back(typed_part(work_, origin, columns_, file.finish(columns_.size()), true));
  parts.back()->rows = file.rows();
  return parts;
}

SourceKeys SqlReader::keys(const Target& target, const Columns& table) {
  SourceKeys keys;
  std::vector<TypedColumn> read;
  std::vector<std::string> names;
  std::vector<KeyColumn> hashed;
  for (const std::string& name : work_.settings.key) {
    const std::size_t at = find_column(table, target, name);
    if (at == nowhere || !table[at].is_incoming()) {
      throw Error("unknown-column", fmt::format("the key '{}' is not a column of the source", name))
          .at(work_.settings.places.of("key"));
    }
    const TypedColumn& column = read.emplace_back(columns_[table[at].positions.front()]);
    names.push_back(quoted(column));
    keys.types.push_back(column.type);
    keys.is_hashed.push_back(hashes_alike(*bulk_, column.type, *target.bulk, table[at].type));
    if (keys.is_hashed.back()) hashed.push_back({names.back(), column.type});
  }
  const std::string key = join(names, ", ");
  keys.unread = is_before_start() == no_row
                    ? KeySum()
                    : sum_keys(hashed, fmt::format("{} where {}", all_rows(), is_before_start()));
  keys.sum_unread_versions = [this, hashed, key] {
    connect();
    const std::optional<KeySum> sum = sum_keys(hashed, unread_versions(key));
    disconnect();
    return sum;
  };
  read.push_back({"is_due", {DataType::Kind::Integer}});
  const std::string query = fmt::format("select {}, case when {} then 1 else 0 end as _lauter_is_due from {}",
                                        key, is_before_start(), all_rows());
  keys.read_all = [this, query, read](const warehouse::RowSink& sink) {
    work_.log(fmt::format("On {}: {}", source_.connection, query));
    connect();
    bulk_->read(query, read, sink);
    disconnect();
  };
  return keys;
}

std::string SqlReader::unread_versions(const std::string& key) const {
  return fmt::format(
      "{0} group by {1} having max(case when {2} then 1 else 0 end) = 1 and "
      "max(case when {3} >= {4} or {3} is null then 1 else 0 end) = 0",
      all_rows(), key, is_before_start(), quoted(*cursor_), cursor_literal(start_, cursor_->type));
}

std::optional<KeySum> SqlReader::sum_keys(std::span<const KeyColumn> hashed, const std::string& from) {
  const std::string query = key_sum_query(*bulk_, hashed, from);
  work_.log(fmt::format("On {}: {}", source_.connection, query));
  try {
    return read_key_sum(*bulk_, query);
  } catch (const warehouse::SqlError& error) {
    // A server may have MD5 switched off.
    work_.log(fmt::format("The keys will be compared one by one: {}", error.what()));
    return std::nullopt;
  }
}

const TypedColumn* SqlReader::find(std::string_view name) const {
  const auto found = std::ranges::find_if(
      columns_, [&](const TypedColumn& column) { return equals_ignoring_case(column.name, name); });
  return found == columns_.end() ? nullptr : &*found;
}

std::string SqlReader::quoted(const TypedColumn& column) const { return dialect_->quote(column.name); }

std::string SqlReader::all_rows() const {
  const DataType type = cursor_ == nullptr ? DataType() : cursor_->type;
  return fmt::format("({}\n) as source", with_cursor(query_, cursor_literal({}, type)));
}

std::string SqlReader::is_before_start() const {
  if (!start_ || !filters_by_cursor() || start_ == work_.settings.cursor->initial) return no_row;
  std::string condition = fmt::format("{} < {}", quoted(*cursor_), cursor_literal(start_, cursor_->type));
  if (const std::optional<std::string>& initial = work_.settings.cursor->initial)
    condition += fmt::format(" and {} >= {}", quoted(*cursor_), cursor_literal(initial, cursor_->type));
  return condition;
}

}  // namespace lauter::load
