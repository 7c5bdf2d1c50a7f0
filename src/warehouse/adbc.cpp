#include "warehouse/adbc.h"

#include <arrow-adbc/adbc.h>

#include <limits>
#include <mutex>
#include <type_traits>

#include "base/shared_library.h"

namespace lauter::warehouse::adbc {

/// One of Arrow's or ADBC's structs that free themselves through a `release` member.
template <typename T>
struct Released : T {
  Released() : T{} {}
  Released(const Released&) = delete;
  Released& operator=(const Released&) = delete;
  ~Released() {
    if (this->release != nullptr) this->release(this);
  }
};

/// Calls a driver's function, whose last parameter takes the error.
template <typename Function, typename... Arguments>
void check(Function function, Arguments... arguments) {
  Released<AdbcError> error;
  if (function(arguments..., &error) == ADBC_STATUS_OK) return;
  throw SqlError(error.message != nullptr ? error.message : "the driver failed without saying why");
}

/// An ADBC database, connection or statement, released unless it was never made.
template <typename T>
struct Handle : T {
  explicit Handle(AdbcStatusCode (*release_function)(T*, AdbcError*)) : T{}, release(release_function) {}
  Handle(const Handle&) = delete;
  Handle& operator=(const Handle&) = delete;
  ~Handle() {
    Released<AdbcError> ignored;
    if (this->private_data != nullptr) release(this, &ignored);
  }

  AdbcStatusCode (*release)(T*, AdbcError*);
};

namespace {

AdbcDriver load_driver(const DriverSpec& spec) {
  const SharedLibrary library(spec.library);
  AdbcDriver driver{};
  check(library.function<std::remove_pointer_t<AdbcDriverInitFunc>>(spec.entry_point), ADBC_VERSION_1_1_0,
        &driver);
  return driver;
}

void check_stream(ArrowArrayStream& stream, int status) {
  if (status == 0) return;
  const char* message = stream.get_last_error(&stream);
  throw SqlError(message != nullptr ? message
                                    : "the result has a type that cannot be fetched; cast it to text");
}

/// False at the end of the stream.
bool next_batch(ArrowArrayStream& stream, ArrowArray& batch) {
  check_stream(stream, stream.get_next(&stream, &batch));
  return batch.release != nullptr;
}

void drain(ArrowArrayStream& stream) {
  while (true) {
    Released<ArrowArray> batch;
    if (!next_batch(stream, batch)) return;
  }
}

/// `take` may move from the row that it is given.
std::vector<ResultColumn> read_rows(ArrowArrayStream& stream, const ArrowHabits& habits, std::size_t max_rows,
                                    const std::function<void(std::vector<Value>&)>& take) {
  Released<ArrowSchema> schema;
  check_stream(stream, stream.get_schema(&stream, &schema));
  const ArrowColumn record(schema, habits);
  std::vector<ResultColumn> columns;
  for (const ArrowColumn& column : record.children()) columns.push_back({column.name(), column.type()});

  while (max_rows > 0) {
    Released<ArrowArray> batch;
    if (!next_batch(stream, batch)) break;
    for (std::int64_t row = 0; row < batch.length && max_rows > 0; ++row, --max_rows) {
      std::vector<Value> cells;
      cells.reserve(columns.size());
      for (const ArrowColumn& column : record.children())
        cells.push_back(column.read(*batch.children[cells.size()], batch.offset + row));
      take(cells);
    }
  }
  return columns;
}

template <typename Offset>
std::string_view text_at(const ArrowArray& column, std::int64_t row) {
  const std::int64_t at = column.offset + row;
  const auto* present = static_cast<const std::uint8_t*>(column.buffers[0]);
  if (present != nullptr && ((present[at / 8] >> (at % 8)) & 1) == 0) return {};
  const auto* offsets = static_cast<const Offset*>(column.buffers[1]) + at;
  if (offsets[0] == offsets[1]) return "";
  const auto* bytes = static_cast<const char*>(column.buffers[2]);
  return {bytes + offsets[0], bytes + offsets[1]};
}

void stream_texts(ArrowArrayStream& stream, const RowSink& sink) {
  Released<ArrowSchema> schema;
  check_stream(stream, stream.get_schema(&stream, &schema));
  std::vector<std::string_view> cells(static_cast<std::size_t>(schema.n_children));
  const std::string_view format = schema.children[0]->format;
  if (format != "u" && format != "U")
    throw SqlError("the driver gives text in a layout that cannot be streamed");
  const bool is_large = format == "U";
  while (true) {
    Released<ArrowArray> batch;
    if (!next_batch(stream, batch)) return;
    for (std::int64_t row = batch.offset; row < batch.offset + batch.length; ++row) {
      for (std::size_t column = 0; column < cells.size(); ++column) {
        const ArrowArray& array = *batch.children[column];
        cells[column] = is_large ? text_at<std::int64_t>(array, row) : text_at<std::int32_t>(array, row);
      }
      sink(cells);
    }
  }
}

}  // namespace

struct Source::Handles {
  explicit Handles(const DriverSpec& spec) : driver(load_driver(spec)), database(driver.DatabaseRelease) {}

