#pragma once

#include <compare>
#include <string>
#include <string_view>

#include "base/object.h"

namespace lauter {

// Python's integers of any size. One that fits 64 bits is always a plain Int; only the others are Objects,
// which support every operator and print their digits. "Integer" below means either, or a Bool.

bool is_big_int(const Value& value);
inline bool is_integer(const Value& value) { return value.is_int() || value.is_bool() || is_big_int(value); }

/// Python's int(text, base), with its signs, spaces, underscores and prefixes. Base 0 goes by the prefix.
/// Undefined if the text is no such number.
Value parse_integer(std::string_view text, int base = 10);
/// Drops the fraction. Throws for NaN and the infinities.
Value integer_from_float(double number);
/// Digits in lower case, after a minus sign if negative. `base` is from 2 to 36.
std::string integer_to_text(const Value& integer, int base = 10);

/// Python's `left op right` for two integers, without overflow. Throws on division by zero, and for a result
/// of more than a million bits.
Value operate_on_integers(Operator op, const Value& left, const Value& right);
std::strong_ordering compare_integers(const Value& left, const Value& right);
/// The integer nearest to the quotient of two integers; a half goes to the even one.
Value divide_to_nearest(const Value& dividend, const Value& divisor);
/// The numerator and denominator of a float, exactly and in lowest terms. Throws unless it is finite.
std::pair<Value, Value> float_as_fraction(double number);

/// The remainder has the sign of the divisor.
double float_modulo(double left, double right);

}  // namespace lauter
