#include "tensors.h"

#include "errors.h"

namespace tegula::c {
namespace {

static_assert(TEGULA_MAX_RANK == View::max_rank && TEGULA_CPU == Device::cpu().index());

struct Type {
  std::uint32_t code;
  DType dtype;
  Argument (*pointer)(const void*);
};

template <class T>
constexpr Type type(std::uint32_t code) {
  return {code, dtype_of<T>, [](const void* pointer) { return Argument(static_cast<const T*>(pointer)); }};
}

/// In the order of their codes, which start at 1.
constexpr Type types[] = {
    type<bool>(TEGULA_BOOL),
    type<std::int8_t>(TEGULA_INT8),
    type<std::int16_t>(TEGULA_INT16),
    type<std::int32_t>(TEGULA_INT32),
    type<std::int64_t>(TEGULA_INT64),
    type<std::uint8_t>(TEGULA_UINT8),
    type<std::uint16_t>(TEGULA_UINT16),
    type<std::uint32_t>(TEGULA_UINT32),
    type<std::uint64_t>(TEGULA_UINT64),
    type<Float8E4>(TEGULA_FLOAT8E4NV),
    type<Float8E5>(TEGULA_FLOAT8E5),
    type<Float16>(TEGULA_FLOAT16),
    type<BFloat16>(TEGULA_BFLOAT16),
    type<float>(TEGULA_FLOAT32),
    type<double>(TEGULA_FLOAT64),
};

const Type& find_type(std::uint32_t code) {
  if (code - 1 < std::size(types)) return types[code - 1];
  throw Error(std::to_string(code) + " is not a dtype: use a constant such as TEGULA_FLOAT32");
}

}  // namespace

DType read_dtype(std::uint32_t code) { return find_type(code).dtype; }

Device read_device(std::int64_t number) {
  if (number == TEGULA_CPU) return Device::cpu();
  if (number < 0 || number > INT32_MAX) {
    throw Error(std::to_string(number) + " is not a device: use TEGULA_CPU or a GPU's number");
  }
  return about([&] { return "device " + std::to_string(number) + " is a GPU (the host is TEGULA_CPU)"; },
               [&] { return Device::cuda(static_cast<int>(number)); });
}

Argument read_pointer(const void* pointer, std::uint32_t dtype) {
  if (!pointer) throw Error("the pointer is null: give TEGULA_ARG_NONE, or a tensor with no elements");
  return find_type(dtype).pointer(pointer);
}

View TensorReader::operator()(const tegula_tensor* tensor, std::string_view name) {
  const View view = layout(tensor, name);
  if (view.data() || view.size() == 0) return view;
  throw Error(quote(name) + " has " + std::to_string(view.size()) + " elements, but its data is null");
}

std::optional<View> TensorReader::optional(const tegula_tensor* tensor, std::string_view name) {
  return tensor ? std::optional((*this)(tensor, name)) : std::nullopt;
}

View TensorReader::layout(const tegula_tensor* tensor, std::string_view name) {
  const std::int32_t rank = required(tensor, name)->rank;
  if (rank < 0 || rank > TEGULA_MAX_RANK) {
    throw Error(quote(name) + " has rank " + std::to_string(rank) + ", which must be from 0 to 8");
  }
  shape_.assign(tensor->shape, tensor->shape + rank);
  return about([&] { return quote(name); },
               [&] {
                 const DType dtype = read_dtype(tensor->dtype);
                 return View(tensor->data, dtype, shape_, read_device(tensor->device));
               });
}

tegula_tensor write_tensor(const View& view) {
  const std::uint32_t dtype = std::ranges::find(types, view.dtype(), &Type::dtype)->code;
  tegula_tensor tensor{view.data(), dtype, view.device().index(), static_cast<std::int32_t>(view.shape().size()), {}};
  std::ranges::copy(view.shape(), tensor.shape);
  return tensor;
}

}  // namespace tegula::c
