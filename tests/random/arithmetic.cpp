// Elementwise operations, kept clear of what has no specified result.
#include <algorithm>
#include <bit>
#include <cmath>

#include "tests/random/writer.h"

namespace tegula::test::random {

/// x, or something that depends on it and is no greater than the bound.
Value Writer::within(const Value& x, double bound) {
  if (x.bound <= bound) return x;
  if (x.dtype.is_floating()) return cast(within(cast(x, int32), bound), x.dtype);
  const auto limit = static_cast<std::uint64_t>(std::clamp(bound, 1., 1e9));
  if (limit > 1 && !one_in(3)) return let({fill("{} % {}", {x, limit}), x.dtype, x.shape, limit - 1.});
  const std::uint64_t ones = std::bit_floor(limit + 1) - 1;
  return let({fill("{} & {}", {x, ones}), x.dtype, x.shape, static_cast<double>(ones)});
}

Value Writer::cast(const Value& x, DType dtype) {
  if (x.dtype == dtype) return x;
  const bool is_fp8 = x.dtype.is_fp8() || dtype.is_fp8();
  const auto is_beside_fp8 = [](DType other) { return other == float32 || other == float16; };
  if (is_fp8 && !is_beside_fp8(x.dtype) && !is_beside_fp8(dtype)) return cast(cast(x, float32), dtype);
  if (x.dtype.is_floating() && dtype.is_int() && !dtype.is_bool() &&
      (dtype.is_int_unsigned() || x.bound >= capacity(dtype))) {
    return cast(cast(x, int32), dtype);
  }
  const Value from = dtype.is_floating() ? within(x, capacity(dtype)) : x;
  const bool may_wrap = dtype.is_int_unsigned() && !x.dtype.is_int_unsigned();
  return let({fill("{}.to({})", {from, dtype}), dtype, x.shape, may_wrap ? capacity(dtype) : from.bound});
}

Value Writer::compare(const Value& x) {
  const Value y = one_in(3) ? Value{fill("{}", {below(4)})} : like(x);
  return let({fill("{} {} {}", {x, one_of({"<", "<=", ">", ">=", "==", "!="}), y}), int1, x.shape});
}

void Writer::integer_arithmetic() {
  const Value x = any_integer();
  const int bits = x.dtype.primitive_bitwidth();
  const auto result = [&](std::string text) { let({std::move(text), x.dtype, x.shape}); };
  const auto other = [&] { return one_in(3) ? Value{fill("{}", {one_of({1, 2, 3, 7, 8, 16, 31, 100})})} : like(x); };
  const auto divisor = [&] {
    const Value y = one_in(3) ? cast(any_scalar(), x.dtype) : other();
    return fill(x.dtype.is_int_signed() && one_in(2) ? "(-2 - ({} & 63))" : "(({} & 63) + 1)", {y});
  };
  switch (below(14)) {
    case 0:
    case 1: return result(fill("{} {} {}", {x, one_of({"//", "%"}), divisor()}));
    case 2: return result(fill("{} {} ({} & {})", {x, one_of({"<<", ">>"}), other(), bits - 1}));
    case 3: return result(fill(one_of({"-{}", "~{}", "tl.abs({})"}), {x}));
    case 4: return result(fill("tl.{}({}, {})", {one_of({"minimum", "maximum"}), x, like(x)}));
    case 5: return result(fill(bits < 32 ? "{} * {}" : "tl.umulhi({}, {})", {x, like(x)}));
    case 6: {
      const Value y = fit(any_integer(), x.shape);
      return result(fill("({} {} {}).to({})", {x, one_of({"+", "-", "*", "^"}), y, x.dtype}));
    }
    case 7: return result(fill("{} {} {}", {x, one_of({"+", "-", "*", "^"}), cast(any_scalar(), x.dtype)}));
    case 8: return result(fill(x.shape.empty() ? "{} + 1" : "tl.map_elementwise(odd_part, {})", {x}));
    default: return result(fill("{} {} {}", {x, one_of({"+", "+", "-", "*", "&", "|", "^"}), other()}));
  }
}

void Writer::float_arithmetic() {
  Value any = any_number();
  if (!any.dtype.is_floating()) any = cast(within(any, 100), one_of({float16, bfloat16, float32, float32, float64}));
  const double room = capacity(any.dtype);
  const int kind = below(8);
  const double limit = kind < 3 ? room / 2 : kind < 5 ? std::sqrt(room / 2) : 8;
  const Value x = within(any, limit);
  const Value y = within(like(x), limit);
  const auto result = [&](std::string_view pattern, double bound) {
    let({fill("(" + std::string(pattern) + ").to({2})", {x, y, x.dtype}), x.dtype, x.shape, bound});
  };
  switch (kind) {
    case 0:
    case 1: return result(one_of({"{0} + {1}", "{0} - {1}", "-{0} + tl.abs({1})"}), x.bound + y.bound);
    case 2: return result(one_of({"tl.minimum({0}, {1})", "tl.maximum({0}, {1})"}), std::max(x.bound, y.bound));
    case 3:
    case 4: return result(one_of({"{0} * {1} - {1}", "tl.fma({0}, {1}, {1})"}), (x.bound + 1) * y.bound);
    case 5: return result(one_of({"{0} % (tl.abs({1}) + 1)", "tl.clamp({0}, -2.0, 3.0)"}), x.bound + 3);
    // These are not exact, but no result lies near the step of the floor.
    case 6: return result("tl.floor({0}.to(tl.float32) / (tl.abs({1}) + 1) + 0.03125)", x.bound + 1);
    default:
      return result(one_of({"tl.floor(tl.exp2(tl.abs({0}).to(tl.float32) * 0.5) + 0.25) - {1}",
                            "tl.ceil(tl.sqrt(tl.abs({0} * {1}).to(tl.float32)) - 0.015625)"}),
                    24);
  }
}

void Writer::choose() {
  const Value x = any_number();
  Value flags = compare(x);
  if (one_in(3)) {
    flags = let({fill("{} {} {}", {flags, one_of({"&", "|", "^", "& ~"}), compare(like(x))}), int1, x.shape});
  }
  if (one_in(4)) return;
  const Value y = like(x);
  let({fill("tl.where({}, {}, {})", {flags, x, y}), x.dtype, x.shape, std::max(x.bound, y.bound)});
}

}  // namespace tegula::test::random
