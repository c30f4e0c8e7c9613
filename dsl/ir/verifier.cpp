#include "dsl/ir/verifier.h"

#include "dsl/ir/libdevice.h"
#include "dsl/support/format.h"

namespace tegula::ir {
namespace {

bool belongs(DType dtype, Domain domain) {
  const bool real = dtype.is_floating() && !is_narrow_float(dtype);
  switch (domain) {
    case Domain::number: return real || dtype.is_int();
    case Domain::integer: return dtype.is_int();
    case Domain::real: return real;
    default: return true;
  }
}

class Verifier {
 public:
  Verifier(const Function& function, std::string_view stage)
      : function_(function), stage_(stage), states_(function.types.size()) {}

  void check(const Region& region, const Op* owner) {
    for (const Value argument : region.arguments) define(argument);
    for (const Op& op : region.ops) {
      op_ = &op;
      for (const Value operand : op.operands) use(operand);
      require(op.opcode != Opcode::exit_unless || (owner && owner->opcode == Opcode::loop), "it is outside a loop");
      for (const Region& inner : op.regions) check(inner, &op);
      op_ = &op;
      for (const Value result : op.results) define(result);
      check_types(op);
    }
    op_ = owner;
    for (const Value yield : region.yields) use(yield);

    for (const Value argument : region.arguments) states_[argument] = State::gone;
    for (const Op& op : region.ops) {
      for (const Value result : op.results) states_[result] = State::gone;
    }
  }

 private:
  enum class State : std::uint8_t { undefined, visible, gone };

  void require(bool condition, std::string_view complaint) const {
    if (condition) return;
    const std::string place = op_ ? sformat("{} at {}", op_->opcode, op_->location) : function_.name;
    throw InternalError(sformat("internal error: after {}, {} is malformed: {}", stage_, place, complaint));
  }

  void define(Value value) {
    require(value < states_.size() && states_[value] == State::undefined, "a value is defined twice");
    require(llvm::all_of(type(value).shape, [](std::int64_t n) { return n > 0 && (n & (n - 1)) == 0; }),
            "a dimension is not a power of two");
    states_[value] = State::visible;
  }

  void use(Value value) const {
    require(value < states_.size() && states_[value] == State::visible, "a value is used where it is not defined");
  }

  const Type& type(Value value) const { return function_.type(value); }

  bool all_are(ArrayRef<Value> values, const Type& wanted) const {
    return llvm::all_of(values, [&](Value value) { return type(value) == wanted; });
  }

  bool all_have_shape(ArrayRef<Value> values, const Numbers& shape) const {
    return llvm::all_of(values, [&](Value value) { return type(value).shape == shape; });
  }

  void check_types(const Op& op) const {
    const Operation& operation = describe(op.opcode);
    require(operation.operands == variadic || operation.operands == std::ssize(op.operands),
            "wrong number of operands");
    if (op.category() <= Category::memory) {
      require(op.results.size() == (op.opcode == Opcode::store ? 0 : 1), "wrong number of results");
    }
    if (!op.operands.empty()) {
      const DType first = type(op.operands[0]).dtype;
      require(belongs(op.category() == Category::memory ? first.element_ty() : first, operation.domain),
              "it does not take this element type");
    }
    if (op.is_elementwise()) check_elementwise(op);
    if (op.category() == Category::movement) check_movement(op);
    if (op.category() == Category::memory) check_memory(op);
    if (op.category() == Category::collective) check_collective(op);
    if (op.category() == Category::transfer) {
      require(type(op.operands.back()).dtype == type(op.operands[0]).dtype.pointer(), "types differ");
    }
    if (op.category() == Category::report) {
      require(!op.operands.empty() && !op.texts.empty() && op.results.empty(), "it needs a condition and a text");
      require(all_have_shape(op.operands, type(op.operands[0]).shape), "shapes differ");
    }
    if (op.category() == Category::control) check_control(op);
  }

