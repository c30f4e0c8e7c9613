// A recording: one launch that tegula-record saw Triton make. docs/recordings.md describes the file.
#pragma once

#include <tegula/kernel.h>

#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "dsl/python/reader.h"
#include "tools/formats/input_file.h"

namespace tegula::tools {

inline constexpr std::string_view recording_extension = ".launch";

struct Recording {
  /// Memory that arguments point into. Those that overlap share one.
  struct Storage {
    /// Stands for contents that were not kept.
    struct Seed {
      std::int64_t seed;
      double low, high;
    };

    std::int64_t size = 0;
    /// Whether Triton's launch changed it.
    bool changes = false;
    std::optional<Seed> seed{};
    Bytes before{};
    /// Empty unless it changes.
    Bytes after{};
  };

  struct Pointer {
    std::string name;
    std::size_t storage;
    /// In bytes.
    std::int64_t offset;
    DType element;
    /// The byte after the view's last element.
    std::int64_t end = 0;
  };

  struct Value {
    std::variant<Const, Pointer, std::vector<Value>> held;
  };

  /// Whether the results are missing, since an input was not kept.
  bool is_for_timing() const;

  std::string kernel;
  /// The kernel's module, as the script imported it.
  std::string module;
  /// The kernel is in the one named `main_source`.
  python::ModuleTexts sources{};
  Grid grid = 1;
  /// The parameters, then those options that Tegula has.
  std::vector<std::pair<std::string, Value>> arguments{};
  /// All of them, those in tuples too.
  std::vector<Pointer> pointers{};
  std::vector<Storage> storages{};

  /// What Triton ran on, how long it took, and whether a second run gave the same bits.
  std::string device{};
  std::optional<double> milliseconds{};
  bool repeats = true;

  static constexpr const char* main_source = "_recorded0";
};

/// All but the storages' contents.
Recording read_recorded_launch(const std::string& path);
Recording read_recording(const std::string& path);

}  // namespace tegula::tools
