// Configs, autotuning and heuristics. docs/runtime.md says how they are used.
#pragma once

#include <tegula/argument.h>
#include <tegula/const.h>

#include <functional>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#pragma GCC visibility push(default)
namespace tegula {

/// Values for parameters, `num_warps`, `num_stages` and `num_copy_warps`: `{"BLOCK"_a = 2048, "num_warps"_a = 8}`.
struct Config {
  /// One name and its value.
  struct Entry {
    std::string name;
    Const value;
    /// The type that a number has if its parameter is a Tensor.
    std::optional<DType> dtype{};
  };

  Config() = default;
  Config(std::initializer_list<NamedArgument> named);

  /// Throws Error if nothing has that name.
  const Const& operator[](std::string_view name) const;

  /// In the order given.
  std::vector<Entry> entries;
  /// Arrays that are filled with zeros before each launch under this config, as a sum that is split needs.
  std::vector<std::string> zeroed;
};

/// "BLOCK=2048, num_warps=8".
std::string to_string(const Config& config);

/// What `Kernel::autotune` takes: the arguments of `triton.autotune`.
struct Tuning {
  /// The configs to time. One that does not fit the kernel or the GPU is skipped.
  std::vector<Config> configs{};
  /// The parameters whose values, with every pointer's dtype, decide when to tune anew.
  std::vector<std::string> key{};
  /// If given, it gets the configs and the arguments, once for each key, and gives the configs to try instead.
  std::function<std::vector<Config>(std::vector<Config>, const Arguments&)> prune{};
  /// Integer parameters that count towards the key by the next power of two, so that lengths 1 to 4096 tune 13 times.
  std::vector<std::string> bucketed{};
  /// If given, tuning fails unless all the configs write the same: integers exactly, and floats to within this
  /// fraction of the array's largest magnitude.
  std::optional<double> check{};
};

/// Computes a parameter from the other arguments, at each launch. For a Tensor, an integer is int32 if it fits.
struct Heuristic {
  std::string name;
  std::function<Const(const Arguments&)> compute;
};

}  // namespace tegula
#pragma GCC visibility pop
