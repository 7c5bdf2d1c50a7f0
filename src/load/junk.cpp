#include "load/junk.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/files.h"
#include "base/text.h"
#include "load/json_part.h"

namespace lauter::load {
namespace {

/// Whether lauter itself gave the part this column, from a path or an item. Junk gets those too.
bool is_added_column(const Settings& settings, const Part& part, const std::string& name) {
  if (const auto* http = std::get_if<HttpSource>(&settings.from))
    return !name.empty() && name == http->item_column;
  const auto* files = std::get_if<FilesSource>(&settings.from);
  if (files == nullptr) return false;
  const Value& filename = files->options.get("filename");
  return (filename.truthy() && name == filename.string_or("filename")) ||
         (files->options.get("hive_partitioning").truthy() && ("/" + part.origin).contains("/" + name + "="));
}

bool starts_web_page(std::string_view first_name) {
  const std::string name = to_lower(trim(first_name));
  return name.starts_with("<!doctype") || name.starts_with("<html") || name.starts_with("<?xml");
}

/// The positions of the columns that a part brings itself, by whether the table knows them.
struct Overlap {
  std::vector<std::size_t> known;
  std::vector<std::size_t> unknown;
};

std::vector<std::string> names_at(const Part& part, std::span<const std::size_t> positions) {
  std::vector<std::string> names;
  for (const std::size_t at : positions) names.push_back(part.columns[at].name);
  return names;
}

/// Each JSON record names its own columns, so one message can hide among good records. It would bring a new
/// column, and so the records are read again only when one has come.
void refuse_foreign_records(Part& part, const Overlap& overlap, const Target& target) {
  if (overlap.unknown.empty() || dynamic_cast<JsonPart*>(&part) == nullptr) return;
  part.scan([&](const Row& row) {
    const auto is_given = [&](std::size_t at) { return at < row.forms.size() && row.forms[at] != '-'; };
    if (std::ranges::any_of(overlap.known, is_given)) return;
    std::vector<std::size_t> given;
    std::ranges::copy_if(overlap.unknown, std::back_inserter(given), is_given);
    if (!given.empty()) throw foreign_rows(row.place.str(), names_at(part, given), target.table.render());
  });
}

}  // namespace

Error foreign_rows(std::string_view origin, std::span<const std::string> names, std::string_view other) {
  constexpr std::size_t most_shown = 3;
  std::vector<std::string> shown;
  for (const std::string& name : names.first(std::min(names.size(), most_shown)))
    shown.push_back(quoted_value(name));
  if (names.size() > most_shown) shown.emplace_back("more");
  return Error("foreign-rows", fmt::format("{} shares no column with {}: it has {}", origin, other,
                                           shown.empty() ? "none at all" : join(shown, ", ")))
      .hint(
          "it may be an error message in the place of data, so nothing was loaded. If these are the right "
          "rows, declare the type of one of their columns under `columns`, or drop the table");
}

void refuse_foreign_rows(const Settings& settings, const Target& target, const Parts& parts,
                         const Columns& columns) {
  const bool has_table =
      std::ranges::any_of(columns, [](const Column& one) { return one.stored.has_value(); });
  // Such a record lacks the key, and so goes to the side table, as the user has asked.
  const bool diverts_records = settings.keeps_bad_rows && !settings.key.empty();
  std::vector<bool> is_known;
  for (const Column& column : columns) is_known.push_back(column.stored || column.declared);
  const Part* first = nullptr;

  for (std::size_t nth = 0; nth < parts.size(); ++nth) {
    Part& part = *parts[nth];
    Overlap overlap;
    for (std::size_t column = 0; column < columns.size(); ++column) {
      const std::size_t at = columns[column].positions[nth];
      if (at == nowhere || is_added_column(settings, part, part.columns[at].name)) continue;
      (is_known[column] ? overlap.known : overlap.unknown).push_back(at);
      if (!has_table) is_known[column] = true;
    }
    if (!overlap.known.empty()) {
      if (has_table && !diverts_records) refuse_foreign_records(part, overlap, target);
    } else if (overlap.unknown.empty() && (part.rows == 0 || !has_table)) {
      continue;
    } else if (has_table || (first != nullptr && first->origin != part.origin)) {
      throw foreign_rows(part.origin, names_at(part, overlap.unknown),
                         has_table ? target.table.render() : first->origin);
    } else if (starts_web_page(part.columns.front().name)) {
      throw Error("foreign-rows", fmt::format("{} is a web page or XML, and not a table", part.origin))
          .hint("fetch it again; nothing was loaded");
    }
    if (first == nullptr) first = &part;
  }
}

void refuse_vanished_files(const Workspace& work, std::span<const TakenFile> replaced) {
  const Settings& settings = work.settings;
  if (!settings.has_files() || settings.allows_empty) return;
  const auto gave_rows = [](const TakenFile& file) {
    return !file.is_gone && file.rows != 0 && file.bytes != 0;
  };
  for (const std::string& pattern : std::get<FilesSource>(settings.from).patterns) {
    const std::string start = pattern.substr(0, pattern.find_first_of("*?["));
    const std::string folder = normal_path(join_path(work.root, start.substr(0, start.rfind('/') + 1)));
    const auto was_there = [&](const TakenFile& file) {
      return gave_rows(file) &&
             normal_path(join_path(work.root, file.name)).starts_with(join_path(folder, ""));
    };
    if (is_folder(folder) || std::ranges::none_of(replaced, was_there)) continue;
    throw Error("no-files",
                fmt::format("the folder of '{}' is missing, so `replace` would drop its rows", pattern))
        .hint("restore the folder, or take the pattern out; the table keeps its old rows");
  }
  for (const TakenFile& file : replaced) {
    if (gave_rows(file) && file_size(join_path(work.root, file.name)) == 0) throw emptied_file(file.name);
  }
}

Error emptied_file(std::string_view name) {
  return Error("no-rows", fmt::format("{} is now empty, as a file is whose delivery broke off", name))
      .hint("the table keeps its old rows. If a file may be empty, set `allow_empty: true`");
}

void refuse_to_empty(const Settings& settings, const Target& target, const Parts& parts,
                     const BadRows& bad_rows) {
  if (bad_rows.count() > 0) {
    throw Error("bad-row", fmt::format("every row is bad, the first at {}", bad_rows.first()))
        .hint("mend the source; the table keeps its old rows");
  }
  if (settings.allows_empty) return;
  throw Error("no-rows", fmt::format("{}, so `replace` would empty {}",
                                     parts.empty() ? "the files hold nothing, not even a header"
                                                   : "the source gave no rows",
                                     target.table.render()))
      .hint("the table keeps its old rows. If the source may be empty, set `allow_empty: true`");
}

}  // namespace lauter::load
