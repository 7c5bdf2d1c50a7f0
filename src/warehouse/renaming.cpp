#include "warehouse/renaming.h"

#include <algorithm>
#include <functional>
#include <set>
#include <vector>

#include "base/regex.h"
#include "warehouse/bindings.h"
#include "warehouse/tokens.h"

namespace lauter::warehouse {
namespace {

using Pieces = std::vector<std::string_view>;

bool spells(std::string_view token, std::string_view name, const Dialect& dialect) {
  return equals_ignoring_case(token, name) || equals_ignoring_case(token, dialect.quote(name));
}

std::string bare_name(Relation relation) {
  relation.inclusion = {.database = false, .schema = false, .identifier = true};
  return relation.render();
}

std::string replace_tokens(std::string_view sql, const Relation& to,
                           const std::function<bool(const Pieces&, std::size_t)>& is_replaced) {
  const Pieces tokens = split_tokens(sql);
  std::string result;
  for (std::size_t at = 0; at < tokens.size(); ++at) {
    is_replaced(tokens, at) ? result.append(bare_name(to)) : result.append(tokens[at]);
  }
  return result;
}

/// A name, with all that qualifies it, that ends in a substitute's identifier.
struct Mention {
  std::size_t first;
  std::size_t last;
  std::string_view name;
  std::string_view alias;
};

std::string_view without_quotes(std::string_view token) {
  return token.size() > 1 && token[0] == '"' ? token.substr(1, token.size() - 2) : token;
}

/// Whether `name` stands by itself before a column, or for a whole row as in `to_json(orders)`.
bool uses_bare_name(const Tokens& tokens, std::string_view name, bool counts_rows) {
  for (std::size_t at = 0; at < tokens.size(); ++at) {
    const bool is_row = counts_rows && tokens[at - 1] == "(" && tokens[at + 1] == ")";
    const bool is_qualifier = tokens[at - 1] != "." && tokens[at + 1] == ".";
    if (!(is_row || is_qualifier) || !equals_ignoring_case(without_quotes(tokens[at]), name)) continue;
    const bool is_database = tokens[at + 3] == "." && tokens.is_any(at - 1, {"from", "join", "using", "into",
                                                                             "update", "table", "view"});
    if (is_row || !is_database) return true;
  }
  return false;
}

bool needs_alias(const Tokens& tokens, const Mention& table) {
  static const Words joins = {"join",  "inner",   "left", "right", "full", "cross",
                              "outer", "natural", "asof", "semi",  "anti", "positional"};
  static const Words clauses = {"on",     "using",       "where", "group",     "having", "window",
                                "order",  "qualify",     "limit", "offset",    "fetch",  "for",
                                "union",  "except",      "minus", "intersect", "select", "set",
                                "sample", "tablesample", "when",  "returning", "with",   "option"};
  const std::size_t before = table.first - 1;
  const std::size_t after = table.last + 1;
  const bool is_changed = tokens.is(before, "update") || tokens.is(before - 1, "delete from") ||
                          tokens.is(before - 1, "merge into");
  const bool is_joined = tokens.is_any(after, joins);
  const bool is_read =
      tokens.is_any(before, {"from", "join", "using", ","}) || (tokens[before] == "(" && is_joined);
  const bool is_bare =
      is_joined || tokens.is_any(after, clauses) || tokens.is_any(after, {"", ",", ")", ";"});
  return (is_changed || is_read) && is_bare && uses_bare_name(tokens, table.name, !is_changed);
}

}  // namespace

std::string rename_relation_in(std::string_view sql, const Relation& from, const Relation& to) {
  return replace_tokens(sql, to, [&](const Pieces& tokens, std::size_t at) {
    const auto is_at = [&](std::size_t back, const Relation::Part& part) {
      return at >= back && part && spells(tokens[at - back], *part, *from.dialect);
    };
    const auto has_dot = [&](std::size_t back) { return at > back && tokens[at - back] == "."; };
    return has_dot(1) && is_at(0, from.identifier) && is_at(2, from.schema) &&
           (!has_dot(3) || is_at(4, from.database));
  });
}

std::string rename_qualifier(std::string_view sql, std::string_view name, const Relation& to) {
  return replace_tokens(sql, to, [&](const Pieces& tokens, std::size_t at) {
    return at + 1 < tokens.size() && tokens[at + 1] == "." && spells(tokens[at], name, *to.dialect);
  });
}

void Substitutes::add(const Relation& substitute, const Relation& original) {
  originals_.emplace(to_lower(substitute.identifier.value_or("")),
                     Original{original.identifier.value_or(""), bare_name(original)});
}

std::optional<std::string> Substitutes::with_aliases(std::string_view sql) const {
  if (originals_.empty()) return std::nullopt;
  const Tokens tokens(sql, {.dollar_strings = true});
  std::vector<Mention> mentions;
  std::set<std::string_view> aliased;
  for (std::size_t at = 0; at < tokens.size(); ++at) {
    const auto found = originals_.find(to_lower(without_quotes(tokens[at])));
    if (found == originals_.end()) continue;
    Mention mention{at, at, found->second.name, found->second.alias};
    while (tokens[mention.first - 1] == "." && tokens.is_name(mention.first - 2)) mention.first -= 2;
    if (needs_alias(tokens, mention)) {
      aliased.insert(mention.name);
    } else if (tokens[at + 1] != ".") {
      continue;
    }
    mentions.push_back(mention);
  }
  if (aliased.empty()) return std::nullopt;

  std::string result;
  std::size_t done = 0;
  for (const Mention& mention : mentions) {
    if (!aliased.contains(mention.name)) continue;
    // An alias hides the table's own name, so that can no longer stand before a column.
    const bool is_qualifier = tokens[mention.last + 1] == ".";
    const std::size_t kept = is_qualifier ? tokens.begin_of(mention.first) : tokens.end_of(mention.last);
    result.append(sql.substr(done, std::max(kept, done) - done))
        .append(is_qualifier ? "" : " as ")
        .append(mention.alias);
    done = tokens.end_of(mention.last);
  }
  return result.append(sql.substr(done));
}

std::string Substitutes::with_original_labels(std::string_view sql) const {
  static const Regex word(R"(\w+)");
  const auto original = [&](const RegexMatch& match) {
    const std::string_view name = match.group(0).value();
    const auto found = originals_.find(to_lower(name));
    if (found == originals_.end()) return std::string(name);
    return name == to_upper(name) ? to_upper(found->second.name) : found->second.name;
  };
  const Tokens tokens(sql, {.dollar_strings = true});
  std::string result;
  std::size_t done = 0;
  for (std::size_t at = 0; at < tokens.size(); ++at) {
    if (!tokens[at].starts_with('\'') || !(tokens.is(at + 1, "as") || tokens.is(at + 1, ": :"))) continue;
    if (tokens.is(at + 1, "as regclass") || tokens.is(at + 1, ": : regclass")) continue;
    result.append(sql.substr(done, tokens.begin_of(at) - done)).append(word.replace(tokens[at], original));
    done = tokens.end_of(at);
  }
  return result.append(sql.substr(done));
}

}  // namespace lauter::warehouse
