#include <unistd.h>

#include "tools/commands/kernel_call.h"
#include "tools/replay/recorded_call.h"

namespace tegula::tools {
namespace {

std::string emit_recorded(const CompileOptions& options, const EmitOptions& wanted) {
  if (!options.values.empty() || !options.globals.empty() || !options.search_path.empty() || options.in ||
      options.debug) {
    throw WrongCall("a recording has its own arguments and globals, so no others can be given");
  }
  const Recording recording = read_recorded_launch(options.kernel);
  const Kernel kernel(read_recorded_kernel(recording, wanted.architecture));
  return kernel.emit(wanted, RecordedCall(recording, Device::cpu()).arguments());
}

std::string emit_source(const CompileOptions& options, const KernelWords& words, const EmitOptions& wanted) {
  const KernelCall call(options, words, Device::cpu(), wanted.architecture);
  std::string result = call.kernel().emit(wanted, call.arguments());
  call.tell_of_unused();
  return result;
}

}  // namespace

void compile_kernel(const CompileOptions& options) {
  std::optional<KernelWords> words;
  if (!options.kernel.ends_with(recording_extension)) words.emplace(options);
  if (options.stage == Stage::cubin && !options.out && isatty(STDOUT_FILENO) != 0) {
    throw WrongCall("a cubin is not written to a terminal: give --out, or redirect the output");
  }
  std::optional<OutputFile> out;
  if (options.out) out.emplace(*options.out);
  const int architecture =
      options.architecture ? *options.architecture : architecture_of(Device::parse(options.device));

  const EmitOptions wanted{options.stage, architecture};
  const std::string result = words ? emit_source(options, *words, wanted) : emit_recorded(options, wanted);
  if (out) {
    out->write(result);
    out->commit();
  } else {
    print(result);
  }
}

}  // namespace tegula::tools
