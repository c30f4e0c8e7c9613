#include "runtime/cuda/module.h"

#include <algorithm>
#include <array>

#include "dsl/support/format.h"
#include "runtime/parameters.h"

namespace tegula::cuda {
namespace {

constexpr std::int64_t max_slice = 65535;
constexpr unsigned usual_maps = 8;
/// After a kernel's own may come a slice's first y and z, the grid's y and z, and the maps.
constexpr unsigned added_parameters = 5;
constexpr unsigned default_shared_bytes = 48 << 10;

/// A kernel does without the map if it cannot hold the stride.
EncodedMap encode(const codegen::TensorMap& map, ir::ArrayRef<ir::Cell> parameters) {
  using codegen::TensorMap;
  auto stride = static_cast<std::uint64_t>(map.stride.factor);
  for (const unsigned parameter : map.stride.parameters) stride *= parameters[parameter];
  constexpr std::uint64_t places = TensorMap::far_step / TensorMap::near_step;
  const unsigned box[] = {static_cast<unsigned>(map.row_bytes), static_cast<unsigned>(map.rows), 1, 1};
  const unsigned steps[] = {1, 1, 1, 1};
  const std::uint64_t shape[] = {box[0], box[1], places, places};
  const std::uint64_t strides[] = {stride & TensorMap::stride_bits, TensorMap::near_step, TensorMap::far_step};
  const auto swizzle = static_cast<MapSwizzle>(ir::log2(map.row_bytes / 16));
  EncodedMap encoded{};
  check(driver().cuTensorMapEncodeTiled(&encoded, MapElement::uint8, std::size(box), TensorMap::base, shape, strides,
                                        box, steps, 0, swizzle, MapPromotion::bytes128, 0),
        "describing a box of memory");
  return encoded;
}

}  // namespace

bool needs_slices(Grid grid) { return grid.y > max_slice || grid.z > max_slice; }

void Module::load(int device) {
  const Driver& api = driver();
  const std::string doing = "loading " + name_;
  LibraryHandle library = nullptr;
  void* function = nullptr;
  check(api.cuLibraryLoadData(&library, cubin_.data(), nullptr, nullptr, 0, nullptr, nullptr, 0), doing);
  library_ = {library, api.cuLibraryUnload};
  check(api.cuLibraryGetKernel(&kernel_, library, plan_.symbol.c_str()), doing);
  check(api.cuKernelGetFunction(&function, kernel_), doing);
  if (plan_.shared_bytes <= default_shared_bytes) return;
  check(api.cuKernelSetAttribute(KernelAttribute::max_dynamic_shared_bytes, static_cast<int>(plan_.shared_bytes),
                                 kernel_, device),
        doing);
}

void Module::launch(Grid grid, ir::ArrayRef<ir::Cell> parameters, StreamHandle stream) const {
  // The driver reads each parameter's own size from its address, which on a little-endian host is the cell's low end.
  ir::SmallVector<const void*, usual_parameters + added_parameters> addresses;
  addresses.resize_for_overwrite(parameters.size() + added_parameters);
  const void** address = addresses.data();
  for (const ir::Cell& cell : parameters) *address++ = &cell;
  std::int64_t y = 0;
  std::int64_t z = 0;
  if (plan_.sliced) address = std::ranges::copy(std::array{&y, &z, &grid.y, &grid.z}, address).out;
  ir::SmallVector<EncodedMap, usual_maps> maps;
  for (const codegen::TensorMap& map : plan_.maps) maps.push_back(encode(map, parameters));
  *address = maps.data();

  for (; z < grid.z; z += max_slice) {
    for (y = 0; y < grid.y; y += max_slice) {
      const Status status = driver().cuLaunchKernel(
          kernel_, grid.x, std::min(grid.y - y, max_slice), std::min(grid.z - z, max_slice), plan_.threads, 1, 1,
          plan_.shared_bytes, stream, const_cast<void**>(addresses.data()), nullptr);
      if (status == launch_out_of_resources) {
        throw Unfit(sformat("{} needs more registers than the GPU has for {} threads", name_, plan_.threads));
      }
      if (status != success) check(status, "launching " + name_);
    }
  }
}

}  // namespace tegula::cuda