  void check_elementwise(const Op& op) const {
    const ArrayRef<Value> operands = op.operands;
    const Type& result = type(op.result());
    const DType first = type(operands[0]).dtype;
    require(all_have_shape(operands, result.shape), "shapes differ");
    bool typed = false;
    if (op.category() == Category::comparison) {
      typed = result.dtype == int1 && all_are(operands, result.with(first));
    } else if (op.opcode == Opcode::select) {
      typed = first == int1 && all_are(operands.drop_front(), result);
    } else if (op.opcode == Opcode::cast) {
      typed = !first.is_ptr() && !result.dtype.is_ptr() && (!is_narrow_float(first) || result.dtype == float32) &&
              (!is_narrow_float(result.dtype) || first == float32);
    } else if (op.opcode == Opcode::bitcast) {
      typed = first.primitive_bitwidth() == result.dtype.primitive_bitwidth();
    } else if (op.opcode == Opcode::offset) {
      typed = first.is_ptr() && first == result.dtype && type(operands[1]).dtype.is_int();
    } else if (op.opcode == Opcode::ballot) {
      typed = first == int1 && result.dtype == uint32;
    } else if (op.opcode == Opcode::libdevice) {
      const Overload& overload = libdevice_overloads()[op.numbers[0]];
      const auto dtypes = llvm::map_range(operands, [&](Value value) { return type(value).dtype; });
      typed = result.dtype == overload.result && SmallVector<DType, 4>(dtypes) == overload.operands;
    } else {
      typed = all_are(operands, result);
    }
    require(typed, "types differ");
  }

  void check_movement(const Op& op) const {
    const Type& from = type(op.operands[0]);
    const Type& to = type(op.result());
    require(from.dtype == to.dtype, "types differ");
    if (op.opcode == Opcode::pick) {
      require(std::ssize(op.numbers) == to.index_bits() + 1, "it needs an image for each bit");
      require(llvm::all_of(op.numbers, [&](std::int64_t r) { return r < from.size(); }), "no such register");
    } else if (op.opcode == Opcode::broadcast) {
      require(from.is_scalar() || from.rank() == to.rank(), "ranks differ");
      for (auto [old, wide] : llvm::zip(from.shape, to.shape)) require(old == 1 || old == wide, "shapes differ");
    } else if (op.opcode == Opcode::permute) {
      require(std::ssize(op.numbers) == to.rank() && from.size() == to.size(), "shapes differ");
      for (auto [axis, length] : llvm::zip(op.numbers, to.shape)) require(from.shape[axis] == length, "shapes differ");
    } else {
      require(from.size() == to.size(), "sizes differ");
    }
  }

  void check_memory(const Op& op) const {
    const Type& pointer = type(op.operands[0]);
    const Type element = pointer.with(pointer.dtype.element_ty());
    require(pointer.dtype.is_ptr() && type(op.operands[1]) == pointer.with(int1), "it needs pointers and their mask");
    require(all_are(ArrayRef<Value>(op.operands).drop_front(2), element) && all_are(op.results, element),
            "types differ");
    require(op.access.width <= pointer.size() && op.access.width * element.dtype.itemsize() <= 16, "it is too wide");
  }

