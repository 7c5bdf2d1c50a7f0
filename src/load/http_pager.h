#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <unordered_set>

#include "base/diagnostic.h"
#include "base/http.h"
#include "base/text.h"
#include "load/settings.h"

namespace lauter::load {

/// What one answer held.
struct Page {
  const std::string& url;
  const HttpResponse& answer;
  std::int64_t records = 0;
  /// The same for two pages with the same records, in whatever order.
  std::uint64_t fingerprint = 0;
};

/// Knows the address of each page of one item, and whether the pages that came are all there are.
class Pager {
 public:
  /// `source` must outlive it. `first` is the address that the settings give.
  Pager(const HttpSource& source, std::string first);

  std::string first() const;
  /// Takes each page in turn, and gives the address of the next, or empty text after the last. Throws if the
  /// pages go round in circles, or end before they said they would.
  std::string next(const Page& page);

 private:
  bool is_counted() const;
  std::string at(std::string_view value) const;
  /// The text of a string or a number in the page; empty for null or false, and nothing if it is absent.
  static std::optional<std::string> scalar_at(const Page& page, const std::optional<JsonPath>& path);

  void read_total(const Page& page);
  void read_more(const Page& page);
  std::string next_by_count(const Page& page) const;
  std::string next_by_pointer(const Page& page) const;
  /// The pages or records so far, whichever the total counts.
  std::int64_t progress() const;
  bool has_reached_total() const { return total_ && progress() >= *total_; }
  void check_complete() const;
  void check_only_page(const Page& page) const;
  void check_page_without_paging(const Page& page) const;
  Error failure(std::string_view code, std::string_view problem) const;

  const HttpSource& source_;
  const Paging& paging_;
  std::string first_;
  std::int64_t pages_ = 0;
  std::int64_t records_ = 0;
  std::int64_t empty_pages_in_a_row_ = 0;
  std::optional<std::int64_t> total_;
  /// What the last page with the flag said.
  std::optional<bool> more_;
  StringSet seen_urls_;
  std::unordered_set<std::uint64_t> seen_records_;
};

}  // namespace lauter::load
