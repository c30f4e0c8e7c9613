// What Triton source holds, found without tracing it: its jit functions, and what the names in their bodies stand for.
//
//   const std::shared_ptr<Evaluator> file = open_input(input);
//   const Evaluator::Use use(*file);
//   for (const JitFunction& each : jit_functions(file->importer.main())) ...
#pragma once

#include <set>

#include "dsl/python/evaluator/evaluator.h"

namespace tegula::python {

struct JitFunction {
  /// As `load` takes it, such as "softmax" or "Norm.forward". That of a local function starts with its maker's.
  std::string name;
  /// Its `def`.
  const Node* node = nullptr;
  /// The function within its decorators. It is unknown, with the reason, if the file does not get to define it.
  Value decorated{};
  /// The `def` that it is local to, if any. The variables of that are unknown.
  const Node* maker = nullptr;
  /// Whether its name ends up with some other value, as that of a fallback does that is not needed.
  bool is_replaced = false;

  /// Null if `decorated` is unknown.
  const Function* function() const { return wrapped_function(decorated); }
};

/// In the order of the text. Of several definitions of one name, only the one that holds counts.
std::vector<JitFunction> jit_functions(Module& module);

/// What a name, or a chain of attributes such as `tl.math.exp`, stands for.
struct Meaning {
  enum class Kind : std::uint8_t {
    /// A parameter, a variable, an attribute of one, or any other expression.
    local,
    jit_function,
    /// A function or a class of the user's that runs as plain Python.
    host_function,
    /// A function or a class of `triton.language`, under whatever alias. `name` is "load", "static_range",
    /// "libdevice.tanh", "_smid" and so on.
    language,
    /// A function or a class of Python's, or of another stand-in. `name` is "min", "range", "math.sqrt" and so on.
    builtin,
    module,
    /// A number, a string, a dtype, a tuple or any other object.
    constant,
    /// `value` is unknown, and has the reason.
    missing,
  };

  Kind kind = Kind::local;
  Value value{};
  std::string name{};
  /// Its syntax, source and module, if it is a function.
  const Function* function = nullptr;
};

Meaning meaning_of(const Value& value);
/// The expression is in the body of `user`.
Meaning resolve(const Function& user, const Node& expression);

/// Tells kernels from helpers by how they are used, in one file or in many.
class Roles {
 public:
  /// A `def` in a form that outlasts its evaluator.
  struct Candidate {
    std::string identity, name;
    bool is_tuned = false, gives_result = false, is_replaced = false;
  };

  /// Notes the module's launches, and the functions that its jit functions refer to. Gives a candidate for each.
  std::vector<Candidate> note(Module& module, std::span<const JitFunction> functions);
  void merge(Roles other);
  /// A kernel is tuned, or else gives no result and is either launched, or neither replaced nor used by a jit function.
  bool is_kernel(const Candidate& candidate) const;

 private:
  void note_launches(const Node& node);
  void note_uses(const Function& user, const Node& node);

  std::set<std::string> launched_, used_;
};

}  // namespace tegula::python
