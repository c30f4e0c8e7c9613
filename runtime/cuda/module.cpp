#include "runtime/cuda/module.h"

#include "codegen/cuda/emitter.h"
#include "codegen/cuda/names.h"
#include "dsl/support/format.h"
#include "runtime/cuda/nvrtc.h"
#include "runtime/parameters.h"

namespace tegula::cuda {
namespace {

constexpr std::int64_t max_slice = 65535;
constexpr unsigned default_shared_bytes = 48 << 10;

}  // namespace

bool needs_slices(Grid grid) { return grid.y > max_slice || grid.z > max_slice; }

Module::Module(const codegen::Lowered& lowered, int architecture)
    : name_(lowered.function.name),
      symbol_(codegen::symbol_name(lowered.function)),
      threads_(lowered.threads),
      shared_bytes_(static_cast<unsigned>(lowered.shared_bytes)) {
  codegen::check_fits(lowered, architecture);
  cubin_ = compile(codegen::emit_cuda(lowered), symbol_, architecture).cubin;
}

void Module::load(int device) {
  const Driver& api = driver();
  const std::string doing = "loading " + name_;
  LibraryHandle library = nullptr;
  void* function = nullptr;
  check(api.cuLibraryLoadData(&library, cubin_.data(), nullptr, nullptr, 0, nullptr, nullptr, 0), doing);
  library_ = {library, api.cuLibraryUnload};
  check(api.cuLibraryGetKernel(&kernel_, library, symbol_.c_str()), doing);
  check(api.cuKernelGetFunction(&function, kernel_), doing);
  if (shared_bytes_ <= default_shared_bytes) return;
  check(api.cuKernelSetAttribute(KernelAttribute::max_dynamic_shared_bytes, static_cast<int>(shared_bytes_), kernel_,
                                 device),
        doing);
}

void Module::launch(Grid grid, ir::ArrayRef<ir::Cell> parameters, StreamHandle stream) const {
  // The driver reads each parameter's own size from its address, which on a little-endian host is the cell's low end.
  ir::SmallVector<void*, usual_parameters + 4> addresses;
  for (const ir::Cell& cell : parameters) addresses.push_back(const_cast<ir::Cell*>(&cell));
  std::int64_t y = 0;
  std::int64_t z = 0;
  addresses.append({&y, &z, &grid.y, &grid.z});  // which only a sliced kernel has

  for (; z < grid.z; z += max_slice) {
    for (y = 0; y < grid.y; y += max_slice) {
      const Status status =
          driver().cuLaunchKernel(kernel_, grid.x, std::min(grid.y - y, max_slice), std::min(grid.z - z, max_slice),
                                  threads_, 1, 1, shared_bytes_, stream, addresses.data(), nullptr);
      if (status == launch_out_of_resources) {
        throw Unfit(sformat("{} needs more registers than the GPU has for {} threads", name_, threads_));
      }
      if (status != success) check(status, "launching " + name_);
    }
  }
}

}  // namespace tegula::cuda
