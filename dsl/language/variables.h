// Turns assignments to Tensor variables into SSA.
//
// Each variable holds its current value. A scope (the body of a branch, a loop or a combining function) notes what an
// outer variable held when the scope first touched it. In a loop the variable gets a placeholder at that moment, for
// "whatever it holds at the top of this iteration". Comparing notes as the scope closes shows what must be carried.
#pragma once

#include <llvm/ADT/MapVector.h>

#include <cstdint>
#include <vector>

#include "dsl/ir/ir.h"

namespace tegula {

/// What a variable holds: a value, or the reason why it has none.
struct Content {
  enum class State : std::uint8_t { value, none, unset, partly_set, escaped, foreign };

  State state = State::unset;
  ir::Value value = 0;

  static Content of(ir::Value value) { return {State::value, value}; }
  bool has_value() const { return state == State::value; }
  friend bool operator==(const Content&, const Content&) = default;
};

using Variable = std::uint32_t;

class Variables {
 public:
  enum class ScopeKind : std::uint8_t { kernel, branch, loop, function };

  struct Note {
    Content before;
    /// What the variable holds as the body starts: in a loop its placeholder.
    Content at_start;
  };
  using Notes = llvm::MapVector<Variable, Note>;

  explicit Variables(ir::Function& function) : function_(function) { open(ScopeKind::kernel); }

  Variable declare(Content content);
  /// Declares one that counts as made before every scope.
  Variable adopt();
  Content read(Variable variable);
  void write(Variable variable, Content content);
  /// Whether the variable was made outside a scope of this kind that is still open.
  bool is_outside(Variable variable, ScopeKind kind) const;

  void open(ScopeKind kind) { scopes_.push_back({kind, next_serial_++}); }
  const Notes& notes() const { return scopes_.back().notes; }
  /// Gives the outer variables back what they held before the scope, and starts its other arm.
  void restart();
  Notes close();

  /// For the code that closes a scope: these take no notes.
  Content& operator[](Variable variable) { return variables_[variable].content; }

 private:
  struct Record {
    Content content;
    std::uint32_t depth;
    std::uint32_t serial;  // of the scope that it was made in
  };
  struct Scope {
    ScopeKind kind;
    std::uint32_t serial;
    Notes notes{};
  };

  bool has_escaped(const Record& record) const;
  Record made_here(Content content) const;
  void touch(Variable variable);

  ir::Function& function_;
  std::vector<Record> variables_;
  std::vector<Scope> scopes_;
  std::uint32_t next_serial_ = 0;
};

}  // namespace tegula
