#include "tables/json_text.h"

#include <simdjson.h>

#include <deque>

#include "base/diagnostic.h"
#include "base/text.h"

namespace lauter::tables {
namespace {

namespace ondemand = simdjson::ondemand;

constexpr int deepest_json = 500;

[[noreturn]] void not_json(std::string_view why) { throw Error("invalid-json", std::string(why)); }

/// A number, true, false or null. Python also writes NaN and Infinity.
std::string_view checked_token(ondemand::value& value) {
  const std::string_view token = trim(value.raw_json_token());
  if (Reading unused; read_short_number(token, unused)) return token;
  const std::optional<Number> number = parse_number(token);
  if (number ? number->is_strict
             : token == "null" || token == "true" || token == "false" || !special_float(token).empty()) {
    return token;
  }
  not_json("it is not valid JSON: a value is neither a string, a number, true, false nor null");
}

/// Checks a value to its depths, and appends it without white space.
void append_compact(ondemand::value value, std::string& out, int depth) {
  if (depth > deepest_json) not_json("its JSON is nested more than 500 deep");
  const char first = value.raw_json_token().front();
  if (first == '"') {
    out += trim(value.raw_json_token());
    value.get_string().value();
  } else if (first == '{') {
    out += '{';
    for (ondemand::field field : value.get_object()) {
      out.append(trim(field.key_raw_json_token())) += ':';
      field.unescaped_key().value();
      append_compact(field.value(), out, depth + 1);
      out += ',';
    }
    if (out.back() == ',') out.pop_back();
    out += '}';
  } else if (first == '[') {
    out += '[';
    for (ondemand::value item : value.get_array()) {
      append_compact(item, out, depth + 1);
      out += ',';
    }
    if (out.back() == ',') out.pop_back();
    out += ']';
  } else if (const std::string_view token = checked_token(value); special_float(token).empty()) {
    out += token;
  } else {
    // No engine's JSON has such a number.
    out.append("\"").append(token) += '"';
  }
}

[[noreturn]] void refuse(const simdjson::simdjson_error& error) {
  if (error.error() == simdjson::UTF8_ERROR) not_json("it is not UTF-8");
  not_json("it is not valid JSON");
}

/// Within a list, so that a scalar is a value like any other.
simdjson::padded_string in_list(std::string_view text) { return "[" + std::string(text) + "]"; }

}  // namespace

struct RecordParser::State {
  ondemand::parser parser;
  std::string padded;
  std::vector<JsonField> fields;
  std::deque<std::string> nested;
};

RecordParser::RecordParser() : state_(std::make_unique<State>()) {}
RecordParser::~RecordParser() = default;

const std::vector<JsonField>& RecordParser::parse(std::string_view record) {
  auto& [parser, padded, fields, nested] = *state_;
  if (padded.size() < record.size() + simdjson::SIMDJSON_PADDING)
    padded.resize(2 * record.size() + simdjson::SIMDJSON_PADDING);
  record.copy(padded.data(), record.size());
  fields.clear();
  if (!nested.empty()) nested.clear();
  if (!trim(record).starts_with('{'))
    not_json(is_json(record) ? "it is not a JSON object" : "it is not valid JSON");
  try {
    ondemand::document document = parser.iterate(padded.data(), record.size(), padded.size());
    for (ondemand::field field : document.get_object()) {
      const std::string_view name = field.unescaped_key();
      ondemand::value& value = field.value();
      const char first = value.raw_json_token().front();
      if (first == '"') {
        fields.push_back({name, value.get_string(), Form::Quoted});
      } else if (first == '{' || first == '[') {
        append_compact(value, nested.emplace_back(), 1);
        fields.push_back({name, nested.back(), Form::Literal});
      } else {
        const std::string_view token = checked_token(value);
        fields.push_back({name, token == "null" ? std::string_view() : token, Form::Literal});
      }
    }
    if (!document.at_end()) not_json("it is not valid JSON: more follows the object");
  } catch (const simdjson::simdjson_error& error) {
    refuse(error);
  }
  return fields;
}

bool is_json(std::string_view text) {
  try {
    return find_json(text, {}).has_value();
  } catch (const Error&) {
    return false;
  }
}

bool has_nul_escape(std::string_view text) {
  return text.contains("\\u0000") && replace_all(text, R"(\\)", "__").contains("\\u0000");
}

std::optional<std::string_view> find_json(std::string_view text, const JsonPath& path) {
  const simdjson::padded_string padded = in_list(text);
  ondemand::parser parser;
  try {
    ondemand::document document = parser.iterate(padded);
    std::string compact;
    int values = 0;
    for (ondemand::value value : document.get_array()) {
      append_compact(value, compact, 0);
      ++values;
    }
    if (values != 1 || !document.at_end()) not_json("it is not valid JSON");

    std::string pointer = "/0";
    for (const std::string& step : path)
      pointer += "/" + replace_all(replace_all(step, "~", "~0"), "/", "~1");
    ondemand::value found;
    if (document.at_pointer(pointer).get(found) != simdjson::SUCCESS) return std::nullopt;
    const std::string_view raw = trim(found.raw_json().value());
    return text.substr(static_cast<std::size_t>(raw.data() - padded.data() - 1), raw.size());
  } catch (const simdjson::simdjson_error& error) {
    refuse(error);
  }
}

}  // namespace lauter::tables
