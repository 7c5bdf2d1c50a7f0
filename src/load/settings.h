#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include "base/datetime.h"
#include "load/setting_places.h"
#include "project/node.h"
#include "warehouse/data_type.h"

// What `meta.lauter.load` says, checked. A Value here is text that may hold placeholders (placeholders.h).

namespace lauter::load {

using warehouse::DataType;
using warehouse::TypedColumn;
using NamedTexts = std::vector<std::pair<std::string, Value>>;
/// The keys that lead into a JSON document; none for the whole.
using JsonPath = std::vector<std::string>;

enum class FileFormat : std::uint8_t { ByName, Csv, Tsv, Json, JsonLines, JsonValues, Parquet };

struct FilesSource {
  std::vector<std::string> patterns;
  FileFormat format = FileFormat::ByName;
  std::optional<JsonPath> records;
  /// A dict, for the readers.
  Value options;
};

struct SqlSource {
  std::string connection;
  /// One of these two is empty.
  std::string table;
  std::string query;
  /// Whether nodes may be built in the schemas that it reads.
  bool allows_builds = false;
};

struct Paging {
  enum class Kind : std::uint8_t { Link, Cursor, Offset, Page };

  Kind kind = Kind::Link;
  /// Where a page holds the next link or cursor. Without it, a link is taken from the `Link` header.
  std::optional<JsonPath> next;
  /// Where a page says whether more follow, or how many records or pages there are.
  std::optional<JsonPath> more;
  std::optional<JsonPath> total;
  bool counts_pages = false;
  /// Whether the user has said that a last page lacks `next`, so that its name is beyond doubt.
  bool is_next_optional = false;
  /// How many empty pages may follow each other and still lead on.
  std::int64_t most_empty_pages = 100;
  std::string parameter;
  std::int64_t start = 0;
};

struct HttpSource {
  Value url;
  /// A program that runs while the pages are read, and prints the address that `url` is taken from.
  std::vector<Value> server;
  JsonPath records;
  NamedTexts parameters;
  NamedTexts headers;
  /// One empty text if there is no list.
  std::vector<std::string> items;
  std::string item_column;
  Paging paging;
  std::int64_t tries = 6;
  std::int64_t timeout_seconds = 60;
  std::int64_t longest_wait_seconds = 900;
};

struct CommandSource {
  std::vector<Value> arguments;
  NamedTexts environment;
};

/// A length of time, or a plain amount for a cursor that is a number.
struct Lookback {
  Micros length = 0;
  std::int64_t months = 0;
  long double amount = 0;
};

struct CursorSettings {
  std::string column;
  Lookback lookback;
  std::optional<std::string> initial;
  SettingPlaces places = {};
};

enum class Mode : std::uint8_t { Append, Merge, Replace };

/// What it means that a file has changed other than by growing.
enum class ChangedFiles : std::uint8_t { Stop, Replace, Append };
/// What becomes of a row that its source no longer has.
enum class Deletes : std::uint8_t { Mark, Remove, Keep };

struct Settings {
  std::variant<FilesSource, SqlSource, HttpSource, CommandSource> from;
  Mode mode = Mode::Append;
  /// Empty unless the mode is Merge.
  std::vector<std::string> key;
  std::optional<CursorSettings> cursor;
  std::vector<TypedColumn> declared;
  bool keeps_bad_rows = false;
  /// Whether `replace` may leave the table without rows.
  bool allows_empty = false;
  /// For errors that a setting causes: `throw Error(...).at(settings.places.of("cursor.lookback"))`.
  SettingPlaces places;
  ChangedFiles changed_files = ChangedFiles::Stop;
  /// Nothing unless the user has chosen.
  std::optional<Deletes> deletes;

  bool has_files() const { return std::holds_alternative<FilesSource>(from); }
  /// Whether the load looks for deleted rows. For a query it does so only when asked, since a query may well
  /// give only recent rows.
  bool finds_deletes() const;
};

/// Whether the node is a source table that says where its rows come from.
bool is_loaded(const project::Node& node);

/// Nothing for a node without a load. Throws "invalid-config".
std::optional<Settings> read_settings(const project::Node& node);

}  // namespace lauter::load
