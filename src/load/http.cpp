#include <fmt/format.h>

#include <algorithm>

#include "base/url.h"
#include "load/http_answer.h"
#include "load/http_client.h"
#include "load/http_pager.h"
#include "load/json_part.h"
#include "load/junk.h"
#include "load/sources.h"

namespace lauter::load {
namespace {

std::uint64_t fingerprint_of(std::span<const std::string> records) {
  std::uint64_t sum = 0;
  for (const std::string& record : records) sum += std::hash<std::string>()(record);
  return sum;
}

/// Throws if a page has brought new columns, and none of the `known` ones that earlier pages had. A table
/// would show that too, but the first load has none.
void refuse_foreign_page(std::string_view name, std::span<const std::string> records,
                         std::span<const PartColumn> known, std::span<const TypedColumn> declared) {
  tables::RecordParser parser;
  std::vector<std::string> keys;
  for (const std::string& record : records) {
    if (!is_json(record) || !trim(record).starts_with('{')) continue;
    keys.clear();
    for (const tables::JsonField& field : parser.parse(record)) {
      if (std::ranges::contains(known, field.name, &PartColumn::name) ||
          std::ranges::contains(declared, field.name, &TypedColumn::name))
        return;
      keys.emplace_back(field.name);
    }
  }
  throw foreign_rows(name, keys, "the pages before it");
}

std::unique_ptr<Part> read_item(Workspace& work, const HttpSource& source, Placeholders placeholders) {
  HttpClient client(work, source, placeholders);
  auto part = std::make_unique<JsonPart>(work, shown_url(client.first_url()));
  part->item = placeholders.item;
  if (!source.item_column.empty()) part->add_constant(source.item_column, part->item);
  std::vector<std::string> records;
  part->on_record = [&](std::string_view record) { records.emplace_back(record); };
  Pager pager(source, client.first_url());
  std::int64_t number = 0;
  for (std::string url = pager.first(); !url.empty();) {
    const HttpResponse answer = client.get(url);
    const std::string name = fmt::format("{} (page {})", shown_url(url), ++number);
    const std::size_t known = part->columns.size();
    records.clear();
    part->continue_in(name);
    if (has_json_lines(answer, source.records)) {
      part->add_stream(tables::JsonSplitter::Layout::Lines,
                       [&](const PieceSink& sink) { sink(answer.body); });
    } else if (answer.status != 204) {
      part->add_document(answer.body, source.records);
    }
    if (known > 0 && part->columns.size() > known)
      refuse_foreign_page(name, records, std::span(part->columns).first(known), work.settings.declared);
    url = pager.next({url, answer, std::ssize(records), fingerprint_of(records)});
  }
  part->on_record = nullptr;
  part->finish();
  return part;
}

Parts read_items(Workspace& work, const HttpSource& source, const Cursor& cursor) {
  Parts parts;
  for (const std::string& item : source.items)
    parts.push_back(read_item(work, source, {work.settings.places, item, cursor.start(item)}));
  return parts;
}

}  // namespace

Parts read_http(Workspace& work, const HttpSource& source, const Cursor& cursor) {
  if (source.server.empty()) return read_items(work, source, cursor);
  ProcessSpec spec{.arguments = {}, .folder = work.root, .ends_its_children = true};
  for (const Value& argument : source.server)
    spec.arguments.push_back(Placeholders{work.settings.places}.fill(argument, "from.http.serve"));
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
