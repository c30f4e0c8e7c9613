// NVRTC's entry points.
#include <algorithm>
#include <array>
#include <chrono>
#include <stdexcept>
#include <string>

#include "runtime/cuda/nvrtc_api.h"
#include "tests/emulator/compiler.h"
#include "tests/emulator/state.h"

using tegula::cuda::ProgramHandle;

#define TEGULA_EXPORT(name, ...) extern "C" [[gnu::visibility("default")]] int name(__VA_ARGS__);
TEGULA_NVRTC_FUNCTIONS(TEGULA_EXPORT)

namespace {

using tegula::emulator::state;

constexpr int success = 0;
constexpr int invalid_option = 5;
constexpr int compilation_error = 6;

constexpr std::array supported_architectures{75, 80, 86, 87, 88, 89, 90, 100, 103, 110, 120, 121};

/// Each result is kept as NVRTC gives it: a text with its closing zero, which its size counts.
struct Compilation {
  std::string source;
  std::string log{'\0'};
  std::string ptx{};
  std::string cubin{};
};

Compilation& compilation(ProgramHandle program) { return *static_cast<Compilation*>(program); }

/// Counts a compile for as long as it lasts.
class RunningCompile {
 public:
  RunningCompile() {
    const std::lock_guard lock(state().mutex);
    auto& counters = state().counters;
    ++counters.compiles;
    counters.peak_concurrent_compiles = std::max(counters.peak_concurrent_compiles, ++state().running_compiles);
    delay_ = std::chrono::milliseconds(state().settings.compile_delay_milliseconds);
    hurries_ = state().hurries;
    fails_ = state().settings.compiles_to_fail > 0;
    if (fails_) --state().settings.compiles_to_fail;
  }
  RunningCompile(const RunningCompile&) = delete;
  RunningCompile& operator=(const RunningCompile&) = delete;
  ~RunningCompile() {
    const std::lock_guard lock(state().mutex);
    --state().running_compiles;
  }

  std::string run(const std::string& source, int architecture) const {
    std::unique_lock lock(state().mutex);
    state().hurried.wait_for(lock, delay_, [&] { return state().hurries != hurries_; });
    lock.unlock();
    if (fails_) throw std::runtime_error("error: the test asked for this compile to fail");
    return tegula::emulator::compile(source, architecture);
  }

 private:
  std::chrono::milliseconds delay_{};
  int hurries_ = 0;
  bool fails_ = false;
};

bool names_architecture(std::string_view option) {
  return option.starts_with("--gpu-architecture=") || option.starts_with("-arch=");
}

int give_size(const std::string& result, std::size_t* size) {
  *size = result.size();
  return success;
}

int give(const std::string& result, char* buffer) {
  result.copy(buffer, result.size());
  return success;
}

}  // namespace

int nvrtcVersion(int* major, int* minor) {
  *major = 13;
  *minor = 0;
  return success;
}

int nvrtcGetNumSupportedArchs(int* count) {
  *count = supported_architectures.size();
  return success;
}

int nvrtcGetSupportedArchs(int* architectures) {
  std::ranges::copy(supported_architectures, architectures);
  return success;
}

int nvrtcCreateProgram(ProgramHandle* program, const char* source, const char*, int, const char* const*,
                       const char* const*) {
  *program = new Compilation{source};
  return success;
}

int nvrtcDestroyProgram(ProgramHandle* program) {
  delete &compilation(*program);
  *program = nullptr;
  return success;
}

int nvrtcCompileProgram(ProgramHandle program, int count, const char* const* options) {
  Compilation& self = compilation(program);
  int architecture = 0;
  for (int i = 0; i < count; ++i) {
    if (!names_architecture(options[i])) continue;
    architecture = std::atoi(options[i] + std::string_view(options[i]).rfind('_') + 1);
    if (std::ranges::count(supported_architectures, architecture) == 0) {
      self.log = std::string("nvrtc: error: invalid value for --gpu-architecture (-arch)") + '\0';
      return invalid_option;
    }
  }
  try {
    self.cubin = RunningCompile().run(self.source, architecture);
    self.ptx = std::string("// The emulator compiles to the host's instructions.\n") + '\0';
    return success;
  } catch (const std::runtime_error& error) {
    self.log = std::string(error.what()) + '\0';
    return compilation_error;
  }
}

int nvrtcGetProgramLogSize(ProgramHandle program, std::size_t* size) {
  return give_size(compilation(program).log, size);
}
int nvrtcGetProgramLog(ProgramHandle program, char* log) { return give(compilation(program).log, log); }
int nvrtcGetPTXSize(ProgramHandle program, std::size_t* size) { return give_size(compilation(program).ptx, size); }
int nvrtcGetPTX(ProgramHandle program, char* ptx) { return give(compilation(program).ptx, ptx); }
int nvrtcGetCUBINSize(ProgramHandle program, std::size_t* size) { return give_size(compilation(program).cubin, size); }
int nvrtcGetCUBIN(ProgramHandle program, char* cubin) { return give(compilation(program).cubin, cubin); }
