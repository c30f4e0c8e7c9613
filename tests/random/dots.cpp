// Dots: alone, in loops, and chained as in attention. Their operands are so small that every precision is exact.
#include <algorithm>

#include "tests/random/writer.h"

namespace tegula::test::random {

/// [m, k] times [k, n]. In a chain, that times [n, k].
struct Writer::Product {
  DType dtype;
  const char* precision;
  bool is_chain;
  std::int64_t batch = 1, m = 1, n = 1, k = 1;

  DType sum_dtype() const { return dtype == int8 ? int32 : dtype == float64 ? float64 : float32; }
  Shape shape(std::int64_t rows, std::int64_t columns) const {
    return batch == 1 ? Shape{rows, columns} : Shape{batch, rows, columns};
  }
  std::string options() const { return fill("input_precision='{}', out_dtype={}", {precision, sum_dtype()}); }

  /// Whether the tiles fit in the threads' registers and in the shared memory of any GPU with tensor cores.
  bool fits(int warps, int stages) const {
    const std::int64_t bytes = dtype.itemsize() * (precision == std::string_view("tf32x3") ? 3 : 1);
    const std::int64_t operands = batch * k * (m + (is_chain ? 2 : 1) * n) * bytes;
    const std::int64_t sums = batch * m * (is_chain ? 2 * n + k : n) * std::max<std::int64_t>(bytes, 4);
    return operands * (stages + 1) + sums / 4 <= 96 << 10 && operands + sums <= std::min(warps, 12) * 32 * 400;
  }
};

Writer::Product Writer::any_product() {
  const DType dtype = one_of({float16, float16, bfloat16, float32, float32, int8, float8e4nv, float8e5, float64});
  Product product{dtype, dtype == float32 ? one_of({"tf32", "tf32", "tf32", "ieee", "tf32x3"}) : "ieee", one_in(3)};
  // Triton has no dots less than 16 long or 32 bytes deep, which may leave none that fits one warp.
  const std::int64_t least = std::max(16, 32 / dtype.itemsize());
  for (int attempt = 0;; ++attempt) {
    product.batch = is_odd(8) ? 2 << below(2) : 1;
    for (std::int64_t* side : {&product.m, &product.n, &product.k}) {
      *side = !program_.is_portable && is_odd(10) ? 1 << below(4) : least << below(4);
    }
    if (!is_odd(2)) product.m = 64 << below(2);
    if (attempt == 200) program_.is_portable = false;
    if (product.fits(warps_, program_.options.at("num_stages"))) return product;
  }
}

Value Writer::tile(const Product& product, std::int64_t rows, std::int64_t columns, const Value& turn) {
  const Shape shape = product.shape(rows, columns);
  if (product.batch == 1 && one_in(6)) return load_window(product.dtype, shape, turn);
  if (is_odd(10) && rows * columns * product.batch <= most_written_) {
    const std::string at = fill("{} + {}", {writable(product.dtype), distinct_offsets(shape)});
    const Value x = loaded(fill("tl.load({})", {at}), product.dtype, shape, true);
    emit(fill("tl.store({} + {}, {})", {writable(product.dtype), distinct_offsets(shape), x}), true);
    return x;
  }
  const int last = static_cast<int>(shape.size()) - 1, inner = last - below(2), outer = 2 * last - 1 - inner;
  const std::int64_t length = shape[inner], n = program_.numbers.at("n");
  Value line = along(shape, outer), run = along(shape, inner);
  if (is_odd(8))
    line.text = fill("((tl.load({} + {} + {}) & 63) + {} // 2)", {input(int32, 2048 + 256), turn, line, line});
  if (is_odd(8)) run.text = fill("(({} * 16 + {}) % n)", {turn, run});

  const std::int64_t steps = (length + n - 1) / n;
  const std::string pitch = is_odd(10) ? fill("(n + {})", {length + 1}) : fill("(n * {})", {steps});
  std::string start = one_in(8) ? fill("(tl.load({} + {}) & 7) * 32", {input(int32, 2048), turn})
                                : fill("{} % 8 * {}", {turn, one_of({16, 48})});
  if (is_odd(12)) start += fill(" + {}", {1 + below(8)});
  if (product.batch > 1) start += fill(" + {} * 80", {along(shape, 0)});

  const std::string other = fill("{}{}", {is_odd(3) ? 1 : 0, product.dtype.is_floating() ? ".0" : ""});
  const std::string mask =
      one_of<std::string>({"", "", "", fill(", {} < n + {} - {} * 16, {}", {run, length - n + 16, turn, other}),
                           fill(", {} < {} - m % 8, {}", {line, shape[outer], other}),
                           fill(", {} < {} - {} % 8, {}", {run, length - 1, turn, other}),
                           is_odd(1) ? fill(", ({} + {}) % 5 != 0, {}", {line, turn, other}) : ""});
  const std::string base = input(product.dtype, 1. * (shape[outer] + 65) * (n + length + 1) + 1024);
  return loaded(fill("tl.load({} + {} + {} * {} + {}{})", {base, start, line, pitch, run, mask}), product.dtype, shape);
}

Value Writer::operand(const Product& product, std::int64_t rows, std::int64_t columns, const Value& turn) {
  const Shape shape = product.shape(rows, columns);
  if (is_odd(10)) return cast(within(fit(any_number(), shape), stored_bound), product.dtype);
  if (one_in(4)) {
    const Value turned = tile(product, columns, rows, turn);
    return let(
        {fill(product.batch == 1 ? "{}.T" : "tl.trans({}, 0, 2, 1)", {turned}), turned.dtype, shape, turned.bound});
  }
  const Value x = tile(product, rows, columns, turn);
  if (!is_odd(8) || x.dtype == int8) return x;
  return let({fill("(1 - tl.abs({}.to(tl.float32))).to({})", {x, x.dtype}), x.dtype, shape, stored_bound});
}

void Writer::accumulate(const Product& product, const Value& sums, const Value& a, const Value& turn) {
  Value left = a, right = operand(product, product.k, product.n, turn);
  if (one_in(8)) one_in(2) ? scatter() : read_or_write();
  if (product.is_chain) {
    const Value first = let({fill("tl.dot({}, {}, {})", {left, right, product.options()}), product.sum_dtype(),
                             product.shape(product.m, product.n), sums.bound});
    const std::string small = one_in(2) ? fill("({}.to(tl.int32) & 3) - 1", {first})
                                        : fill("tl.maximum({0} - tl.max({0}, {1}, keep_dims=True) + 2, -1)",
                                               {first, first.rank() - 1 - below(2)});
    left = let({fill("({}).to(tl.float32).to({})", {small, product.dtype}), product.dtype, first.shape, stored_bound});
    right = operand(product, product.n, product.k, turn);
  }
  emit(fill(one_of({"{0} += tl.dot({1}, {2}, {3})", "{0} = tl.dot({1}, {2}, -{0}, {3})",
                    "{0} = tl.dot({1}, {2}, {0}, {3})", "{0} = tl.dot({1}, {2}, {0}, {3})"}),
            {sums, left, right, product.options()}));
}

void Writer::sum_of_products() {
  const Product product = any_product();
  const Shape shape = product.shape(product.m, product.is_chain ? product.k : product.n);
  const Value outer_turn = counters_.empty() ? Value{"pid", int32, {}, 6} : counters_.back();
  const auto left = [&](const Value& turn) { return operand(product, product.m, product.k, turn); };

  // The sums stay out of scope until they are whole, so that nothing else assigns to them.
  const Value sums{new_name("sums"), product.sum_dtype(), shape,
                   product.dtype == int8 ? capacity(int32) : 1 + 7. * 9 * std::max(product.k, product.n)};
  const std::string first = is_odd(4) ? within(cast(fit(any_number(), shape), sums.dtype), 1).text
                                      : fill("tl.full({}, {}, {})", {shape, below(2), sums.dtype});
  emit(fill("{} = {}", {sums, first}));
  if (is_odd(4)) {
    accumulate(product, sums, left(outer_turn), outer_turn);
  } else {
    const std::optional<Value> kept = one_in(3) ? std::optional(left(outer_turn)) : std::nullopt;
    const Loop range = any_range();
    counters_.push_back(range.counter);
    region(range.header, range.trips, [&] {
      accumulate(product, sums, kept ? *kept : left(range.counter), range.counter);
      if (one_in(6)) steps_with_effect();
    });
    counters_.pop_back();
  }
  let(sums);
}

/// Half of them stand in a loop that stores each result, as in a persistent kernel.
void Writer::dot() {
  --dots_left_;
  if (open_.size() > 2 || one_in(2)) return sum_of_products();
  const Loop range = any_range();
  counters_.push_back(range.counter);
  region(range.header, range.trips, [&] {
    sum_of_products();
    const Value result = scope_.back();
    if (one_in(4)) steps_with_effect();
    observe(one_in(3) ? cast(result, float16) : result);
  });
  counters_.pop_back();
}

}  // namespace tegula::test::random
