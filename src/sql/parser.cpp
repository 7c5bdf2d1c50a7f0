#include "sql/parser.h"

#include <fmt/format.h>

#include <utility>

#include "base/json.h"
#include "base/text.h"
#include "sql/tree.h"
#include "warehouse/dialect.h"
#include "warehouse/scratch.h"

namespace lauter::sql {
namespace {

/// Operators that the parser lacks, and ones of the same length that read the same columns.
constexpr std::pair<std::string_view, std::string_view> respellings[] = {
    {"#>", "->"}, {"#-", "->"}, {"?|", "||"}, {"?&", "||"}, {" ? ", " ^ "}};

Value serialize(warehouse::Connection& scratch, std::string_view query) {
  const std::string call = fmt::format("select json_serialize_sql({}, skip_null := true, skip_empty := true)",
                                       warehouse::string_literal(query));
  try {
    // An infinite constant is written as a bare word, which is no JSON.
    return parse_json(replace_all(scratch.query({call}).rows.at(0).at(0).as_string(), ":Infinity", ":0"));
  } catch (const Error& error) {
    throw Error("unreadable-sql", error.what());
  }
}

}  // namespace

Parser::Parser()
    : credentials_(warehouse::scratch_credentials(folder_.path())), database_(credentials_->open()) {
  // The callers' threads do the work, and waking others for it would take longer.
  database_->connect()->execute("set threads = 1");
}

Parser::~Parser() = default;

std::unique_ptr<warehouse::Connection> Parser::take_connection() const {
  if (const std::lock_guard lock(mutex_); !idle_.empty()) {
    std::unique_ptr<warehouse::Connection> connection = std::move(idle_.back());
    idle_.pop_back();
    return connection;
  }
  std::unique_ptr<warehouse::Connection> connection = database_->connect();
  connection->execute("pragma disable_optimizer");
  return connection;
}

Value Parser::parse(std::string_view query) const {
  std::unique_ptr<warehouse::Connection> scratch = take_connection();
  Value reply = serialize(*scratch, query);
  if (reply.get("error").truthy()) {
    std::string respelled(query);
    for (const auto& [from, to] : respellings) respelled = replace_all(respelled, from, to);
    if (respelled != query) reply = serialize(*scratch, respelled);
  }
  {
    const std::lock_guard lock(mutex_);
    idle_.push_back(std::move(scratch));
  }
  if (text_of(reply, "error_type") == "parser") {
    throw Error("unreadable-sql", std::string(text_of(reply, "error_message")));
  }
  const auto statements = reply.get("statements").items();
  if (statements.size() != 1) throw Error("unreadable-sql", "it is not a single query with fixed columns");
  return statements.front().get("node");
}

}  // namespace lauter::sql
