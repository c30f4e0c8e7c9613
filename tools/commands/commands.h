// The program's commands. The files of options/ turn the command line into these options.
#pragma once

#include <tegula/kernel.h>

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "tools/commands/job.h"

namespace tegula::tools {

struct LabelOptions {
  JobOptions job;
  std::string file;
  /// Wide enough to hold any 64-bit integer.
  std::optional<long double> threshold;
  /// The most pixels that a hole to fill, or a speck to remove, may have.
  std::int64_t hole_area = 0;
  std::int64_t speck_area = 0;
  /// Empty, or a name that ends in .png, .npy or .safetensors.
  std::string out;
};

void label(const LabelOptions& options);

struct HistogramOptions {
  JobOptions job;
  std::string file;
  /// Empty, or a name that ends in .txt, .npy or .safetensors.
  std::string out;
};

void histogram(const HistogramOptions& options);

struct LayerOptions {
  JobOptions job;
  std::string in;
  std::string out;
  /// The text of each flag of settings.h that was given, by its name.
  std::map<std::string, std::string> settings;
};

void rzlinear(const LayerOptions& options);
void attention(const LayerOptions& options);

/// The texts that name a Triton kernel and its arguments. kernel_words.h reads them.
struct KernelOptions {
  std::string kernel;
  std::vector<std::string> values;
  std::vector<std::string> globals;
  std::vector<std::string> search_path;
  std::optional<std::string> grid;
  std::optional<std::string> in;
  std::optional<std::string> out;
  bool debug = false;
};

struct RunOptions : KernelOptions {
  JobOptions job;
  /// For Tuning::bucketed and Tuning::check.
  std::vector<std::string> bucketed;
  std::optional<double> tolerance;
};

void run_kernel(const RunOptions& options);

struct CompileOptions : KernelOptions {
  Stage stage = Stage::cuda;
  /// 90 for sm_90. Without it, the device's.
  std::optional<int> architecture;
  std::string device = "cpu";
};

/// Both `emit` and `explain`.
void compile_kernel(const CompileOptions& options);

struct CheckOptions {
  std::vector<std::string> paths;
  std::vector<std::string> search_path;
  /// As LoadOptions::architecture.
  int architecture = 0;
};

/// Says whether every file could be read, and there are kernels, and all are usable.
bool check(const CheckOptions& options);

struct ReplayOptions {
  std::vector<std::string> paths;
  std::string device = "auto";
  /// The folder that the kernels' modules are imported from, if the recordings' own copies are not to be used.
  std::optional<std::string> tree;
};

/// Gives whether every launch that has results gave them.
bool replay(const ReplayOptions& options);

struct PortOptions {
  /// FILE.py, or FILE.py:KERNEL.
  std::string source;
  std::vector<std::string> globals;
  std::vector<std::string> search_path;
  /// As LoadOptions::architecture.
  int architecture = 0;
  std::optional<std::string> out;
};

void port(const PortOptions& options);

void show_cache();
void empty_cache();

struct PackOptions {
  std::string out;
  std::vector<std::string> kernels;
};

void pack_bundle(const PackOptions& options);
void list_bundle(const std::string& path);

void devices();

}  // namespace tegula::tools
