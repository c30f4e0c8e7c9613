// The checks and options that several commands share.
#pragma once

#include <CLI/CLI.hpp>
#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <string>
#include <vector>

#include "dsl/support/format.h"
#include "tools/commands/commands.h"
#include "tools/commands/kernel_words.h"
#include "tools/formats/output_file.h"

namespace tegula::tools {

// Each check gives what is wrong with a value, or nothing.

inline std::string check_device(const std::string& name) {
  const bool numbered =
      name.starts_with("cuda:") && name.size() > 5 && name.find_first_not_of("0123456789", 5) == name.npos;
  if (numbered || name == "auto" || name == "cpu" || name == "cuda") return {};
  return sformat("'{}' is not auto, cpu, cuda or cuda:N", name);
}

inline std::string check_number(const std::string& text) {
  char* end = nullptr;
  const bool is_number = !std::isnan(std::strtold(text.c_str(), &end)) && end != text.c_str() && *end == '\0';
  return is_number ? "" : sformat("'{}' is not a number", text);
}

inline std::string check_tolerance(const std::string& text) {
  const double value = std::strtod(text.c_str(), nullptr);
  const bool is_valid = check_number(text).empty() && value >= 0 && value < 1;
  return is_valid ? "" : sformat("'{}' is not a number that is at least 0 and below 1", text);
}

inline auto check_extension(const std::vector<std::string>& known) {
  return [known](const std::string& path) {
    const bool is_known = std::ranges::find(known, extension(path)) != known.end();
    return is_known ? "" : sformat("'{}' does not end in one of {}", path, joined(known));
  };
}

inline void add_device_option(CLI::App& command, std::string& device) {
  command.add_option("--device", device, "auto (the GPU if there is one), cpu, cuda or cuda:N")
      ->type_name("DEVICE")
      ->check(check_device);
}

inline void add_global_option(CLI::App& command, std::vector<std::string>& globals) {
  command.add_option("--global", globals, "Replace a global of the file")
      ->type_name("NAME=VALUE")
      ->allow_extra_args(false);
}

inline void add_path_option(CLI::App& command, std::vector<std::string>& search_path) {
  command.add_option("--path", search_path, "One more folder to import from")
      ->type_name("DIR")
      ->allow_extra_args(false);
}

inline void add_arch_option(CLI::App& command, const std::function<void(int)>& keep, const std::string& help) {
  const auto parse = [keep](const std::string& text) { keep(parse_architecture(text)); };
  command.add_option_function<std::string>("--arch", parse, help)->type_name("sm_N");
}

inline void add_job_options(CLI::App& command, JobOptions& options) {
  add_device_option(command, options.device);
  command.add_flag("--time", options.time, "Say how long the kernels took, and how each config fared in tuning");
  command.add_option("--bundle", options.bundles, "Take compiled kernels and tuning results from this bundle")
      ->type_name("F")
      ->allow_extra_args(false);
  command.add_flag("--no-compile", options.no_compile, "Fail if a kernel is in no bundle and not in the cache");
}

}  // namespace tegula::tools
