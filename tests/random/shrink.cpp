#include "tests/random/shrink.h"

#include <utility>

namespace tegula::test::random {
namespace {

using Body = std::vector<Statement>;

class Shrinker {
 public:
  Shrinker(Program& program, const std::function<bool(const Program&)>& has_fault)
      : program_(program), has_fault_(has_fault) {}

  /// Whether it got anywhere.
  bool pass() {
    const std::size_t before = source_of(program_).size();
    stop_early();
    visit(program_.body);
    for (int* length : {&program_.grid_x, &program_.grid_y}) attempt(*length, 1);
    return source_of(program_).size() < before;
  }

 private:
  /// Puts the candidate in place of a part of the program, and leaves it there if the fault stays.
  template <class T>
  bool attempt(T& part, T candidate) {
    std::swap(part, candidate);
    if (has_fault_(program_)) return true;
    std::swap(part, candidate);
    return false;
  }

  /// Finds the first value that shows the fault, supposing that later ones do too.
  void stop_early() {
    Body& body = program_.body;
    for (std::size_t stride = body.size() / 2; stride > 0; stride /= 2) {
      for (std::size_t last = stride - 1; last + 2 < body.size(); last += stride) {
        if (body[last].witness.empty()) continue;
        Body shorter(body.begin(), body.begin() + last + 1);
        shorter.push_back({.text = body[last].witness, .is_ordered = true});
        if (attempt(body, std::move(shorter))) break;
      }
      if (stride < body.size() / 8) break;
    }
  }

  bool replace(Body& body, std::size_t first, std::size_t count, const Body& by) {
    Body changed = body;
    changed.insert(changed.erase(changed.begin() + first, changed.begin() + first + count), by.begin(), by.end());
    return attempt(body, std::move(changed));
  }

  /// From the end, since a statement can go only after those that use it.
  void visit(Body& body) {
    for (std::size_t end = body.size(); end > 0;) {
      std::size_t count = 1;
      while (count <= end && replace(body, end - count, count, {})) end -= std::exchange(count, 2 * count);
      if (count > 1) continue;
      simplify(body, --end);
    }
  }

  void simplify(Body& body, std::size_t index) {
    if (body[index].body) {
      if (!replace(body, index, 1, *body[index].body)) visit(*body[index].body);
      return;
    }
    Statement& statement = body[index];
    for (std::size_t i = 0; i < statement.simpler.size(); ++i) {
      if (attempt(statement.text, statement.simpler[i])) statement.simpler.resize(i);
    }
  }

  Program& program_;
  const std::function<bool(const Program&)>& has_fault_;
};

}  // namespace

Program shrink(Program program, const std::function<bool(const Program&)>& has_fault) {
  while (Shrinker(program, has_fault).pass()) continue;
  return program;
}

}  // namespace tegula::test::random
