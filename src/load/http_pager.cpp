#include "load/http_pager.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>

#include "base/json.h"
#include "base/url.h"
#include "load/columns.h"
#include "load/values.h"

namespace lauter::load {
namespace {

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

/// Whether a value with this path is, by its name, one that services use to lead to the next page.
bool is_named_like_pointer(const JsonPath& path, const Value& value, std::string_view wanted) {
  const std::string name = to_lower(join(path, "."));
  const auto is_in_name = [&](std::string_view word) { return name.contains(word); };
  if (std::ranges::any_of(std::array{"prev", "before"}, is_in_name)) return false;
  return std::ranges::any_of(std::array{"next", "more", "after", "cursor", "continu"}, is_in_name) ||
         (value.is_string() &&
          (std::ranges::any_of(std::array{"token", "offset", "marker", "scroll", "bookmark"}, is_in_name) ||
           !did_you_mean(wanted, std::vector<std::string_view>{path.back()}).empty()));
}

/// The same where no paging is set. The service may well have none, so only a plain promise counts.
bool promises_next_page(const JsonPath& path, const Value& value) {
  std::string name = to_lower(join(path, ""));
  std::erase_if(name, [](char letter) { return letter == '_' || letter == '-'; });
  if (value.is_bool()) return name.ends_with("more") || name.contains("next");
  const auto ends_name = [&](std::string_view words) { return name.ends_with(words); };
  return name.contains("nextpage") ||
         std::ranges::any_of(std::array{"next", "nexturl", "nexturi", "nextlink", "nexthref", "nextcursor",
                                        "nexttoken", "nextoffset", "nextafter", "nextrecordsurl"},
                             ends_name);
}

/// The path of a value outside the records that seems to lead to another page; empty if there is none.
JsonPath find_pointer(const Value& value, const JsonPath& path, const HttpSource& source) {
  if (path == source.records || !value.truthy() || value.is_sequence()) return {};
  if (!value.is_dict()) {
    const bool leads_on = source.paging.next ? is_named_like_pointer(path, value, source.paging.next->back())
                                             : promises_next_page(path, value);
    return leads_on ? path : JsonPath();
  }
  for (const auto& [key, inner] : value.entries()) {
    JsonPath deeper = path;
    deeper.push_back(key.str());
    if (JsonPath found = find_pointer(inner, deeper, source); !found.empty()) return found;
  }
  return {};
}

}  // namespace

Pager::Pager(const HttpSource& source, std::string first)
    : source_(source), paging_(source.paging), first_(std::move(first)), seen_urls_{this->first()} {}

std::string Pager::first() const { return is_counted() ? at(std::to_string(paging_.start)) : first_; }

std::string Pager::next(const Page& page) {
  ++pages_;
  records_ += page.records;
  empty_pages_in_a_row_ = page.records == 0 ? empty_pages_in_a_row_ + 1 : 0;
  read_total(page);
  read_more(page);

  std::string url;
  if (more_ != false) url = is_counted() ? next_by_count(page) : next_by_pointer(page);
  const bool is_seen = !url.empty() && !seen_urls_.insert(url).second;
  // A feed that has nothing more hands back the token that it was given.
  if (page.records == 0 && (is_seen || has_reached_total())) url.clear();
  if (page.records > 0 && (is_seen || !seen_records_.insert(page.fingerprint).second)) {
    throw failure("endless-paging", fmt::format("repeat after page {}", pages_))
        .hint("check the names under `paging` against the service's; nothing was loaded");
  }
  if (url.empty()) {
    check_complete();
    if (pages_ == 1 && page.records > 0 && !more_ && !total_) check_only_page(page);
  } else if (empty_pages_in_a_row_ > paging_.most_empty_pages) {
    throw failure("endless-paging", fmt::format("do not end: the last {} were empty", empty_pages_in_a_row_))
        .hint(
            "name the flag that marks the last page as `more`, or raise `empty_pages` if the service leaves "
            "such gaps; nothing was loaded");
  }
  return url;
}

bool Pager::is_counted() const {
  return paging_.kind == Paging::Kind::Offset || paging_.kind == Paging::Kind::Page;
}

std::string Pager::at(std::string_view value) const {
  return with_parameter(without_parameter(first_, paging_.parameter), paging_.parameter, value);
}

std::optional<std::string> Pager::scalar_at(const Page& page, const std::optional<JsonPath>& path) {
  if (!path || page.answer.body.empty()) return std::nullopt;
  const std::optional<std::string_view> found = find_json(page.answer.body, *path);
  if (!found) return std::nullopt;
  if (found->starts_with('{') || found->starts_with('[')) {
    throw Error("invalid-paging", fmt::format("a page has a list or an object at '{}'", join(*path, ".")))
        .hint("let `paging` name the value inside it");
  }
  if (found == "null" || found == "false") return "";
  return found->starts_with('"') ? parse_json(*found).str() : std::string(*found);
}

/// The total may change while the pages are read, and the latest holds.
void Pager::read_total(const Page& page) {
  if (!paging_.total) return;
  const std::optional<std::string> text = scalar_at(page, paging_.total);
  // Some services count only for the first page, and others give null where they have not counted.
  if (text == "" || (!text && (pages_ > 1 || page.records == 0))) return;
  const std::string_view digits = text ? trim(*text) : "";
  double total = 0;
  const auto [end, problem] = std::from_chars(digits.data(), digits.data() + digits.size(), total);
  if (problem != std::errc() || end != digits.data() + digits.size() || !(total < 1e18)) {
    throw failure("invalid-paging",
                  fmt::format("have {} at '{}', and not their total", text ? quoted_value(*text) : "nothing",
                              join(*paging_.total, ".")))
        .hint("let `total` name the number in the service's answer, or remove it");
  }
  // A page that has failed is often empty, with a total of 0.
  const std::int64_t before = paging_.counts_pages ? pages_ - 1 : records_;
  if (total < 0 || (page.records == 0 && total < static_cast<double>(before))) return;
  total_ = static_cast<std::int64_t>(total);
}

/// A last page may leave the flag out. But until some page has had it, its name may be misspelt, and so its
/// absence must not end the paging.
void Pager::read_more(const Page& page) {
  const std::optional<std::string> flag = scalar_at(page, paging_.more);
  if (flag) {
    more_ = !flag->empty() && flag != "0" && !equals_ignoring_case(*flag, "false");
  } else if (more_ && page.records > 0) {
    more_ = false;
  }
}

/// A short page is not taken for the last, as servers cut sizes down.
std::string Pager::next_by_count(const Page& page) const {
  const bool seems_last = page.records == 0 || has_reached_total();
  // Only a flag in this very page outweighs that.
  if (seems_last && !(more_ == true && scalar_at(page, paging_.more))) return {};
  return at(std::to_string(paging_.start + (paging_.kind == Paging::Kind::Offset ? records_ : pages_)));
}

std::string Pager::next_by_pointer(const Page& page) const {
  const std::string found =
      paging_.next ? scalar_at(page, paging_.next).value_or("") : next_link(page.answer.header("link"));
  if (found.empty()) return {};
  return paging_.kind == Paging::Kind::Link ? resolve_url(page.url, found) : at(found);
}

std::int64_t Pager::progress() const { return paging_.counts_pages ? pages_ : records_; }

void Pager::check_complete() const {
  // A `start` beyond the first page or record leaves those before it out on purpose.
  std::int64_t left_out = 0;
  if (is_counted() && paging_.start > 1) left_out = paging_.start - (paging_.counts_pages ? 1 : 0);
  if (total_ && progress() + left_out < *total_) {
    throw failure("short-paging", fmt::format("end after {} of the {} that the service states", progress(),
                                              plural(static_cast<std::size_t>(*total_),
                                                     paging_.counts_pages ? "page" : "record")))
        .hint(
            paging_.counts_pages
                ? "load again later, or write `total_records` if that number counts records; nothing was "
                  "loaded"
                : "load again later, or write `total_pages` if that number counts pages; nothing was loaded");
  }
  if (more_ == true && !has_reached_total()) {
    throw failure("short-paging",
                  fmt::format("end at page {}, though the service says that more follow", pages_))
        .hint(
            "check the names under `paging` against the service's, or load again later; nothing was loaded");
  }
}

/// A last page may lack the key that leads on, but so does every page if that key is misspelt.
void Pager::check_only_page(const Page& page) const {
  if (is_counted() || paging_.is_next_optional || scalar_at(page, paging_.next)) return;
  if (!paging_.next) return check_page_without_paging(page);
  const JsonPath pointer = find_pointer(parse_json(page.answer.body), {}, source_);
  if (pointer.empty() && next_link(page.answer.header("link")).empty()) return;
  throw failure(
      "invalid-paging",
      fmt::format("have nothing at '{}', but {} seems to lead to a second one", join(*paging_.next, "."),
                  pointer.empty() ? "the `Link` header" : fmt::format("'{}'", join(pointer, "."))))
      .hint(
          "correct the name under `paging`. If it is right, and a last page leaves it out, set "
          "`optional: true` there; nothing was loaded");
}

void Pager::check_page_without_paging(const Page& page) const {
  if (source_.records.empty()) return;
  const JsonPath pointer = find_pointer(parse_json(page.answer.body), {}, source_);
  if (pointer.empty()) return;
  throw failure("invalid-paging",
                fmt::format("seem to go on, by '{}', but `paging` does not say how", join(pointer, ".")))
      .hint(
          "set `paging: {next: PATH}` for a link, `{cursor: PATH, param: NAME}` for a token, or `{page: "
          "NAME}`. "
          "If the first page is all that you want, set `paging: {optional: true}`; nothing was loaded");
}

Error Pager::failure(std::string_view code, std::string_view problem) const {
  return {code, fmt::format("the pages of {} {}", shown_url(first_), problem)};
}

}  // namespace lauter::load
