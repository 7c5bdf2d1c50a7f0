#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>

namespace lauter::tables {

/// Cuts a stream of JSON into its records, which it does not check.
class JsonSplitter {
 public:
  enum class Layout : std::uint8_t {
    /// A record on each line that is not blank.
    Lines,
    /// The items of lists, or objects one after another, with line breaks anywhere.
    Values,
  };
  using Sink = std::function<void(std::string_view record, std::int64_t line)>;

  JsonSplitter(Layout layout, Sink sink, std::int64_t first_line = 1)
      : layout_(layout), sink_(std::move(sink)), line_(first_line) {}

  /// Both throw "invalid-json" if the records cannot be told apart from there on: see line().
  void add(std::string_view piece);
  void finish();
  std::int64_t line() const { return record_.empty() ? line_ : record_line_; }

 private:
  void add_lines(std::string_view piece);
  void add_letter(char letter);
  void end_record();

  Layout layout_;
  Sink sink_;
  std::int64_t line_;
  std::int64_t record_line_ = line_;
  std::string record_;
  bool is_at_start_ = true;
  bool is_in_list_ = false;
  bool is_in_string_ = false;
  bool is_escaped_ = false;
  std::int64_t depth_ = 0;
};

}  // namespace lauter::tables
