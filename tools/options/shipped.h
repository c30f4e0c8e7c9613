// The commands that run the kernels that ship with Tegula.
#pragma once

#include <memory>

#include "tools/commands/numbers.h"
#include "tools/commands/settings.h"
#include "tools/options/common.h"

namespace tegula::tools {

/// CLI11's own integers would take 010 as octal, and cut a number that is too large.
inline void add_area(CLI::App& command, const char* flag, std::int64_t& area, const char* help) {
  const auto keep = [flag, &area](const std::string& text) {
    area = parse_exactly<std::int64_t>(text).value_or(-1);
    if (area >= 0) return;
    throw CLI::ValidationError(flag, sformat("'{}' is not a whole number of pixels, from 0 to 2^63 - 1", text));
  };
  command.add_option_function<std::string>(flag, keep, help)->type_name("AREA");
}

inline void add_label(CLI::App& app) {
  const auto options = std::make_shared<LabelOptions>();
  CLI::App& command = *app.add_subcommand("label", "Find the 8-connected regions of one non-zero value in an image");
  command.add_option("FILE", options->file, "A PNG, a .npy, or a .safetensors with one tensor; - is standard input")
      ->type_name("")
      ->required();
  command.add_option("--threshold", options->threshold, "Label the pixels above T instead")
      ->type_name("T")
      ->check(check_number);
  add_area(command, "--fill-holes", options->hole_area, "First fill each region of up to AREA background pixels");
  add_area(command, "--remove-specks", options->speck_area, "Then leave out each component of up to AREA pixels");
  command.add_option("--out", options->out, "A coloured .png, the labels as .npy, or labels and sizes as .safetensors")
      ->type_name("F")
      ->check(check_extension({".png", ".npy", ".safetensors"}));
  add_job_options(command, options->job);
  command.callback([options] { label(*options); });
}

inline void add_histogram(CLI::App& app) {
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

inline void add_files(CLI::App& command, LayerOptions& options, const std::string& in, const std::string& out) {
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

inline void add_rzlinear(CLI::App& app) {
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

inline void add_attention(CLI::App& app) {
  const auto options = std::make_shared<LayerOptions>();
  CLI::App& command = *app.add_subcommand("attention", "Run Sol-Attn, which reads only some blocks of keys in full");
  add_files(command, *options, "q, k and v, each [batch, heads, T, 128]", "out, [batch, T, heads, 128]");
  add_setting(command, *options, settings::tau, "T", "The lower, the more blocks are read in full (default: 1)");
  add_setting(command, *options, settings::scale, "S", "What scores are multiplied by (default: 128^-1/2)");
  add_job_options(command, options->job);
  command.callback([options] { attention(*options); });
}

}  // namespace tegula::tools
