#include <fmt/format.h>

#include <cmath>

#include "base/big_int.h"
#include "base/diagnostic.h"
#include "jinja/library/library.h"
#include "jinja/operators.h"
#include "jinja/operators/small_integers.h"

namespace lauter::jinja {
namespace {

std::string_view symbol_of(Operator op) {
  constexpr auto operator_symbols = std::to_array<std::string_view>({"+", "-", "*", "/", "//", "%", "**"});
  return operator_symbols[std::to_underlying(op)];
}

bool is_small_integer(const Value& value) { return value.is_int() || value.is_bool(); }

[[noreturn]] void throw_zero_division() { throw Error("division-by-zero", "division by zero"); }

double float_floor_divide(double left, double right) {
  const double remainder = std::fmod(left, right);
  double quotient = (left - remainder) / right;
  if (remainder != 0 && (remainder < 0) != (right < 0)) quotient -= 1;
  if (quotient == 0) return std::copysign(0.0, left / right);
  const double floored = std::floor(quotient);
  return quotient - floored > 0.5 ? floored + 1 : floored;
}

double float_power(double base, double exponent) {
  const double result = std::pow(base, exponent);
  if (std::isfinite(result) || !std::isfinite(base) || !std::isfinite(exponent)) return result;
  if (base == 0) throw_zero_division();
  throw Error("value-error", std::isnan(result) ? "this power is a complex number, which is not supported"
                                                : "this power is too large for a float");
}

double float_result(Operator op, double left, double right) {
  if (right == 0 && (op == Operator::Divide || op == Operator::FloorDivide || op == Operator::Modulo)) {
    throw_zero_division();
  }
  switch (op) {
    case Operator::Add:
      return left + right;
    case Operator::Subtract:
      return left - right;
    case Operator::Multiply:
      return left * right;
    case Operator::Divide:
      return left / right;
    case Operator::FloorDivide:
      return float_floor_divide(left, right);
    case Operator::Modulo:
      return float_modulo(left, right);
    case Operator::Power:
      return float_power(left, right);
  }
  std::unreachable();
}

Value sequence_like(const Value& model, std::vector<Value> items) {
  return model.is_list() ? Value::list(std::move(items)) : Value::tuple(std::move(items));
}

Value add_strings(const Value& left, const Value& right) {
  const std::size_t size = left.as_string().size() + right.as_string().size();
  check_text_size(size);
  std::string text;
  text.reserve(size);
  if (!left.is_markup() && !right.is_markup()) return text.append(left.as_string()).append(right.as_string());
  append_escaped(text, left);
  append_escaped(text, right);
  return Value::markup(text);
}

Value add_sequences(const Value& left, const Value& right) {
  const std::size_t size = left.items().size() + right.items().size();
  if (size > max_items) throw_too_many_items();
  std::vector<Value> items;
  items.reserve(size);
  items.append_range(left.items());
  items.append_range(right.items());
  return sequence_like(left, std::move(items));
}

Value repeat(const Value& part, std::int64_t count) {
  const std::size_t size = part.is_string() ? part.as_string().size() : part.items().size();
  const std::size_t times = count > 0 && size > 0 ? static_cast<std::size_t>(count) : 0;
  if (part.is_string()) {
    if (times > 0 && size > max_text_bytes / times) throw_text_too_long();
    std::string text;
    text.reserve(size * times);
    if (times > 0) text = part.as_string();
    while (text.size() < size * times) text.append(text, 0, size * times - text.size());
    return part.is_markup() ? Value::markup(text) : Value(text);
  }
  if (times > 0 && size > max_items / times) throw_too_many_items();
  std::vector<Value> items;
  items.reserve(size * times);
  for (std::size_t i = 0; i < times; ++i) items.append_range(part.items());
  return sequence_like(part, std::move(items));
}

Value set_difference(const Value& left, const Value& right) {
  std::vector<Value> kept;
  for (const DictEntry& entry : left.entries()) {
    if (!right.as_dict().find(entry.key)) kept.push_back(entry.key);
  }
  return Value::set(kept);
}

bool can_repeat(const Value& part, const Value& count) {
  return (part.is_string() || part.is_sequence()) && is_small_integer(count);
}

/// Undefined if the operands do not support `op`.
Value container_result(Operator op, const Value& left, const Value& right) {
  if (op == Operator::Add && left.kind() == right.kind()) {
    if (left.is_string()) return add_strings(left, right);
    if (left.is_sequence()) return add_sequences(left, right);
  }
  if (op == Operator::Modulo && left.is_string()) return percent_format(left, right);
  if (op == Operator::Multiply && can_repeat(left, right)) return repeat(left, right.as_int());
  if (op == Operator::Multiply && can_repeat(right, left)) return repeat(right, left.as_int());
  if (op == Operator::Subtract && left.is_set() && right.is_set()) return set_difference(left, right);
  return {};
}

[[noreturn]] void throw_unsupported(Operator op, const Value& left, const Value& right) {
  if (left.is_undefined()) throw_undefined(left);
  if (right.is_undefined()) throw_undefined(right);
  const bool joins_text = op == Operator::Add && (left.is_string() || right.is_string());
  throw Error("type-error", fmt::format("'{}' cannot combine {} and {}", symbol_of(op), left.type_name(),
                                        right.type_name()))
      .hint(joins_text ? "use '~' to join values as text" : "");
}

[[noreturn]] void throw_unsigned(char sign, const Value& value) {
  if (value.is_undefined()) throw_undefined(value);
  throw Error("type-error",
              fmt::format("'{}' cannot be applied to a value of type {}", sign, value.type_name()));
}

}  // namespace

Value arithmetic(Operator op, const Value& left, const Value& right) {
  if (is_small_integer(left) && is_small_integer(right)) {
    if (std::int64_t result = 0; try_small_integers(op, left.as_int(), right.as_int(), result)) return result;
    return operate_on_integers(op, left, right);
  }
  if (left.is_number() && right.is_number()) return float_result(op, left.as_float(), right.as_float());
  Value result = container_result(op, left, right);
  if (result.is_undefined() && left.is_object()) result = left.as_object().operate(op, right, Side::Left);
  if (result.is_undefined() && right.is_object()) result = right.as_object().operate(op, left, Side::Right);
  if (result.is_undefined()) throw_unsupported(op, left, right);
  return result;
}

Value negate(const Value& value) {
  if (is_small_integer(value)) return arithmetic(Operator::Subtract, 0, value);
  if (value.is_float()) return -value.as_float();
  Value result = value.is_object() ? value.as_object().negate() : Value();
  if (result.is_undefined()) throw_unsigned('-', value);
  return result;
}

Value unary_plus(const Value& value) {
  if (is_small_integer(value)) return value.as_int();
  if (!value.is_float() && (!value.is_object() || value.as_object().negate().is_undefined()))
    throw_unsigned('+', value);
  return value;
}

}  // namespace lauter::jinja
