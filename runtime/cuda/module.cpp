#include "runtime/cuda/module.h"

#include "dsl/support/format.h"
#include "runtime/parameters.h"

namespace tegula::cuda {
namespace {

constexpr std::int64_t max_slice = 65535;
constexpr unsigned default_shared_bytes = 48 << 10;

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
  ir::SmallVector<const void*, usual_parameters + 4> addresses;
  addresses.resize_for_overwrite(parameters.size() + 4);
  const void** address = addresses.data();
  for (const ir::Cell& cell : parameters) *address++ = &cell;
  std::int64_t y = 0;
  std::int64_t z = 0;
  for (const std::int64_t* place : {&y, &z, &grid.y, &grid.z}) *address++ = place;  // which only a sliced kernel has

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
