// The program's commands. main.cpp turns the command line into these options, and an exception into an exit code.
#pragma once

#include <map>
#include <optional>
#include <string>

#include "tools/commands/job.h"

namespace tegula::tools {

struct LabelOptions {
  JobOptions job;
  std::string file;
  /// Wide enough to hold any 64-bit integer.
  std::optional<long double> threshold;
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

void devices();

}  // namespace tegula::tools
