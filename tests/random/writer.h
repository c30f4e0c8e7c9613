// Writes a random kernel, a statement at a time, whose results are the same on every device.
//
// Each value has a bound on its magnitude. That keeps addresses within their buffers, and keeps floats to whole numbers
// so small that no operation rounds: neither the order of a sum nor a fused product can show. Elements that write
// memory have addresses of their own, unless they only add.
#pragma once

#include <functional>
#include <random>
#include <set>

#include "tests/random/program.h"

namespace tegula::test::random {

/// A variable, or an expression that needs no brackets.
struct Value {
  std::string text;
  DType dtype = int32;
  Shape shape{};
  double bound = 1e30;

  std::int64_t size() const;
  int rank() const { return static_cast<int>(shape.size()); }
};

/// Anything that has a spelling in Python.
struct Part {
  Part(const char* words) : text(words) {}
  Part(std::string words) : text(std::move(words)) {}
  Part(const Value& value) : text(value.text) {}
  Part(DType dtype) : text(spell(dtype)) {}
  Part(const Shape& shape);
  Part(bool flag) : text(flag ? "True" : "False") {}
  Part(std::integral auto number) : text(std::to_string(number)) {}

  std::string text;
};

/// Formats. Unlike a function's arguments, the parts in braces throw their dice from left to right.
std::string fill(std::string_view pattern, std::initializer_list<Part> parts);

/// The greatest magnitude in a type, or of a float the greatest up to which all whole numbers are exact.
double capacity(DType dtype);
/// The bound on the floats in memory.
inline constexpr int stored_bound = 3;

class Writer {
 public:
  explicit Writer(unsigned seed);
  Program finish() &&;

 private:
  // writer.cpp: dice, statements and the values in scope.
  int below(std::int64_t bound) { return static_cast<int>(dice_() % bound); }
  bool one_in(int n) { return below(n) == 0; }
  template <class T>
  T one_of(std::initializer_list<T> choices) {
    return choices.begin()[below(std::ssize(choices))];
  }
  std::string new_name(std::string_view stem) { return fill("{}{}", {std::string(stem), names_++}); }
  Statement& emit(std::string text, bool is_ordered = false);
  Value let(Value expression, bool is_ordered = false);
  void step();
  DType any_dtype();
  Shape any_shape();
  Shape any_shape(std::int64_t size);
  Value any_value(bool is_recent = true);
  Value any_number();
  Value any_integer();
  Value any_block();
  Value any_scalar();
  Value like(const Value& model);

  // arithmetic.cpp
  Value within(const Value& x, double bound);
  Value cast(const Value& x, DType dtype);
  Value compare(const Value& x);
  void integer_arithmetic();
  void float_arithmetic();
  void choose();

  // indices.cpp
  Value argument();
  Value amount();
  Value along(const Shape& shape, int axis);
  Value ordinals(const Shape& shape);
  Value disturbed(Value i);
  Value any_index(const Shape& shape);
  std::string distinct_offsets(const Shape& shape);
  std::string any_mask(const Shape& shape);

  // memory.cpp
  std::string input(DType dtype, double reach);
  std::string writable(DType dtype);
  std::string masking(const Shape& shape, DType dtype);
  Value loaded(std::string text, DType dtype, const Shape& shape, bool is_ordered = false);
  Value load(DType dtype, const Shape& shape);
  Value load_window(DType dtype, const Shape& shape, const Value& shift);
  void read_or_write();
  void atomic();
  void scatter();
  std::string witness(const Value& x);
  void observe(const Value& x);

  // blocks.cpp
  Value fit(Value x, const Shape& shape);
  Value permute(const Value& x);
  Value summable(const Value& x, std::int64_t terms);
  void reshape();
  void rearrange();
  void reduce();
  void scan();

  // control.cpp
  struct Loop {
    std::string header;
    Value counter;
    int trips;
  };
  Loop any_range();
  void region(std::string header, int trips, const std::function<void()>& body);
  void steps_with_effect();
  void assign();
  std::string condition();
  void loop();
  void while_loop();
  void branch();

  // dots.cpp
  struct Product;
  Product any_product();
  bool is_odd(int one_in_n) { return one_in(is_tidy_ ? 5 * one_in_n : one_in_n); }
  Value tile(const Product& product, std::int64_t rows, std::int64_t columns, const Value& turn);
  Value operand(const Product& product, std::int64_t rows, std::int64_t columns, const Value& turn);
  void accumulate(const Product& product, const Value& sums, const Value& a, const Value& turn);
  void sum_of_products();
  void dot();

  std::mt19937 dice_;
  Program program_;
  /// The statements of the regions that are open, outermost first.
  std::vector<std::vector<Statement>> open_{1};
  /// The variables in scope, and how many of them each open region found there.
  std::vector<Value> scope_;
  std::vector<std::size_t> outer_;
  /// The counters of the open loops, and how often the current statement may run.
  std::vector<Value> counters_;
  int repeats_ = 1;
  std::set<std::string> used_;
  int names_ = 0;
  int warps_ = 4;
  int dots_left_ = 0;
  /// Whether its dots are mostly as a matmul's are, which copy warps and the TMA take.
  bool is_tidy_ = false;
  /// The most elements of a block that is not part of a dot, and of any that is written to memory.
  std::int64_t most_ = 0, most_written_ = 0;
  /// A kernel keeps to a few shapes and types, so that its values meet.
  std::vector<Shape> shapes_;
  std::vector<DType> dtypes_;
};

}  // namespace tegula::test::random
