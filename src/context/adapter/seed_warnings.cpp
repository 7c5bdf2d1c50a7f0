#include "context/adapter/seed_warnings.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.h"

namespace lauter::context {
namespace {

using Oddity = SeedColumn::Oddity;

/// The message takes the cell, and the hint the column's name.
struct OddityWording {
  Oddity oddity;
  std::string_view code;
  std::string_view message;
  std::string_view hint;
};

constexpr OddityWording oddity_wordings[] = {
    {Oddity::Code, "seed-leading-zeros", "is read as text, so that '{}' keeps its leading zeros",
     "dbt would drop them; choose with `column_types: {{{}: varchar}}`, or `integer`"},
    {Oddity::LostZeros, "seed-leading-zeros", "is read as numbers, so '{}' loses its leading zeros",
     "to keep them, set `column_types: {{{}: varchar}}`"},
    {Oddity::DecimalComma, "seed-decimal-comma",
     "is read as numbers with a decimal comma, and points between thousands, such as '{}'",
     "dbt would misread them; write a decimal point, or set `column_types: {{{}: varchar}}` if they are "
     "text"},
    {Oddity::Trimmings, "seed-number-as-text", "is read as text, as by dbt, since '{}' is not a plain number",
     "write numbers as in -1200.5, or set `column_types: {{{}: varchar}}`"},
    {Oddity::MixedUnits, "seed-mixed-units",
     "is read as text, since not all its numbers have the unit of '{}'",
     "dbt would drop the units; put them in a column of their own, or set `column_types: {{{}: varchar}}`"},
    {Oddity::KeptApart, "seed-kept-as-text",
     "is read as text, since a number or a timestamp could not keep '{}' apart from other values",
     "dbt would make such values equal; choose with `column_types: {{{}: varchar}}`, or another type"},
    {Oddity::StrayCommas, "seed-stray-commas",
     "is read as text, since the commas in '{}' do not make a number",
     "dbt would drop them; set `column_types: {{{}: varchar}}`"},
    {Oddity::LongAmount, "seed-long-number", "is read as exact decimals, since a float would round '{}'",
     "dbt would round it; set its type, as in `column_types: {{{}: \"decimal(38, 2)\"}}`"},
    {Oddity::TimeOffset, "seed-time-offset", "is read as times in UTC, to which '{}' is converted",
     "dbt's adapters differ here; to store a zone, set `column_types: {{{}: timestamptz}}`"},
};

void warn_of_seed(EventSink& events, const Error& warning) {
  events.warn("LauterSeedOddity", warning.diagnostic());
}

std::string_view delimiter_name(std::string_view delimiter) {
  if (delimiter == "\t") return "tabs";
  if (delimiter == "|") return "bars";
  return delimiter == ";" ? "semicolons" : "commas";
}

void warn_of_layout(const SeedFile& file, EventSink& events) {
  const tables::CsvLayout& layout = file.layout();
  if (layout.dialect.delimiter != file.spec().delimiter) {
    warn_of_seed(
        events,
        Error("seed-delimiter",
              fmt::format("this seed is read as separated by {}, although its delimiter is {}",
                          delimiter_name(layout.dialect.delimiter), Value(file.spec().delimiter).repr()))
            .at(file.line_at(layout.header_begin))
            .hint(fmt::format("set `delimiter: \"{}\"` in the seed's config, as dbt needs",
                              layout.dialect.delimiter == "\t" ? "\\t" : layout.dialect.delimiter)));
  }
  if (!file.title().empty()) {
    warn_of_seed(events,
                 Error("seed-title", "this line is read as the header, and the title above it is skipped")
                     .at(file.line_at(layout.header_begin))
                     .hint("delete the lines above the column names, as dbt needs"));
  }
  if (layout.is_in_doubt && file.names().size() > 2) {
    warn_of_seed(events,
                 Error("seed-title", "this line is read as the header, although it looks like a title")
                     .at(file.line_at(layout.header_begin))
                     .hint("delete the lines above the column names, or name every column"));
  }
  const auto padded =
      std::ranges::find_if(file.names(), [](const std::string& name) { return trim(name) != name; });
  if (padded != file.names().end()) {
    warn_of_seed(events, Error("seed-padded-name",
                               fmt::format("the name '{}' keeps the spaces around it, as in dbt", *padded))
                             .at(file.line_at(layout.header_begin))
                             .hint("take the spaces out of the header"));
  }
}

void warn_of_rows(const SeedFile& file, EventSink& events) {
  const auto warn = [&](const SeedFile::OddRows& rows, std::string_view code, std::string message,
                        std::string hint) {
    if (rows.count > 0)
      warn_of_seed(events,
                   Error(code, std::move(message)).at(file.line_at(rows.first_offset)).hint(std::move(hint)));
  };
  warn(file.empty_rows(), "seed-empty-rows",
       fmt::format("this seed has {} with every cell empty, {}", plural(file.empty_rows().count, "blank row"),
                   file.skips_empty_rows() ? "left out of the table" : "loaded as nulls"),
       "delete such rows; if a row of nulls is meant, write `null` in a column of numbers or dates");
  warn(file.short_rows(), "seed-short-rows",
       fmt::format("this seed has {} with too few values, whose last columns are null",
                   plural(file.short_rows().count, "row")),
       fmt::format("give every row {} values, even if some are empty", file.names().size()));
  warn(file.header_like_rows(), "seed-second-header",
       "this row is loaded as data, although it could be a second header row",
       "delete it if it is; or else give its columns a text type in `column_types`");
  warn(file.total_rows(), "seed-totals", "this row is loaded as data, although it looks like a row of totals",
       "delete it if models add up the other rows");
}

}  // namespace

void warn_of_seed_oddities(const SeedFile& file, EventSink& events) {
  warn_of_layout(file, events);
  warn_of_rows(file, events);
  for (std::size_t at = 0; at < file.names().size(); ++at) {
    const auto [oddity, cell] = file.columns()[at].oddity();
    if (oddity == Oddity::None) continue;
    const OddityWording& wording = *std::ranges::find(oddity_wordings, oddity, &OddityWording::oddity);
    const std::string& name = file.names()[at];
    warn_of_seed(events,
                 Error(wording.code, fmt::format("the column '{}' of {} {}", name, file.spec().shown_path,
                                                 fmt::format(fmt::runtime(wording.message), cell)))
                     .hint(fmt::format(fmt::runtime(wording.hint), name)));
  }
}

}  // namespace lauter::context
