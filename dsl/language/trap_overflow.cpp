#include "dsl/language/trap_overflow.h"

#include <optional>

#include "dsl/ir/overflow.h"
#include "dsl/language/messages.h"

namespace tegula {

using namespace ir;

namespace {

/// Empty for a value that cannot have overflowed.
using Mark = std::optional<Value>;

class Marker {
 public:
  Marker(const Function& old, Function& fresh) : old_(old), b_(fresh), paths_(old) {
    walk(old.body, [&](const Op& op) {
      if (op.category() != Category::memory) return;
      const llvm::DenseSet<Value> upstream = paths_.upstream(op.operands[0]);
      watched_.insert(upstream.begin(), upstream.end());
    });
    walk(old.body, [&](const Op& op) {
      if (may_overflow(old, op) && watched_.contains(op.result())) suspects_.push_back(&op);
    });
  }

  /// `slots` are the places among the owner's results that get a mark handed on beside them.
  Region copy(const Region& region, const Values& arguments, ArrayRef<std::size_t> slots = {}) {
    b_.open(arguments);
    for (const Op& op : region.ops) {
      b_.location = op.location;
      if (op.category() == Category::memory) check(op);
      Op copied = op;
      if (op.opcode == Opcode::exit_unless)
        copied.operands.append(marks_of(ArrayRef<Value>(op.operands).drop_front(), slots));
      const bool hands_on = op.category() == Category::control || op.opcode == Opcode::each;
      if (hands_on && !op.regions.empty()) carry_marks(op, copied);
      b_.append(std::move(copied));
      if (!hands_on && op.results.size() == 1 && watched_.contains(op.result())) {
        marks_[op.result()] = mark_result(op);
      }
    }
    Values yields = region.yields;
    if (!yields.empty()) yields.append(marks_of(region.yields, slots));
    return b_.close(yields);
  }

 private:
  Value filled(DType dtype, Cell cell, Value like) {
    return b_.broadcast(b_.constant(dtype, cell), b_.type(like).shape);
  }
  Value mark_of(Value value) { return marks_.lookup(value) ? *marks_[value] : filled(int32, 0, value); }
  Value new_mark(Value value) { return *(marks_[value] = b_.function().new_value(b_.type(value).with(int32))); }
  Value only_where(Value condition, Value mark) {
    return b_.compute(Opcode::select, {condition, mark, filled(int32, 0, mark)});
  }

  Values marks_of(ArrayRef<Value> values, ArrayRef<std::size_t> slots) {
    Values marks;
    for (const std::size_t slot : slots) marks.push_back(mark_of(values[slot]));
    return marks;
  }

  Mark first_of(Mark a, Mark b) {
    if (!a || !b) return a ? a : b;
    return b_.compute(Opcode::select, {b_.cast(*a, int1), *a, *b});
  }

  void carry_marks(const Op& op, Op& copied) {
    SmallVector<std::size_t> slots;
    for (std::size_t i = 0; i < op.results.size(); ++i) {
      if (watched_.contains(op.results[i]) || (op.is_loop() && watched_.contains(op.carried()[i]))) slots.push_back(i);
    }
    Values arguments = op.regions[0].arguments;
    if (op.opcode == Opcode::for_) marks_[arguments[0]] = marks_.lookup(op.operands[0]);
    if (op.is_loop()) {
      copied.operands.append(marks_of(op.firsts(), slots));
      for (const std::size_t slot : slots) arguments.push_back(new_mark(op.carried()[slot]));
    }
    for (std::size_t i = 0; op.opcode == Opcode::each && i < op.operands.size(); ++i) {
      if (!marks_.lookup(op.operands[i])) continue;
      copied.operands.push_back(mark_of(op.operands[i]));
      arguments.push_back(new_mark(arguments[i]));
    }
    copied.regions.clear();
    for (const Region& inner : op.regions) copied.regions.push_back(copy(inner, arguments, slots));
    for (const std::size_t slot : slots) copied.results.push_back(new_mark(op.results[slot]));
  }

  Mark mark_result(const Op& op) {
    const ArrayRef<Value> from = carriers(old_, op);
    const Value result = op.result();
    Mark mark;
    if (op.is_elementwise() && op.opcode != Opcode::select) {
      for (const Value carrier : from) mark = first_of(mark, marks_.lookup(carrier));
    } else if (llvm::any_of(from, [&](Value carrier) { return marks_.lookup(carrier).has_value(); })) {
      // The marks move as the elements do.
      Values operands(op.operands.begin(), op.operands.end() - from.size());
      for (const Value carrier : from) operands.push_back(mark_of(carrier));
      mark = b_.make(op.opcode, operands, b_.type(result).with(int32), op.numbers);
    }
    if (mark && cuts_down(op))
      mark = only_where(b_.compute(Opcode::lt, {result, filled(old_.dtype(result), 0, result)}), *mark);
    if (!may_overflow(old_, op)) return mark;

    const Value exact = b_.compute(op.opcode, {b_.cast(op.operands[0], int64), b_.cast(op.operands[1], int64)});
    const Value number = filled(int32, llvm::find(suspects_, &op) - suspects_.begin() + 1, result);
    return first_of(mark, only_where(b_.compute(Opcode::ne, {exact, b_.cast(result, int64)}), number));
  }

  void check(const Op& access) {
    const Mark mark = marks_.lookup(access.operands[0]);
    const llvm::DenseSet<Value> upstream = paths_.upstream(access.operands[0]);
    std::vector<Complaint> complaints;
    for (std::size_t i = 0; i < suspects_.size(); ++i) {
      if (!upstream.contains(suspects_[i]->result())) continue;
      complaints.resize(i);
      complaints.push_back({suspects_[i]->location, "int32 overflow", explain_overflow(*suspects_[i], access)});
    }
    if (mark && !complaints.empty()) append_stop(b_, only_where(access.operands[1], *mark), complaints);
  }

  const Function& old_;
  Builder b_;
  OverflowPaths paths_;
  llvm::DenseSet<Value> watched_;
  std::vector<const Op*> suspects_;
  llvm::DenseMap<Value, Mark> marks_;
};

}  // namespace

void trap_overflow(Function& function) {
  const Function old = function;
  function.body = Marker(old, function).copy(old.body, old.body.arguments);
}

}  // namespace tegula
