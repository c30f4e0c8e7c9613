// Loads, stores and atomics.
#include <algorithm>
#include <cmath>

#include "dsl/support/format.h"
#include "tests/random/writer.h"

namespace tegula::test::random {
namespace {

std::int64_t round_up(double number, int step) { return static_cast<std::int64_t>(std::ceil(number / step)) * step; }

}  // namespace

/// A pointer to memory that nothing writes, with this many elements on both sides.
std::string Writer::input(DType dtype, double reach) {
  const std::string name = "in_" + to_string(dtype);
  const auto [entry, is_new] = program_.buffers.try_emplace(name, Buffer{dtype});
  if (is_new && one_in(10)) entry->second.skew = 1 + below(4);
  const std::int64_t middle = round_up(reach + 1, 16);
  entry->second.size = std::max(entry->second.size, 2 * middle);
  return fill("{} + {}", {name, middle});
}

/// A pointer to memory that only this program reads and writes. Its floats stay within the stored bound.
std::string Writer::writable(DType dtype) {
  const std::string name = "io_" + to_string(dtype);
  const std::int64_t size = 4 * most_written_;
  if (!program_.buffers.try_emplace(name, Buffer{dtype, size, true, one_in(10) ? 1 : 0}).second) return name;
  if (!program_.is_portable && size * dtype.itemsize() <= 16 << 10 && one_in(3)) {
    const std::string text = fill(
        "{0}_given = {0}\n{0} = tegula.scratch([{1}], {2})\nfor k in range(0, {1}, 512):\n"
        "    tl.store({0} + k + tl.arange(0, 512), tl.load({0}_given + k + tl.arange(0, 512)))",
        {name, size, dtype});
    open_.front().insert(open_.front().begin(), Statement{text});
  }
  return name;
}

/// The rest of a load's arguments.
std::string Writer::masking(const Shape& shape, DType dtype) {
  const char* hint = one_in(8) ? one_of({", cache_modifier='.cg'", ", eviction_policy='evict_last'"}) : "";
  if (one_in(2)) return hint;
  return fill(", {}, {}{}{}", {any_mask(shape), one_of({0, 0, 1}), dtype.is_floating() ? ".0" : "", hint});
}

Value Writer::loaded(std::string text, DType dtype, const Shape& shape, bool is_ordered) {
  return let({std::move(text), dtype, shape, dtype.is_floating() ? stored_bound : capacity(dtype)}, is_ordered);
}

Value Writer::load(DType dtype, const Shape& shape) {
  if (!shape.empty() && !dtype.is_bool() && one_in(10)) return load_window(dtype, shape, amount());
  const Value i = one_in(6) ? within(cast(fit(any_number(), shape), int32), 4096) : any_index(shape);
  std::string at = fill("{} + {}", {input(dtype, i.bound), i});
  if (one_in(10)) {
    const Value j = any_index(shape);
    at = fill("tl.where({}, {}, {} + {})", {any_mask(shape), at, input(dtype, j.bound), j});
  }
  if (shape.size() == 2 && one_in(8)) at = fill("({}).T.reshape({})", {at, shape});
  if (one_in(16)) at = fill("({}).to(tl.int64).to(tl.pointer_type({}))", {at, dtype});
  return loaded(fill("tl.load({}{})", {at, masking(shape, dtype)}), dtype, shape);
}

/// Through a block pointer or a descriptor, whose array may end within the block on either side.
Value Writer::load_window(DType dtype, const Shape& shape, const Value& shift) {
  const bool is_described = shape.size() == 2 && shape[1] * dtype.itemsize() >= 16 && one_in(2) &&
                            (!program_.is_portable || std::ranges::max(shape) <= 256);
  const int n = program_.numbers.at("n");
  std::vector<std::string> lengths, strides, offsets, axes;
  std::int64_t stride = 1;
  for (int axis = static_cast<int>(shape.size()) - 1; axis >= 0; --axis) {
    const bool is_last = stride == 1;
    const std::int64_t length = std::max<std::int64_t>(shape[axis] + one_of({16, 16, 0, 0, -1, -16}), 1);
    lengths.insert(lengths.begin(), fill(one_in(2) ? "n + {1}" : "{0}", {length, length - n}));
    strides.insert(strides.begin(), is_last ? "1" : fill("n * {}", {stride / n}));
    offsets.insert(offsets.begin(), one_in(2) ? "0" : fill(is_last ? "{} % 4 * 16" : "{} % 4", {shift}));
    axes.push_back(fill("{}", {axis}));
    stride = round_up(static_cast<double>(stride * std::min<std::int64_t>(length, 3 + is_last * length)), n);
  }
  const std::string base = input(dtype, static_cast<double>(stride + Value{"", dtype, shape}.size()) * 8 +
                                            static_cast<double>(stride * std::ranges::max(shape)));
  const bool is_aligned = program_.buffers.at("in_" + to_string(dtype)).skew == 0;
  const char* pattern = is_described && is_aligned ? "tl.make_tensor_descriptor({0}, [{1}], [{2}], {4}).load([{3}])"
                                                   : "tl.load(tl.make_block_ptr({0}, [{1}], [{2}], [{3}], {4}, [{5}]), "
                                                     "boundary_check=[{5}], padding_option='zero')";
  return loaded(fill(pattern, {base, joined(lengths), joined(strides), joined(offsets), shape, joined(axes)}), dtype,
                shape);
}

void Writer::read_or_write() {
  Value x = any_value();
  if (x.size() > most_written_) x = fit(x, any_shape());
  x = cast(x, any_dtype());
  if (x.dtype.is_floating()) x = within(x, stored_bound);
  const std::string array = writable(x.dtype);
  for (int left = 1 + below(3); left > 0; --left) {
    const std::string at = fill("{} + {}", {array, distinct_offsets(x.shape)});
    if (one_in(2)) {
      emit(fill("tl.store({}, {}, {})", {at, x, one_in(2) ? "None" : any_mask(x.shape)}), true);
    } else if (one_in(3)) {
      const Value i = within(cast(fit(any_number(), x.shape), int32), 63);
      loaded(fill("tl.load({} + 64 + {})", {array, i}), x.dtype, x.shape, true);
    } else {
      const Value seen = loaded(fill("tl.load({}{})", {at, masking(x.shape, x.dtype)}), x.dtype, x.shape, true);
      if (one_in(2)) x = seen;
    }
  }
}

void Writer::atomic() {
  Value x = any_number();
  if (x.size() > most_written_) x = fit(x, any_shape());
  if (x.dtype.itemsize() < 4) x = cast(x, x.dtype.is_floating() ? float32 : int32);
  if (x.dtype.is_floating()) x = within(x, stored_bound);
  const std::string at = fill("{} + {}", {writable(x.dtype), distinct_offsets(x.shape)});
  const char* order = one_of({"relaxed", "acq_rel"});
  if (x.dtype.is_int() && one_in(6)) {
    const Value old = loaded(fill("tl.load({})", {at}), x.dtype, x.shape, true);
    loaded(fill("tl.atomic_cas({}, {} ^ ({} & 1), {}, '{}')", {at, old, like(x), x, order}), x.dtype, x.shape, true);
    return;
  }
  const char* kind = x.dtype.is_int() ? one_of({"add", "add", "and", "or", "xor", "min", "max", "xchg"})
                                      : one_of({"min", "max", "xchg"});
  const bool has_result = one_in(2);
  // Triton leaves the result unspecified where the mask is false.
  const std::string mask = one_in(2) || (has_result && program_.is_portable) ? "None" : any_mask(x.shape);
  const std::string call = fill("tl.atomic_{}({}, {}, {}, '{}')", {kind, at, x, mask, order});
  has_result ? void(loaded(call, x.dtype, x.shape, true)) : void(emit(call, true));
}

/// Sums that the elements of all programs add to, at addresses that they share.
void Writer::scatter() {
  Value x = any_number();
  const DType real = one_of({float16, bfloat16, float32, float32, float64});
  const double share = (capacity(real) - stored_bound) / static_cast<double>(x.size() * repeats_ * program_.programs());
  x = x.dtype.is_floating() && share >= 1 ? cast(within(x, std::floor(share)), real)
                                          : cast(x, one_of({int32, int32, uint32, int64}));
  const Value i = one_in(2) ? any_index(x.shape) : within(cast(fit(any_number(), x.shape), int32), 40);
  const std::string name = new_name("sums");
  const std::int64_t middle = round_up(i.bound + 1, 16);
  program_.buffers[name] = {x.dtype, 2 * middle};
  emit(fill("tl.atomic_add({} + {} + {}, {}, {}, '{}')",
            {name, middle, i, x, one_in(2) ? "None" : any_mask(x.shape), one_of({"relaxed", "acq_rel"})}));
}

/// A plain store of x to a buffer of its own.
std::string Writer::witness(const Value& x) {
  const std::string name = "out_" + x.text;
  program_.buffers[name] = {x.dtype, x.size(), true};
  return fill("tl.store({} + {}, {})", {name, ordinals(x.shape), x});
}

/// Stores x by rows, as kernels do. In a loop, the iterations take turns at four places.
void Writer::observe(const Value& x) {
  if (x.rank() != 2 || one_in(4)) return void(emit(witness(x), true));
  const std::string name = new_name("out");
  const int n = program_.numbers.at("n");
  const std::int64_t pitch = round_up(static_cast<double>(x.shape[1]), n);
  program_.buffers[name] = {x.dtype, (counters_.empty() ? 1 : 4) * x.shape[0] * pitch, true};
  const Value rows = along(x.shape, 0), columns = along(x.shape, 1);
  const std::string top = counters_.empty() ? "" : fill("({} & 3) * {} + ", {counters_.back(), x.shape[0]});
  if (x.shape[1] * x.dtype.itemsize() >= 16 && std::ranges::max(x.shape) <= 256 && !x.dtype.is_bool() && one_in(4)) {
    const char* pattern = one_of({"tl.make_tensor_descriptor({0}, {1}, [n * {2}, 1], {3}).store([{4}0, 0], {5})",
                                  "tl.store(tl.make_block_ptr({0}, {1}, [n * {2}, 1], [{4}0, 0], {3}, [1, 0]), {5}, "
                                  "boundary_check=[0, 1])"});
    const Shape whole{std::max<std::int64_t>(program_.buffers[name].size / pitch - below(3), 1), pitch - 16 * below(2)};
    if (whole[1] > 0) return void(emit(fill(pattern, {name, whole, pitch / n, x.shape, top, x}), true));
  }
  const std::string mask = fill("({} < {} - m % 4) & ({} < n + {})", {rows, x.shape[0], columns, x.shape[1] / 32 * 16});
  emit(fill("tl.store({} + ({}{}) * (n * {}) + {}, {}, {})",
            {name, top, rows, pitch / n, columns, x, one_in(2) ? "None" : mask}),
       true)
      .simpler = {witness(x)};
}

}  // namespace tegula::test::random
