// The command that says which kernels of a source tree can be used.
#pragma once

#include <memory>

#include "tools/options/common.h"

namespace tegula::tools {

inline void add_check(CLI::App& app) {
  const auto options = std::make_shared<CheckOptions>();
  CLI::App& command =
      *app.add_subcommand("check", "Say which kernels of Triton source are usable, and what stops the rest");
  command.add_option("PATH", options->paths, "A file, or a folder to search for .py files")->type_name("")->required();
  add_path_option(command, options->search_path);
  add_arch_option(
      command, [options](int chosen) { options->architecture = chosen; },
      "What files are told if they ask (default: the GPU's, or sm_90)");
  command.callback([options] {
    if (!check(*options)) throw CLI::RuntimeError();
  });
}

}  // namespace tegula::tools
