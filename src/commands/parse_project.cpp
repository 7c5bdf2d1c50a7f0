#include "artifacts/artifacts.h"
#include "commands/catalog.h"
#include "commands/commands.h"
#include "load/declarations.h"
#include "parse/parse.h"

namespace lauter::commands {

Outcome parse_project(context::Invocation& invocation, project::Progress& progress) {
  if (invocation.options.flag("write_catalog")) {
    Job job(invocation, progress);
    artifacts::write_manifest(invocation);
    return write_catalog_if_asked(job);
  }
  parse::load_profile(invocation);
  parse::load_manifest(invocation);
  load::check_declarations(invocation.manifest, invocation.settings);
  artifacts::write_manifest(invocation);
  return Outcome::Success;
}

}  // namespace lauter::commands
