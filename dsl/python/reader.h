// The reader's front door: from Triton source to a kernel's definition.
#pragma once

#include <tegula/detail/definition.h>

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace tegula::python {

/// What a file that asks about its GPU is told.
struct Machine {
  std::string name;
  int architecture;
  int processors;
  std::int64_t memory_bytes;
  std::int64_t shared_bytes;
};

/// A module that is in no file. Its path is only a name.
struct ModuleText {
  std::string path;
  std::string text;
};
using ModuleTexts = std::map<std::string, ModuleText, std::less<>>;

struct Input {
  std::string path;
  /// If given, it stands for the file, and the path is only a name.
  std::optional<std::string> text;
  Config globals;
  std::vector<std::string> search_path;
  /// Called only if the file asks.
  std::function<Machine()> machine;
  /// What may be imported by these names.
  ModuleTexts modules{};
};

class Evaluator;
class Module;
class Value;

/// Reads the file, and replaces its globals. Throws Error if it cannot be read or parsed.
std::shared_ptr<Evaluator> open_input(Input input);

/// A jit function within its decorators. The name may go on as an expression, such as "matmul.fn" or "make_kernel(3)".
Value find_kernel(Module& main, std::string_view name);

detail::Definition read_kernel(Input input, std::string_view name);
/// The same for a jit function within its decorators. Its owner must be in use.
detail::Definition define_kernel(const std::shared_ptr<Evaluator>& owner, const Value& kernel);

/// The value of an expression that stands in no file, such as `(1, "a")`, `tl.float16` or `cdiv(M, BM)`. It may use
/// Python's builtins, `tl`, `triton`, `math`, `cdiv`, `next_power_of_2`, `inf`, `nan`, and a launch's arguments.
/// Throws Error if it cannot be evaluated.
Const evaluate_text(std::string_view text, const Arguments* arguments = nullptr);

}  // namespace tegula::python
