#include "runtime/cuda/nvrtc.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/ScopeExit.h>
#include <llvm/ADT/StringRef.h>

#include <filesystem>
#include <vector>

#include "codegen/cuda/writer.h"
#include "runtime/cuda/inline_ptx.h"
#include "runtime/cuda/nvrtc_api.h"
#include "runtime/cuda/shared_library.h"

namespace tegula::cuda {
namespace {

struct Nvrtc {
#define TEGULA_DECLARE(name, ...) int (*name)(__VA_ARGS__) = nullptr;  // NOLINT(bugprone-macro-parentheses)
  TEGULA_NVRTC_FUNCTIONS(TEGULA_DECLARE)
#undef TEGULA_DECLARE

  int major = 0, minor = 0;
  std::vector<int> architectures;
  /// The library's file, with links followed. Its name has the patch release, which NVRTC itself does not tell.
  std::filesystem::path file;

  bool is_at_least(int wanted_major, int wanted_minor) const {
    return std::pair(major, minor) >= std::pair(wanted_major, wanted_minor);
  }
};

constexpr int host_out_of_memory = 1;

void check(int status) {
  if (status != 0) fail("NVRTC failed with error {}", status);
}

std::filesystem::path find_file(const Nvrtc& api) {
  Dl_info info{};
  std::error_code ignored;
  const bool is_found = dladdr(reinterpret_cast<void*>(api.nvrtcVersion), &info) != 0;
  return is_found ? std::filesystem::canonical(info.dli_fname, ignored) : "";
}

/// NVRTC opens its builtins by bare name, which fails outside the loader's path unless they are open already.
void open_builtins(const Nvrtc& api) {
  const std::string name = sformat("libnvrtc-builtins.so.{}.{}", api.major, api.minor);
  dlopen((api.file.parent_path() / name).c_str(), RTLD_NOW | RTLD_LOCAL);
}

std::vector<std::string> list_options(const Nvrtc& api, int architecture) {
  const std::string target = sformat("--gpu-architecture=sm_{}{}", architecture, architecture == 90 ? "a" : "");
  std::vector<std::string> options = {target, "--std=c++17", "-lineinfo", "--ptxas-options=-v"};
  if (api.is_at_least(12, 4)) options.emplace_back("--minimal");
  if (api.is_at_least(12, 9)) options.insert(options.end(), {"--no-cache", "--modify-stack-limit=false"});
  return options;
}

Nvrtc load() {
  void* library = open_library("NVRTC", "TEGULA_NVRTC",
                               {"libnvrtc.so.13", "libnvrtc.so.12", "/usr/local/cuda/lib64/libnvrtc.so.13",
                                "/usr/local/cuda/lib64/libnvrtc.so.12"});
  Nvrtc api;
#define TEGULA_RESOLVE(name, ...) api.name = find_symbol<int(__VA_ARGS__)>(library, "NVRTC", #name);
  TEGULA_NVRTC_FUNCTIONS(TEGULA_RESOLVE)
#undef TEGULA_RESOLVE

  int count = 0;
  check(api.nvrtcVersion(&api.major, &api.minor));
  check(api.nvrtcGetNumSupportedArchs(&count));
  api.architectures.resize(count);
  check(api.nvrtcGetSupportedArchs(api.architectures.data()));
  api.file = find_file(api);
  open_builtins(api);
  return api;
}

const Loaded<Nvrtc>& loaded() {
  static const Loaded<Nvrtc> only(load);
  return only;
}

std::string fetch(ProgramHandle program, int (*get_size)(ProgramHandle, std::size_t*), int (*get)(ProgramHandle, char*),
                  bool is_text) {
  std::size_t size = 0;
  check(get_size(program, &size));
  std::string bytes(size, '\0');
  if (size > 0) check(get(program, bytes.data()));
  if (is_text && bytes.ends_with('\0')) bytes.pop_back();
  return bytes;
}

Binary run_nvrtc(const Nvrtc& api, const std::string& source, const std::string& name,
                 const std::vector<std::string>& texts) {
  std::vector<const char*> options;
  llvm::transform(texts, std::back_inserter(options), std::mem_fn(&std::string::c_str));

  ProgramHandle program = nullptr;
  check(api.nvrtcCreateProgram(&program, codegen::pin_lines(source).c_str(), (name + ".cu").c_str(), 0, nullptr,
                               nullptr));
  const auto destroy = llvm::make_scope_exit([&] { api.nvrtcDestroyProgram(&program); });
  const int status = api.nvrtcCompileProgram(program, static_cast<int>(options.size()), options.data());
  std::string log = fetch(program, api.nvrtcGetProgramLogSize, api.nvrtcGetProgramLog, true);
  const auto ptx = [&] { return fetch(program, api.nvrtcGetPTXSize, api.nvrtcGetPTX, true); };
  if (status == host_out_of_memory) fail("NVRTC ran out of memory compiling {}", name);  // no verdict on the kernel
  if (status != 0 && has_inline_ptx(source)) blame_inline_ptx(log, ptx());
  if (status != 0) throw Unfit(sformat("NVRTC could not compile {}:\n{}", name, log));
  return {ptx(), fetch(program, api.nvrtcGetCUBINSize, api.nvrtcGetCUBIN, false), std::move(log)};
}

/// Unless launch bounds tell it otherwise, ptxas saves registers so that more programs fit on a multiprocessor. That
/// pays, until it spills to do so.
bool spills_by_choice(const Binary& binary) {
  const llvm::StringRef log = binary.log, ptx = binary.ptx;
  const bool spills = log.count(" bytes spill stores") > log.count(" 0 bytes spill stores");
  return spills && !log.contains("Used 255 registers") && !ptx.contains(".minnctapersm");
}

}  // namespace

bool has_nvrtc() { return static_cast<bool>(loaded()); }

const std::string& why_no_nvrtc() { return loaded().reason(); }

std::string describe_compiler(int architecture) {
  const Nvrtc& api = *loaded();
  return sformat("NVRTC {}.{} {} {}", api.major, api.minor, api.file.filename().string(),
                 joined(list_options(api, architecture)));
}

Binary compile(const std::string& source, const std::string& name, int architecture) {
  const Nvrtc& api = *loaded();
  if (!llvm::is_contained(api.architectures, architecture)) {
    fail("NVRTC {}.{} cannot compile for sm_{}, only for {}", api.major, api.minor, architecture,
         joined(api.architectures));
  }
  std::vector<std::string> options = list_options(api, architecture);
  Binary binary = run_nvrtc(api, source, name, options);
  if (!spills_by_choice(binary)) return binary;
  options.emplace_back("--ptxas-options=--minnctapersm=1");
  return run_nvrtc(api, source, name, options);
}

}  // namespace tegula::cuda
