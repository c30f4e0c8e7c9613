// The command line. CLI11 is slow to compile, so this is the only file that sees it.
#include <CLI/CLI.hpp>
#include <algorithm>
#include <cmath>
#include <csignal>
#include <cstdlib>
#include <memory>
#include <new>
#include <string>
#include <vector>

#include "dsl/support/format.h"
#include "tools/commands/commands.h"
#include "tools/commands/kernel_words.h"
#include "tools/commands/settings.h"
#include "tools/formats/output_file.h"

namespace tegula::tools {
namespace {

constexpr int failed_job = 1;
constexpr int wrong_call = 2;

// Each check gives what is wrong with a value, or nothing.

std::string check_device(const std::string& name) {
  const bool numbered =
      name.starts_with("cuda:") && name.size() > 5 && name.find_first_not_of("0123456789", 5) == name.npos;
  if (numbered || name == "auto" || name == "cpu" || name == "cuda") return {};
  return sformat("'{}' is not auto, cpu, cuda or cuda:N", name);
}

std::string check_number(const std::string& text) {
  char* end = nullptr;
  const bool is_number = !std::isnan(std::strtold(text.c_str(), &end)) && end != text.c_str() && *end == '\0';
  return is_number ? "" : sformat("'{}' is not a number", text);
}

auto check_extension(const std::vector<std::string>& known) {
  return [known](const std::string& path) {
    const bool is_known = std::ranges::find(known, extension(path)) != known.end();
    return is_known ? "" : sformat("'{}' does not end in one of {}", path, joined(known));
  };
}

void add_job_options(CLI::App& command, JobOptions& options) {
  command.add_option("--device", options.device, "auto (the GPU if there is one), cpu, cuda or cuda:N")
      ->type_name("DEVICE")
      ->check(check_device);
  command.add_flag("--time", options.time, "Say how long the kernels took");
}

void add_label(CLI::App& app) {
  const auto options = std::make_shared<LabelOptions>();
  CLI::App& command = *app.add_subcommand("label", "Find the 8-connected regions of one non-zero value in an image");
  command.add_option("FILE", options->file, "A PNG, a .npy, or a .safetensors with one tensor; - is standard input")
      ->type_name("")
      ->required();
  command.add_option("--threshold", options->threshold, "Label the pixels above T instead")
      ->type_name("T")
      ->check(check_number);
  command.add_option("--out", options->out, "A coloured .png, the labels as .npy, or labels and sizes as .safetensors")
      ->type_name("F")
      ->check(check_extension({".png", ".npy", ".safetensors"}));
  add_job_options(command, options->job);
  command.callback([options] { label(*options); });
}

void add_histogram(CLI::App& app) {
  const auto options = std::make_shared<HistogramOptions>();
  CLI::App& command = *app.add_subcommand("histogram", "Count each of the 256 values in a picture, a tensor or a file");
  command.add_option("FILE", options->file, "An 8-bit PNG, a uint8 tensor, or any other file; - is standard input")
      ->type_name("")
      ->required();
  command.add_option("--out", options->out, "The counts as .txt, .npy or .safetensors")
      ->type_name("F")
      ->check(check_extension({".txt", ".npy", ".safetensors"}));
  add_job_options(command, options->job);
  command.callback([options] { histogram(*options); });
}

void add_files(CLI::App& command, LayerOptions& options, const std::string& in, const std::string& out) {
  command.add_option("--in", options.in, "Safetensors with " + in + "; - is standard input")
      ->type_name("F")
      ->required();
  command.add_option("--out", options.out, "Safetensors with " + out)->type_name("F")->required();
  command.footer("A setting that no flag gives comes from the metadata of --in, if it is there under the flag's name.");
}

template <class T>
void add_setting(CLI::App& command, LayerOptions& options, const Setting<T>& setting, const char* value,
                 const char* help) {
  const auto keep = [&](const std::string& text) { options.settings[setting.name] = text; };
  const auto check = [&](const std::string& text) {
    return setting.parse(text) ? "" : sformat("'{}' is not {}", text, setting.form);
  };
  command.add_option_function<std::string>(sformat("--{}", setting.name), keep, help)->type_name(value)->check(check);
}

void add_rzlinear(CLI::App& app) {
  const auto options = std::make_shared<LayerOptions>();
  CLI::App& command = *app.add_subcommand("rzlinear", "Run a linear layer whose weights are hashed into a table");
  add_files(command, *options, "x, table, and perhaps bias and grad_y",
            "y, and given grad_y also grad_x, grad_table and grad_bias");
  add_setting(command, *options, settings::features, "N", "The columns of y (default: those of bias or grad_y)");
  add_setting(command, *options, settings::chunk, "CKxCN", "The weights that lie together (default: 32x64)");
  add_setting(command, *options, settings::hash, "R0,..,R7", "The numbers that place a chunk in the table");
  add_setting(command, *options, settings::scale, "f", "What the product is multiplied by (default: 1)");
  const auto keep_tf32 = [options](std::int64_t on) {
    options->settings[settings::tf32.name] = on > 0 ? "true" : "false";
  };
  command.add_flag_function("--tf32,!--no-tf32", keep_tf32, "Multiply fp32 as tf32, on tensor cores (default: off)");
  add_job_options(command, options->job);
  command.callback([options] { rzlinear(*options); });
}

void add_attention(CLI::App& app) {
  const auto options = std::make_shared<LayerOptions>();
  CLI::App& command = *app.add_subcommand("attention", "Run Sol-Attn, which reads only some blocks of keys in full");
  add_files(command, *options, "q, k and v, each [batch, heads, T, 128]", "out, [batch, T, heads, 128]");
  add_setting(command, *options, settings::tau, "T", "The lower, the more blocks are read in full (default: 1)");
  add_setting(command, *options, settings::scale, "S", "What scores are multiplied by (default: 128^-1/2)");
  add_job_options(command, options->job);
  command.callback([options] { attention(*options); });
}

/// What `run`, `emit` and `explain` share. Gives the option for the grid.
CLI::Option* add_kernel_options(CLI::App& command, KernelOptions& options) {
  command.add_option("FILE.py:KERNEL", options.kernel, "A @triton.jit function")->type_name("")->required();
  command.add_option("NAME=VALUE", options.values, "A parameter, num_warps or num_stages")->type_name("");
  command.add_option("--in", options.in, "Safetensors, whose tensors bind by name; - is standard input")
      ->type_name("F");
  command.add_option("--global", options.globals, "Replace a global of the file")
      ->type_name("NAME=VALUE")
      ->allow_extra_args(false);
  command.add_option("--path", options.search_path, "One more folder to import from")
      ->type_name("DIR")
      ->allow_extra_args(false);
  command.add_flag("--debug", options.debug, "Check assertions, and offsets for overflow");
  command.footer(
      "VALUE is a Python literal, tl.<dtype>, @file.npy, or a name in the file. For emit and explain, *fp16 is an\n"
      "aligned pointer. NAME.0, NAME.1 and so on make a tuple.");
  return command.add_option("--grid", options.grid, "The programs along each axis, such as cdiv(M,BM),N")
      ->type_name("X[,Y[,Z]]");
}

void add_run(CLI::App& app) {
  const auto options = std::make_shared<RunOptions>();
  CLI::App& command = *app.add_subcommand("run", "Launch a kernel from Triton source");
  add_kernel_options(command, *options)->required();
  command.add_option("--out", options->out, "Safetensors with every tensor, after the launch")->type_name("F");
  add_job_options(command, options->job);
  command.callback([options] { run_kernel(*options); });
}

CLI::App& add_compiling(CLI::App& app, const char* name, const char* help,
                        const std::shared_ptr<CompileOptions>& options) {
  CLI::App& command = *app.add_subcommand(name, help);
  add_kernel_options(command, *options)->description("As for run, and not needed");
  const auto keep = [options](const std::string& text) { options->architecture = parse_architecture(text); };
  command.add_option_function<std::string>("--arch", keep, "The architecture (default: that of --device, or sm_90)")
      ->type_name("sm_N");
  command.add_option("--device", options->device, "A GPU to take the architecture from")
      ->type_name("DEVICE")
      ->check(check_device);
  command.add_option("--out", options->out, "A file to write instead of standard output")->type_name("F");
  command.callback([options] { compile_kernel(*options); });
  return command;
}

void add_emit(CLI::App& app) {
  const auto options = std::make_shared<CompileOptions>();
  const auto keep = [options](const std::string& text) { options->stage = parse_stage(text); };
  add_compiling(app, "emit", "Print what a kernel from Triton source compiles to", options)
      .add_option_function<std::string>("--as", keep, "ir, cuda (the default), ptx or cubin")
      ->type_name("STAGE");
}

void add_explain(CLI::App& app) {
  const auto options = std::make_shared<CompileOptions>();
  options->stage = Stage::report;
  add_compiling(app, "explain", "Say what the compiler made of each line of a kernel from Triton source", options);
}

void add_devices(CLI::App& app) { app.add_subcommand("devices", "List where kernels can run")->callback(devices); }

/// What to say of a wrong call. `first` is the first argument, or null.
std::string advise(const CLI::App& app, const std::exception& error, const char* first) {
  if (const auto chosen = app.get_subcommands(); !chosen.empty()) {
    const std::string_view cause = error.what();
    return sformat("{}{}(see tegula {} --help)", cause, cause.find('\n') == cause.npos ? " " : "\n",
                   chosen[0]->get_name());
  }
  const std::string commands = joined(app.get_subcommands({}), [](const CLI::App* each) { return each->get_name(); });
  return first ? sformat("'{}' is not one of the commands {} (see tegula --help)", first, commands)
               : sformat("give one of the commands {} (see tegula --help)", commands);
}

int run(int argc, char** argv) {
  CLI::App app("Triton's block programming for C++.", "tegula");
  app.set_version_flag("--version", "tegula " TEGULA_VERSION);
  app.require_subcommand(1);
  add_label(app);
  add_histogram(app);
  add_rzlinear(app);
  add_attention(app);
  add_run(app);
  add_emit(app);
  add_explain(app);
  add_devices(app);

  try {
    app.parse(argc, argv);
    return 0;
  } catch (const CLI::Success& help) {
    return app.exit(help);
  } catch (const CLI::ParseError& error) {
    tell(advise(app, error, argv[1]));
  } catch (const WrongCall& error) {
    tell(advise(app, error, argv[1]));
  }
  return wrong_call;
}

}  // namespace
}  // namespace tegula::tools

int main(int argc, char** argv) {
  using namespace tegula::tools;
  std::signal(SIGXFSZ, SIG_IGN);  // so that a write past `ulimit -f` fails, and its draft is removed
  try {
    return run(argc, argv);
  } catch (const std::bad_alloc&) {
    tell("out of memory");
  } catch (const std::exception& error) {
    tell(error.what());
  }
  return failed_job;
}
