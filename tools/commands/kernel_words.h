// Reads what the command line says of a Triton kernel. Nothing here opens a file, and every fault is a WrongCall.
#pragma once

#include <tegula/load.h>

#include <map>
#include <string>
#include <variant>
#include <vector>

#include "tools/commands/commands.h"

namespace tegula::tools {

/// `@file.npy`.
struct ArrayFile {
  std::string path;
};

/// `*fp16`.
struct PointerTo {
  DType element;
};

using Given = std::variant<Const, ArrayFile, PointerTo>;

struct KernelWords {
  explicit KernelWords(const KernelOptions& options);

  std::string file;
  std::string name;
  std::map<std::string, Given> values;
  /// All but the architecture.
  LoadOptions loading;
  /// An expression for each axis.
  std::vector<std::string> grid;
};

/// Each word is NAME=VALUE.
Config parse_globals(const std::vector<std::string>& words);

/// 90 for "sm_90", "sm_90a" or "90".
int parse_architecture(const std::string& text);

Stage parse_stage(const std::string& text);

}  // namespace tegula::tools
