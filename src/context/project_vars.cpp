#include "context/project_vars.h"

#include "base/digest.h"

namespace lauter::context {

Value merge_vars(std::string_view name, const Value& own_vars, const Value& root_vars) {
  Value merged = Value::dict();
  for (const Value& layer : {own_vars, own_vars.get(name), root_vars, root_vars.get(name)}) {
    if (layer.is_dict()) merged.as_dict().update(layer.as_dict());
  }
  return merged;
}

Value declared_vars(const project::Settings& settings, const project::Package& package) {
  return merge_vars(package.name, package.vars, settings.root().vars);
}

Value var_digests(const project::Settings& settings) {
  constexpr std::size_t kept_digits = 16;
  Value by_package = Value::dict();
  for (const project::Package& package : settings.packages) {
    const Value vars = declared_vars(settings, package);
    Value digests = Value::dict();
    for (const auto& [name, value] : vars.entries()) {
      // With the names in it, a digest cannot be looked up in a table of common values.
      const std::string text = Value::tuple({settings.root().name, name, value}).repr();
      digests.as_dict().set(name.str(), sha256_hex(text).substr(0, kept_digits));
    }
    by_package.as_dict().set(package.name, std::move(digests));
  }
  return by_package;
}

}  // namespace lauter::context
