#include <gmock/gmock.h>
#include <tegula/dlpack.h>
#include <tegula/tegula.h>

#include <cstring>
#include <numeric>

#include "runtime/dlpack_api.h"
#include "tests/support/errors.h"

namespace tegula::test {
namespace {

namespace tl = language;
using testing::ElementsAre;

// The layout that DLPack 1.x gives.
static_assert(offsetof(DLManagedTensorVersioned, deleter) == 16 && offsetof(DLManagedTensorVersioned, dl_tensor) == 32);

TL_KERNEL(negate_four, Tensor x) { tl::store(x + tl::arange(0, 4), -tl::load(x + tl::arange(0, 4))); }

DLDevice home() { return {Device::automatic().is_cpu() ? kDLCPU : kDLCUDA, 0}; }

/// Another library's tensor: the int32 from 0 to 23, as [2, 3, 4].
template <class Managed>
class DlPack : public testing::Test {
 protected:
  DlPack() {
    std::vector<int> numbers(24);
    std::iota(numbers.begin(), numbers.end(), 0);
    memory = Array(numbers);
    tensor = {memory.data(), home(), 3, {kDLInt, 32, 1}, nullptr, nullptr, 0};
    lay_out({2, 3, 4});
    managed.manager_ctx = &deleted;
    managed.deleter = [](Managed* self) { ++*static_cast<int*>(self->manager_ctx); };
    if constexpr (is_versioned) managed.version = {1, 0};
  }

  void lay_out(const Shape& new_shape, const Shape& new_strides = {}) {
    shape = new_shape;
    strides = new_strides;
    tensor.ndim = static_cast<int>(shape.size());
    tensor.shape = shape.empty() ? nullptr : shape.data();
    tensor.strides = strides.empty() ? nullptr : strides.data();
  }

  Array take() { return from_dlpack(&managed); }

  static Managed* lend(const Array& array) {
    if constexpr (is_versioned) {
      return to_dlpack_versioned(array);
    } else {
      return to_dlpack(array);
    }
  }

  testing::AssertionResult is_refused(Words words) {
    const int before = deleted;
    const auto result = fails_with([&] { take(); }, words);
    return deleted == before ? result : testing::AssertionFailure() << "the deleter was called";
  }

