// The C functions for devices and their memory.
#include <tegula/dlpack.h>

#include <map>
#include <mutex>

#include "errors.h"
#include "tensors.h"

using namespace tegula;
using namespace tegula::c;

struct tegula_array {  // NOLINT(readability-identifier-naming)
  Array array;
  tegula_tensor tensor;
};

namespace {

const tegula_device_properties& describe(Device device) {
  static std::mutex mutex;
  static auto* const known = new std::map<int, tegula_device_properties>;  // never destroyed: callers keep pointers
  const DeviceProperties& found = device.properties();
  const tegula_device_properties described{found.name.c_str(), found.memory_bytes, found.processors,
                                           found.architecture};
  const std::lock_guard lock(mutex);
  return known->try_emplace(device.index(), described).first->second;
}

template <class Make>
tegula_error* make_array(tegula_array** array, const Make& make) {
  return guarded([&] {
    tegula_array*& made = result(array, "array");
    // The handle comes first: once a DLPack tensor is taken over, nothing may fail.
    auto handle = std::make_unique<tegula_array>();
    handle->array = make();
    handle->tensor = write_tensor(handle->array);
    made = handle.release();
  });
}

template <class Managed>
tegula_error* lend_array(const tegula_array* array, Managed** tensor, Managed* (*lend)(const Array&)) {
  return guarded([&] {
    Managed*& lent = result(tensor, "tensor");
    lent = lend(required(array, "array")->array);
  });
}

}  // namespace

tegula_error* tegula_gpu_count(int32_t* count) {
  return guarded([&] { *required(count, "count") = static_cast<int32_t>(Device::all().size() - 1); });
}

tegula_error* tegula_device_parse(const char* name, int32_t* device) {
  return guarded([&] { *required(device, "device") = Device::parse(required(name, "name")).index(); });
}

tegula_error* tegula_device_describe(int32_t device, const tegula_device_properties** properties) {
  return guarded([&] {
    const tegula_device_properties*& described = result(properties, "properties");
    described = &describe(read_device(device));
  });
}

tegula_error* tegula_synchronize(int32_t device) {
  return guarded([&] { read_device(device).synchronize(); });
}

tegula_error* tegula_copy(const tegula_tensor* to, const tegula_tensor* from) {
  return guarded([&] {
    TensorReader read;
    read(to, "to").copy_from(read(from, "from"));
  });
}

tegula_error* tegula_array_new(const tegula_tensor* like, tegula_array** array) {
  return make_array(array, [&] {
    const View view = TensorReader().layout(like, "like");
    return Array::zeros(view.dtype(), Shape(view.shape().begin(), view.shape().end()), view.device());
  });
}

const tegula_tensor* tegula_array_tensor(const tegula_array* array) { return array ? &array->tensor : nullptr; }

void tegula_array_free(tegula_array* array) { delete array; }

tegula_error* tegula_array_from_dlpack(DLManagedTensor* tensor, tegula_array** array) {
  return make_array(array, [&] { return from_dlpack(tensor); });
}

tegula_error* tegula_array_from_dlpack_versioned(DLManagedTensorVersioned* tensor, tegula_array** array) {
  return make_array(array, [&] { return from_dlpack(tensor); });
}

tegula_error* tegula_array_to_dlpack(const tegula_array* array, DLManagedTensor** tensor) {
  return lend_array(array, tensor, to_dlpack);
}

tegula_error* tegula_array_to_dlpack_versioned(const tegula_array* array, DLManagedTensorVersioned** tensor) {
  return lend_array(array, tensor, to_dlpack_versioned);
}
