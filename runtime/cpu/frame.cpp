#include "runtime/cpu/frame.h"

#include <llvm/ADT/DenseSet.h>

#include <map>

#include "dsl/support/site.h"

namespace tegula::cpu {

using namespace ir;

namespace {

template <class Visit>
void for_each_use(const Region& region, const Visit& visit) {
  for (const Op& op : region.ops) {
    llvm::for_each(op.operands, visit);
    for (const Region& inner : op.regions) for_each_use(inner, visit);
  }
  llvm::for_each(region.yields, visit);
}

/// A function of scalars reads each outer one through a broadcast of its own, which fills a cell for every element.
void widen_captures(Function& function, Region& body) {
  llvm::DenseSet<Value> inside(body.arguments.begin(), body.arguments.end());
  walk(body, [&](const Op& op) {
    inside.insert(op.results.begin(), op.results.end());
    for (const Region& inner : op.regions) inside.insert(inner.arguments.begin(), inner.arguments.end());
  });
  Substitution wide;
  for_each_use(body, [&](Value value) {
    if (!inside.count(value) && !wide.count(value)) wide[value] = function.new_value(function.type(value));
  });
  substitute(body, wide);
  for (const auto& [outer, copy] : wide) body.ops.insert(body.ops.begin(), {Opcode::broadcast, {outer}, {copy}});
}

class Allocator {
 public:
  explicit Allocator(Plan& plan) : plan_(plan), sizes_(plan.function.types.size()) {}

  /// `copies` is how many cells an element takes.
  void place(const Region& region, int copies) {
    llvm::DenseMap<Value, const Op*> last_users;
    for (const Op& op : region.ops) {
      const auto use = [&](Value value) { last_users[value] = &op; };
      llvm::for_each(op.operands, use);
      llvm::for_each(op.results, use);
      for (const Region& inner : op.regions) for_each_use(inner, use);
    }
    for (const Value yield : region.yields) last_users[yield] = nullptr;

    std::map<const Op*, Values> ending;  // under null, those that last as long as the region
    for (const Value argument : region.arguments) take(argument, copies, ending[nullptr]);
    for (const Op& op : region.ops) {
      for (const Value result : op.results) take(result, copies, ending[last_users[result]]);
      const bool combines = op.category() == Category::collective;
      for (const Region& inner : op.regions)
        place(inner, combines ? plan_.function.type(op.operands[0]).size() : copies);
      release(ending[&op]);
    }
    release(ending[nullptr]);
  }

 private:
  void take(Value value, int copies, Values& released_with) {
    const int size = sizes_[value] = plan_.function.type(value).size() * copies;
    auto& spare = spare_[size];
    plan_.places[value] = spare.empty() ? std::exchange(plan_.cells, plan_.cells + size) : spare.pop_back_val();
    released_with.push_back(value);
  }

  void release(const Values& values) {
    for (const Value value : values) spare_[sizes_[value]].push_back(plan_.places[value]);
  }

  Plan& plan_;
  std::vector<int> sizes_;
  std::map<int, SmallVector<std::size_t>> spare_;  // by size
};

}  // namespace

Plan::Plan(Function traced) : function(std::move(traced)) {
  walk(function.body, [&](Op& op) {
    if (op.category() == Category::collective && !op.regions.empty()) widen_captures(function, op.regions[0]);
  });
  origins = codegen::find_origins(function);
  places.resize(function.types.size());
  Allocator(*this).place(function.body, 1);
}

template <class Run>
void Frame::in_rows(const Op& op, Elements elements, const Run& run) {
  SmallVector<const Cell*, 3> operands;
  for (const Value operand : op.operands) operands.push_back((*this)[operand]);
  Cell* result = (*this)[op.result()];
  if (!elements.listed) return run(operands, result);

  const ArrayRef<int> listed(elements.listed, elements.count);
  rows_.resize(std::max(rows_.size(), (operands.size() + 1) * listed.size()));
  Cell* next = rows_.data();
  for (const Cell*& operand : operands) {
    const Cell* all = std::exchange(operand, next);
    for (const int i : listed) *next++ = all[i];
  }
  run(operands, next);
  for (const int i : listed) result[i] = *next++;
}

void Frame::fill(Value value, Elements elements, Cell cell) {
  Cell* cells = (*this)[value];
  for (int k = 0; k < elements.count; ++k) cells[elements[k]] = cell;
}

void Frame::compute(const Op& op, Elements elements) {
  if (op.opcode == Opcode::assembly) {
    throw Error(message_at(op.location, "the interpreter cannot run inline PTX. Launch this kernel on a GPU"));
  }
  if (op.opcode == Opcode::constant) return fill(op.result(), elements, op.numbers[0]);
  if (op.opcode == Opcode::broadcast) return fill(op.result(), elements, *(*this)[op.operands[0]]);
  in_rows(op, elements, [&](ArrayRef<const Cell*> operands, Cell* result) {
    cpu::compute(function(), op, operands, result, elements.count);
  });
}

bool Frame::compute_and_overflow(const Op& op, Elements elements) {
  bool overflowed = false;
  in_rows(op, elements, [&](ArrayRef<const Cell*> operands, Cell* result) {
    overflowed = cpu::compute_and_overflow(op.opcode, operands[0], operands[1], result, elements.count);
  });
  return overflowed;
}

}  // namespace tegula::cpu
