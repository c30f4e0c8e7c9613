#include <unistd.h>

#include "tools/commands/kernel_call.h"

namespace tegula::tools {

void compile_kernel(const CompileOptions& options) {
  const KernelWords words(options);
  if (options.stage == Stage::cubin && !options.out && isatty(STDOUT_FILENO) != 0) {
    throw WrongCall("a cubin is not written to a terminal: give --out, or redirect the output");
  }
  std::optional<OutputFile> out;
  if (options.out) out.emplace(*options.out);
  const int architecture =
      options.architecture ? *options.architecture : architecture_of(Device::parse(options.device));

  const KernelCall call(options, words, Device::cpu(), architecture);
  const std::string result = call.kernel().emit({options.stage, architecture}, call.arguments());
  if (out) {
    out->write(result);
    out->commit();
  } else {
    print(result);
  }
  call.tell_of_unused();
}

}  // namespace tegula::tools