  void check_collective(const Op& op) const {
    require(!op.results.empty() || op.opcode == Opcode::each, "it needs results");
    if (op.opcode == Opcode::assembly) {
      const Numbers& shape = type(op.result()).shape;
      require(op.texts.size() == 1, "it needs a text");
      return require(all_have_shape(op.operands, shape) && all_have_shape(op.results, shape), "shapes differ");
    }
    require(!op.operands.empty(), "it needs operands");
    Type shaped = type(op.operands[0]);
    if (op.opcode == Opcode::mirror)
      return require(shaped == type(op.result()) && op.numbers[0] < shaped.size(), "shapes differ");
    if (op.opcode == Opcode::gather) {
      Type source = type(op.operands[1]);
      require(source.rank() == shaped.rank() && op.numbers[0] < shaped.rank(), "no such axis");
      source.shape[op.numbers[0]] = shaped.shape[op.numbers[0]];
      return require(source.shape == shaped.shape && source == type(op.result()), "shapes differ");
    }
    if (op.opcode == Opcode::dot) return check_dot(op);
    if (op.opcode == Opcode::multiply) return require(type(op.operands[2]) == type(op.result()), "types differ");
    if (op.opcode == Opcode::histogram) {
      require(type(op.operands[1]) == shaped.with(int1), "it needs a mask");
      require(type(op.result()).dtype == int32 && type(op.result()).rank() == 1, "it gives a row of int32");
      return;
    }
    const std::size_t count = op.operands.size();
    require(op.regions.size() == 1 && op.regions[0].arguments.size() == (op.opcode == Opcode::each ? 1 : 2) * count &&
                op.regions[0].yields.size() == op.results.size(),
            "its function has the wrong signature");
    for (const auto& argument : llvm::enumerate(op.regions[0].arguments)) {
      const Type& operand = type(op.operands[argument.index() % count]);
      require(operand.shape == shaped.shape && type(argument.value()) == Type{operand.dtype}, "types differ");
    }
    if (op.opcode != Opcode::each) require(op.numbers[0] >= 0 && op.numbers[0] < shaped.rank(), "no such axis");
    if (op.opcode == Opcode::reduce) shaped.shape.erase(shaped.shape.begin() + op.numbers[0]);
    for (auto [operand, yield, result] : llvm::zip(op.operands, op.regions[0].yields, op.results)) {
      const DType dtype = type(op.opcode == Opcode::each ? yield : operand).dtype;
      require(type(yield) == Type{dtype} && type(result) == shaped.with(dtype), "types differ");
    }
  }

  void check_dot(const Op& op) const {
    const Type& a = type(op.operands[0]);
    const Type& b = type(op.operands[1]);
    const Type& sums = type(op.operands[2]);
    require(a.rank() >= 2 && b.rank() >= 2 && sums == type(op.result()), "it needs matrices");
    Numbers shape = a.shape;
    shape.back() = b.shape.back();
    require(sums.shape == shape, "shapes differ");
    shape.end()[-2] = a.shape.back();
    require(b.shape == shape, "shapes differ");
    require(a.dtype == b.dtype || (a.dtype.is_fp8() && b.dtype.is_fp8()), "types differ");
    require(sums.dtype == (a.dtype.is_int() ? int32 : a.dtype == float64 ? float64 : float32), "types differ");
  }

  void check_control(const Op& op) const {
    if (op.opcode == Opcode::if_ || op.opcode == Opcode::exit_unless) {
      require(!op.operands.empty() && type(op.operands[0]) == Type{int1}, "the condition is not a scalar int1");
    }
    if (op.opcode == Opcode::if_) {
      require(op.regions.size() == 2, "it needs two arms");
      for (const Region& arm : op.regions) {
        require(arm.yields.size() == (always_returns(arm) ? 0 : op.results.size()), "wrong number of yields");
      }
    }
    if (op.is_loop()) {
      require(op.regions.size() == 1 && op.nexts().size() == op.firsts().size() &&
                  op.lasts().size() == op.results.size() &&
                  op.regions[0].arguments.size() == op.firsts().size() + (op.opcode == Opcode::for_ ? 1 : 0),
              "wrong number of carried values");
    }
    if (op.opcode == Opcode::for_) {
      const Type& counter = type(op.regions[0].arguments[0]);
      require(counter.is_scalar() && counter.dtype.is_int() && all_are({op.operands[0], op.operands[1]}, counter) &&
                  type(op.operands[2]).is_scalar() && type(op.operands[2]).dtype.is_int_signed(),
              "the bounds are not scalar integers");
    }
    for_each_edge(op, [&](Value from, Value to) { require(type(from) == type(to), "a carried value changes type"); });
  }

  const Function& function_;
  std::string_view stage_;
  std::vector<State> states_;
  const Op* op_ = nullptr;
};

}  // namespace

void verify(const Function& function, std::string_view stage) {
  Verifier(function, stage).check(function.body, nullptr);
}

}  // namespace tegula::ir
