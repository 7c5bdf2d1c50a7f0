#include "base/big_int.h"

#include <algorithm>
#include <boost/multiprecision/cpp_int.hpp>
#include <charconv>
#include <cmath>
#include <limits>

#include "base/diagnostic.h"
#include "base/text.h"

namespace lauter {
namespace {

using Wide =
    boost::multiprecision::number<boost::multiprecision::cpp_int_backend<>, boost::multiprecision::et_off>;

constexpr std::size_t max_bits = 1'000'000;

std::size_t bit_length(const Wide& number) { return number == 0 ? 0 : msb(abs(number)) + 1; }

Error too_large() { return {"overflow", "the integer would have more than a million bits"}; }

class BigInt final : public Object {
 public:
  explicit BigInt(Wide number) : number_(std::move(number)) {}
  const Wide& number() const { return number_; }

  std::string_view type_name() const override { return "int"; }
  Value attr(std::string_view name) override;
  void append_repr(std::string& out) const override { out += number_.str(); }
  bool equals(const Value& other) const override {
    return compare(other) == std::partial_ordering::equivalent;
  }
  std::uint32_t hash() const override { return Value(*to_float()).hash(); }
  std::optional<std::partial_ordering> compare(const Value& other) const override;
  Value operate(Operator op, const Value& other, Side side) const override;
  Value negate() const override;
  std::optional<double> to_float() const override { return number_.convert_to<double>(); }

