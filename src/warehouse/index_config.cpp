#include "warehouse/index_config.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/diagnostic.h"
#include "base/digest.h"

namespace lauter::warehouse {

Value index_config(const Args& args, std::string_view type_name, IndexTypes types) {
  const auto [raw] = args.bind("parse_index", {"raw_index"});
  if (raw.is_none()) return raw;
  const Value& columns = raw.get("columns");
  const Value unique = raw.get("unique").value_or(false);
  const Value type = raw.get("type").value_or(Value::none());
  Value members = Value::dict({{"columns", columns}, {"unique", unique}});
  if (types == IndexTypes::Many) members.as_dict().set("type", type);

  const auto is_known = [&](const DictEntry& entry) {
    return members.as_dict().find_text(entry.key.str()) != nullptr;
  };
  if (!columns.is_list() || !std::ranges::all_of(columns.items(), &Value::is_string) || !unique.is_bool() ||
      !(type.is_none() || type.is_string()) || !std::ranges::all_of(raw.entries(), is_known)) {
    throw Error("invalid-config", fmt::format("{} is not an index", raw.repr()))
        .hint(fmt::format("write each of `indexes` as {{'columns': ['a', 'b'], 'unique': true{}}}",
                          types == IndexTypes::Many ? ", 'type': 'btree'" : ""));
  }
  // Each name is new, as the old table's index lives on until that table is dropped.
  members.as_dict().set("render",
                        make_function("render", [](const Args&) { return md5_hex(random_uuid()); }));
  return make_record(type_name, members);
}

}  // namespace lauter::warehouse
