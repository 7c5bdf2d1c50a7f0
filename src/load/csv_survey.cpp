#include "load/csv_survey.h"

#include <array>
#include <atomic>

#include "base/file_streams.h"
#include "base/parallel.h"
#include "base/text.h"
#include "tables/stretches.h"

namespace lauter::load {
namespace {

/// Within the reader's own limit.
constexpr std::size_t longest_regular_line = 1 << 20;

struct Irregular {};

/// Tallies the lines of one stretch. Throws Irregular.
class RegularLines {
 public:
  RegularLines(const CsvHeader& header, Form form, const Spelling& spelling, bool has_crlf)
      : survey{std::vector<Tally>(header.names.size())},
        form_(form),
        spelling_(spelling),
        delimiter_(header.options.get("delim").str().front()),
        quote_(header.options.get("quote").str().front()),
        line_end_(has_crlf ? "\r\n" : "\n") {
    for (const char letter : {delimiter_, quote_, '\r', '\n', '\0'})
      stops_field_[static_cast<unsigned char>(letter)] = true;
  }

  void add(std::string_view piece) {
    if (!unfinished_.empty()) {
      const std::size_t end = piece.find('\n');
      unfinished_ += piece.substr(0, end == std::string_view::npos ? end : end + 1);
      if (unfinished_.size() > longest_regular_line) throw Irregular();
      if (end == std::string_view::npos) return;
      add_lines(unfinished_);
      piece.remove_prefix(end + 1);
    }
    const std::size_t whole = piece.rfind('\n') + 1;
    add_lines(piece.substr(0, whole));
    unfinished_ = piece.substr(whole);
  }

  void finish() {
    if (!unfinished_.empty()) add(line_end_);
  }

  CsvSurvey survey;
  /// Whether the next line is no row, and is only checked.
  bool is_at_header = false;

 private:
  /// `lines` ends in a line feed, which stops every scan.
  void add_lines(std::string_view lines) {
    if (find_invalid_utf8(lines) != std::string_view::npos) throw Irregular();
    for (const char* at = lines.begin(); at != lines.end(); at += line_end_.size()) {
      const bool is_blank = *at == line_end_.front() && survey.tallies.size() > 1 && !is_at_header;
      if (!is_blank) add_row(at);
      if (*at != line_end_.front() || at[line_end_.size() - 1] != '\n') throw Irregular();
    }
  }

  void add_row(const char*& at) {
    std::size_t bytes = 0;
    for (Tally& tally : survey.tallies) {
      if (&tally != survey.tallies.data() && *at++ != delimiter_) throw Irregular();
      const std::string_view cell = *at == quote_ ? take_quoted(at) : take_bare(at);
      bytes += cell.size();
      if (!is_null(cell) && !is_at_header) tally.add(cell, form_, spelling_);
    }
    if (bytes == 0) throw Irregular();
    if (!std::exchange(is_at_header, false)) ++survey.rows;
  }

  std::string_view take_bare(const char*& at) const {
    const char* const start = at;
    const char* end = at;
    while (!stops_field_[static_cast<unsigned char>(*end)]) ++end;
    at = end;
    return end == start ? std::string_view() : std::string_view(start, end);
  }

  std::string_view take_quoted(const char*& at) {
    unquoted_.clear();
    while (true) {
      unquoted_ += take_bare(++at);
      if (*at == quote_) {
        if (*++at != quote_) return unquoted_;
      } else if (*at != delimiter_) {
        throw Irregular();
      }
      unquoted_ += *at;
    }
  }

  Form form_;
  const Spelling& spelling_;
  char delimiter_;
  char quote_;
  std::string_view line_end_;
  std::array<bool, 256> stops_field_{};
  std::string unfinished_;
  std::string unquoted_;
};

}  // namespace

std::optional<CsvSurvey> survey_regular_csv(Workspace& work, const std::string& path, const CsvHeader& header,
                                            Form form, const Spelling& spelling) {
  if (!header.is_usual) return std::nullopt;
  const std::string start = read_file_start(path, longest_regular_line);
  const bool has_crlf = start.find("\r\n") < start.find('\n');
  std::vector<tables::Stretch> stretches = tables::stretches_of(path);
  if (start.starts_with("\xEF\xBB\xBF")) stretches.front().begin = 3;

  std::vector<CsvSurvey> surveys(stretches.size());
  std::atomic<std::int64_t> counted = 0;
  std::atomic<bool> is_regular = true;
  parallel_for(stretches.size(), [&](std::size_t nth) {
    RegularLines lines(header, form, spelling, has_crlf);
    lines.is_at_header = nth == 0 && header.lines == 1;
    const auto add = [&](std::string_view piece) {
      if (!is_regular) throw Irregular();
      const std::int64_t before = lines.survey.rows;
      lines.add(piece);
      counted += lines.survey.rows - before;
      work.count_read(lines.survey.rows - before);
    };
    try {
      read_pieces(path, add, stretches[nth].begin, stretches[nth].end);
      lines.finish();
      surveys[nth] = std::move(lines.survey);
    } catch (const Irregular&) {
      is_regular = false;
    }
  });
  if (!is_regular) {
    work.count_read(-counted);
    return std::nullopt;
  }

  CsvSurvey all{std::vector<Tally>(header.names.size())};
  for (const CsvSurvey& survey : surveys) {
    all.rows += survey.rows;
    for (std::size_t at = 0; at < all.tallies.size(); ++at) all.tallies[at].add(survey.tallies[at]);
  }
  work.count_read(all.rows - counted);
  return all;
}

}  // namespace lauter::load
