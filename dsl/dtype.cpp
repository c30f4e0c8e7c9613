#include <tegula/dtype.h>

#include "dsl/ir/cell.h"
#include "dsl/support/format.h"

namespace tegula {

std::string to_string(DType dtype) {
  if (dtype.is_ptr()) return "*" + to_string(dtype.element_ty());
  if (dtype.is_fp8()) return dtype == float8e4nv ? "fp8e4nv" : "fp8e5";
  const char* kind = dtype == bfloat16 ? "bf" : dtype.is_floating() ? "fp" : "int";
  return sformat("{}{}{}", dtype.is_int_unsigned() && !dtype.is_bool() ? "u" : "", kind, dtype.primitive_bitwidth());
}

template <detail::NumberKind KIND, class Bits>
detail::NarrowFloat<KIND, Bits>::NarrowFloat(double value) : bits(static_cast<Bits>(ir::from_real(value, dtype))) {}

template <detail::NumberKind KIND, class Bits>
detail::NarrowFloat<KIND, Bits>::operator float() const {
  return static_cast<float>(ir::to_real(bits, dtype));
}

template struct detail::NarrowFloat<detail::NumberKind::ieee_float, std::uint16_t>;
template struct detail::NarrowFloat<detail::NumberKind::brain_float, std::uint16_t>;
template struct detail::NarrowFloat<detail::NumberKind::e4m3, std::uint8_t>;
template struct detail::NarrowFloat<detail::NumberKind::e5m2, std::uint8_t>;

}  // namespace tegula
