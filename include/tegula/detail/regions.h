// What `tl::range`, TL_IF and TL_WHILE are made of. Not for users.
#pragma once

#include <tegula/tensor.h>

#include <iterator>

#pragma GCC visibility push(default)
namespace tegula::language::detail {

/// A traced region. If C++ leaves it early, by `break` or `return`, the trace fails.
class Region {
 public:
  Region(const Region&) = delete;
  Region& operator=(const Region&) = delete;

 protected:
  explicit Region(Location at) : location_(at) {}
  ~Region();

  Location location_;
  int passes_ = 0;
  bool open_ = false;
};

/// TL_IF without the macro: `for (Branch b(c); b.next();) if (b.taken()) {...} else {...}`.
class Branch : Region {
 public:
  explicit Branch(const Operand& condition);
  bool next();
  bool taken() const { return taken_; }

 private:
  bool traced_;
  bool taken_ = true;
};

/// TL_WHILE without the macro: `for (Loop l; l.next() && l.test(c);) {...}`.
class Loop : Region {
 public:
  explicit Loop(Location at = Location::current()) : Region(at) {}
  bool next();
  bool test(const Operand& condition);
};

/// What `tl::range` gives: a C++ range of one element, the loop's counter.
struct Range {
  class Iterator : Region {
   public:
    explicit Iterator(const Range& range);
    Tensor operator*() const;
    void operator++();
    bool operator==(std::default_sentinel_t) const { return !open_; }
  };

  Iterator begin() const { return Iterator(*this); }
  std::default_sentinel_t end() const { return {}; }

  Tensor start, stop, step;
  int unroll_factor, stages;
  Location location;
};

}  // namespace tegula::language::detail
#pragma GCC visibility pop

#define TEGULA_JOIN_TOKENS(a, b) a##b
#define TEGULA_JOIN(a, b) TEGULA_JOIN_TOKENS(a, b)
#define TEGULA_IF(branch, ...)                                                   \
  for (::tegula::language::detail::Branch branch((__VA_ARGS__)); branch.next();) \
    if (branch.taken())
#define TEGULA_WHILE(loop, ...) for (::tegula::language::detail::Loop loop; loop.next() && loop.test((__VA_ARGS__));)
