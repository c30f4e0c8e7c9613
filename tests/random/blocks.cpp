// Operations in which elements move or meet.
#include <algorithm>
#include <numeric>

#include "dsl/support/format.h"
#include "tests/random/writer.h"

namespace tegula::test::random {
namespace {

Shape with_length(Shape shape, int axis, std::int64_t length) {
  shape[axis] = length;
  return shape;
}

bool broadcasts(const Shape& from, const Shape& to) {
  return from.size() == to.size() && std::ranges::equal(from, to, [](auto a, auto b) { return a == b || a == 1; });
}

}  // namespace

/// Brings x to a shape, by combining or repeating its elements.
Value Writer::fit(Value x, const Shape& shape) {
  if (x.shape == shape) return x;
  const auto become = [&](std::string text, const Shape& next) { x = let({std::move(text), x.dtype, next, x.bound}); };
  const std::int64_t has = x.size(), needs = Value{"", x.dtype, shape}.size();
  if (x.shape.empty() || broadcasts(x.shape, shape)) {
    become(fill("tl.broadcast_to({}, {})", {x, shape}), shape);
    return x;
  }
  const bool by_rows = one_in(2);
  const auto grid = [&](std::int64_t kept, std::int64_t other) {
    return by_rows ? Shape{kept, other} : Shape{other, kept};
  };
  if (has > needs || shape.empty()) {
    if (x.dtype.is_bool() || x.dtype.is_fp8()) x = cast(x, int32);
    const char* how = x.dtype.is_floating() ? one_of({"max", "min"}) : one_of({"sum", "xor_sum"});
    if (x.dtype.is_int()) x.bound = capacity(x.dtype);
    const std::string lines =
        shape.empty() ? x.text : fill("{}.reshape({}), {}", {x, grid(needs, has / needs), +by_rows});
    become(fill("tl.{}({}).to({})", {how, lines, x.dtype}), shape.empty() ? shape : Shape{needs});
  } else if (has < needs) {
    become(fill("{}.reshape({}).broadcast_to({})", {x, grid(has, 1), grid(has, needs / has)}), grid(has, needs / has));
  }
  if (x.shape != shape) become(fill("tl.reshape({}, {})", {x, shape}), shape);
  return x;
}

Value Writer::permute(const Value& x) {
  std::vector<int> axes(x.shape.size());
  std::iota(axes.begin(), axes.end(), 0);
  for (int i = 1 + below(23); i > 0; --i) std::ranges::next_permutation(axes);
  Shape shape;
  for (const int axis : axes) shape.push_back(x.shape[axis]);
  return let({fill("tl.permute({}, [{}])", {x, joined(axes)}), x.dtype, shape, x.bound});
}

/// x such that any sum of this many of its elements is exact.
Value Writer::summable(const Value& x, std::int64_t terms) {
  if (x.dtype.is_int()) return x;
  const Value wide = capacity(x.dtype) < 2. * terms ? cast(x, float32) : x;
  return within(wide, capacity(wide.dtype) / terms);
}

void Writer::reshape() {
  const Value any = any_value();
  const Value x = any.shape.empty() ? any_block() : any;
  const auto result = [&](std::string text, const Shape& shape) { let({std::move(text), x.dtype, shape, x.bound}); };
  const auto paired = [&](const char* function, const Shape& shape) {
    if (x.size() * 2 > most_) return void(permute(x));
    const Value y = like(x);
    let({fill("tl.{}({}, {})", {function, x, y}), x.dtype, shape, std::max(x.bound, y.bound)});
  };
  Shape longer = x.shape;
  longer.push_back(2);
  switch (below(9)) {
    case 0: return void(fit(x, any_shape(x.size())));
    case 1: return void(fit(x, any_shape()));
    case 2: return paired("join", longer);
    case 3: return paired("interleave", with_length(x.shape, x.rank() - 1, 2 * x.shape.back()));
    case 4: return program_.is_portable ? void(permute(x)) : paired("cat", with_length(x.shape, 0, 2 * x.shape[0]));
    case 5: {
      if (x.size() < 4) return;
      const Shape half = any_shape(x.size() / 2);
      Shape pairs = half;
      pairs.push_back(2);
      const Value whole = fit(x, pairs);
      result(fill("tl.split({})[0]", {whole}), half);
      return result(fill("tl.split({})[1]", {whole}), half);
    }
    default: permute(x);
  }
}

void Writer::rearrange() {
  const Value x = any_block();
  const int axis = program_.is_portable ? x.rank() - 1 : below(x.rank());
  const std::int64_t length = x.shape[axis];
  const auto result = [&](std::string text, const Shape& shape) { let({std::move(text), x.dtype, shape, x.bound}); };
  const bool sorts = length > 1 && length <= 64 && x.size() <= most_ && x.dtype != bfloat16;
  switch (below(6)) {
    case 0:
      if (sorts) result(fill("tl.sort({}, {}, {})", {x, axis, one_in(2)}), x.shape);
      return;
    case 1: {
      const std::int64_t k = std::min<std::int64_t>(length, 2 << below(3));
      if (sorts) result(fill("tl.topk({}, {}, {}).to({})", {x, k, axis, x.dtype}), with_length(x.shape, axis, k));
      return;
    }
    case 2: return length > 1 ? result(fill("tl.flip({}, {})", {x, axis}), x.shape) : void();
    case 3: {
      const Value flat = fit(cast(x, int32), {x.size()});
      const int bins = 1 << (program_.is_portable ? 5 + below(3) : below(9));
      const std::string mask = one_in(2) ? "None" : any_mask(flat.shape);
      return void(let({fill("tl.histogram({} & {}, {}, {})", {flat, bins - 1, bins, mask}), int32, {bins}}));
    }
    default: {
      const std::int64_t wanted = one_in(2) ? length : (x.size() * 2 <= most_ ? 2 * length : length) >> below(4);
      const Shape shape = with_length(x.shape, axis, std::max<std::int64_t>(wanted, 1));
      const Value i = one_in(2) ? any_index(shape) : fit(any_integer(), shape);
      return result(fill("tl.gather({}, {}.to(tl.int32) & {}, {})", {x, i, length - 1, axis}), shape);
    }
  }
}

void Writer::reduce() {
  const Value x = any_block();
  const int axis = below(x.rank());
  const bool keeps = one_in(2);
  Shape shape = with_length(x.shape, axis, 1);
  if (!keeps) shape.erase(shape.begin() + axis);
  const std::string where = fill("{}, keep_dims={}", {axis, keeps});
  const auto by = [&](const char* function, const Value& from, DType dtype, double bound) {
    return let({fill("tl.{}({}, {}).to({})", {function, from, where, dtype}), dtype, shape, bound});
  };
  const int kind = below(x.dtype.is_int() ? 8 : 6);
  Value reduced;
  if (kind < 2) {
    const Value terms = summable(x, x.shape[axis]);
    reduced = by("sum", terms, terms.dtype, terms.bound * x.shape[axis]);
  } else if (kind < 5 && x.dtype.is_floating() && one_in(3)) {
    // Elements that are no whole numbers come and go within one statement.
    const std::string odd = fill("tl.where({}, {}, float('{}'))",
                                 {compare(x), x, program_.is_portable ? "-inf" : one_of({"nan", "inf", "-inf"})});
    const std::string best = fill("tl.{}({}, {})", {one_of({"max", "min", "argmax", "argmin"}), odd, where});
    reduced = let({fill("tl.minimum(tl.maximum({}, -200), 200).to({})", {best, x.dtype}), x.dtype, shape, 200});
  } else if (kind < 4) {
    reduced = by(one_of({"max", "min"}), x, x.dtype, x.bound);
  } else if (kind == 4) {
    const char* function = one_of({"argmax", "argmin"});
    reduced = by(function, within(x, 8), int32, 1. * x.shape[axis]);
  } else if (kind == 5) {
    const Value tags = cast(fit(any_number(), x.shape), int32);
    reduced = let({fill("tl.reduce(({}, {}), {}, lesser, {})[1]", {within(x, 8), tags, axis, keeps}), int32, shape});
  } else if (kind == 6) {
    reduced = by(one_of({"xor_sum", "reduce_or"}), x, x.dtype, capacity(x.dtype));
  } else {
    const Value flags = one_in(2) ? compare(x) : x;
    reduced = let({fill("tl.reduce({}, {}, common, {})", {flags, axis, keeps}), flags.dtype, shape});
  }
  if (!keeps || one_in(3)) return;
  const Value left = within(x, capacity(x.dtype) / 2);
  const Value right = within(cast(reduced, x.dtype), capacity(x.dtype) / 2);
  let({fill("{} + {}", {left, right}), x.dtype, x.shape, left.bound + right.bound});
}

void Writer::scan() {
  const Value any = any_block();
  const int axis = below(any.rank());
  const Value x = summable(any, any.shape[axis]);
  const bool reverse = one_in(3);
  const double bound = x.dtype.is_int() ? capacity(x.dtype) : x.bound * x.shape[axis];
  const auto result = [&](const std::string& text) {
    let({fill("{}.to({})", {text, x.dtype}), x.dtype, x.shape, bound});
  };
  switch (below(x.dtype.is_int() ? 6 : 3)) {
    case 0: return result(fill("tl.associative_scan(({}, {}), {}, restart, {})[0]", {x, compare(x), axis, reverse}));
    case 3: return result(fill("tl.cumprod({} | 1, {}, {})", {x, axis, reverse}));
    case 4: return result(fill("tl.associative_scan(({} | 1, {}), {}, compose, {})[1]", {like(x), x, axis, reverse}));
    case 5: return result(fill("tl.cumsum({}.to(tl.int32), {}, {})", {compare(x), axis, reverse}));
    default: return result(fill("tl.cumsum({}, {}, {})", {x, axis, reverse}));
  }
}

}  // namespace tegula::test::random
