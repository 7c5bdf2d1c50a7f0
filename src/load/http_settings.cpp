#include <algorithm>

#include "load/placeholders.h"
#include "load/section.h"

namespace lauter::load {
namespace {

/// The kind is that of `type`, or follows from the key that is there: `{offset: skip}`.
void read_paging(Section paging, HttpSource& source) {
  using enum Paging::Kind;
  constexpr std::string_view link = "next|next_link|next_url|link|next_path";
  constexpr std::string_view cursor = "cursor|cursor_path|next_cursor";
  constexpr std::string_view offset = "offset|offset_param";
  constexpr std::string_view page = "page|page_param|page_number";
  const auto named =
      paging.choice("type|by|kind|style", {"next|next_link|link|next_url|link_header|header", "cursor|token",
                                           "offset", "page|page_number|pages"});
  Paging& read = source.paging;
  read.parameter = paging.text("param|parameter|cursor_param");
  const bool has_cursor = paging.has(cursor) || !read.parameter.empty();
  read.kind = paging.has(offset) ? Offset : paging.has(page) ? Page : has_cursor ? Cursor : Link;
  if (named) read.kind = static_cast<Paging::Kind>(*named);

  for (const std::string_view key : {link, cursor, std::string_view("path")}) {
    if (paging.has(key)) read.next = paging.json_path(key);
  }
  if (read.kind == Cursor && !read.next)
    throw paging.invalid("cursor", "must say where a page holds the next one");
  if (read.parameter.empty()) read.parameter = paging.text(read.kind == Offset ? offset : page);
  if (read.parameter.empty())
    read.parameter = read.kind == Offset ? "offset" : read.kind == Page ? "page" : "cursor";
  read.more = paging.json_path("more|has_more");
  read.total = paging.json_path("total|total_path|total_pages|total_records");
  read.counts_pages = paging.has("total_pages") || (read.kind == Page && !paging.has("total_records"));
  read.is_next_optional = paging.flag("optional");
  read.most_empty_pages = paging.count("empty_pages").value_or(read.most_empty_pages);
  read.start = paging.count("start|first").value_or(read.kind == Page ? 1 : 0);
  // `limit` may be the size, or the name of its parameter.
  const bool limit_is_name = paging.get("limit").is_string();
  const std::string size_parameter = paging.text(limit_is_name ? "limit" : "size_param|limit_param");
  if (const auto size = paging.count(limit_is_name ? "size|page_size" : "size|limit|page_size"))
    source.parameters.emplace_back(size_parameter.empty() ? "limit" : size_parameter, *size);
  paging.finish();
}

/// `{offset: {param: skip}}` is `{type: offset, param: skip}`.
Section paging_section(Section& http) {
  constexpr std::string_view key = "paging|paginate|pagination";
  const Value given = http.get(key);
  if (given.entries().size() != 1 || !given.entries()[0].value.is_dict()) return http.section(key, "type");
  const Value flat = given.entries()[0].value.deep_copy();
  flat.as_dict().set("type", given.entries()[0].key);
  const Section inner = http.section(key).section(given.entries()[0].key.as_string());
  return http.gathered(key, flat, {&inner});
}

}  // namespace

HttpSource read_http_settings(Section http) {
  HttpSource source;
  source.url = http.get("url");
  if (!is_template(source.url)) throw http.invalid("url", "must be the address to get");
  source.server = http.arguments("serve");
  source.records = http.json_path("records").value_or(JsonPath());
  source.parameters = http.named_texts("params|parameters|query");
  source.headers = http.named_texts("headers");
  source.item_column = http.text("item_column");
  read_paging(paging_section(http), source);
  if (const auto retries = http.count("retries|max_retries")) source.tries = *retries + 1;
  source.tries = http.count("tries|max_tries|attempts|max_attempts").value_or(source.tries);
  source.timeout_seconds = http.count("timeout").value_or(source.timeout_seconds);
  source.longest_wait_seconds = http.count("max_wait").value_or(source.longest_wait_seconds);

  constexpr std::string_view list = "for_each|foreach|each|items";
  source.items = http.texts(list);
  http.finish();
  const auto names_item = [](const auto& entry) { return mentions(entry.second, "item"); };
  const bool uses_item = mentions(source.url, "item") || std::ranges::any_of(source.parameters, names_item) ||
                         std::ranges::any_of(source.headers, names_item);
  if (uses_item && source.items.empty()) throw http.invalid(list, "must list what `{item}` stands for");
  if (!uses_item && !source.items.empty())
    throw http.invalid(list, "needs an `{item}` in the url or a parameter");
  if (source.items.empty()) source.items.emplace_back();
  return source;
}

}  // namespace lauter::load
