// Union-find that many elements work on at once, for use inside tl::map_elementwise.
#pragma once

#include <tegula/language.h>

#include <functional>
#include <utility>

namespace tegula::kernels {

namespace tl = language;

inline constexpr tl::AtomicOptions relaxed{.sem = "relaxed"};

/// A node is a number. Its entry holds its parent, which is below it, or else, in a root, a number that is not. So a
/// root is its tree's least node, entries only ever fall, and one that is out of date still names an ancestor.
class Forest {
 public:
  explicit Forest(std::function<Tensor(const Tensor&)> entry_of) : entry(std::move(entry_of)) {}

  /// Nodes on the way are hung under their grandparents.
  Tensor root_of(Tensor node) const {
    Tensor parent = tl::load(entry(node));
    TL_WHILE (parent < node) {
      const auto grandparent = tl::load(entry(parent));
      tl::atomic_min(entry(node), grandparent, grandparent < parent, relaxed);
      node = parent;
      parent = grandparent;
    }
    return node;
  }

  void unite(Tensor a, Tensor b) const {
    TL_WHILE (a != b) {
      a = root_of(a);
      b = root_of(b);
      const auto low = tl::where(a < b, a, b);
      const auto high = tl::where(a < b, b, a);
      // If `high` has just stopped being a root, what it hung under is still to be joined with `low`.
      const auto above = tl::atomic_min(entry(high), low, a != b, relaxed);
      b = tl::where(a != b && above < high, above, low);
      a = low;
    }
  }

  /// Points to a node's entry.
  std::function<Tensor(const Tensor&)> entry;
};

}  // namespace tegula::kernels
