// The commands that look after a machine: its cache, bundles and devices.
#pragma once

#include <memory>

#include "tools/options/common.h"

namespace tegula::tools {

inline void add_cache(CLI::App& app) {
  CLI::App& command = *app.add_subcommand("cache", "Show or clear the cache of compiled kernels and tuning results");
  const auto check = [](const std::string& word) { return word == "clear" ? "" : sformat("'{}' is not clear", word); };
  const CLI::Option* word =
      command.add_option("ACTION", "clear removes the cache's entries")->type_name("")->check(check);
  const CLI::Option* flag = command.add_flag("--clear")->description("The same as the action");
  command.callback([word, flag] { *word || *flag ? empty_cache() : show_cache(); });
}

inline void add_bundle(CLI::App& app) {
  const auto options = std::make_shared<PackOptions>();
  CLI::App& command = *app.add_subcommand("bundle", "Pack the cache into a file with which only the driver is needed");
  CLI::Option* kernels =
      command.add_option("KERNEL", options->kernels, "The names of the kernels to pack (default: all)")->type_name("");
  CLI::Option* out = command.add_option("--out", options->out, "The bundle to write")->type_name("F");
  const CLI::Option* list =
      command.add_option("--list", "Show what a bundle holds instead")->type_name("F")->excludes(out, kernels);
  command.callback([options, out, list] {
    if (!*out && !*list) throw WrongCall("give --out F to pack the cache, or --list F to show a bundle");
    *list ? list_bundle(list->as<std::string>()) : pack_bundle(*options);
  });
}

inline void add_devices(CLI::App& app) {
  app.add_subcommand("devices", "List where kernels can run")->callback(devices);
}

}  // namespace tegula::tools
