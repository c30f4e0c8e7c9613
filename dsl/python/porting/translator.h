// Ports the body of one function, for one list of parameter types.
//
// What a line becomes may depend on later lines: a variable that starts as None may turn out to hold a Tensor. So the
// body is ported again until a pass learns nothing new.
#pragma once

#include "dsl/python/porting/conversions.h"
#include "dsl/python/porting/operators.h"
#include "dsl/python/porting/unit.h"
#include "dsl/python/survey.h"

namespace tegula::python::porting {

enum class Role : std::uint8_t { kernel, helper, heuristic };

Ported port_function(Unit& unit, const Function& function, const std::vector<Type>& parameters, Role role);

/// What a call passes.
struct Given {
  Codes values{};
  /// Empty for one that is given by position.
  std::vector<std::string> keywords{};
};

class Translator {
 public:
  /// `body` stands for the function's own.
  Translator(Unit& unit, const Function& function, const Node& body, const std::vector<Type>& parameters, Role role);

  /// Gives nothing if a helper returns from within a TL_IF.
  std::optional<Ported> run();

 private:
  /// Whether tracing gets to a statement, as compile-time branches decide.
  enum class Reach : std::uint8_t { always, perhaps, never };

  /// A C++ variable that is in scope.
  struct Declared {
    /// Python's and C++'s.
    std::string own_name, name;
    Type type;
    int traced_depth;
    /// Whether a later variable of the same name and type may live in it.
    bool is_reusable;
    /// Its declaration, if compilers warn of one that is not used.
    std::string statement{};
  };

  /// What is learned in one pass and used in the next.
  struct Learned {
    std::map<const Variable*, Type> types;
    /// Compile-time parameters that may be replaced by a Tensor, and whether that happens in a traced region.
    std::map<const Variable*, bool> replaced;
    /// The statements in which C++'s order of evaluation would show.
    std::set<const Node*> ordered;
    /// The helpers that are called, which no variable may hide.
    std::set<std::string> called;
    std::optional<Type> result;

    friend bool operator==(const Learned&, const Learned&) = default;
  };

  // translator.cpp
  Ported pass();
  Ported::Parameter parameter(const Node& node, const Type& type);
  void emit(std::string code) { lines_.push_back({0, std::move(code)}); }
  /// The lines that `write` emits, in a scope of their own.
  Lines nested(const std::function<void()>& write, bool is_traced = false);
  void emit_block(const std::string& header, const Lines& body, const std::string& comment = {});
  void emit_else(const Lines& body);
  /// For where no statement can precede the expression.
  Code alone(const std::function<Code()>& write);

  // declarations.cpp
  const Declared* find_declared(const std::string& name) const;
  std::string fresh(const std::string& stem, bool is_own = false) const;
  std::string add_name(const Variable& variable, const Type& type, bool is_reusable);
  Type learn(const Variable& variable, const Type& type);
  Type type_of(const Variable& variable) const;
  void declare(const Variable& variable, const std::optional<Code>& value);
  /// Puts the value in a constant, so that it is computed here and once.
  Code named(const Code& value, const std::string& stem);
  /// The same, unless it is a word or a tuple that is written out. Code that takes its items may then repeat it.
  Code repeatable(const Code& sequence, const std::string& stem = "items");
  /// A variable to compute the expression in: the one that the statement assigns it to, or else a new one.
  Code destination(const Node& expression, const Type& type, const std::string& stem);
  Code read(const Variable& variable, const Node& use);

  // assignments.cpp
  Type stored(const Type& type) const;
  void assignment(const Node& node);
  void augmented(const Node& node);
  void assign(const Node& target, const Code& value, bool is_constexpr = false);
  void unpack(const Node& targets, const Code& value);
  bool unpack_at_once(const Node& targets, const Code& value);

  // statements.cpp. Those that give a flag give whether no path leads past the statement.
  bool block(const Node& node);
  bool statement(const Node& node);
  bool simple_statement(const Node& node);
  void return_statement(const Node& value);
  bool branch(const Node& node);
  Lines arm(const Node& node, const Code& test, bool side, bool& leaves);
  void leave_out(const Node& first, const Node& last, const Error& why);

