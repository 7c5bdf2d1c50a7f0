#pragma once

#include <string>
#include <utility>
#include <vector>

#include "warehouse/engine.h"

namespace lauter::warehouse::postgres {

const Engine& engine();

/// An output of type `postgres`.
class Profile final : public Credentials {
 public:
  explicit Profile(const Value& output);

  const Engine& engine() const override { return postgres::engine(); }
  const std::string& database() const override { return database_; }
  const std::string& schema() const override { return schema_; }
  Value target_fields() const override { return shown_.deep_copy(); }
  /// None: the password goes to libpq and nowhere else. Masking it would garble every log in which it is
  /// also an ordinary word, such as the name of the user.
  std::vector<std::string> secrets() const override { return {}; }
  std::unique_ptr<Database> open() const override;

  /// libpq's keywords and their values.
  std::vector<std::pair<std::string, std::string>> parameters;
  /// As written in SQL; empty to stay the user who logged in.
  std::string role;
  /// As the server's setting takes it; empty for the server's own.
  std::string search_path;
  /// How often a failed attempt to connect is repeated.
  std::int64_t retries = 0;

 private:
  std::string database_;
  std::string schema_;
  Value shown_;
};

}  // namespace lauter::warehouse::postgres
