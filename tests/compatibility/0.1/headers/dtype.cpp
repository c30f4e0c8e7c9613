#include <tegula/dtype.h>

#include "check.h"

namespace tl = tegula::language;
using namespace tegula::dtypes;
using tegula::DType;
using tegula::dtype_of;

static_assert(DType() == int1 && int8 != uint8 && tl::float32 == tegula::float32);
static_assert(std::is_same_v<tl::DType, DType> && std::is_same_v<tl::Shape, std::vector<std::int64_t>>);
static_assert(int1.is_bool() && int1.is_int() && int1.is_int_unsigned() && !int1.is_int_signed());
static_assert(int16.is_int_signed() && uint16.is_int_unsigned() && !int16.is_floating());
static_assert(bfloat16.is_floating() && !bfloat16.is_fp8() && float8e4nv.is_fp8() && float8e5.is_floating());
static_assert(int1.primitive_bitwidth() == 1 && int1.itemsize() == 1 && float16.itemsize() == 2);

constexpr DType pointer = tl::pointer_type(float16);
static_assert(pointer == float16.pointer() && pointer.is_ptr() && !pointer.is_floating() && pointer.itemsize() == 8);
static_assert(pointer.element_ty() == float16 && float16.element_ty() == float16);
static_assert(tl::get_int_dtype(16, true) == int16 && tl::get_int_dtype(64, false) == uint64);
static_assert(tl::get_int_dtype(1, true) == int1);

static_assert(tegula::Number<short> && !tegula::Number<tegula::Float16> && tegula::Element<const tegula::Float16>);
static_assert(!tegula::Element<void> && dtype_of<bool> == int1 && dtype_of<unsigned> == uint32);
static_assert(dtype_of<const double> == float64 && dtype_of<tegula::BFloat16> == bfloat16);

template <class Narrow>
void check_narrow(DType dtype, unsigned bits_of_one) {
  CHECK(dtype_of<Narrow> == dtype && sizeof(Narrow) == static_cast<unsigned>(dtype.itemsize()));
  CHECK(Narrow().bits == 0 && Narrow(1).bits == bits_of_one);
  const float rounded = Narrow(1.5 + 1e-6);
  CHECK(rounded == 1.5F);
}

int main() {
  std::string names;
  for (const DType dtype : {int1, int8, int16, int32, int64, uint8, uint16, uint32, uint64, float8e4nv, float8e5,
                            float16, bfloat16, float32, float64, pointer}) {
    names += to_string(dtype) + " ";
  }
  CHECK(names == "int1 int8 int16 int32 int64 uint8 uint16 uint32 uint64 fp8e4nv fp8e5 fp16 bf16 fp32 fp64 *fp16 ");
  REFUSED("24", tl::get_int_dtype(24, true));

  check_narrow<tegula::Float16>(float16, 0x3c00);
  check_narrow<tegula::BFloat16>(bfloat16, 0x3f80);
  check_narrow<tegula::Float8E4>(float8e4nv, 0x38);
  check_narrow<tegula::Float8E5>(float8e5, 0x3c);
  CHECK(tegula::Float8E4(1e9) == 448);
}
