#include <tegula/dtype.h>

#include "dsl/ir/cell.h"
#include "dsl/support/format.h"

namespace tegula {

std::string to_string(DType dtype) {
  if (dtype.is_ptr()) return "*" + to_string(dtype.element_ty());
  const char* kind = dtype == bfloat16 ? "bf" : dtype.is_floating() ? "fp" : "int";
  return sformat("{}{}{}", dtype.is_int_unsigned() && !dtype.is_bool() ? "u" : "", kind, dtype.primitive_bitwidth());
}

Float16::Float16(double value) : bits(static_cast<std::uint16_t>(ir::from_real(value, float16))) {}
Float16::operator float() const { return static_cast<float>(ir::to_real(bits, float16)); }

BFloat16::BFloat16(double value) : bits(static_cast<std::uint16_t>(ir::from_real(value, bfloat16))) {}
BFloat16::operator float() const { return static_cast<float>(ir::to_real(bits, bfloat16)); }

}  // namespace tegula
