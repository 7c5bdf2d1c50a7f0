#include "artifacts/artifacts.h"
#include "artifacts/encoding.h"
#include "artifacts/last_results.h"
#include "base/datetime.h"
#include "context/secrets.h"
#include "project/projection.h"
#include "project/record_writer.h"

namespace lauter::artifacts {
namespace {

using project::RecordWriter;
using project::ResourceType;
using project::Result;

constexpr auto keep_nones = RecordWriter::Nones::Keep;

/// The options, without secrets in those that hold free text.
Value arguments(const project::Options& options) {
  for (const auto& [name, value] : options.get("vars").entries()) {
    if (name.string_or("").starts_with(context::secret_prefix)) context::add_secret(value.str());
  }
  Value all = options.to_value();
  for (const std::string_view name :
       {"invocation_command", "vars", "args", "inline", "inline_direct", "sql"}) {
    if (Value* option = all.as_dict().find_text(name)) *option = context::scrub_strings(*option);
  }
  return all;
}

/// As Python's isoformat() gives a moment in UTC.
std::string iso_time(Micros moment) {
  return format_time(
      moment, moment % micros_per_second == 0 ? "%Y-%m-%dT%H:%M:%S+00:00" : "%Y-%m-%dT%H:%M:%S.%f+00:00");
}

void write_batches(ValueWriter& out, std::span<const project::Batch> batches) {
  out.begin_list();
  for (const project::Batch& batch : batches)
    out.value(Value::list({iso_time(batch.start), iso_time(batch.end)}));
  out.end_list();
}

void write_execution(RecordWriter& out, const Result& result) {
  out.text("status", to_string(result.status));
  out.each("timing", result.timing, [](RecordWriter& entry, const project::Timing& timing) {
    entry.text("name", timing.name);
    entry.text("started_at", format_utc(timing.started_at));
    entry.text("completed_at", format_utc(timing.completed_at));
  });
  out.text("thread_id", result.thread_id);
  out.value("execution_time", result.execution_seconds);
  out.dict("adapter_response", result.adapter_response);
}

void write_code(RecordWriter& out, const Result& result) {
  const project::Node* node = result.node;
  const bool has_code = node != nullptr && node->type != ResourceType::Seed &&
                        (node->type <= ResourceType::Function || result.compiled != nullptr);
  const bool compiled = has_code && result.compiled != nullptr;
  out.value("compiled", has_code || node == nullptr ? Value(compiled) : Value::none());
  compiled ? out.text("compiled_code", context::scrub_readable_secrets(result.compiled->code))
           : out.none("compiled_code");
  has_code ? out.optional_text("relation_name", node->relation_name) : out.none("relation_name");
}

void write_result(JsonWriter& json, const Result& result) {
  RecordWriter out(json, keep_nones);
  write_execution(out, result);
  result.message ? out.text("message", context::scrub_secrets(*result.message)) : out.none("message");
  out.value("failures", result.failures ? Value(*result.failures) : Value::none());
  out.text("unique_id", result.unique_id);
  write_code(out, result);
  if (result.batch_results) {
    RecordWriter batches = out.nested("batch_results");
    write_batches(json.key("successful"), result.batch_results->successful);
    write_batches(json.key("failed"), result.batch_results->failed);
    batches.end();
  } else {
    out.none("batch_results");
  }
  out.end();
}

void write_freshness(JsonWriter& json, const Result& result) {
  RecordWriter out(json, keep_nones);
  out.text("unique_id", result.unique_id);
  if (const auto& freshness = result.freshness) {
    const auto age = static_cast<double>(freshness->snapshotted_at - freshness->max_loaded_at);
    out.text("max_loaded_at", iso_time(freshness->max_loaded_at));
    out.text("snapshotted_at", iso_time(freshness->snapshotted_at));
    out.value("max_loaded_at_time_ago_in_s", age / micros_per_second);
    out.dict("criteria", node_value(*result.node, nullptr, project::Audience::Artifact).get("freshness"));
    write_execution(out, result);
  } else {
    out.text("error", context::scrub_secrets(result.message.value_or("")));
    out.text("status", to_string(project::Status::RuntimeError));
  }
  out.end();
}

}  // namespace

void write_run_results(const context::Invocation& invocation, std::span<const Result> results,
                       double elapsed_seconds) {
  if (!invocation.options.flag("write_json")) return;
  ArtifactFile file;
  file.add_metadata(invocation, run_results_schema);
  file.add_list("results", results.size(),
                [&](JsonWriter& out, std::size_t index) { write_result(out, results[index]); });
  file.add("elapsed_time", [&](JsonWriter& out) { out.value(elapsed_seconds); });
  file.add("args", [&](JsonWriter& out) { out.value(arguments(invocation.options)); });
  file.save(target_file(invocation, run_results_schema.file_name));
  remember_results(invocation, results, elapsed_seconds);
}

void write_sources(const context::Invocation& invocation, std::span<const Result> results,
                   double elapsed_seconds) {
  std::vector<const Result*> checked;
  for (const Result& result : results) {
    const bool is_source = result.node != nullptr && result.node->type == ResourceType::Source;
    if (is_source && result.status != project::Status::Skipped) checked.push_back(&result);
  }
  ArtifactFile file;
  file.add_metadata(invocation, sources_schema);
  file.add_list("results", checked.size(),
                [&](JsonWriter& out, std::size_t index) { write_freshness(out, *checked[index]); });
  file.add("elapsed_time", [&](JsonWriter& out) { out.value(elapsed_seconds); });
  const std::string output = invocation.options.text("output");
  file.save(output.empty() ? target_file(invocation, sources_schema.file_name) : output);
}

}  // namespace lauter::artifacts
