#include "codegen/passes/simplify.h"

#include <map>
#include <optional>

#include "codegen/passes/drop_unused.h"

namespace tegula::codegen {

using namespace ir;

namespace {

/// Gives nothing where the result is unspecified, or if the operation is none of these.
std::optional<Cell> on_integers(Opcode opcode, Cell a, Cell b, DType dtype) {
  const auto number = [&](Cell cell) {
    return dtype.is_int_signed() ? __int128{static_cast<std::int64_t>(cell)} : __int128{cell};
  };
  const bool is_shift = b < static_cast<Cell>(dtype.primitive_bitwidth());
  switch (opcode) {
    case Opcode::add: return a + b;
    case Opcode::sub: return a - b;
    case Opcode::mul: return a * b;
    case Opcode::div: return number(b) > 0 ? std::optional<Cell>(number(a) / number(b)) : std::nullopt;
    case Opcode::rem: return number(b) > 0 ? std::optional<Cell>(number(a) % number(b)) : std::nullopt;
    case Opcode::min: return number(a) < number(b) ? a : b;
    case Opcode::max: return number(a) < number(b) ? b : a;
    case Opcode::bit_and: return a & b;
    case Opcode::bit_or: return a | b;
    case Opcode::bit_xor: return a ^ b;
    case Opcode::shl: return is_shift ? std::optional(a << b) : std::nullopt;
    case Opcode::shr: return is_shift ? std::optional<Cell>(number(a) >> b) : std::nullopt;
    case Opcode::eq: return a == b;
    case Opcode::ne: return a != b;
    case Opcode::lt: return number(a) < number(b);
    case Opcode::le: return number(a) <= number(b);
    default: return std::nullopt;
  }
}

class Folder {
 public:
  explicit Folder(Function& function) : function_(function), constants_(function.types.size()) {}

  void fold(Region& region) {
    std::vector<Known::iterator> learned;
    std::vector<Op> ops;
    ops.reserve(region.ops.size());
    fold_into(ops, region, learned);
    region.ops = std::move(ops);
    for (const Known::iterator entry : learned) known_.erase(entry);
  }

 private:
  using Known = std::map<std::vector<std::int64_t>, Value>;

  void fold_into(std::vector<Op>& ops, Region& region, std::vector<Known::iterator>& learned) {
    for (Op& old : region.ops) {
      substitute(old.operands, replacements_);
      if (Region* arm = taken_arm(old)) {
        fold_into(ops, *arm, learned);
        for (auto [result, yield] : llvm::zip(old.results, arm->yields)) replacements_[result] = yield;
        continue;
      }
      Op& op = ops.emplace_back(std::move(old));
      for (Region& inner : op.regions) fold(inner);
      if (!op.is_pure()) continue;
      evaluate(op);
      if (const std::optional<Value> same = identity(op)) {
        replacements_[op.result()] = *same;
        continue;
      }
      const auto [entry, is_new] = known_.try_emplace(key(op), op.result());
      if (is_new) learned.push_back(entry);
      replacements_[op.result()] = entry->second;
    }
    substitute(region.yields, replacements_);
  }

  /// Of a branch on a constant, unless it ends the program.
  Region* taken_arm(Op& op) const {
    if (op.opcode != Opcode::if_ || !constants_[op.operands[0]]) return nullptr;
    Region& arm = op.regions[*constants_[op.operands[0]] ? 0 : 1];
    return always_returns(arm) ? nullptr : &arm;
  }

  Known::key_type key(const Op& op) const {
    const Type& type = function_.type(op.result());
    Known::key_type words = {static_cast<int>(op.opcode), type.rank()};
    for (const char c : to_string(type.dtype)) words.push_back(c);
    llvm::append_range(words, type.shape);
    llvm::append_range(words, op.operands);
    llvm::append_range(words, op.numbers);
    return words;
  }

  /// Notes the number that fills the result, and turns a scalar cast or integer operation on constants into a constant.
  void evaluate(Op& op) {
    const Type& type = function_.type(op.result());
    if (op.opcode == Opcode::constant) constants_[op.result()] = op.numbers[0];
    if (op.category() == Category::movement && op.opcode != Opcode::redux)
      constants_[op.result()] = constants_[op.operands[0]];
    if (!type.is_scalar() || op.operands.empty() || !constants_[op.operands[0]] || !constants_[op.operands.back()])
      return;

    const DType dtype = function_.dtype(op.operands[0]);
    const Cell a = *constants_[op.operands[0]];
    const Cell b = *constants_[op.operands.back()];
    std::optional<Cell> cell;
    if (op.opcode == Opcode::cast) cell = convert(a, dtype, type.dtype, static_cast<Rounding>(op.numbers[0]));
    if (const std::optional<Cell> whole = dtype.is_int() ? on_integers(op.opcode, a, b, dtype) : std::nullopt) {
      cell = wrap(*whole, type.dtype);
    }
    if (!cell) return;
    op = {Opcode::constant, {}, op.results, {static_cast<std::int64_t>(*cell)}, op.location};
    constants_[op.result()] = cell;
  }

  /// The operand that the result equals.
  std::optional<Value> identity(const Op& op) const {
    const DType dtype = function_.dtype(op.result());
    if (op.opcode == Opcode::select && constants_[op.operands[0]])
      return op.operands[*constants_[op.operands[0]] ? 1 : 2];
    if (op.opcode == Opcode::offset && constants_[op.operands[1]] == 0) return op.operands[0];
    if (!dtype.is_int() || op.category() != Category::arithmetic) return std::nullopt;
    std::optional<Cell> neutral;
    if (op.opcode == Opcode::add || op.opcode == Opcode::bit_or || op.opcode == Opcode::bit_xor) neutral = 0;
    if (op.opcode == Opcode::mul) neutral = 1;
    if (op.opcode == Opcode::bit_and) neutral = wrap(~Cell{0}, dtype);
    for (const int side : {0, 1}) {
      if (neutral && constants_[op.operands[side]] == neutral) return op.operands[1 - side];
    }
    if (op.opcode == Opcode::sub && constants_[op.operands[1]] == 0) return op.operands[0];
    return std::nullopt;
  }

  Function& function_;
  std::vector<std::optional<Cell>> constants_;
  Known known_;
  Substitution replacements_;
};

}  // namespace

void simplify(Function& function) {
  Folder(function).fold(function.body);
  drop_unused(function);
}

}  // namespace tegula::codegen
