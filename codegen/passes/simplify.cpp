#include "codegen/passes/simplify.h"

#include <map>
#include <optional>

#include "codegen/passes/drop_unused.h"

namespace tegula::codegen {

using namespace ir;

namespace {

class Folder {
 public:
  explicit Folder(Function& function) : function_(function), constants_(function.types.size()) {}

  void fold(Region& region) {
    std::vector<Known::iterator> learned_here;
    for (Op& op : region.ops) {
      substitute(op.operands, replacements_);
      for (Region& inner : op.regions) fold(inner);
      if (!op.is_pure()) continue;
      evaluate(op);
      if (const std::optional<Value> same = identity(op)) {
        replacements_[op.result()] = *same;
        continue;
      }
      const auto [entry, is_new] = known_.try_emplace(key(op), op.result());
      if (is_new) learned_here.push_back(entry);
      replacements_[op.result()] = entry->second;
    }
    substitute(region.yields, replacements_);
    for (const Known::iterator entry : learned_here) known_.erase(entry);
  }

 private:
  using Known = std::map<std::vector<std::int64_t>, Value>;

  Known::key_type key(const Op& op) const {
    const Type& type = function_.type(op.result());
    Known::key_type words = {static_cast<int>(op.opcode), type.rank()};
    for (const char c : to_string(type.dtype)) words.push_back(c);
    llvm::append_range(words, type.shape);
    llvm::append_range(words, op.operands);
    llvm::append_range(words, op.numbers);
    return words;
  }

  /// Notes the number that fills the result, and turns a scalar cast or comparison of constants into a constant.
  void evaluate(Op& op) {
    const Type& type = function_.type(op.result());
    if (op.opcode == Opcode::constant) constants_[op.result()] = op.numbers[0];
    if (op.category() == Category::movement) constants_[op.result()] = constants_[op.operands[0]];
    if (!type.is_scalar() || op.operands.empty() || !constants_[op.operands[0]] || !constants_[op.operands.back()])
      return;

    const DType dtype = function_.dtype(op.operands[0]);
    const Cell a = *constants_[op.operands[0]];
    const Cell b = *constants_[op.operands.back()];
    std::optional<Cell> cell;
    if (op.opcode == Opcode::cast) cell = convert(a, dtype, type.dtype, static_cast<Rounding>(op.numbers[0]));
    if (op.opcode == Opcode::ne && dtype.is_int()) cell = a != b;
    if (op.opcode == Opcode::lt && dtype.is_int_signed())
      cell = static_cast<std::int64_t>(a) < static_cast<std::int64_t>(b);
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
