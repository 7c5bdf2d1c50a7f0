#include "parse/profiles.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>

#include "base/files.h"
#include "base/process.h"
#include "context/secrets.h"
#include "parse/fields.h"
#include "parse/parse.h"
#include "parse/project_config.h"
#include "parse/yaml_render.h"
#include "warehouse/engine.h"

namespace lauter::parse {
namespace {

/// YAML takes a password that starts with `*` for an alias, and one with `!` for a tag.
void hide_faulty_text(Diagnostic& diagnostic) {
  const std::string_view text = diagnostic.span.text();
  if (text.starts_with('*') || text.starts_with('!')) {
    diagnostic.message = fmt::format("this value starts with `{}`, but is no known {}", text[0],
                                     text[0] == '*' ? "alias" : "tag");
    diagnostic.hint = "quote it if it is text";
  } else if (text.size() > 1) {
    diagnostic.message = replace_all(diagnostic.message, text, "*****");
  }
}

/// A line of profiles.yml may hold a password, so errors name their line but do not show it.
Error without_snippet(Error error) {
  Diagnostic& diagnostic = error.diagnostic();
  if (diagnostic.span && file_name(diagnostic.span.file->path) == "profiles.yml") {
    if (diagnostic.code == "invalid-yaml") hide_faulty_text(diagnostic);
    error.note(fmt::format("in {}:{}", diagnostic.span.file->path, locate(diagnostic.span).line));
    diagnostic.span = {};
  }
  return error;
}

bool names_secret(std::string_view key) {
  const std::string name = to_lower(key);
  return name == "pass" ||
         std::ranges::any_of(Words{"password", "passphrase", "token", "secret", "private_key"},
                             [&](std::string_view word) { return name.contains(word); });
}

void register_secrets(const Value& value) {
  for (const Value& item : value.items()) register_secrets(item);
  for (const auto& [key, field] : value.entries()) {
    if (field.is_string() && names_secret(key.string_or(""))) context::add_secret(field.as_string());
    register_secrets(field);
  }
}

/// A filter may have turned a secret variable into a text that is not known as a secret yet.
void register_derived_secrets(const Value& written, const Value& rendered) {
  if (written.string_or("").contains(context::secret_prefix) && rendered.is_string())
    context::add_secret(rendered.as_string());
  for (std::size_t index = 0; index < written.items().size(); ++index)
    register_derived_secrets(written.items()[index], rendered.items()[index]);
  for (const auto& [key, field] : written.entries()) register_derived_secrets(field, rendered.get(key.str()));
}

/// The entry called `name`, of a mapping of profiles or of targets.
const Value& pick(const Fields& choices, std::string_view noun, const std::string& name,
                  std::string_view owner) {
  std::vector<std::string> names;
  for (const auto& [key, value] : choices.value().entries()) {
    if (key.str() == name) return value;
    if (key.str() != "config") names.push_back(key.str());
  }
  const std::vector<std::string_view> candidates(names.begin(), names.end());
  const std::string guess = did_you_mean(name, candidates);
  throw Error(fmt::format("unknown-{}", noun), fmt::format("{} has no {} named '{}'", owner, noun, name))
      .hint(!guess.empty()  ? guess
            : names.empty() ? "add it"
                            : "it has " + join(names, ", "));
}

std::string profile_name(const context::Invocation& invocation) {
  const Value name =
      invocation.options.get("profile").value_or(invocation.settings.root().config.get("profile"));
  if (name.truthy()) return name.str();
  throw Error("no-profile", "the project names no profile")
      .hint("add `profile: <name>` to dbt_project.yml, or pass --profile");
}

/// A password may look like Jinja by chance, and is then taken as it stands.
Value render_output(context::Scope& scope, const Fields& written) {
  Value output = Value::dict();
  for (const auto& [key, field] : written.value().entries()) {
    Value value = field.deep_copy();
    try {
      render_yaml(scope, written.document(), value);
    } catch (const Error&) {
      if (key.string_or("") != "password" || field.str().contains("env_var")) throw;
    }
    output.as_dict().set(key, std::move(value));
  }
  return output;
}

std::size_t read_threads(const project::Options& options, const Fields& output) {
  const std::string text = options.get("threads").value_or(output["threads"].value_or(1)).str();
  std::size_t threads = 0;
  const auto [end, failure] = std::from_chars(text.data(), text.data() + text.size(), threads);
  if (failure != std::errc() || end != text.data() + text.size()) {
    throw output.invalid("threads", fmt::format("`threads` must be a whole number, but is '{}'", text));
  }
  return std::max<std::size_t>(threads, 1);
}

project::Profile read_profile(context::Invocation& invocation, const Value& target) {
  const YamlDocument document = read_profiles(invocation.options);
  context::Scope scope(invocation, {.surface = context::Surface::Secrets});
  project::Profile profile;
  profile.profile_name = profile_name(invocation);
  const Fields profiles(document, document.root(), "file of profiles");
  const Fields chosen(document, pick(profiles, "profile", profile.profile_name, document.file()->path),
                      "profile");
  chosen.require("outputs");

  profile.target_name = target.is_missing()
                            ? render_scalar(scope, document, chosen["target"]).value_or("default").str()
                            : target.str();
  const std::string owner = fmt::format("the profile '{}'", profile.profile_name);
  const Fields written(document, pick(chosen.section("outputs"), "target", profile.target_name, owner),
                       "target");
  written.require("type");
  profile.output = render_output(scope, written);
  register_secrets(profile.output);
  register_derived_secrets(written.value(), profile.output);

  const Fields output(document, profile.output, "target");
  profile.threads = read_threads(invocation.options, output);
  try {
    profile.engine = &warehouse::find_engine(output.required_text("type"));
    profile.target = profile.engine->read_credentials(profile.output)->target_fields();
  } catch (Error& error) {
    throw error.at(written.span());
  }
  context::note_readable_secrets(
      profile.target.repr(), profile.target.get("database").str() + "." + profile.target.get("schema").str());
  profile.target.as_dict().update(Value::dict({{"type", profile.engine->name()},
                                               {"threads", profile.threads},
                                               {"name", profile.target_name},
                                               {"target_name", profile.target_name},
                                               {"profile_name", profile.profile_name}})
                                      .as_dict());
  profile.target.make_immortal();
  return profile;
}

}  // namespace

std::string default_profiles_folder(const std::string& project_root) {
  const std::string home = join_path(get_env("HOME").value_or("~"), ".dbt");
  for (const std::string& folder : {absolute_path("."), home, project_root}) {
    if (is_file(join_path(folder, "profiles.yml"))) return folder;
  }
  return home;
}

YamlDocument read_profiles(const project::Options& options) {
  const std::string path = absolute_path(join_path(options.text("profiles_dir"), "profiles.yml"));
  if (is_file(path)) return YamlDocument(read_source(path, path));
  throw Error("no-profiles", fmt::format("there is no {}", path))
      .hint("write a profiles.yml there or beside dbt_project.yml, or name its folder with --profiles-dir");
}

void load_target(context::Invocation& invocation) {
  try {
    invocation.settings.profile = read_profile(invocation, invocation.options.get("target"));
  } catch (const Error& error) {
    throw without_snippet(error);
  }
}

project::Profile read_output(context::Invocation& invocation, const std::string& name) {
  try {
    return read_profile(invocation, name);
  } catch (const Error& error) {
    throw without_snippet(error);
  }
}

void load_profile(context::Invocation& invocation) {
  load_target(invocation);
  finish_root_project(invocation);
}

}  // namespace lauter::parse
