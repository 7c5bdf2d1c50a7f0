#pragma once

#include <map>
#include <mutex>
#include <string_view>

#include "run/run.h"

namespace lauter::run {

/// Whether `sql` may leave a temporary object or a setting on its connection.
bool leaves_state_on_connection(std::string_view sql);

/// Connections that wait between building a candidate and publishing it, so that what a pre-hook has set up
/// on one is still there for the post-hooks. Thread-safe.
class KeptConnections {
 public:
  /// Takes the session's connection, unless too many wait already.
  void keep(NodeId node, context::Session& session);
  /// False if none is kept for the node.
  bool give_back(NodeId node, context::Session& session);
  void release(NodeId node);
  void release_all();

 private:
  std::mutex mutex_;
  std::map<NodeId, warehouse::ConnectionPool::Lease> leases_;
};

}  // namespace lauter::run
