// The IR: structured SSA with one kind of node. A function is a plain value that can be copied and rewritten.
#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/SmallVector.h>
#include <tegula/dtype.h>
#include <tegula/error.h>

#include <bit>
#include <cstdint>
#include <deque>
#include <string>
#include <vector>

#include "dsl/ir/cell.h"
#include "dsl/ir/operations.h"

namespace tegula::ir {

using llvm::ArrayRef;
using llvm::SmallVector;
using Numbers = SmallVector<std::int64_t, 4>;

/// The exponent of a power of two.
constexpr int log2(std::int64_t power) { return std::countr_zero(static_cast<std::uint64_t>(power)); }

/// A scalar or a block. Each dimension is a power of two, so it owns some bits of an element's row-major index.
struct Type {
  DType dtype;
  Numbers shape{};

  int rank() const { return static_cast<int>(shape.size()); }
  bool is_scalar() const { return shape.empty(); }
  /// The lowest bit of the index that belongs to a dimension.
  int first_bit(int axis) const;
  int index_bits() const { return first_bit(-1); }
  int size() const { return 1 << index_bits(); }
  Type with(DType other) const { return {other, shape}; }

  friend bool operator==(const Type&, const Type&) = default;
};

/// "fp32" or "fp32[16, 64]".
std::string to_string(const Type& type);

/// An SSA value: an index into Function::types.
using Value = std::uint32_t;
using Values = SmallVector<Value, 4>;

/// How a memory operation reaches memory. The names are PTX's qualifiers, and empty where they do not apply.
struct Access {
  std::string_view cache{};
  std::string_view eviction{};
  std::string_view order{};  // "volatile" for a load; "relaxed", "acquire", "release" or "acq_rel" for an atomic
  std::string_view scope{};

  // Set by the code generator.
  enum class Matrices : std::uint8_t { none, plain, transposed };
  bool shared = false;                 // it reaches shared memory only
  bool scratch = false;                // it may reach scratch memory
  int width = 1;                       // elements an instruction
  Matrices matrices = Matrices::none;  // a warp loads them together, and each lane points to a row
  bool steady = false;                 // a load from memory that its loop does not write
  bool whole_program = false;          // a scalar atomic, which orders the accesses of all threads
  int territory = 0;                   // if not 0, accesses with this number reach any one address from the same thread
  int territory_depth = 0;             // that holds only within one iteration of this many outer loops
};

struct Op;

/// Operations in order. They see the values of the regions around them.
struct Region {
  Values arguments{};
  std::vector<Op> ops;
  Values yields{};

  /// Whether the operation is one of this region's own.
  bool holds(const Op* op) const;
};

struct Op {
  Opcode opcode;
  Values operands{};
  Values results{};
  Numbers numbers{};
  Location location{};
  Access access{};
  std::vector<Region> regions{};
  std::vector<std::string> texts{};

  Category category() const { return describe(opcode).category; }
  Value result() const { return results.front(); }
  bool is_loop() const { return opcode == Opcode::for_ || opcode == Opcode::loop; }
  bool is_atomic() const { return category() == Category::memory && opcode != Opcode::load && opcode != Opcode::store; }
  /// Whether each element of the result depends only on the operands' elements in the same place.
  bool is_elementwise() const { return category() >= Category::arithmetic && category() <= Category::hint; }
  /// Whether it may be repeated, moved or dropped.
  bool is_pure() const { return category() <= Category::movement && !allocates(); }
  bool is_impure_assembly() const { return opcode == Opcode::assembly && numbers[0] == 0; }
  bool allocates() const { return opcode == Opcode::scratch || opcode == Opcode::shared_buffer; }

  // The parts of a loop.
  ArrayRef<Value> firsts() const { return ArrayRef<Value>(operands).drop_front(opcode == Opcode::for_ ? 3 : 0); }
  ArrayRef<Value> carried() const { return ArrayRef<Value>(regions[0].arguments).take_back(firsts().size()); }
  ArrayRef<Value> nexts() const { return regions[0].yields; }
  /// The values that become the results.
  ArrayRef<Value> lasts() const;
};

/// The numbers of a `for`. 0 leaves the choice to the compiler, and to the launch.
struct LoopHints {
  int unroll = 0;
  int stages = 0;

  static LoopHints from(const Op& op) { return {static_cast<int>(op.numbers[0]), static_cast<int>(op.numbers[1])}; }
  Numbers numbers() const { return {unroll, stages}; }
};

struct Function {
  std::string name;
  Location location{};
  /// The body's arguments are the run-time parameters.
  std::vector<std::string> parameter_names{};
  Region body{};
  std::deque<Type> types{};

  const Type& type(Value value) const { return types[value]; }
  DType dtype(Value value) const { return types[value].dtype; }
  Value new_value(const Type& type) {
    types.push_back(type);
    return static_cast<Value>(types.size() - 1);
  }
};

/// Visits every operation, each before those inside it.
template <class SomeRegion, class Visit>
void walk(SomeRegion& region, const Visit& visit) {
  for (auto& op : region.ops) {
    visit(op);
    for (auto& inner : op.regions) walk(inner, visit);
  }
}

/// Visits the region, and then every region inside it.
template <class SomeRegion, class Visit>
void for_each_region(SomeRegion& region, const Visit& visit) {
  visit(region);
  for (auto& op : region.ops) {
    for (auto& inner : op.regions) for_each_region(inner, visit);
  }
}

template <class Test>
bool contains(const Region& region, const Test& test) {
  bool found = false;
  walk(region, [&](const Op& op) { found = found || test(op); });
  return found;
}

/// Visits the operands, and whatever the operation's regions use.
template <class Visit>
void for_each_use(const Op& op, const Visit& visit) {
  llvm::for_each(op.operands, visit);
  for (const Region& region : op.regions) {
    for (const Op& inner : region.ops) for_each_use(inner, visit);
    llvm::for_each(region.yields, visit);
  }
}

/// Calls `flow(from, to)` for each value that a branch, a loop or a wait hands on unchanged.
template <class Flow>
void for_each_edge(const Op& op, const Flow& flow) {
  const auto connect = [&](ArrayRef<Value> sources, ArrayRef<Value> targets) {
    for (auto [from, to] : llvm::zip(sources, targets)) flow(from, to);
  };
  if (op.opcode == Opcode::if_) {
    for (const Region& arm : op.regions) connect(arm.yields, op.results);
  } else if (op.is_loop()) {
    connect(op.firsts(), op.carried());
    connect(op.nexts(), op.carried());
    connect(op.lasts(), op.results);
  } else if (op.opcode == Opcode::await_products) {
    connect(op.operands, op.results);
  }
}

/// Whether it is an `each` whose function does more than compute, and so must run just once for an element.
bool acts_on_each(const Op& op);

/// Whether every path through the region ends the program. Such an arm of a branch yields nothing.
bool always_returns(const Region& region);

using Substitution = llvm::DenseMap<Value, Value>;

/// Replaces uses, in inner regions too.
void substitute(Region& region, const Substitution& substitution);
void substitute(Values& values, const Substitution& substitution);

/// The operation that gives each value, or null for an argument. It lasts until the function is changed.
std::vector<const Op*> find_definitions(const Function& function);
std::vector<int> count_uses(const Function& function);
/// Whether the value is a constant with no bit set, or a block of that.
bool is_zero(Value value, ArrayRef<const Op*> definitions);

/// For an operation that moves a block's elements: for each bit of the result's index, the bit of the operand's index
/// that it stands for, as a mask. A broadcast dimension stands for none.
SmallVector<std::uint32_t> source_bits(const Function& function, const Op& op);

}  // namespace tegula::ir
