// The evaluator walks Python's syntax tree. It has no way to act on the world: a module that could is only a stand-in.
//
// It runs only the statements that a kernel reaches (module.h). What it cannot evaluate becomes an *unknown* value,
// which keeps the reason and fails only if it is used.
#pragma once

#include <deque>
#include <functional>
#include <map>
#include <mutex>

#include "dsl/python/evaluator/budget.h"
#include "dsl/python/evaluator/imports.h"
#include "dsl/python/evaluator/module.h"
#include "dsl/python/evaluator/objects.h"
#include "dsl/python/evaluator/text.h"
#include "dsl/python/evaluator/touches.h"
#include "dsl/python/reader.h"
#include "dsl/support/format.h"

namespace tegula::python {

/// The reader cannot tell what Python would do. No `except` catches this.
class Unevaluable : public Error {
 public:
  using Error::Error;
};

/// Python would raise an exception.
class Raised : public Error {
 public:
  Raised(const std::string& message, Value raised) : Error(message), exception(std::move(raised)) {}

  Value exception;
};

/// A helper that has returned on some paths. The rest of it is traced into an open region, to run on the others.
struct EarlyReturn {
  Value condition;
  Value result;
  std::uint32_t first_value;
};

/// A call in progress, or a statement of a module. It is the evaluator's innermost while it lasts.
struct Frame {
  enum class Kind : std::uint8_t { module, class_, host, jit };

  Frame(Kind kind_of_code, Module& globals, const Source& text, std::shared_ptr<Scope> variables = {});
  Frame(const Frame&) = delete;
  Frame& operator=(const Frame&) = delete;
  ~Frame();

  bool is_jit() const { return kind == Kind::jit; }

  Kind kind;
  Module& module;
  const Source& source;
  std::shared_ptr<Scope> scope;
  Frame* outer;
  const Node* at = nullptr;
  /// Once it has been asked for.
  mutable std::optional<Location> caller;
  /// The `global` and `nonlocal` statements so far.
  std::vector<const Node*> declarations;
  Value result;
  Values yielded;
  int open_tries = 0;
  /// Whether a statement that cannot be evaluated is an error even if nothing needs its values.
  bool is_strict;

  // In Triton code.
  bool is_kernel = false;
  int open_branches = 0, open_loops = 0;
  std::vector<EarlyReturn> early_returns;
};

/// A file, with all that it has imported and evaluated so far.
class Evaluator {
 public:
  /// Makes an evaluator the thread's current one, and keeps other threads out of it.
  class Use {
   public:
    explicit Use(Evaluator& used);
    ~Use();

   private:
    std::lock_guard<std::recursive_mutex> lock_;
    Evaluator* outer_;
  };

  Evaluator(std::vector<std::string> search_path, std::function<Machine()> asked);
  ~Evaluator();

  /// A name of a stand-in module that is sure to be there.
  const Value& stand_in(std::string_view module, std::string_view name);
  const Value& builtin(std::string_view name) { return stand_in("builtins", name); }
  const Node& parse_text(std::string_view text);
  /// Evaluates an expression that stands in no file, among a module's globals.
  Value evaluate_text(std::string_view text, Module& globals, std::shared_ptr<Scope> variables = {});

  /// The place in the user's source that is being evaluated.
  Location location() { return locate(innermost); }
  Location locate(const Source& source, const Node& node, Location caller = {});
  /// Whether a kernel has led here, and not a statement of a module.
  bool is_tracing() const;
  bool is_generator(const Node& body);
  /// The parameters and variables of a `def`.
  const Touches::NameSet& variables_of(const Node& definition);
  /// A scope that a function refers to may hold that function, so it is emptied as the evaluator ends.
  void note_captured(const std::shared_ptr<Scope>& scope);
  /// Likewise for an object that is given a value after it was made.
  void note_changed(const Value& object);

  Importer importer;
  std::function<Machine()> machine;
  /// The values that have gone to the runtime as Expressions.
  Names named_objects;
  /// By the name that is being looked for, who has been searched through whose `import *`.
  std::map<std::string_view, std::set<std::pair<Module*, Module*>>> stars_followed;
  Frame* innermost = nullptr;
  Progress progress;
  /// The steps that a statement of a module gets.
  std::int64_t allowance = limits::steps;
  int depth = 0;
  /// The number of the latest trace.
  std::uint32_t trace = 0;

 private:
  struct Text {
    explicit Text(std::string_view text);

    Source source;
    Node tree;
  };

  Location locate(const Frame* frame);

  std::recursive_mutex mutex_;
  std::map<std::string, Text, std::less<>> texts_;
  std::map<std::pair<std::string_view, std::string_view>, Value> stand_ins_;
  std::map<std::pair<const Node*, const detail::Site*>, detail::Site> sites_;
  std::map<const Node*, bool> generators_;
  std::map<const Node*, Touches::NameSet> variables_;
  std::vector<std::weak_ptr<Scope>> captured_;
  std::vector<std::weak_ptr<Object>> changed_;
};

Evaluator& evaluator();
inline Frame& frame() { return *evaluator().innermost; }

/// The message, at the place that is being evaluated.
std::string message_here(std::string_view message);
[[noreturn]] void raise_builtin(std::string_view type, const std::string& message);

template <class... A>
[[noreturn]] void raise_error(std::string_view type, std::string_view pattern, const A&... arguments) {
  raise_builtin(type, sformat(pattern, arguments...));
}

template <class... A>
[[noreturn]] void give_up(std::string_view pattern, const A&... arguments) {
  throw Unevaluable(message_here(sformat(pattern, arguments...)));
}

/// The result, or an unknown value if it cannot be evaluated or raises an exception.
Value attempt(const std::function<Value()>& compute);

}  // namespace tegula::python
