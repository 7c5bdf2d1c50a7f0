#include "run/run.h"

#include "base/shared_values.h"
#include "graph/graph.h"
#include "graph/state.h"
#include "run/microbatch.h"
#include "run/sample_window.h"

namespace lauter::run {
namespace {

std::optional<project::Batch> read_sample(const context::Invocation& invocation) {
  const Value& sample = invocation.options.get("sample");
  if (sample.is_missing()) return std::nullopt;
  return sample_window(sample, invocation.started_at);
}

std::vector<bool> above_history(const project::Manifest& manifest) {
  std::vector<NodeId> readers;
  for (const Node& node : manifest.nodes) {
    if (node.type == project::ResourceType::Snapshot || is_microbatch(node)) readers.push_back(node.id);
  }
  return graph::ancestors_of(manifest, readers);
}

}  // namespace

Run::Run(context::Invocation& invocation, Value deferred_manifest)
    : invocation_(invocation),
      first_started_at_(invocation.started_at),
      deferred_manifest_(std::move(deferred_manifest)),
      sample_(read_sample(invocation)),
      credentials_(invocation.settings.profile.engine->read_credentials(invocation.settings.profile.output)),
      warehouse_(*credentials_, invocation.events),
      commenter_(invocation),
      selected_(invocation.manifest.nodes.size()),
      feeds_history_(above_history(invocation.manifest)),
      slots_(invocation.manifest.nodes.size()) {
  if (deferred_manifest_.is_undefined()) return;
  const Value& shown_nodes = invocation.graph().get("nodes");
  for (const Node& node : invocation.manifest.nodes) {
    if (!node.is_refable()) continue;
    Value relation = deferred(node).deep_copy();
    mark_shared(relation);
    shown_nodes.get(node.unique_id).as_dict().set("defer_relation", std::move(relation));
  }
}

void Run::select(std::span<const NodeId> nodes) {
  std::vector<Value> unique_ids;
  unique_ids.reserve(nodes.size());
  for (NodeId node : nodes) {
    selected_[static_cast<std::size_t>(node)] = true;
    unique_ids.emplace_back(invocation_.manifest[node].unique_id);
  }
  invocation_.selected_resources = Value::list(std::move(unique_ids));
}

Value Run::deferred(const Node& node) const {
  if (deferred_manifest_.is_undefined() || !node.is_refable()) return Value::none();
  return graph::defer_relation(deferred_manifest_, node.unique_id);
}

std::vector<const project::Compiled*> Run::compiled_nodes() const {
  std::vector<const project::Compiled*> compiled;
  compiled.reserve(slots_.size());
  for (const CompileSlot& slot : slots_) compiled.push_back(slot.compiled.get());
  return compiled;
}

void Run::interrupt() {
  interrupted_ = true;
  warehouse_.pool.cancel_all();
}

void Run::resume(const artifacts::PreviousRun& previous, project::Micros previous_started_at) {
  previous_ = &previous;
  first_started_at_ = previous_started_at;
}

const project::BatchResults* Run::earlier_batches(const Node& model) const {
  if (!previous_) return nullptr;
  for (const artifacts::PreviousRun::Entry& entry : previous_->results) {
    if (entry.unique_id != model.unique_id || !entry.batch_results) continue;
    const project::BatchResults& batches = *entry.batch_results;
    if (!batches.successful.empty() && !batches.failed.empty()) return &batches;
  }
  return nullptr;
}

}  // namespace lauter::run
