#include <fmt/format.h>

#include <charconv>

#include "base/digest.h"
#include "base/json.h"
#include "base/url.h"
#include "load/http_client.h"
#include "load/json_part.h"
#include "load/sources.h"

namespace lauter::load {
namespace {

/// The text of a string or a number; empty for null, false or nothing.
std::string scalar_at(std::string_view body, const JsonPath& path) {
  const std::string_view found = find_json(body, path).value_or("null");
  if (found.starts_with('{') || found.starts_with('[')) {
    throw Error("invalid-config", fmt::format("a page has a list or an object at '{}'", join(path, ".")))
        .hint("let `paging` name the value inside it");
  }
  if (found == "null" || found == "false") return {};
  return found.starts_with('"') ? parse_json(found).str() : std::string(found);
}

/// The target of `rel="next"` in a `Link` header.
std::string next_link(std::string_view header) {
  for (std::size_t open = header.find('<'); open != std::string_view::npos;) {
    const std::size_t close = header.find('>', open);
    if (close == std::string_view::npos) break;
    const std::string_view target = header.substr(open + 1, close - open - 1);
    open = header.find('<', close);
    const std::string attributes = to_lower(header.substr(close, open - close));
    const std::size_t relation = attributes.find("rel=");
    if (relation != std::string::npos &&
        attributes.substr(relation, attributes.find(';', relation) - relation).contains("next"))
      return std::string(target);
  }
  return {};
}

/// Knows the address of each page.
class Pager {
 public:
  Pager(const Paging& paging, std::string first)
      : paging_(paging), first_(std::move(first)), position_(paging.start) {}

  std::string first() const { return is_counted() ? at(std::to_string(position_)) : first_; }

  /// Empty after the last page. A short page is not taken for the last, as servers cut sizes down.
  std::string next(const std::string& url, const HttpResponse& page, std::int64_t records) {
    if (paging_.more && scalar_at(page.body, *paging_.more).empty()) return {};
    if (!is_counted()) {
      const std::string found =
          paging_.next ? scalar_at(page.body, *paging_.next) : next_link(page.header("link"));
      if (found.empty()) return {};
      return paging_.kind == Paging::Kind::Link ? resolve_url(url, found) : at(found);
    }
    if (records == 0) return {};
    position_ += paging_.kind == Paging::Kind::Offset ? records : 1;
    const std::string total_text = paging_.total ? scalar_at(page.body, *paging_.total) : "";
    std::int64_t total = INT64_MAX;
    std::from_chars(total_text.data(), total_text.data() + total_text.size(), total);
    return position_ - paging_.start < total ? at(std::to_string(position_)) : "";
  }

  bool is_counted() const {
    return paging_.kind == Paging::Kind::Offset || paging_.kind == Paging::Kind::Page;
  }

 private:
  std::string at(std::string_view value) const {
    return with_parameter(without_parameter(first_, paging_.parameter), paging_.parameter, value);
  }

  const Paging& paging_;
  std::string first_;
  std::int64_t position_;
};

/// A last page may lack these keys, but so does every page if one is misspelt.
void warn_of_absent_keys(Workspace& work, const Paging& paging, const HttpResponse& page,
                         std::string_view name) {
  for (const std::optional<JsonPath>& path : {paging.more, paging.next}) {
    if (!path || find_json(page.body, *path)) continue;
    return work.warn(
        fmt::format("The first page of {} has nothing at '{}', so it was taken for the only one. "
                    "Check the names under `paging` against the service's",
                    name, join(*path, ".")));
  }
}

std::unique_ptr<Part> read_item(Workspace& work, const HttpSource& source, Placeholders placeholders) {
  HttpClient client(work, source, placeholders);
  auto part = std::make_unique<JsonPart>(work, shown_url(client.first_url()));
  part->item = placeholders.item;
  if (!source.item_column.empty()) part->add_constant(source.item_column, part->item);
  Pager pager(source.paging, client.first_url());
  StringSet seen;
  std::string last_records;
  std::int64_t number = 0;
  for (std::string url = pager.first(); !url.empty();) {
    seen.insert(url);
    HttpResponse page = client.get(url);
    if (page.status == 204) break;
    if (page.body.starts_with("\xEF\xBB\xBF")) page.body.erase(0, 3);
    part->continue_in(fmt::format("{} (page {})", shown_url(url), ++number));
    const std::string type = to_lower(page.header("content-type"));
    const std::int64_t records = source.records.empty() && (type.contains("ndjson") || type.contains("jsonl"))
                                     ? part->add_stream(tables::JsonSplitter::Layout::Lines,
                                                        [&](const PieceSink& sink) { sink(page.body); })
                                     : part->add_document(page.body, source.records);
    url = pager.next(url, page, records);
    if (url.empty() && number == 1 && records > 0 && !placeholders.cursor)
      warn_of_absent_keys(work, source.paging, page, part->origin);
    if (records == 0 && seen.contains(url)) break;
    bool repeats = seen.contains(url);
    if (pager.is_counted() && records > 0) {
      const std::string digest = sha1_hex(find_json(page.body, source.records).value());
      repeats = std::exchange(last_records, digest) == digest;
    }
    if (repeats) {
      throw Error("endless-paging", fmt::format("the pages of {} repeat after page {}", part->origin, number))
          .hint("check the names under `paging` against the service's; nothing was loaded");
    }
  }
  part->finish();
  return part;
}

Parts read_items(Workspace& work, const HttpSource& source, const Cursor& cursor) {
  Parts parts;
  for (const std::string& item : source.items)
    parts.push_back(read_item(work, source, {item, cursor.start(item)}));
  return parts;
}

}  // namespace

Parts read_http(Workspace& work, const HttpSource& source, const Cursor& cursor) {
  if (source.server.empty()) return read_items(work, source, cursor);
  ProcessSpec spec{.arguments = {}, .folder = work.root};
  for (const Value& argument : source.server) spec.arguments.push_back(Placeholders().fill(argument));
  struct Finished {};
  Parts parts;
  std::string printed;
  const Micros deadline = now_utc() + source.timeout_seconds * micros_per_second;
  const Error silence("command-failed", "the program under `serve` printed no line with its address");
  try {
    run_program(work, spec, [&](std::string_view piece) {
      work.check_stop();
      if (now_utc() > deadline) throw Error(silence);
      if (!(printed += piece).contains('\n')) return;
      HttpSource served = source;
      served.url = std::string(trim(printed.substr(0, printed.find('\n')))) + source.url.str();
      parts = read_items(work, served, cursor);
      throw Finished();
    });
  } catch (const Finished&) {
    return parts;
  }
  throw Error(silence);
}

}  // namespace lauter::load
