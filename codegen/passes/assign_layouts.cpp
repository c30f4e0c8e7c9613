#include "codegen/passes/assign_layouts.h"

#include "codegen/analysis/layout_choice.h"
#include "dsl/ir/builder.h"

namespace tegula::codegen {

using namespace ir;

namespace {

class Assigner {
 public:
  Assigner(const Function& old, Function& fresh, int thread_bits)
      : old_(old),
        b_(fresh),
        definitions_(find_definitions(old)),
        choice_(choose_layouts(old, thread_bits)),
        copies_(old.types.size()) {}

  /// Copies a region, which yields in the layouts of the `targets`.
  Region copy(const Region& region, ArrayRef<Value> targets, const Op* owner = nullptr) {
    const std::size_t outer_copies = made_.size();
    Values arguments;
    for (const Value argument : region.arguments) arguments.push_back(define(argument, choice_.values[argument]));
    b_.open(arguments);
    for (const Op& op : region.ops) {
      if (op.opcode == Opcode::assume) continue;
      if (!op.is_pure()) {
        copy_action(op, owner);
      } else if (!choice_.is_free[op.result()]) {
        copy_pure(op, choice_.values[op.result()]);
      }
    }
    Region copied = b_.close(fetch_for(region.yields, targets));
    for (; made_.size() > outer_copies; made_.pop_back()) copies_[made_.back()].pop_back();
    return copied;
  }

  Layouts take_layouts() { return std::move(layouts_); }

 private:
  /// A new value that stands for the old one in this layout, until its region closes.
  Value define(Value old, const Layout& layout) {
    layouts_.push_back(layout);
    made_.push_back(old);
    return copies_[old].emplace_back(b_.function().new_value(old_.type(old)));
  }

  Value fetch(Value old, const Layout& layout) {
    for (const Value copy : copies_[old]) {
      if (layouts_[copy] == layout) return copy;
    }
    if (choice_.is_free[old]) return copy_pure(*definitions_[old], layout);
    const Value original = copies_[old].front();
    return b_.append({Opcode::convert_layout, {original}, {define(old, layout)}}).result();
  }

  Values fetch_for(ArrayRef<Value> olds, ArrayRef<Value> targets) {
    Values fetched;
    for (auto [old, target] : llvm::zip(olds, targets)) fetched.push_back(fetch(old, choice_.values[target]));
    return fetched;
  }

  Values fetch_operands(const Op& op, const Layout& layout) {
    Values fetched;
    for (const Value old : op.operands) {
      const std::optional<Layout> wanted = operand_layout(old_, op, fetched.size(), layout);
      fetched.push_back(wanted || choice_.is_free[old] ? fetch(old, wanted.value_or(choice_.values[old]))
                                                       : copies_[old].front());
    }
    return fetched;
  }

  Value copy_pure(const Op& op, const Layout& layout) {
    if (!choice_.is_free[op.result()]) b_.location = op.location;
    Op copied = op;
    copied.operands = fetch_operands(op, layout);
    copied.results = {define(op.result(), layout)};
    return b_.append(std::move(copied)).result();
  }

  /// The values that an operation's last operands become.
  static ArrayRef<Value> receivers(const Op& op, const Op* owner) {
    if (op.is_loop()) return op.carried();
    return op.opcode == Opcode::exit_unless ? ArrayRef<Value>(owner->results) : ArrayRef<Value>();
  }

  void copy_action(const Op& op, const Op* owner) {
    b_.location = op.location;
    Op copied{op.opcode, {}, {}, op.numbers, op.location, op.access, {}, op.texts};
    if (op.opcode == Opcode::await_products) {
      // Sums in flight cannot be converted, so they come out in the layout that they have.
      for (const Value operand : op.operands) copied.operands.push_back(copies_[operand].front());
      for (auto [result, sums] : llvm::zip(op.results, copied.operands))
        copied.results.push_back(define(result, Layout(layouts_[sums])));
    } else if (op.category() == Category::control || op.allocates()) {
      // Conditions and bounds come first, and are scalars. What follows is handed on.
      const ArrayRef<Value> handed = receivers(op, owner);
      Values targets = op.operands;
      llvm::copy(handed, targets.end() - handed.size());
      copied.operands = fetch_for(op.operands, targets);
      for (const Region& inner : op.regions) {
        copied.regions.push_back(copy(inner, op.is_loop() ? handed : ArrayRef<Value>(op.results), &op));
      }
      for (const Value result : op.results) copied.results.push_back(define(result, choice_.values[result]));
    } else {
      const LayoutChoice::Site site = choice_.sites.contains(&op) ? choice_.sites.at(&op) : LayoutChoice::Site();
      copied.access.width = site.width;
      copied.operands = fetch_operands(op, site.layout);
      for (const Region& inner : op.regions) copied.regions.push_back(copy(inner, inner.yields));
      for (const Value result : op.results) copied.results.push_back(define(result, result_layout(op, site.layout)));
    }
    b_.append(std::move(copied));
  }

  Layout result_layout(const Op& op, const Layout& operands) const {
    if (op.opcode == Opcode::histogram) return choice_.values[op.result()];
    return op.opcode == Opcode::reduce ? reduced_layout(old_, op, operands) : operands;
  }

  const Function& old_;
  Builder b_;
  std::vector<const Op*> definitions_;
  LayoutChoice choice_;
  std::vector<Values> copies_;  // by old value
  std::vector<Value> made_;     // the old value of each copy that is in scope
  Layouts layouts_;
};

}  // namespace

Layouts assign_layouts(Function& function, int thread_bits) {
  Function fresh{function.name, function.location, function.parameter_names};
  Assigner assigner(function, fresh, thread_bits);
  fresh.body = assigner.copy(function.body, {});
  function = std::move(fresh);
  return assigner.take_layouts();
}

}  // namespace tegula::codegen
