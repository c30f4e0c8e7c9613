#include <tegula/dlpack.h>

#include <cstring>

#include "dsl/support/format.h"
#include "runtime/dlpack_api.h"

namespace tegula {
namespace {

struct TypeCode {
  DType dtype;
  std::uint8_t code;
};

constexpr TypeCode type_codes[] = {
    {int1, dlpack::boolean},
    {int8, kDLInt},
    {int16, kDLInt},
    {int32, kDLInt},
    {int64, kDLInt},
    {uint8, kDLUInt},
    {uint16, kDLUInt},
    {uint32, kDLUInt},
    {uint64, kDLUInt},
    {float8e4nv, dlpack::float8_e4m3fn},
    {float8e5, dlpack::float8_e5m2},
    {float16, kDLFloat},
    {bfloat16, kDLBfloat},
    {float32, kDLFloat},
    {float64, kDLFloat},
};

DType read_type(DLDataType type) {
  if (type.lanes != 1) {
    fail("the DLPack tensor's elements have {} lanes, but must have 1: make the lanes a last dimension", type.lanes);
  }
  for (const auto& [dtype, code] : type_codes) {
    if (code == type.code && 8 * dtype.itemsize() == type.bits) return dtype;
  }
  fail(
      "the DLPack tensor's type has code {} and {} bits, but an array holds only bool, integers of 8 to 64 bits, fp8 "
      "(e4m3fn or e5m2), fp16, bf16, fp32 or fp64",
      +type.code, +type.bits);
}

DLDataType write_type(DType type) {
  for (const auto& [dtype, code] : type_codes) {
    if (dtype == type) return {code, static_cast<std::uint8_t>(8 * dtype.itemsize()), 1};
  }
  fail("DLPack has no type for {}", type);
}

Device read_device(const DLDevice& device) {
  std::int32_t type = 0;
  std::memcpy(&type, &device.device_type, sizeof type);  // a newer producer's may lie outside this header's enum
  if (type == kDLCPU || type == kDLCUDAHost) return Device::cpu();
  if (type == kDLCUDA || type == kDLCUDAManaged) return Device::cuda(device.device_id);
  fail("the DLPack tensor is on a device of type {}: copy it to the CPU or a CUDA GPU first", type);
}

/// In elements. An empty array has no layout to speak of, and gets ones.
Shape row_major_strides(const View& view) {
  Shape strides(view.shape().size(), 1);
  if (view.size() == 0) return strides;
  for (std::size_t axis = strides.size(); axis-- > 1;) strides[axis - 1] = strides[axis] * view.shape()[axis];
  return strides;
}

void require_row_major(const View& view, std::span<const std::int64_t> strides) {
  if (view.size() == 0) return;
  const Shape wanted = row_major_strides(view);
  for (std::size_t axis = 0; axis < wanted.size(); ++axis) {
    if (view.shape()[axis] == 1 || strides[axis] == wanted[axis]) continue;
    fail(
        "the DLPack tensor of shape [{}] has strides [{}], but an array is compact and row-major, with [{}]. Make it "
        "contiguous first, or hand over the tensor that it is a view of and give the kernel the strides",
        joined(view.shape()), joined(strides), joined(wanted));
  }
}

View read_tensor(const DLTensor& tensor) {
  if (tensor.ndim < 0 || tensor.ndim > View::max_rank) {
    fail("the DLPack tensor has {} dimensions, but an array has from 0 to {}", tensor.ndim, View::max_rank);
  }
  if (tensor.ndim > 0 && !tensor.shape) fail("the DLPack tensor has {} dimensions, but its shape is null", tensor.ndim);
  const Shape shape(tensor.shape, tensor.shape + tensor.ndim);
  const char* first = tensor.data ? static_cast<const char*>(tensor.data) + tensor.byte_offset : nullptr;
  const View view(first, read_type(tensor.dtype), shape, read_device(tensor.device));
  if (!first && view.size() > 0) fail("the DLPack tensor has {} elements, but its data is null", view.size());
  if (tensor.strides) require_row_major(view, {tensor.strides, shape.size()});
  return view;
}

template <class Managed>
Array take(Managed* tensor) {
  // A shared_ptr that is given a deleter calls it if it cannot allocate. This one owns nothing until it exists.
  const auto release = [](Managed* owned) {
    if (owned->deleter) owned->deleter(owned);
  };
  const View view = read_tensor(tensor->dl_tensor);
  return Array::adopt(view, std::make_shared<std::unique_ptr<Managed, decltype(release)>>(tensor, release));
}

template <class Managed>
Managed* lend(const Array& array) {
  struct Loan {
    Array array;
    Shape shape, strides;
    Managed managed{};
  };
  const DLDataType type = write_type(array.dtype());
  auto* loan = new Loan{array, Shape(array.shape().begin(), array.shape().end()), row_major_strides(array)};
  const Device device = array.device();
  loan->managed.dl_tensor = {
      .data = array.size() == 0 ? nullptr : array.data(),
      .device = device.is_cpu() ? DLDevice{kDLCPU, 0} : DLDevice{kDLCUDA, device.index()},
      .ndim = static_cast<int>(loan->shape.size()),
      .dtype = type,
      .shape = loan->shape.data(),
      .strides = loan->strides.data(),
      .byte_offset = 0,
  };
  loan->managed.manager_ctx = loan;
  loan->managed.deleter = [](Managed* self) { delete static_cast<Loan*>(self->manager_ctx); };
  return &loan->managed;
}

}  // namespace

Array from_dlpack(DLManagedTensor* tensor) {
  if (!tensor) fail("the DLPack tensor is null");
  return take(tensor);
}

Array from_dlpack(DLManagedTensorVersioned* tensor) {
  if (!tensor) fail("the DLPack tensor is null");
  if (tensor->version.major != dlpack::major_version) {
    fail("the tensor is of DLPack {}.{}, but Tegula reads {}.x: ask its producer for that version",
         tensor->version.major, tensor->version.minor, dlpack::major_version);
  }
  return take(tensor);
}

DLManagedTensor* to_dlpack(const Array& array) { return lend<DLManagedTensor>(array); }

DLManagedTensorVersioned* to_dlpack_versioned(const Array& array) {
  auto* tensor = lend<DLManagedTensorVersioned>(array);
  tensor->version = {dlpack::major_version, dlpack::minor_version};
  return tensor;
}

}  // namespace tegula
