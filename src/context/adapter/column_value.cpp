#include "context/adapter/column_value.h"

#include <fmt/format.h>

#include <unordered_map>

#include "base/big_int.h"
#include "base/object.h"

namespace lauter::context {
namespace {

using warehouse::Column;
using warehouse::Dialect;

std::optional<std::int64_t> optional_size(const Value& value) {
  if (value.is_missing()) return std::nullopt;
  if (value.is_string()) return parse_integer(value.as_string()).value_or(value).as_int();
  const auto number = value.is_object() ? value.as_object().to_float() : std::nullopt;
  return integer_from_float(number ? *number : value.as_float()).as_int();
}

Value size_value(std::optional<std::int64_t> size) { return size ? Value(*size) : Value::none(); }

Value numeric_type(const Dialect& /*dialect*/, const Args& args) {
  const auto [dtype, precision, scale] = args.bind("numeric_type", {"dtype", "precision", "scale"});
  if (precision.is_missing() || scale.is_missing()) return dtype;
  return fmt::format("{}({},{})", dtype.str(), precision.str(), scale.str());
}

Value string_type(const Dialect& dialect, const Args& args) {
  const auto [size] = args.bind("string_type", {"size"});
  return fmt::format("{}({})", dialect.sized_string_type, size.str());
}

Value translate_type(const Dialect& dialect, const Args& args) {
  const auto [label] = args.bind("translate_type", {"dtype"});
  return dialect.translate_type(label.as_string());
}

Value create_column(const Dialect& dialect, const Args& args) {
  const auto [name, label] = args.bind("create", {"name", "label_or_dtype"});
  return column_value({&dialect, name.str(), std::string(dialect.translate_type(label.as_string()))});
}

Value from_description(const Dialect& dialect, const Args& args) {
  const auto [name, description] = args.bind("from_description", {"name", "raw_data_type"});
  return column_value(Column::from_description(dialect, name.str(), description.as_string()));
}

/// What both the class and its instances have.
Value column_class_member(const Dialect& dialect, std::string_view name) {
  static constexpr std::pair<std::string_view, Value (*)(const Dialect&, const Args&)> functions[] = {
      {"translate_type", translate_type},     {"create", create_column},
      {"from_description", from_description}, {"numeric_type", numeric_type},
      {"string_type", string_type},
  };
  for (const auto& [function, body] : functions) {
    if (function != name) continue;
    return make_function(function, [&dialect, body](const Args& args) { return body(dialect, args); });
  }
  if (name != "TYPE_LABELS") return {};
  Value labels = Value::dict();
  for (const auto& [label, type] : dialect.type_labels) labels.as_dict().set(label, type);
  return labels;
}

Value can_expand_to(const Column& self, const Args& args) {
  const Column* other = column_if(args.get(0, "other_column"));
  return other != nullptr && self.can_expand_to(*other);
}

using ColumnMethod = Value (*)(const Column& self, const Args& args);

ColumnMethod find_column_method(std::string_view name) {
  using Self = const Column&;
  static const std::unordered_map<std::string_view, ColumnMethod> methods = {
      {"can_expand_to", can_expand_to},
      {"flatten", [](Self self, const Args&) { return columns_value(self.flatten()); }},
      {"is_float", [](Self self, const Args&) { return Value(self.is_float()); }},
      {"is_integer", [](Self self, const Args&) { return Value(self.is_integer()); }},
      {"is_number",
       [](Self self, const Args&) {
         return Value(self.is_integer() || self.is_numeric() || self.is_float());
       }},
      {"is_numeric", [](Self self, const Args&) { return Value(self.is_numeric()); }},
      {"is_string", [](Self self, const Args&) { return Value(self.is_string()); }},
      {"is_struct", [](Self self, const Args&) { return Value(self.is_struct()); }},
      {"literal",
       [](Self self, const Args& args) {
         return Value(args.get(0, "value").str() + "::" + self.data_type());
       }},
      {"string_size", [](Self self, const Args&) { return Value(self.string_size()); }},
  };
  const auto found = methods.find(name);
  return found == methods.end() ? nullptr : found->second;
}

class ColumnObject final : public Object {
 public:
  explicit ColumnObject(Column description) : column(std::move(description)) {}

  std::string_view type_name() const override { return column.dialect->column_class; }
  std::uint32_t hash() const override { return hash_text(column.name); }
  bool equals(const Value& other) const override {
    const Column* theirs = column_if(other);
    return theirs != nullptr && *theirs == column;
  }
  void append_repr(std::string& out) const override {
    out += fmt::format(
        "{}(column={}, dtype={}, char_size={}, numeric_precision={}, numeric_scale={}, fields={})",
        type_name(), Value(column.name).repr(), Value(column.dtype).repr(),
        size_value(column.char_size).repr(), size_value(column.numeric_precision).repr(),
        size_value(column.numeric_scale).repr(), columns_value(column.fields()).repr());
  }

  Value attr(std::string_view name) override {
    if (name == "name" || name == "column") return column.name;
    if (name == "quoted") return column.dialect->quote(column.name);
    if (name == "data_type" || name == "expanded_data_type") return column.data_type();
    if (name == "lauter_exact_type") return column.exact_type();
    if (name == "dtype") return column.dtype;
    if (name == "char_size") return size_value(column.char_size);
    if (name == "numeric_precision") return size_value(column.numeric_precision);
    if (name == "numeric_scale") return size_value(column.numeric_scale);
    if (name == "fields") return columns_value(column.fields());
    if (const ColumnMethod body = find_column_method(name)) {
      return method([this, body](const Args& args) { return body(column, args); });
    }
    return column_class_member(*column.dialect, name);
  }

  const Column column;
};

class ColumnClass final : public Object {
 public:
  explicit ColumnClass(const Dialect& dialect) : dialect_(dialect) {}

  std::string_view type_name() const override { return "type"; }
  void append_repr(std::string& out) const override {
    out += fmt::format("<class '{}'>", dialect_.column_class);
  }
  Value attr(std::string_view name) override { return column_class_member(dialect_, name); }
  bool is_callable() const override { return true; }
  Value call(const Args& args) override {
    const auto [name, dtype, char_size, precision, scale] =
        args.bind("Column", {"column", "dtype", "char_size", "numeric_precision", "numeric_scale"}, 2);
    return column_value({&dialect_, name.str(), dtype.str(), optional_size(char_size),
                         optional_size(precision), optional_size(scale)});
  }

 private:
  const Dialect& dialect_;
};

}  // namespace

Value column_value(Column column) { return make_ref<ColumnObject>(std::move(column)); }

Value columns_value(std::vector<Column> columns) {
  std::vector<Value> values;
  values.reserve(columns.size());
  for (Column& column : columns) values.push_back(column_value(std::move(column)));
  return Value::list(std::move(values));
}

const Column* column_if(const Value& value) {
  const ColumnObject* object = value.object_if<ColumnObject>();
  return object != nullptr ? &object->column : nullptr;
}

Value column_class(const Dialect& dialect) { return make_ref<ColumnClass>(dialect); }

}  // namespace lauter::context