  static constexpr bool is_versioned = std::same_as<Managed, DLManagedTensorVersioned>;
  Array memory;
  Shape shape, strides;
  Managed managed{};
  DLTensor& tensor = managed.dl_tensor;
  int deleted = 0;
};

using Managers = testing::Types<DLManagedTensor, DLManagedTensorVersioned>;
TYPED_TEST_SUITE(DlPack, Managers);

TYPED_TEST(DlPack, AKernelWritesTheProducersMemoryFromItsOffset) {
  this->lay_out({2, 2});
  this->tensor.byte_offset = 12;
  const Array array = this->take();
  EXPECT_THAT(array.shape(), ElementsAre(2, 2));
  negate_four[1](array);
  EXPECT_THAT(this->memory.slice(2, 6).template to_vector<int>(), ElementsAre(2, -3, -4, -5, -6, 7));
}

TYPED_TEST(DlPack, TheLastOwnerCallsTheDeleterOnce) {
  TypeParam* lent = nullptr;
  {
    const Array array = this->take();
    lent = this->lend(Array(array));
  }
  EXPECT_EQ(this->deleted, 0);
  EXPECT_EQ(lent->dl_tensor.data, this->memory.data());
  lent->deleter(lent);
  EXPECT_EQ(this->deleted, 1);
  this->managed.deleter = nullptr;
  EXPECT_EQ(this->take().size(), 24);
}

TYPED_TEST(DlPack, DescribesAnArrayInFull) {
  TypeParam* lent = this->lend(Array::zeros(float32, {2, 3, 5}));
  const DLTensor& out = lent->dl_tensor;
  EXPECT_THAT(Shape(out.shape, out.shape + out.ndim), ElementsAre(2, 3, 5));
  EXPECT_THAT(Shape(out.strides, out.strides + out.ndim), ElementsAre(15, 5, 1));
  EXPECT_EQ(out.device.device_type, home().device_type);
  EXPECT_EQ(out.device.device_id, 0);
  EXPECT_EQ(out.byte_offset, 0);
  if constexpr (TestFixture::is_versioned) {
    EXPECT_EQ(lent->version.major, 1);
    EXPECT_EQ(lent->flags, 0);
  }
  EXPECT_EQ(from_dlpack(lent).template to_vector<float>(), std::vector<float>(30));
}

TYPED_TEST(DlPack, EveryDTypeGoesBothWays) {
  // The numbers are those of DLPack 1.3's header.
  const std::tuple<DType, std::uint8_t, std::uint8_t> types[] = {
      {int1, 6, 8},      {int8, 0, 8},     {int16, 0, 16},    {int32, 0, 32},   {int64, 0, 64},
      {uint8, 1, 8},     {uint16, 1, 16},  {uint32, 1, 32},   {uint64, 1, 64},  {float8e4nv, 10, 8},
      {float8e5, 12, 8}, {float16, 2, 16}, {bfloat16, 4, 16}, {float32, 2, 32}, {float64, 2, 64}};
  this->lay_out({2});
  for (const auto& [dtype, code, bits] : types) {
    const DLDataType type = this->tensor.dtype = {code, bits, 1};
    EXPECT_EQ(this->take().dtype(), dtype);
    TypeParam* lent = this->lend(Array(dtype, {2}));
    EXPECT_EQ(std::memcmp(&lent->dl_tensor.dtype, &type, sizeof type), 0) << to_string(dtype);
    lent->deleter(lent);
  }
}

TYPED_TEST(DlPack, TakesAnyStridesThatLeaveNoGaps) {
  this->lay_out({2, 3, 4}, {12, 4, 1});
  EXPECT_EQ(this->take().size(), 24);
  this->lay_out({1, 3, 1, 4, 1}, {-7, 4, 0, 1, 99});
  EXPECT_EQ(this->take().size(), 12);
  this->lay_out({});
  this->tensor.byte_offset = 20;
  const Array number = from_dlpack(this->lend(this->take()));
  EXPECT_TRUE(number.shape().empty());
  EXPECT_THAT(number.to_vector<int>(), ElementsAre(5));
  this->lay_out({3, 0, 2}, {1, 5, 7});
  this->tensor.data = nullptr;
  const Array empty = from_dlpack(this->lend(this->take()));
  EXPECT_THAT(empty.shape(), ElementsAre(3, 0, 2));
}

TYPED_TEST(DlPack, PinnedMemoryIsTheCpusAndManagedMemoryTheGpus) {
  this->tensor.device = {kDLCUDAHost, 0};
  EXPECT_EQ(this->take().device(), Device::cpu());
  this->tensor.device = {kDLCUDAManaged, 0};
  if (!Device::automatic().is_cpu()) {
    EXPECT_EQ(this->take().device(), Device::cuda(0));
    this->tensor.device = {kDLCUDA, 99};
    EXPECT_TRUE(this->is_refused({"cuda:99"}));
  }
}

TYPED_TEST(DlPack, ARefusedTensorStaysTheCallers) {
  this->lay_out({3, 4}, {1, 3});
  EXPECT_TRUE(this->is_refused({"shape [3, 4]", "strides [1, 3]", "[4, 1]", "contiguous"}));
  for (const std::int64_t stride : {2, 0, -1}) {
    this->lay_out({4}, {stride});
    EXPECT_TRUE(this->is_refused({"row-major"}));
  }
  this->lay_out({2, -1});
  EXPECT_TRUE(this->is_refused({"negative"}));
  this->lay_out(Shape(9, 1));
  EXPECT_TRUE(this->is_refused({"9 dimensions"}));
  this->tensor.ndim = -1;
  EXPECT_TRUE(this->is_refused({"-1 dimensions"}));
  this->lay_out({});
  this->tensor.ndim = 1;
  EXPECT_TRUE(this->is_refused({"shape is null"}));

  this->lay_out({2});
  const DLTensor good = this->tensor;
  this->tensor.dtype.lanes = 4;
  EXPECT_TRUE(this->is_refused({"4 lanes", "last dimension"}));
  this->tensor.dtype = {kDLComplex, 64, 1};
  EXPECT_TRUE(this->is_refused({"code 5 and 64 bits"}));
  this->tensor.dtype = {11, 8, 1};  // e4m3fnuz, whose bias is another
  EXPECT_TRUE(this->is_refused({"code 11", "e4m3fn"}));
  (this->tensor = good).device = {kDLROCM, 0};
  EXPECT_TRUE(this->is_refused({"device of type 10", "copy it"}));
  (this->tensor = good).data = nullptr;
  EXPECT_TRUE(this->is_refused({"data is null"}));
  this->tensor = good;
  if constexpr (TestFixture::is_versioned) {
    this->managed.version = {2, 1};
    EXPECT_TRUE(this->is_refused({"DLPack 2.1", "1.x"}));
  }
  EXPECT_TRUE(fails_with([] { (void)from_dlpack(static_cast<TypeParam*>(nullptr)); }, {"null"}));
}

}  // namespace
}  // namespace tegula::test
