#include "parse/code_nodes.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/digest.h"
#include "base/file_streams.h"
#include "base/files.h"
#include "base/text.h"
#include "jinja/blocks.h"
#include "parse/config_merge.h"
#include "parse/macros.h"
#include "parse/naming.h"
#include "parse/property_file.h"
#include "parse/python_model.h"
#include "parse/static_models.h"
#include "parse/written_config.h"

namespace lauter::parse {
namespace {

using project::Node;
using project::ResourceType;

/// dbt tells larger seeds apart by their path alone.
bool is_too_large_to_hash(const project::Options& options, const ProjectFile& seed) {
  constexpr std::uint64_t bytes_per_mib = 1024 * 1024;
  const std::int64_t limit_mib = options.get("maximum_seed_size_mib").value_or(1).as_int();
  return limit_mib > 0 &&
         file_size(seed.absolute_path()) > static_cast<std::uint64_t>(limit_mib) * bytes_per_mib;
}

void run_python_calls(NodeRender& render, Draft& draft) {
  for (const PythonCall& call : scan_python_model(draft.node.code_span.file)) {
    try {
      render.scope().call(render.scope().lookup(intern(call.function)), call.args());
    } catch (Error& error) {
      throw error.at(call.span);
    }
    render.take_calls(draft.config_calls, call.span);
  }
}

/// Whether dbt tries its static parser on the node, before Jinja.
bool meets_static_parser(const context::Invocation& invocation, const Node& node) {
  return node.type == ResourceType::Model && invocation.options.flag("static_parser") &&
         std::ranges::none_of(Words{"ref", "source", "config"}, [&](std::string_view name) {
           return invocation.macros.find(name, node.package_name) != nullptr;
         });
}

void render_code(ParseState& state, Draft& draft) {
  Node& node = draft.node;
  const bool is_python_model = node.language == "python" && node.type == ResourceType::Model;
  if (!is_python_model && !jinja::has_jinja(node.raw_code)) return;
  NodeRender render(state.invocation, node);
  if (is_python_model) return run_python_calls(render, draft);
  // The static parser reads strings otherwise than Jinja does.
  const std::optional<std::string> tags = keep_backslashes_if_static(node.raw_code);
  if (tags && meets_static_parser(state.invocation, node)) {
    render.scope().render_text(*tags, node.span);
  } else if (node.code_span) {
    render.scope().render(jinja::Template(node.code_span));
  } else {
    render.scope().render_text(node.raw_code, node.span);
  }
  render.take_calls(draft.config_calls, node.span);
  if (draft.config_calls.truthy() &&
      state.invocation.options.flag("state_modified_compare_more_unrendered_values") &&
      !(is_static_model(node.raw_code) && meets_static_parser(state.invocation, node))) {
    draft.unrendered_calls = written_config_call(node.raw_code, state.release);
  }
}

/// Takes a node that has its names and code, and works out the rest.
void parse_draft(ParseState& state, Draft& draft) {
  Node& node = draft.node;
  give_default_names(state.settings, node);
  node.config = state.configs.initial(node);
  state.errors.attempt(node.span, [&] {
    render_code(state, draft);
    configure(state, node, {.calls = draft.config_calls, .unrendered_calls = draft.unrendered_calls});
  });
}

/// An empty span still names the file.
Span first_line(Span code) {
  const std::size_t length = std::min(code.text().size(), code.text().find_first_of("\r\n"));
  return {code.file, code.begin, code.begin + static_cast<std::uint32_t>(length)};
}

void set_code(Node& node, Span code) {
  node.code_span = code;
  node.raw_code = code.text();
  node.span = first_line(code);
}

/// Since 1.12, dbt hashes a seed with plain line feeds. State comparison gets the other checksum too.
void hash_seed(Release release, std::string_view content, Node& node) {
  set_checksum(node, content);
  if (!content.contains('\r')) return;
  std::string other = sha256_hex(replace_all(replace_all(content, "\r\n", "\n"), "\r", "\n"));
  if (release > Release::Dbt111) node.checksum.swap(other);
  set_detail(node, "checksum_of_other_release", other);
}

void read_seed(ParseState& state, const ProjectFile& file, Node& node) {
  node.span = {keep_source(shown_path(state.settings, *file.package, file.original_file_path), "")};
  set_detail(node, "root_path", file.package->root);
  if (is_too_large_to_hash(state.invocation.options, file)) {
    node.checksum_name = "path";
    node.checksum = file.original_file_path;
    // State comparison still sees a new content, by a digest that is far quicker than dbt's.
    set_detail(node, "content_digest", file_digest(file.absolute_path()));
  } else {
    hash_seed(state.release, strip(read_file(file.absolute_path())), node);
  }
}

struct CodeFile {
  /// Without a byte order mark or white space around it.
  Span code;
  /// What dbt hashes and records: there a byte order mark stays, and so does the white space after it.
  std::string recorded;
};

CodeFile load_code(const project::Settings& settings, const ProjectFile& file) {
  std::string bytes = read_file(file.absolute_path());
  std::string recorded(strip(bytes));
  const bool is_plain = !bytes.starts_with("\ufeff") && find_invalid_utf8(bytes) == std::string::npos;
  const SourceFile* source =
      is_plain ? keep_source(shown_path(settings, *file.package, file.original_file_path), std::move(bytes))
               : file.read(settings);
  return {stripped_span(source), std::move(recorded)};
}

void read_code(ParseState& state, const ProjectFile& file, Node& node) {
  auto [code, recorded] = load_code(state.settings, file);
  node.code_span = code;
  node.span = first_line(code);
  node.raw_code = std::move(recorded);
  set_checksum(node, node.raw_code);
  if (file.path.ends_with(".py")) node.language = "python";
  if (file.path.ends_with(".js")) node.language = "javascript";
}

Node node_for(const project::Options& options, const ProjectFile& file) {
  switch (file.kind) {
    case FileKind::Seed:
      return make_node(ResourceType::Seed, file, file.name);
    case FileKind::Function:
      return make_node(ResourceType::Function, file, file.name);
    case FileKind::SingularTest: {
      Node node = make_node(ResourceType::Test, file, file.name);
      node.path = join_path(parent_path(file.path), file.name + ".sql");
      return node;
    }
    case FileKind::Analysis: {
      ProjectFile moved = file;
      if (!options.flag("require_corrected_analysis_fqns")) moved.path = join_path("analysis", file.path);
      return make_node(ResourceType::Analysis, moved, file.name);
    }
    default:
      return make_node(ResourceType::Model, file, file.name);
  }
}

std::vector<Draft> read_snapshots(ParseState& state, const ProjectFile& file) {
  const auto [source, recorded] = load_code(state.settings, file);
  std::vector<Span> stray_tags;
  std::vector<Draft> drafts;
  for (const jinja::Block& block : jinja::find_blocks(source, {"snapshot"}, &stray_tags)) {
    Draft& draft = drafts.emplace_back(make_node(ResourceType::Snapshot, file, block.name));
    draft.node.fqn.insert(draft.node.fqn.end() - 1, file.name);
    set_code(draft.node, block.body);
    draft.node.span = block.header;
    set_checksum(draft.node, recorded);
    parse_draft(state, draft);
  }
  warn_of_stray_tags(state, stray_tags);
  return drafts;
}

}  // namespace

std::vector<Draft> read_code_file(ParseState& state, const ProjectFile& file) {
  std::vector<Draft> drafts;
  if (file.kind == FileKind::Snapshot) {
    state.errors.attempt({}, [&] { drafts = read_snapshots(state, file); });
    return drafts;
  }
  Draft& draft = drafts.emplace_back(node_for(state.invocation.options, file));
  state.errors.attempt(
      {}, [&] { (file.kind == FileKind::Seed ? read_seed : read_code)(state, file, draft.node); });
  parse_draft(state, draft);
  return drafts;
}

std::vector<Draft> read_project_hooks(ParseState& state, const project::Package& package) {
  std::vector<Draft> drafts;
  for (const char* key : {"on-run-start", "on-run-end"}) {
    std::size_t index = 0;
    for (const Value& sql : package.config.get(key).items()) {
      const std::string name = fmt::format("{}-{}-{}", package.name, key, index);
      const ProjectFile file{FileKind::Model, &package, fmt::format("hooks/{}.sql", name),
                             "./dbt_project.yml", name};
      Draft& draft = drafts.emplace_back(make_node(ResourceType::Operation, file, name));
      Node& node = draft.node;
      node.raw_code = sql.as_string();
      node.span = package.document->span_of(sql);
      if (node.span.end == 0) node.span = package.document->span_of(package.document->root(), key);
      node.tags = {key};
      set_checksum(node, strip(package.document->file()->text));
      set_detail(node, "index", index++);
      parse_draft(state, draft);
    }
  }
  return drafts;
}

Draft read_inline_query(ParseState& state, std::string_view sql) {
  const ProjectFile file{FileKind::Model, &state.settings.root(), "sql/inline_query",
                         "from remote system.sql", "inline_query"};
  Draft draft{make_node(ResourceType::SqlOperation, file, file.name)};
  set_code(draft.node, Span::whole(keep_source("--inline", std::string(sql))));
  set_checksum(draft.node, sql);
  parse_draft(state, draft);
  return draft;
}

void set_checksum(Node& node, std::string_view content) {
  node.checksum_name = "sha256";
  node.checksum = sha256_hex(content);
}

}  // namespace lauter::parse
