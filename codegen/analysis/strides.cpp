#include "codegen/analysis/strides.h"

#include "codegen/layout/linear_map.h"

namespace tegula::codegen {

using namespace ir;

namespace {

/// Below these, no block spans 2^63.
constexpr std::int64_t factor_limit = 1 << 27, parameters_limit = std::int64_t{1} << 31;
constexpr int max_product_depth = 8;

std::optional<Product> times(Product a, const Product& b) {
  a.factor *= b.factor;
  if (a.factor == 0) return Product{};
  llvm::append_range(a.parameters, b.parameters);
  llvm::sort(a.parameters);
  return a.factor < factor_limit ? std::optional(a) : std::nullopt;
}

std::optional<Strides> times(std::optional<Strides> strides, const std::optional<Product>& scale) {
  if (!strides || !scale) return std::nullopt;
  for (Product& step : *strides) {
    const std::optional<Product> scaled = times(step, *scale);
    if (!scaled) return std::nullopt;
    step = *scaled;
  }
  return strides;
}

/// Each bit may move only one of the two.
std::optional<Strides> plus(std::optional<Strides> a, const std::optional<Strides>& b) {
  if (!a || !b) return std::nullopt;
  for (auto [sum, other] : llvm::zip(*a, *b)) {
    if (sum.factor != 0 && other.factor != 0) return std::nullopt;
    if (sum.factor == 0) sum = other;
  }
  return a;
}

}  // namespace

bool is_uniform(const std::optional<Strides>& strides) {
  return strides && llvm::all_of(*strides, [](const Product& step) { return step.factor == 0; });
}

std::optional<Strides> StrideFinder::of(Value block) {
  if (b_.type(block).is_scalar()) return Strides{};
  const auto [entry, is_new] = known_.try_emplace(block);
  if (const Op* op = definitions_[block]; is_new && op && op->is_pure()) entry->second = find(*op);
  return entry->second;
}

std::optional<Strides> StrideFinder::find(const Op& op) {
  const Type& type = b_.type(op.result());
  Strides strides(type.index_bits());
  if (op.opcode == Opcode::arange) {
    for (std::size_t bit = 0; bit < strides.size(); ++bit) strides[bit].factor = 1 << bit;
    return strides;
  }
  if (op.category() == Category::source) return std::nullopt;
  if (llvm::all_of(op.operands, [&](Value operand) { return is_uniform(of(operand)); })) return strides;

  const Value left = op.operands.front();
  const Value right = op.operands.back();
  const DType from = b_.type(left).dtype;
  if (op.category() == Category::hint) return of(left);
  if (op.category() == Category::movement) {
    const std::optional<Strides> moved = of(left);
    if (!moved) return std::nullopt;
    for (auto [step, source] : llvm::zip(strides, source_bits(b_.function(), op))) {
      if (source != 0) step = (*moved)[ir::log2(source)];
    }
    return strides;
  }
  if (type.dtype.is_floating() || type.dtype.itemsize() < 4 || from.is_floating()) return std::nullopt;
  const auto widened = [&](Value x) {
    return b_.type(x).dtype.itemsize() < type.dtype.itemsize() ? of_rising(x) : of(x);
  };
  switch (op.opcode) {
    case Opcode::bitcast:
    case Opcode::cast: return widened(left);
    case Opcode::add: return plus(of(left), of(right));
    case Opcode::sub: return is_uniform(of(right)) ? of(left) : std::nullopt;
    case Opcode::mul: return is_uniform(of(right)) ? of_product(left, right) : of_product(right, left);
    case Opcode::rem: return of_remainder(op);
    case Opcode::offset: return plus(of(left), times(widened(right), Product{from.element_ty().itemsize()}));
    default: return std::nullopt;
  }
}

std::optional<Strides> StrideFinder::of_rising(Value block) {
  std::optional<Strides> strides = of(block);
  const DType dtype = b_.type(block).dtype;
  if (!strides || is_uniform(strides)) return strides;
  if (!dtype.is_int()) return std::nullopt;
  const DType count = integer_type(dtype.primitive_bitwidth(), false);
  const Cell largest = wrap(~Cell{0}, count) >> (dtype.is_int_signed() ? 1 : 0);
  const Value room = b_.compute(Opcode::sub, {b_.constant(count, largest), b_.cast(elements.at(block), count)});
  require(b_.compute(Opcode::le, {span(*strides), b_.cast(room, uint64)}));
  return strides;
}

std::optional<Strides> StrideFinder::of_product(Value block, Value uniform) {
  const std::optional<Product> scale = is_uniform(of(uniform)) ? as_product(uniform) : std::nullopt;
  if (scale) require(b_.compute(Opcode::eq, {b_.cast(elements.at(uniform), uint64), evaluate(*scale)}));
  return times(of(block), scale);
}

/// It keeps the steps of a block that lies between two multiples of the divisor.
std::optional<Strides> StrideFinder::of_remainder(const Op& op) {
  std::optional<Strides> strides = of_rising(op.operands[0]);
  if (!strides || !is_uniform(of(op.operands[1]))) return std::nullopt;
  const Value zero = b_.constant(b_.type(op.result()).dtype, 0);
  const Value divisor = elements.at(op.operands[1]);
  require(b_.compute(Opcode::le, {zero, elements.at(op.operands[0])}));
  require(b_.compute(Opcode::lt, {zero, divisor}));
  const Value room = b_.compute(Opcode::sub, {divisor, elements.at(op.result())});
  require(b_.compute(Opcode::lt, {span(*strides), b_.cast(room, uint64)}));
  return strides;
}

/// What the value is if nothing wraps on the way.
std::optional<Product> StrideFinder::as_product(Value uniform, int depth) const {
  const DType dtype = b_.type(uniform).dtype;
  if (!dtype.is_int() || dtype.is_bool() || depth > max_product_depth) return std::nullopt;
  const Values& parameters = b_.function().body.arguments;
  if (const auto* found = llvm::find(parameters, uniform); found != parameters.end()) {
    return Product{1, {static_cast<unsigned>(found - parameters.begin())}};
  }
  const Op* op = definitions_[uniform];
  if (!op) return std::nullopt;
  if (op->opcode == Opcode::constant && op->numbers[0] >= 0 && op->numbers[0] < factor_limit) {
    return Product{op->numbers[0]};
  }
  if (op->opcode == Opcode::cast || op->category() == Category::hint || op->category() == Category::movement) {
    return as_product(op->operands[0], depth);
  }
  if (op->opcode != Opcode::mul) return std::nullopt;
  const std::optional<Product> a = as_product(op->operands[0], depth + 1);
  const std::optional<Product> b = as_product(op->operands[1], depth + 1);
  return a && b ? times(*a, *b) : std::nullopt;
}

Value StrideFinder::evaluate(const Product& product) {
  Value value = b_.constant(uint64, 1);
  for (const unsigned parameter : product.parameters) {
    value = b_.compute(Opcode::mul, {value, b_.cast(b_.function().body.arguments[parameter], uint64)});
  }
  require(b_.compute(Opcode::lt, {value, b_.constant(uint64, parameters_limit)}));
  return b_.compute(Opcode::mul, {value, b_.constant(uint64, product.factor)});
}

/// From the first element to the last, as a uint64.
Value StrideFinder::span(const Strides& strides) {
  std::map<std::vector<unsigned>, std::int64_t> factors;
  for (const Product& step : strides) factors[step.parameters] += step.factor;
  Value sum = b_.constant(uint64, 0);
  for (const auto& [parameters, factor] : factors) sum = b_.compute(Opcode::add, {sum, evaluate({factor, parameters})});
  return sum;
}

}  // namespace tegula::codegen
