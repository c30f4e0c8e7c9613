#pragma once

#include <memory>

#include "tools/options/common.h"

namespace tegula::tools {

inline void add_replay(CLI::App& app) {
  const auto options = std::make_shared<ReplayOptions>();
  CLI::App& command = *app.add_subcommand("replay", "Run launches that tegula-record saved, and compare with Triton");
  command.add_option("PATH", options->paths, "A recording, or a folder to search for them")->type_name("")->required();
  add_device_option(command, options->device);
  command.add_option("--source", options->tree, "Read each kernel from this import root, not from its recording")
      ->type_name("DIR")
      ->check(CLI::Validator(CLI::ExistingDirectory).description(""));
  command.callback([options] {
    if (!replay(*options)) throw Error("not every launch gives Triton's results");
  });
}

}  // namespace tegula::tools
