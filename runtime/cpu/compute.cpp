#include "runtime/cpu/compute.h"

#include <algorithm>
#include <cmath>

#include "dsl/support/format.h"
#include "runtime/cpu/cells.h"
#include "runtime/cpu/libdevice.h"

namespace tegula::cpu {

using namespace ir;

namespace {

struct Rows {
  const Cell *a, *b, *c;
  Cell* result;
  int count;

  template <class F>
  void fill(const F& element) const {
    const Rows own = *this;  // a copy, which the stores cannot alias
    for (int i = 0; i < own.count; ++i) own.result[i] = element(own.a[i], own.b[i], own.c[i]);
  }
};

template <class T>
void compare(Opcode opcode, const Rows& rows) {
  const auto each = [&](auto test) { rows.fill([=](Cell a, Cell b, Cell) { return test(as<T>(a), as<T>(b)); }); };
  switch (opcode) {
    case Opcode::eq: return each(std::equal_to());
    case Opcode::ne: return each(std::not_equal_to());
    case Opcode::lt: return each(std::less());
    case Opcode::le: return each(std::less_equal());
    default: unreachable("the interpreter lacks an operation");
  }
}

template <class T>
void real(Opcode opcode, const Rows& rows) {
  const auto one = [&](auto f) { rows.fill([=](Cell a, Cell, Cell) { return as_cell(f(as<T>(a))); }); };
  const auto two = [&](auto f) { rows.fill([=](Cell a, Cell b, Cell) { return as_cell(f(as<T>(a), as<T>(b))); }); };
  switch (opcode) {
    case Opcode::add:
    case Opcode::add_rn: return two(std::plus());
    case Opcode::sub: return two(std::minus());
    case Opcode::mul: return two(std::multiplies());
    case Opcode::div:
    case Opcode::div_rn: return two(std::divides());
    case Opcode::rem: return two([](T a, T b) { return std::fmod(a, b); });
    case Opcode::pow: return two([](T a, T b) { return std::pow(a, b); });
    // As on a GPU, -0.0 is below 0.0.
    case Opcode::min:
      return two([](T a, T b) { return a < b || std::isnan(b) || (a == b && std::signbit(a)) ? a : b; });
    case Opcode::max:
      return two([](T a, T b) { return a > b || std::isnan(b) || (a == b && std::signbit(b)) ? a : b; });
    case Opcode::neg: return one(std::negate());
    case Opcode::abs: return one([](T x) { return std::abs(x); });
    case Opcode::ceil: return one([](T x) { return std::ceil(x); });
    case Opcode::floor: return one([](T x) { return std::floor(x); });
    case Opcode::cos: return one([](T x) { return std::cos(x); });
    case Opcode::sin: return one([](T x) { return std::sin(x); });
    case Opcode::erf: return one([](T x) { return std::erf(x); });
    case Opcode::exp: return one([](T x) { return std::exp(x); });
    case Opcode::exp2: return one([](T x) { return std::exp2(x); });
    case Opcode::log: return one([](T x) { return std::log(x); });
    case Opcode::log2: return one([](T x) { return std::log2(x); });
    case Opcode::rsqrt: return one([](T x) { return 1 / std::sqrt(x); });
    case Opcode::sqrt:
    case Opcode::sqrt_rn: return one([](T x) { return std::sqrt(x); });
    case Opcode::fma:
      return rows.fill([](Cell a, Cell b, Cell c) { return as_cell(std::fma(as<T>(a), as<T>(b), as<T>(c))); });
    default: return compare<T>(opcode, rows);
  }
}

/// T is int64 or uint64, as the dtype is signed or not.
template <class T>
void integer(Opcode opcode, DType dtype, const Rows& rows) {
  const int width = dtype.primitive_bitwidth();
  const auto each = [&](auto f) {
    rows.fill([f, spare = 64 - width](Cell a, Cell b, Cell) { return as<T>(Cell(f(a, b)) << spare) >> spare; });
  };
  const auto overflows = [](Cell b) { return std::is_signed_v<T> && b == ~Cell{0}; };
  switch (opcode) {
    case Opcode::add: return each(std::plus());
    case Opcode::sub: return each(std::minus());
    case Opcode::mul: return each(std::multiplies());
    case Opcode::div: return each([=](Cell a, Cell b) { return b == 0 ? 0 : overflows(b) ? -a : as<T>(a) / as<T>(b); });
    case Opcode::rem: return each([=](Cell a, Cell b) { return b == 0 || overflows(b) ? 0 : as<T>(a) % as<T>(b); });
    case Opcode::min: return each([](Cell a, Cell b) { return std::min(as<T>(a), as<T>(b)); });
    case Opcode::max: return each([](Cell a, Cell b) { return std::max(as<T>(a), as<T>(b)); });
    case Opcode::bit_and: return each(std::bit_and());
    case Opcode::bit_or: return each(std::bit_or());
    case Opcode::bit_xor: return each(std::bit_xor());
    case Opcode::shl: return each([](Cell a, Cell b) { return b < 64 ? a << b : 0; });
    case Opcode::shr: return each([](Cell a, Cell b) { return b < 64 ? as<T>(a) >> b : as<T>(a) >> 63 >> 1; });
    case Opcode::umulhi:
      return each([=, low = ~Cell{0} >> (64 - width)](Cell a, Cell b) {
        return static_cast<Cell>(__uint128_t{a & low} * (b & low) >> width);
      });
    default: return compare<T>(opcode, rows);
  }
}

void arithmetic(Opcode opcode, DType dtype, const Rows& rows) {
  if (dtype == float32) return real<float>(opcode, rows);
  if (dtype == float64) return real<double>(opcode, rows);
  if (dtype.is_int_signed()) return integer<std::int64_t>(opcode, dtype, rows);
  integer<std::uint64_t>(opcode, dtype, rows);
}

}  // namespace

void compute(const Function& function, const Op& op, ArrayRef<const Cell*> operands, Cell* result, int count) {
  const Rows rows{operands[0], operands[operands.size() / 2], operands.back(), result, count};
  const DType from = function.dtype(op.operands[0]);
  const DType to = function.dtype(op.result());
  if (op.category() == Category::hint) return rows.fill([](Cell a, Cell, Cell) { return a; });
  switch (op.opcode) {
    case Opcode::libdevice: return call_libdevice(static_cast<int>(op.numbers[0]), operands, result, count);
    case Opcode::select: return rows.fill([](Cell condition, Cell a, Cell b) { return condition ? a : b; });
    case Opcode::offset:
      return rows.fill([size = to.element_ty().itemsize()](Cell pointer, Cell n, Cell) { return pointer + n * size; });
    case Opcode::cast:
      if (from.is_floating() || to.is_floating() || to.is_bool()) {
        const auto rounding = static_cast<Rounding>(op.numbers[0]);
        return rows.fill([=](Cell a, Cell, Cell) { return convert(a, from, to, rounding); });
      }
      [[fallthrough]];
    case Opcode::bitcast: return rows.fill([=](Cell a, Cell, Cell) { return wrap(a, to); });
    default: return arithmetic(op.opcode, from, rows);
  }
}

bool compute_and_overflow(Opcode opcode, const Cell* a, const Cell* b, Cell* result, int count) {
  const auto each = [=](auto exact) {
    Cell lost = 0;
    for (int i = 0; i < count; ++i) {
      const Cell wide = exact(a[i], b[i]);
      result[i] = static_cast<std::int32_t>(wide);
      lost |= wide ^ result[i];
    }
    return lost != 0;
  };
  switch (opcode) {
    case Opcode::add: return each(std::plus());
    case Opcode::sub: return each(std::minus());
    case Opcode::mul: return each(std::multiplies());
    default: return each([](Cell x, Cell amount) { return x << std::min<Cell>(amount, 32); });
  }
}

Cell updated(Opcode opcode, DType dtype, Cell old, Cell expected, Cell value) {
  if (dtype.is_floating()) return from_real(to_real(old, dtype) + to_real(value, dtype), dtype);
  const bool is_less = dtype.is_int_signed() ? as<std::int64_t>(value) < as<std::int64_t>(old) : value < old;
  switch (opcode) {
    case Opcode::atomic_add: return old + value;
    case Opcode::atomic_and: return old & value;
    case Opcode::atomic_or: return old | value;
    case Opcode::atomic_xor: return old ^ value;
    case Opcode::atomic_min: return is_less ? value : old;
    case Opcode::atomic_max: return is_less ? old : value;
    case Opcode::atomic_cas: return old == expected ? value : old;
    default: return value;
  }
}

std::uint64_t trip_count(Cell start, Cell stop, Cell step, DType dtype) {
  if (as<std::int64_t>(step) < 0) {
    std::swap(start, stop);
    step = -step;
  }
  const bool runs = dtype.is_int_signed() ? as<std::int64_t>(start) < as<std::int64_t>(stop) : start < stop;
  return runs && step != 0 ? (stop - start - 1) / step + 1 : 0;
}

}  // namespace tegula::cpu
