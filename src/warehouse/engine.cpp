#include "warehouse/engine.h"

#include "warehouse/offline_engines.h"

namespace lauter::warehouse {

bool Credentials::uses_transactions() const { return engine().dialect().has_transactions; }

Relation Engine::source_relation(Relation named, const SourceDescription& /*source*/) const { return named; }

const Engine& find_engine(std::string_view name) {
  for (const Engine* engine : engines()) {
    if (engine->name() == name) return *engine;
  }
  return offline_engine(name);
}

}  // namespace lauter::warehouse
