// The commands that take a kernel from Triton source.
#pragma once

#include <memory>

#include "tools/commands/kernel_words.h"
#include "tools/options/common.h"

namespace tegula::tools {

/// What `run`, `emit` and `explain` share. Gives the option for the grid.
inline CLI::Option* add_kernel_options(CLI::App& command, KernelOptions& options) {
  command.add_option("FILE.py:KERNEL", options.kernel, "A @triton.jit function")->type_name("")->required();
  command.add_option("NAME=VALUE", options.values, "A parameter, num_warps, num_stages or num_copy_warps")
      ->type_name("");
  command.add_option("--in", options.in, "Safetensors, whose tensors bind by name; - is standard input")
      ->type_name("F");
  add_global_option(command, options.globals);
  add_path_option(command, options.search_path);
  command.add_flag("--debug", options.debug, "Check assertions, and offsets for overflow");
  command.footer(
      "VALUE is a Python literal, tl.<dtype>, @file.npy, or a name in the file. For emit and explain, *fp16 is an\n"
      "aligned pointer. NAME.0, NAME.1 and so on make a tuple.");
  return command.add_option("--grid", options.grid, "The programs along each axis, such as cdiv(M,BM),N")
      ->type_name("X[,Y[,Z]]");
}

inline void add_run(CLI::App& app) {
  const auto options = std::make_shared<RunOptions>();
  CLI::App& command = *app.add_subcommand("run", "Launch a kernel from Triton source");
  add_kernel_options(command, *options)->required();
  command.add_option("--out", options->out, "Safetensors with every tensor, after the launch")->type_name("F");
  command.add_option("--bucket", options->bucketed, "Tune once for each power of two of this integer, not each value")
      ->type_name("NAME")
      ->allow_extra_args(false);
  command
      .add_option("--check", options->tolerance, "Fail unless the tuned configs' outputs agree within this fraction")
      ->type_name("TOLERANCE")
      ->check(check_tolerance);
  add_job_options(command, options->job);
  command.callback([options] { run_kernel(*options); });
}

inline CLI::App& add_compiling(CLI::App& app, const char* name, const char* help,
                               const std::shared_ptr<CompileOptions>& options) {
  CLI::App& command = *app.add_subcommand(name, help);
  add_kernel_options(command, *options)->description("As for run, and not needed");
  command.get_option("FILE.py:KERNEL")->description("A @triton.jit function, or else a recording FILE.launch");
  add_arch_option(
      command, [options](int chosen) { options->architecture = chosen; },
      "The architecture (default: that of --device, or sm_90)");
  command.add_option("--device", options->device, "A GPU to take the architecture from")
      ->type_name("DEVICE")
      ->check(check_device);
  command.add_option("--out", options->out, "A file to write instead of standard output")->type_name("F");
  command.callback([options] { compile_kernel(*options); });
  return command;
}

inline void add_emit(CLI::App& app) {
  const auto options = std::make_shared<CompileOptions>();
  const auto keep = [options](const std::string& text) { options->stage = parse_stage(text); };
  add_compiling(app, "emit", "Print what a kernel from Triton source compiles to", options)
      .add_option_function<std::string>("--as", keep, "ir, cuda (the default), ptx or cubin")
      ->type_name("STAGE");
}

inline void add_explain(CLI::App& app) {
  const auto options = std::make_shared<CompileOptions>();
  options->stage = Stage::report;
  add_compiling(app, "explain", "Say what the compiler made of each line of a kernel from Triton source", options);
}

}  // namespace tegula::tools
