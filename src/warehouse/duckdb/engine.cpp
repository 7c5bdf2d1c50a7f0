#include <fmt/format.h>

#include "warehouse/duckdb/adapter_methods.h"
#include "warehouse/duckdb/external_source.h"
#include "warehouse/duckdb/profile.h"

namespace lauter::warehouse::duckdb {
namespace {

Dialect make_dialect() {
  constexpr auto enforced = ConstraintSupport::Enforced;
  Dialect dialect;
  dialect.relation_class = "DuckDBRelation";
  dialect.column_class = "DuckDBColumn";
  dialect.name_case = NameCase::Ignored;
  dialect.subquery_needs_alias = false;
  dialect.limits_string_sizes = false;
  dialect.incremental_strategies = {"append", "delete+insert", "merge", "microbatch", "insert_overwrite"};
  dialect.constraints = {enforced, enforced, enforced, enforced, enforced, false};
  dialect.integer_types = {"tinyint",   "smallint", "integer", "bigint", "hugeint", "utinyint",
                           "usmallint", "uinteger", "ubigint", "int1",   "int2",    "int4",
                           "int8",      "short",    "int",     "signed", "long"};
  dialect.float_types = {"real", "float", "float4", "float8", "double"};
  return dialect;
}

class DuckEngine final : public Engine {
 public:
  std::string_view name() const override { return name_; }
  std::span<const std::string_view> dispatch_prefixes() const override { return {&name_, 1}; }
  const Dialect& dialect() const override { return dialect_; }
  std::span<const AdapterMethod> adapter_methods() const override { return duckdb::adapter_methods(); }

  std::unique_ptr<const Credentials> read_credentials(const Value& output) const override {
    return std::make_unique<Profile>(output);
  }

  /// A file is opened read-only, so that other readers may keep it open. A database in memory cannot be, and
  /// an attachment may be one.
  Value for_reading(const Value& output) const override {
    const std::string_view path = output.get("path").string_or("");
    if (path.empty() || path.contains(':') || output.get("attach").truthy()) return output;
    const Value options = output.get("config_options").value_or(Value::dict()).deep_copy();
    if (!options.is_dict()) return output;
    options.as_dict().set("access_mode", "read_only");
    Value reading = output.deep_copy();
    reading.as_dict().set("config_options", options);
    return reading;
  }

  Relation source_relation(Relation named, const SourceDescription& source) const override {
    if (const Value& plugin = source.properties.get("plugin"); !plugin.is_missing()) {
      throw Error("unsupported",
                  fmt::format("source table '{}' is read by the Python plugin '{}', which lauter "
                              "does not run",
                              source.name, plugin.str()))
          .hint("give it an `external_location` that DuckDB can read instead");
    }
    named.external = external_location(named, source);
    return named;
  }

 private:
  std::string_view name_ = "duckdb";
  Dialect dialect_ = make_dialect();
};

}  // namespace

const Engine& engine() {
  static const DuckEngine instance;
  return instance;
}

}  // namespace lauter::warehouse::duckdb