 private:
  Wide number_;
};

Wide widen(const Value& integer) {
  const auto* big = integer.object_if<BigInt>();
  return big ? big->number() : Wide(integer.as_int());
}

Value narrow(Wide number) {
  if (number >= std::numeric_limits<std::int64_t>::min() &&
      number <= std::numeric_limits<std::int64_t>::max()) {
    return number.convert_to<std::int64_t>();
  }
  if (bit_length(number) > max_bits) throw too_large();
  return make_ref<BigInt>(std::move(number));
}

void check_divisor(bool is_zero) {
  if (is_zero) throw Error("division-by-zero", "division by zero");
}

Value operate_on_floats(Operator op, double left, double right) {
  if (op == Operator::Add) return left + right;
  if (op == Operator::Subtract) return left - right;
  if (op == Operator::Multiply) return left * right;
  if (op == Operator::Power) {
    check_divisor(left == 0 && right < 0);
    return std::pow(left, right);
  }
  check_divisor(right == 0);
  if (op == Operator::Divide) return left / right;
  const double remainder = float_modulo(left, right);
  return op == Operator::Modulo ? remainder : std::round((left - remainder) / right);
}

/// The nearest float to the exact quotient: 65 bits of it, and one more that says whether any follow.
double true_divide(const Wide& left, const Wide& right) {
  const int shift = 66 + static_cast<int>(bit_length(right)) - static_cast<int>(bit_length(left));
  Wide quotient;
  Wide remainder;
  divide_qr(abs(left) << std::max(shift, 0), abs(right) << std::max(-shift, 0), quotient, remainder);
  if (remainder != 0) quotient |= 1;
  const double size = std::ldexp(quotient.convert_to<double>(), -shift);
  if (std::isinf(size)) throw Error("overflow", "the quotient is too large for a float");
  return (left < 0) != (right < 0) ? -size : size;
}

Value integer_power(const Wide& base, const Wide& exponent) {
  if (exponent < 0) {
    return operate_on_floats(Operator::Power, base.convert_to<double>(), exponent.convert_to<double>());
  }
  if (abs(base) <= 1) return narrow(exponent == 0 ? Wide(1) : bit_test(exponent, 0) ? base : abs(base));
  if (exponent * (bit_length(base) - 1) > max_bits) throw too_large();
  return narrow(pow(base, exponent.convert_to<unsigned>()));
}

Value operate_on_wide(Operator op, const Wide& left, const Wide& right) {
  if (op == Operator::Add) return narrow(left + right);
  if (op == Operator::Subtract) return narrow(left - right);
  if (op == Operator::Multiply) return narrow(left * right);
  if (op == Operator::Power) return integer_power(left, right);
  check_divisor(right == 0);
  if (op == Operator::Divide) return true_divide(left, right);
  Wide quotient;
  Wide remainder;
  divide_qr(left, right, quotient, remainder);
  if (remainder != 0 && (remainder < 0) != (right < 0)) {
    quotient -= 1;
    remainder += right;
  }
  return narrow(op == Operator::Modulo ? remainder : quotient);
}

/// Nothing if the result needs more than 64 bits, or more care.
std::optional<std::int64_t> operate_on_small(Operator op, std::int64_t left, std::int64_t right) {
  std::int64_t result = 0;
  if (op == Operator::Add && !__builtin_add_overflow(left, right, &result)) return result;
  if (op == Operator::Subtract && !__builtin_sub_overflow(left, right, &result)) return result;
  if (op == Operator::Multiply && !__builtin_mul_overflow(left, right, &result)) return result;
  if (op == Operator::FloorDivide && left >= 0 && right > 0) return left / right;
  if (op == Operator::Modulo && left >= 0 && right > 0) return left % right;
  return std::nullopt;
}

Value BigInt::attr(std::string_view name) {
  if (name == "real" || name == "numerator") return Ref<BigInt>(this);
  if (name == "imag") return 0;
  if (name == "denominator") return 1;
  if (name == "bit_length") return method([this](const Args&) { return bit_length(number_); });
  return {};
}

std::optional<std::partial_ordering> BigInt::compare(const Value& other) const {
  if (is_integer(other)) return number_.compare(widen(other)) <=> 0;
  if (!other.is_float()) return std::nullopt;
  const double number = other.as_float();
  // A float as large as a big integer has no fraction.
  return std::isfinite(number) ? number_.compare(Wide(std::trunc(number))) <=> 0 : 0.0 <=> number;
}

Value BigInt::operate(Operator op, const Value& other, Side side) const {
  if (is_integer(other)) {
    return side == Side::Left ? operate_on_wide(op, number_, widen(other))
                              : operate_on_wide(op, widen(other), number_);
  }
  if (!other.is_float()) return {};
  const double self = *to_float();
  if (std::isinf(self)) throw Error("overflow", "the integer is too large for a float");
  return side == Side::Left ? operate_on_floats(op, self, other.as_float())
                            : operate_on_floats(op, other.as_float(), self);
}

Value BigInt::negate() const { return narrow(-number_); }

int digit_value(char digit) {
  if (digit >= '0' && digit <= '9') return digit - '0';
  const int letter = digit | 0x20;
  return letter >= 'a' && letter <= 'z' ? letter - 'a' + 10 : 99;
}

/// Removes a prefix such as "0x" if `base` allows it, and returns the base to read the digits in.
int take_prefix(std::string_view& text, int base) {
  const int letter = text.size() > 2 && text[0] == '0' ? text[1] | 0x20 : 0;
  const int named = letter == 'x' ? 16 : letter == 'o' ? 8 : letter == 'b' ? 2 : 0;
  if (named != 0 && (base == 0 || base == named)) {
    text.remove_prefix(text[2] == '_' ? 3 : 2);
    return named;
  }
  if (base != 0) return base;
  return text.starts_with('0') ? 1 : 10;  // only zero itself may start with a zero
}

}  // namespace

double float_modulo(double left, double right) {
  const double remainder = std::fmod(left, right);
  if (remainder == 0) return std::copysign(0.0, right);
  return (remainder < 0) != (right < 0) ? remainder + right : remainder;
}

bool is_big_int(const Value& value) { return value.object_if<BigInt>() != nullptr; }

Value parse_integer(std::string_view text, int base) {
  text = trim(text);
  const bool negative = text.starts_with('-');
  if (negative || text.starts_with('+')) text.remove_prefix(1);
  if (base < 0 || base == 1 || base > 36) return {};
  base = take_prefix(text, base);
  if (text.empty() || text.starts_with('_') || text.ends_with('_') || text.contains("__")) return {};
  if (text.size() > max_bits / 3) throw too_large();
  Wide number;
  for (const char digit : text) {
    if (digit == '_') continue;
    if (digit_value(digit) >= base) return {};
    number *= base;
    number += digit_value(digit);
  }
  return narrow(negative ? -number : number);
}

Value integer_from_float(double number) {
  if (std::isnan(number)) throw Error("value-error", "NaN is not an integer");
  if (std::isinf(number)) throw Error("overflow", "infinity is not an integer");
  if (std::abs(number) < 9e18) return static_cast<std::int64_t>(number);
  return narrow(Wide(number));
}

std::string integer_to_text(const Value& integer, int base) {
  const auto* big = integer.object_if<BigInt>();
  if (!big) {
    std::array<char, 66> buffer{};
    return {buffer.data(), std::to_chars(buffer.begin(), buffer.end(), integer.as_int(), base).ptr};
  }
  if (base == 10) return big->number().str();
  std::string text;
  for (Wide rest = abs(big->number()); rest != 0; rest = rest / base) {
    text += "0123456789abcdefghijklmnopqrstuvwxyz"[integer_modulus(rest, base)];
  }
  if (big->number() < 0) text += '-';
  return {text.rbegin(), text.rend()};
}

Value operate_on_integers(Operator op, const Value& left, const Value& right) {
  if (!left.is_object() && !right.is_object()) {
    if (const auto result = operate_on_small(op, left.as_int(), right.as_int())) return *result;
  }
  return operate_on_wide(op, widen(left), widen(right));
}

std::strong_ordering compare_integers(const Value& left, const Value& right) {
  if (!left.is_object() && !right.is_object()) return left.as_int() <=> right.as_int();
  return widen(left).compare(widen(right)) <=> 0;
}

Value divide_to_nearest(const Value& dividend, const Value& divisor) {
  const Value quotient = operate_on_integers(Operator::FloorDivide, dividend, divisor);
  const Wide twice_remainder = abs(widen(operate_on_integers(Operator::Modulo, dividend, divisor))) * 2;
  const int order = twice_remainder.compare(abs(widen(divisor)));
  const bool up = order > 0 || (order == 0 && bit_test(abs(widen(quotient)), 0));
  return up ? operate_on_integers(Operator::Add, quotient, 1) : quotient;
}

std::pair<Value, Value> float_as_fraction(double number) {
  if (!std::isfinite(number)) throw Error("value-error", "only a finite float is a fraction");
  int halvings = 0;
  for (; number != std::floor(number); number *= 2) ++halvings;
  return {integer_from_float(number), narrow(Wide(1) << halvings)};
}

}  // namespace lauter
