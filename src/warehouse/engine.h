#pragma once

#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/object.h"
#include "base/value.h"
#include "warehouse/connection.h"
#include "warehouse/dialect.h"
#include "warehouse/relation.h"

namespace lauter::warehouse {

class Credentials;
class Engine;
class MethodHost;

/// What an engine's own `adapter` method has to work with.
struct MethodCall {
  const Args& args;
  const Credentials& credentials;
  /// Runs SQL on the calling task's connection, without beginning a transaction.
  std::function<QueryResult(std::string_view sql)> query;
  MethodHost& host;
};

/// A member of `adapter` that only this engine has.
struct AdapterMethod {
  std::string_view name;
  Value (*call)(const MethodCall& call);
};

/// A source table, as far as it bears on where its rows are.
struct SourceDescription {
  std::string_view name;
  /// A list.
  Value tags;
  /// A dict: the table's `meta`, with the keys of its config that dbt does not know laid over it.
  Value properties;
};

/// One output of a profile, checked and with its defaults filled in. Immutable. Making one touches
/// neither the warehouse nor a client library.
class Credentials {
 public:
  virtual ~Credentials() = default;

  virtual const Engine& engine() const = 0;
  /// The defaults for nodes.
  virtual const std::string& database() const = 0;
  virtual const std::string& schema() const = 0;
  /// A new dict of the engine's fields of `target`, with `database` and `schema` and without secrets.
  virtual Value target_fields() const = 0;

  /// Whether statements may be grouped in transactions.
  virtual bool uses_transactions() const;
  /// Passwords and the like, which no log may show.
  virtual std::vector<std::string> secrets() const = 0;
  /// For an embedded engine, how another process opens the same warehouse while ours is closed: a dict of
  /// `path` (empty if the data is in memory, and closing would lose it), `config` (a dict), `statements`
  /// (to run first; they may hold secrets) and `module_paths`. Undefined for any other engine.
  virtual Value handover() const { return {}; }

  /// Throws a "cannot-connect" Error.
  virtual std::unique_ptr<Database> open() const = 0;
};

/// What profiles, configs and sources may write for `database` and `schema`, such as `catalog`.
struct NameAliases {
  std::string_view database = "database";
  std::string_view schema = "schema";
};

/// A kind of warehouse. Each subfolder defines `const Engine& lauter::warehouse::<folder>::engine()`.
class Engine {
 public:
  virtual ~Engine() = default;

  /// A profile's `type`, and the folder of the engine's macros.
  virtual std::string_view name() const = 0;
  /// What dispatch tries before "default", best first; name() leads.
  virtual std::span<const std::string_view> dispatch_prefixes() const = 0;
  virtual const Dialect& dialect() const = 0;
  virtual NameAliases name_aliases() const { return {}; }
  /// False for those of warehouse/offline_engines.h.
  virtual bool can_connect() const { return true; }

  /// `output` is the rendered dict of a profile's output; `type`, `threads` and unknown keys are passed
  /// over. Throws an "invalid-profile" or "unsupported" Error, which has no span.
  virtual std::unique_ptr<const Credentials> read_credentials(const Value& output) const = 0;

  /// An output as it should be for a warehouse that is only read.
  virtual Value for_reading(const Value& output) const { return output; }

  /// The relation that a source reads from, given the one that its names make.
  virtual Relation source_relation(Relation named, const SourceDescription& source) const;
  virtual std::span<const AdapterMethod> adapter_methods() const { return {}; }
};

/// Every engine in this build. The build generates the definition.
std::span<const Engine* const> engines();

/// The engine for a profile's `type`. For a type that has none, it is one that cannot connect.
const Engine& find_engine(std::string_view name);

}  // namespace lauter::warehouse
