// Index arithmetic and masks: often, but not always, contiguous and aligned.
#include <algorithm>
#include <cmath>
#include <numeric>

#include "dsl/support/format.h"
#include "tests/random/writer.h"

namespace tegula::test::random {

/// A parameter that is not 0, 1 or -1.
Value Writer::argument() {
  const char* name = one_of({"n", "n", "m", "minus"});
  return {name, int32, {}, std::abs(1. * program_.numbers.at(name))};
}

/// A small scalar. It may be a literal.
Value Writer::amount() {
  const int literal = one_of({1, 2, 3, 4, 8, 15, 16, 16, 32, 48, 64});
  switch (below(7)) {
    case 0:
    case 1: return argument();
    case 2: {
      const Value scalar = within(any_scalar(), 64);
      return {fill("({} * {})", {scalar, literal}), int32, {}, scalar.bound * literal};
    }
    default: return {fill("{}", {literal}), int32, {}, 1. * literal};
  }
}

/// Counts along one axis of the shape, and broadcasts along the others.
Value Writer::along(const Shape& shape, int axis) {
  std::vector<std::string> slices(shape.size(), "None");
  slices[axis] = ":";
  Shape own(shape.size(), 1);
  own[axis] = shape[axis];
  return {fill(shape.size() == 1 ? "tl.arange(0, {0})" : "tl.arange(0, {0})[{1}]", {shape[axis], joined(slices)}),
          int32, own, 1. * shape[axis]};
}

/// Each element's place in row-major order.
Value Writer::ordinals(const Shape& shape) {
  Value i{"0", int32, shape};
  i.bound = static_cast<double>(i.size());
  if (shape.empty()) return i;
  i.text = fill(shape.size() == 1 ? "tl.arange(0, {0})" : "tl.arange(0, {0}).reshape({1})", {i.size(), shape});
  return i;
}

Value Writer::disturbed(Value i) {
  const auto become = [&](std::string text, double bound) { i = {"(" + text + ")", i.dtype, i.shape, bound}; };
  for (int left = one_of({0, 0, 1, 1, 2, 3}); left > 0; --left) {
    const Value by = amount();
    const Value divisor = one_in(2) ? argument() : Value{fill("{}", {one_of({2, 3, 4, 16, 16, 32, 48, -4, -16})})};
    switch (below(17)) {
      case 0:
      case 1: become(fill("{} + {}", {i, by}), i.bound + by.bound); break;
      case 2:
      case 3: become(fill(one_in(4) ? "{1} - {0}" : "{0} - {1}", {i, by}), i.bound + by.bound); break;
      case 4: become(fill("{} // {}", {i, divisor}), i.bound); break;
      case 5:
      case 6: become(fill("{} % {}", {i, divisor}), i.bound); break;
      case 7: become(fill("{0} // {1} * 64 + {0} % {1}", {i, divisor}), 33 * i.bound); break;
      case 8: become(fill("{} {} {}", {i, one_of({"&", "|", "^"}), by}), 2 * (i.bound + by.bound)); break;
      case 9: become(fill("{} >> {} << {}", {i, below(5), below(3)}), 4 * i.bound); break;
      case 10: become(fill("({} + {}).to({}).to({})", {i, by, one_of({int8, uint8}), i.dtype}), 256); break;
      case 11: become(fill("tl.where({0} < {1}, {0} + 48, {0})", {i, by}), i.bound + 48); break;
      case 12:
        become(fill("tl.{}({}, {})", {one_of({"minimum", "maximum"}), i, by}), std::max(i.bound, by.bound));
        break;
      case 13: become(fill("({} - {}) % {}", {i, one_of({"16", "32", "n"}), divisor}), 256); break;
      case 14:
        become(fill("({0} - {1}) // {2} * 16 + {0}", {i, one_of({"16", "64", "n"}), divisor}), 9 * i.bound + 2048);
        break;
      case 15: become(fill("({} + {}) % {}", {i, by, divisor}), 256); break;
      default: i = {fill("{}.to(tl.int64)", {i}), int64, i.shape, i.bound};
    }
    if (i.bound > 1 << 15) become(fill("{} % 4096", {i}), 4096);
  }
  return i;
}

/// Offsets on both sides of zero, which may repeat.
Value Writer::any_index(const Shape& shape) {
  if (shape.empty()) return disturbed(within(any_scalar(), 1000));
  if (one_in(3)) return disturbed(ordinals(shape));
  std::vector<int> axes;
  for (int axis = static_cast<int>(shape.size()) - 1; axis >= 0; --axis) axes.push_back(axis);
  if (one_in(4)) std::swap(axes[0], axes[below(std::ssize(axes))]);

  Value sum{"", int32, shape, 0};
  std::int64_t dense = 1;
  for (const int axis : axes) {
    const Value i = one_in(2) ? disturbed(along(shape, axis)) : along(shape, axis);
    Value stride{fill(one_in(4) ? "({} * one)" : "{}", {dense}), int32, {}, 1. * dense};
    if (dense > 1 && one_in(2)) stride = argument();
    sum.text += fill(stride.text == "1" ? "{0}{1}" : "{0}{1} * {2}", {sum.text.empty() ? "" : " + ", i, stride});
    sum.bound += i.bound * stride.bound;
    if (i.dtype == int64) sum.dtype = int64;
    dense *= shape[axis];
  }
  sum.text = "(" + sum.text + ")";
  return sum.bound > 1 << 16 ? Value{fill("({} % 8192)", {sum}), sum.dtype, shape, 8192} : sum;
}

/// No two are the same. They lie between 0 and four times the most that is written at once.
std::string Writer::distinct_offsets(const Shape& shape) {
  const Value i = ordinals(shape);
  const std::string start = one_in(2)   ? "0"
                            : one_in(2) ? fill("{}", {one_of({"n", "m", "1", "2", "4", "16", "40"})})
                                        : fill("({} & 7) * {}", {any_scalar(), one_of({1, 16})});
  if (shape.empty()) return start;
  switch (below(10)) {
    case 0: return fill("{} + {} * {}", {start, i, 2 + below(2)});
    case 1: return fill("{} + ({} * 37 + 11) % {}", {start, i, i.size()});
    case 2: return fill("{} + ({} ^ {})", {start, i, below(64)});
    case 3: return fill("{} + {} - {}", {start, i.size() - 1, i});
    case 4: return fill("48 + ({} + minus) % {}", {i, i.size()});
    case 5: return fill("({} + {}) % {}", {start, i, i.size()});
    case 6: {
      const Shape turned(shape.rbegin(), shape.rend());
      std::vector<int> axes(shape.size());
      std::iota(axes.rbegin(), axes.rend(), 0);
      return fill("{} + tl.permute({}, [{}])", {start, ordinals(turned), joined(axes)});
    }
    default: return fill("{} + {}", {start, i});
  }
}

std::string Writer::any_mask(const Shape& shape) {
  if (one_in(6)) return compare(fit(any_number(), one_in(3) ? Shape{} : shape)).text;
  if (shape.empty()) return condition();
  const auto test = [&] {
    const Value i = one_in(4) ? ordinals(shape) : along(shape, below(std::ssize(shape)));
    const char* comparison = one_of({"<", "<", "<", "<", ">=", ">=", "<=", ">", "!="});
    const std::string middle = one_in(2) ? fill("{} + ", {i.size() / 2}) : "";
    return fill("({} {} {}{})", {one_in(2) ? disturbed(i) : i, comparison, middle, amount()});
  };
  return one_in(3) ? fill("{} {} {}", {test(), one_of({"&", "&", "|"}), test()}) : test();
}

}  // namespace tegula::test::random
