// The command that turns Triton source into C++.
#pragma once

#include <memory>

#include "tools/options/common.h"

namespace tegula::tools {

inline void add_port(CLI::App& app) {
  const auto options = std::make_shared<PortOptions>();
  CLI::App& command = *app.add_subcommand("port", "Write kernels from Triton source as C++");
  command.add_option("FILE.py[:KERNEL]", options->source, "A file, or one @triton.jit function of it")
      ->type_name("")
      ->required();
  command.add_option("--out", options->out, "A file to write instead of standard output")->type_name("F");
  add_global_option(command, options->globals);
  add_path_option(command, options->search_path);
  add_arch_option(
      command, [options](int chosen) { options->architecture = chosen; },
      "What the file is told if it asks (default: the GPU's, or sm_90)");
  command.callback([options] { port(*options); });
}

}  // namespace tegula::tools
