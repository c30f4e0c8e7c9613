// The command that says which kernels of a source tree can be used.
#pragma once

#include <memory>

#include "tools/commands/kernel_words.h"
#include "tools/options/common.h"

namespace tegula::tools {

inline void add_check(CLI::App& app) {
  const auto options = std::make_shared<CheckOptions>();
  CLI::App& command =
      *app.add_subcommand("check", "Say which kernels of Triton source are usable, and what stops the rest");
  command.add_option("PATH", options->paths, "A file, or a folder to search for .py files")->type_name("")->required();
  command.add_option("--path", options->search_path, "One more folder to import from")
      ->type_name("DIR")
      ->allow_extra_args(false);
  const auto keep = [options](const std::string& text) { options->architecture = parse_architecture(text); };
  command
      .add_option_function<std::string>("--arch", keep,
                                        "What files are told if they ask (default: the GPU's, or sm_90)")
      ->type_name("sm_N");
  command.callback([options] {
    if (!check(*options)) throw CLI::RuntimeError();
  });
}

}  // namespace tegula::tools
