#pragma once

#include "codegen/cuda/expressions.h"
#include "codegen/cuda/writer.h"

namespace tegula::codegen {

/// The C variables that hold a function's values. A statement speaks of register `r`, and a loop repeats it for all.
class Scope {
 public:
  explicit Scope(const ir::Function& function);

  const ir::Function& function() const { return function_; }
  int size(ir::Value value) const { return function_.type(value).size(); }
  const ir::Op* definition(ir::Value value) const { return definitions_[value]; }
  int uses(ir::Value value) const { return uses_[value]; }
  /// See inlining.h.
  bool is_inlined(ir::Value value) const { return inlined_[value]; }

  std::string new_name() { return sformat("t{}", variables_++); }
  /// Lets a variable or an expression that exists already stand for the value.
  void bind(ir::Value value, std::string name) { names_[value] = std::move(name); }
  /// Declares a variable for the value, and sets it unless `initial` is empty.
  void define(ir::Value value, std::string_view initial = {});
  /// A variable that holds the value: its own, or else a new one.
  std::string variable(ir::Value value) { return inlined_[value] ? copy_of(value) : names_[value]; }
  /// Assigns all at once.
  void assign(ir::ArrayRef<ir::Value> targets, ir::ArrayRef<ir::Value> sources);

  /// The value in one register.
  Expression at(ir::Value value, const Expression& index = {"r"});
  /// A pure operation's result in one register, from its operands.
  Expression computed(const ir::Op& op, const Expression& index = {"r"});
  /// The address of one register, for an instruction that takes it and those after it.
  std::string address(ir::Value value, const Expression& index = {"r"});

  static std::string register_loop(int count, int step = 1);
  void for_registers(int count, std::string_view statement, int step = 1);

  Prelude prelude;
  Writer out;

 private:
  void declare(const std::string& name, ir::Value like, std::string_view initial);
  /// A variable that holds the value now, whatever is assigned later.
  std::string copy_of(ir::Value value);
  std::string element(const std::string& name, ir::Value like, const Expression& index = {"r"}) const;

  const ir::Function& function_;
  std::vector<const ir::Op*> definitions_;
  std::vector<int> uses_;
  std::vector<bool> inlined_;
  std::vector<std::string> names_;
  int variables_ = 0;
  bool is_long_ = false;
};

}  // namespace tegula::codegen
