// Products of microscaled operands, as on a GPU that has no instructions for them: each operand is widened to 16 bits
// and multiplied by its scales, and then an ordinary dot follows.
#include <tegula/language.h>

#include <limits>

#include "dsl/language/rules.h"

namespace tegula::language {
namespace {

struct Format {
  std::string_view name;
  DType dtype;
};

constexpr Format formats[] = {
    {"e2m1", uint8}, {"e4m3", float8e4nv}, {"e5m2", float8e5}, {"bf16", bfloat16}, {"fp16", float16}};

/// Repeats each element along an axis, which counts from the end.
Tensor repeat(const Tensor& x, int axis, std::int64_t times) {
  Shape stretched = x.shape();
  Shape apart = stretched;
  apart.insert(apart.end() + axis + 1, times);
  stretched.end()[axis] *= times;
  return reshape(broadcast_to(expand_dims(x, axis), apart), stretched);
}

/// Each byte becomes two neighbours along the axis, its low half first.
Tensor unpack_e2m1(const Tensor& bytes, int axis) {
  const Tensor twice = repeat(bytes, axis, 2).to(uint32);
  const Tensor shifts = (arange(0, twice.shape().end()[axis]) & 1) * 4;
  const Tensor code = twice >> (axis == -1 ? shifts : shifts(all, none));
  // In the lowest bits of an fp16's exponent, the code has its value but for the bias.
  return ((code & 8) << 12 | (code & 7) << 9).to(uint16).to(float16, {.bitcast = true}).to(float32) * 0x1p14;
}

/// One of the two operands. `k_axis` counts from the end.
struct Side {
  std::string_view name;
  int k_axis;

  int other_axis() const { return k_axis == -1 ? -2 : -1; }

  Tensor decode(const Operand& x, std::string_view format, bool k_pack) const {
    const auto* found = llvm::find_if(formats, [&](const Format& each) { return each.name == format; });
    if (found == std::end(formats)) {
      refuse(R"(dot_scaled: the {} format is "{}", but must be one of {})", name, format,
             joined(formats, [](const Format& each) { return each.name; }));
    }
    const ir::Type type = type_of(x);
    if (type.rank() < 2) refuse("dot_scaled: the {} operand needs two dimensions or more, but is {}", name, type);
    if (type.dtype != found->dtype && type.dtype != integer_type(found->dtype.primitive_bitwidth(), false)) {
      refuse(R"(dot_scaled: the {} operand is {}, which cannot hold the format "{}")", name, type, format);
    }
    if (format == "e2m1") return unpack_e2m1(x.tensor(), k_pack ? k_axis : other_axis());
    if (!k_pack) refuse(R"(dot_scaled: only "e2m1" can be packed other than along K, but got "{}")", format);
    return cast(x, found->dtype, {.bitcast = true});
  }

  /// The scales as fp32, in the operand's shape.
  Tensor spread(const Operand& scales, const Tensor& x, DType narrow, bool fast_math) const {
    const ir::Type type = type_of(scales);
    if (type.dtype != uint8 && type.dtype != int8 && type.dtype != float8e4nv) {
      refuse("dot_scaled: the {} scales must be uint8 or {}, but are {}", name, float8e4nv, type);
    }
    const int group = type.dtype.is_int() ? 32 : 16;
    Shape wanted = x.shape();
    if (k_axis == -2) std::swap(wanted.end()[-2], wanted.back());
    wanted.back() /= group;
    if (scales.tensor().shape() != wanted) {
      refuse("dot_scaled: the {} scales are {}, but one for every {} along K makes the shape [{}]", name, type, group,
             joined(wanted));
    }
    Tensor factors = cast(scales, float32);
    if (type.dtype.is_int()) {
      const Tensor exponents = cast(scales, uint8).to(uint32);
      factors = (exponents << 23).to(float32, {.bitcast = true});
      if (narrow == float16) factors = factors.to(narrow).to(float32);
      if (!fast_math) factors = where(exponents == 0xff, std::numeric_limits<double>::quiet_NaN(), factors);
    }
    return repeat(k_axis == -2 ? trans(factors) : factors, k_axis, group);
  }
};

}  // namespace

Tensor dot_scaled(const Operand& a, const Operand& a_scale, std::string_view a_format, const Operand& b,
                  const Operand& b_scale, std::string_view b_format, const Operand& acc,
                  const DotScaledOptions& options) {
  const Call call(a);
  const DType narrow = a_format == "fp16" || b_format == "fp16" ? float16 : bfloat16;
  const auto scaled = [&](const Side& side, const Tensor& x, const Operand& scales) {
    return (scales.is_none() ? x : x.to(float32) * side.spread(scales, x, narrow, options.fast_math)).to(narrow);
  };
  constexpr Side left{"left", -1};
  constexpr Side right{"right", -2};
  const Tensor lhs = scaled(left, left.decode(a, a_format, options.lhs_k_pack), a_scale);
  const Tensor rhs = scaled(right, right.decode(b, b_format, options.rhs_k_pack), b_scale);
  return dot(lhs, rhs, acc);
}

}  // namespace tegula::language
