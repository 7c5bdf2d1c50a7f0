#include "load/csv_survey.h"

#include <atomic>

#include "base/file_streams.h"
#include "base/parallel.h"
#include "base/text.h"
#include "tables/stray_rows.h"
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
        header_(header),
        form_(form),
        spelling_(spelling),
        line_end_(has_crlf ? "\r\n" : "\n") {}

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

 private:
  /// `lines` ends in a line feed.
  void add_lines(std::string_view lines) {
    if (lines.empty()) return;
    if (find_invalid_utf8(lines) != std::string_view::npos || lines.contains('\0')) throw Irregular();
    tables::CsvReader reader(lines, header_.dialect);
    while (reader.next()) {
      if (!reader.row_text().empty() || survey.tallies.size() == 1) add_row(reader.fields());
    }
    if (reader.has_odd_quotes() || reader.has_quoted_line_breaks() || reader.has_odd_line_ends() ||
        reader.has_crlf() != (line_end_.size() == 2)) {
      throw Irregular();
    }
  }

  void add_row(TextRow cells) {
    if (cells.size() != survey.tallies.size() || !tables::sign_of_joined_file(cells, header_.written).empty())
      throw Irregular();
    std::size_t bytes = 0;
    Tally* tally = survey.tallies.data();
    for (const std::string_view cell : cells) {
      bytes += cell.size();
      if (!is_null(cell)) tally->add(cell, form_, spelling_);
      ++tally;
    }
    if (bytes == 0) throw Irregular();
    ++survey.rows;
  }

  const CsvHeader& header_;
  Form form_;
  const Spelling& spelling_;
  std::string_view line_end_;
  std::string unfinished_;
};

}  // namespace

std::optional<CsvSurvey> survey_regular_csv(Workspace& work, const std::string& path, const CsvHeader& header,
                                            Form form, const Spelling& spelling) {
  if (!header.is_usual) return std::nullopt;
  const std::string start = read_file_start(path, longest_regular_line);
  const bool has_crlf = start.find("\r\n") < start.find('\n');
  std::vector<tables::Stretch> stretches = tables::stretches_of(path);
  stretches.front().begin = header.rows_begin;

  std::vector<CsvSurvey> surveys(stretches.size());
  std::atomic<std::int64_t> counted = 0;
  std::atomic<bool> is_regular = true;
  parallel_for(stretches.size(), [&](std::size_t nth) {
    RegularLines lines(header, form, spelling, has_crlf);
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
