// Union-find that many elements work on at once, for use inside tl::map_elementwise.
#pragma once

#include <tegula/language.h>

#include <functional>
#include <utility>

namespace tegula::kernels {

namespace tl = language;

inline constexpr tl::AtomicOptions relaxed{.sem = "relaxed"};

/// A node is a number. Its entry holds its parent, which is less, or else, in a root, any number that is not less. So a
/// root is its tree's least node, a parent only ever falls, and one that is out of date is still in the node's set.
///
/// Lanes part at each loop and each masked atomic, so there is one of each here, with several loads between.
class Forest {
 public:
  explicit Forest(std::function<Tensor(const Tensor&)> entry_of) : entry(std::move(entry_of)) {}

  /// It shortens the path on its way, and must not run beside `unite`.
  Tensor root_of(Tensor node) const {
    Tensor is_climbing = true;
    TL_WHILE (is_climbing) {
      const auto start = node;
      const auto child = climb(start, stride - 1);
      node = climb(child, 1);
      is_climbing = node != child;
      tl::atomic_min(entry(start), node, is_climbing, relaxed);
    }
    return node;
  }

  /// As in Rem's algorithm, the greater node is hung under the lesser, whether or not it is a root. If it was not, its
  /// former parent is then united with the lesser.
  void unite(Tensor a, Tensor b) const {
    TL_WHILE (a != b) {
      for (int step = 0; step < stride; ++step) {
        a = climb(a, 1);
        b = climb(b, 1);
      }
      const auto low = tl::where(a < b, a, b);
      const auto high = tl::where(a < b, b, a);
      const auto former = tl::atomic_min(entry(high), low, a != b, relaxed);
      b = tl::where(a != b && former < high, former, low);
      a = low;
    }
  }

  /// Points to a node's entry.
  std::function<Tensor(const Tensor&)> entry;

 private:
  static constexpr int stride = 4;

  /// It stops at a root.
  Tensor climb(Tensor node, int steps) const {
    for (int step = 0; step < steps; ++step) {
      const auto parent = tl::load(entry(node));
      node = tl::where(parent < node, parent, node);
    }
    return node;
  }
};

}  // namespace tegula::kernels