  AdbcDriver driver;

  Handle<AdbcDatabase> database;
};

Source::Source(const DriverSpec& driver, std::span<const Option> options)
    : handles_(std::make_unique<Handles>(driver)) {
  check(handles_->driver.DatabaseNew, &handles_->database);
  for (const auto& [key, value] : options) {
    check(handles_->driver.DatabaseSetOption, &handles_->database, key.c_str(), value.c_str());
  }
  check(handles_->driver.DatabaseInit, &handles_->database);
}

Source::~Source() = default;

struct Link::Handles {
  explicit Handles(Source::Handles& owner) : source(owner), connection(owner.driver.ConnectionRelease) {}

  Source::Handles& source;
  Handle<AdbcConnection> connection;
  std::mutex mutex;
  AdbcStatement* running = nullptr;
};

/// One statement and its result. cancel() reaches it while it lives.
struct Link::Execution {
  explicit Execution(Link& owner)
      : link(owner), driver(owner.handles_->source.driver), statement(driver.StatementRelease) {}
  Execution(const Execution&) = delete;
  Execution& operator=(const Execution&) = delete;
  ~Execution() { publish(nullptr); }

  void start(const std::string& sql) {
    if (sql.contains('\0')) throw SqlError("the statement holds a NUL character", sql.find('\0'));
    check(driver.StatementNew, &link.handles_->connection, &statement);
    for (const auto& [key, value] : link.statement_options)
      check(driver.StatementSetOption, &statement, key.c_str(), value.c_str());
    check(driver.StatementSetSqlQuery, &statement, sql.c_str());
    publish(&statement);
    check(driver.StatementExecuteQuery, &statement, &stream, &affected);
  }

  void publish(AdbcStatement* running) const {
    const std::lock_guard lock(link.handles_->mutex);
    link.handles_->running = running;
  }

  Link& link;
  const AdbcDriver& driver;
  Handle<AdbcStatement> statement;
  Released<ArrowArrayStream> stream;
  std::int64_t affected = -1;
};

Link::Link(Source& source, ArrowHabits habits, Redaction redaction)
    : handles_(std::make_unique<Handles>(*source.handles_)), habits_(habits), redaction_(redaction) {
  const AdbcDriver& driver = handles_->source.driver;
  check(driver.ConnectionNew, &handles_->connection);
  check(driver.ConnectionInit, &handles_->connection, &handles_->source.database);
}

Link::~Link() = default;

void Link::execute(const std::string& sql, const std::function<void(Execution&)>& read) {
  try {
    Execution execution(*this);
    execution.start(sql);
    read(execution);
  } catch (const SqlError& error) {
    if (redaction_ == nullptr) throw;
    const std::string message = redaction_(error.what());
    if (message == error.what()) throw;
    throw SqlError(message, error.position());
  }
}

QueryResult Link::query(const std::string& sql, std::optional<std::size_t> max_rows) {
  QueryResult result;
  execute(sql, [&](Execution& execution) {
    if (execution.stream.get_next == nullptr) return;
    if (execution.affected >= 0) result.response.rows_affected = execution.affected;
    if (max_rows == std::size_t{0}) return drain(execution.stream);
    result.columns =
        read_rows(execution.stream, habits_, max_rows.value_or(std::numeric_limits<std::size_t>::max()),
                  [&](std::vector<Value>& row) { result.rows.push_back(std::move(row)); });
  });
  return result;
}

void Link::stream(const std::string& sql, const RowSink& sink) {
  execute(sql, [&](Execution& execution) { stream_texts(execution.stream, sink); });
}

void Link::each_row(const std::string& sql, const std::function<void(std::span<const Value>)>& sink) {
  execute(sql, [&](Execution& execution) {
    read_rows(execution.stream, habits_, std::numeric_limits<std::size_t>::max(), sink);
  });
}

void Link::cancel() {
  const AdbcDriver& driver = handles_->source.driver;
  Released<AdbcError> ignored;
  driver.ConnectionCancel(&handles_->connection, &ignored);
  // Some drivers stop a statement only through its own handle.
  const std::lock_guard lock(handles_->mutex);
  Released<AdbcError> also_ignored;
  if (handles_->running != nullptr && driver.StatementCancel != nullptr)
    driver.StatementCancel(handles_->running, &also_ignored);
}

}  // namespace lauter::warehouse::adbc
