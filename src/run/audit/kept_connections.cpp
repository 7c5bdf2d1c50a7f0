#include "run/audit/kept_connections.h"

#include "warehouse/tokens.h"

namespace lauter::run {

bool leaves_state_on_connection(std::string_view sql) {
  const warehouse::Tokens tokens(sql, {.dollar_strings = true});
  for (std::size_t at = 0; at < tokens.size(); ++at) {
    const bool is_first = at == 0 || tokens[at - 1] == ";";
    if (is_first && (tokens.is_any(at, {"set", "use", "prepare"}) || tokens.is(at, "alter session")))
      return true;
    if (tokens.is_any(at, {"temp", "temporary", "pg_temp", "set_config"}) || tokens[at].starts_with('#'))
      return true;
  }
  return false;
}

void KeptConnections::keep(NodeId node, context::Session& session) {
  // A server admits only so many.
  constexpr std::size_t most_kept = 16;
  const std::scoped_lock lock(mutex_);
  if (leases_.size() >= most_kept) return;
  if (auto lease = session.hand_over_connection()) leases_.emplace(node, std::move(lease));
}

bool KeptConnections::give_back(NodeId node, context::Session& session) {
  const std::scoped_lock lock(mutex_);
  auto kept = leases_.extract(node);
  if (kept) session.take_over_connection(std::move(kept.mapped()));
  return !kept.empty();
}

void KeptConnections::release(NodeId node) {
  const std::scoped_lock lock(mutex_);
  leases_.erase(node);
}

void KeptConnections::release_all() {
  const std::scoped_lock lock(mutex_);
  leases_.clear();
}

}  // namespace lauter::run