  // loops.cpp
  void loop(const Node& node);
  void for_each(const Node& target, const Node& iterable, const Node& around, const std::function<void()>& body);
  Code comprehension(const Node& node);
  Code quantifier(std::string_view name, const Node& node);
  Code extreme(std::string_view name, const Code& sequence);
  void clauses(const Node& node, std::size_t clause, const std::function<void()>& produce);

  // expressions.cpp
  Code expression(const Node& node);
  Code structure(const Node& node);
  Code arithmetic(std::string_view symbol, const Code& left, const Code& right);
  bool may_be_absent(const Node& node);
  Code condition(const Node& node);
  Code operand(const Node& node, bool is_condition = false);
  Code global(const Node& node);
  Code evaluated(const Node& node);
  Code logical(const Node& node, bool is_condition);
  Code comparison(const Node& node);
  Code conditional(const Node& node);
  Code message(const Node& node);
  Code formatted(const Node& node, bool is_exact);
  Codes items(std::span<const Node> nodes);

  // members.cpp
  Code attribute_of(const Code& given, const std::string& name);
  Code method(const Code& object, const std::string& name, Given given);

  // sequences.cpp
  Code subscript(const Node& node);
  Code slice(const Code& sequence, const Node& bounds);
  Code repeat(const Code& tuple, const Code& count);
  Code concatenate(const Code& a, const Code& b);

  // calls.cpp
  Code call(const Node& node);
  Code call(const Code& callee, const Given& given);
  Given arguments(const Node& call, bool has_message = false);
  Code call_helper(const Function& function, const Given& given);
  Code call_closure(Closure& closure, const Codes& values);
  Code spell_closure(const Closure& closure);
  Code in_order(const Node& call, const Code& result);

  // language_calls.cpp
  Code call_language(const Meaning& callee, const Given& given);
  Code apply_rule(std::string_view name, const std::map<std::string, Code>& arguments);
  Code fill(const Rule::Parameter& parameter, const Code& value);
  Code call_with_function(std::string_view name, std::map<std::string, Code> arguments);

  Unit& unit_;
  const Function& function_;
  const Node& body_;
  const std::vector<Type>& parameters_;
  const Role role_;
  const Frame frame_;
  const Variables variables_;
  Learned learned_;
  bool returns_from_branch_ = false, needs_its_types_ = false;

  // Of the pass.
  CommentReader comments_;
  Lines lines_;
  std::vector<Declared> scope_;
  std::map<const Variable*, std::string> names_;
  std::map<const Variable*, Code> parameter_codes_;
  std::set<std::string> locals_;
  Reach reach_ = Reach::always;
  int traced_depth_ = 0;
  /// Of the innermost loop's body. A `break` may not leave a traced region.
  int native_loop_depth_ = -1;
  bool is_in_traced_loop_ = false;
  Rule::Memory memory_{}, latest_call_{};
  const Node* statement_ = nullptr;
  /// A conditional's sides are ported once for their types and then in earnest. Those within it need not double again.
  std::map<const Node*, Type> conditional_types_;
  bool is_in_conditional_ = false;
  /// The statement's calls so far that reach memory.
  std::vector<std::pair<const Node*, Rule::Memory>> accesses_;
};

/// A call of one of Python's own functions, or of `math`'s or `triton`'s, by its name in a Meaning.
Code call_builtin(const std::string& name, const Given& given);
/// An item of a dict that is the same at every launch, as a chain of conditions.
Code look_up(const Dict& table, const Code& key);
/// `isinstance`, which goes by the type of the code.
Code is_of_class(const Code& object, const Value& types);

// What heuristics ask of a launch's arguments and of configs. They give nothing for any other object.
std::optional<Code> launch_attribute(const Code& object, std::string_view name);
std::optional<Code> launch_method(const Code& object, std::string_view name, const Codes& values);

}  // namespace tegula::python::porting
