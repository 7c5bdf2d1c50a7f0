#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <string>

#include "load/load.h"
#include "run/task.h"

namespace lauter::run {

/// Loads source tables, and keeps the other outputs that they read from open meanwhile. Thread-safe.
class Loader {
 public:
  /// Both must outlive it.
  Loader(Run& run, project::Progress& progress) : run_(run), progress_(progress) {}

  /// The task's node must be one that load::is_loaded(). If the run audits it, the audit publishes the load
  /// later, and the loader must live until then.
  void load(Task& task);

 private:
  struct Output {
    std::unique_ptr<const warehouse::Credentials> credentials;
    warehouse::ConnectionPool pool{*credentials};
  };

  load::Request request_for(const Node& source);
  load::Upstream connect(const std::string& output);

  Run& run_;
  project::Progress& progress_;
  std::mutex mutex_;
  /// By name, or by path for a file, which a process may open only once.
  std::map<std::string, Output> outputs_;
};

}  // namespace lauter::run
