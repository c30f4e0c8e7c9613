#include "tools/replay/comparison.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <limits>
#include <set>

#include "dsl/ir/cell.h"

namespace tegula::tools {
namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();

double tolerance_of(DType dtype) {
  constexpr std::pair<DType, double> tolerances[] = {{float64, 1e-10}, {float32, 1e-4},     {float16, 4e-3},
                                                     {bfloat16, 2e-2}, {float8e4nv, 0.125}, {float8e5, 0.25}};
  const auto* found = std::ranges::find(tolerances, dtype, [](const auto& entry) { return entry.first; });
  return found == std::end(tolerances) ? 0 : found->second;
}

/// The part of a storage that belongs to one argument.
class Part {
 public:
  /// A view of a narrower dtype may have cut an element in two, which is then taken whole.
  Part(const Recording::Pointer& pointer, std::int64_t begin, std::int64_t end)
      : pointer_(pointer), width_(pointer.element.itemsize()), begin_(begin - begin % width_), end_(end) {}

  Difference compare(const Recording::Storage& storage, const Bytes& got, double least) const {
    const DType dtype = pointer_.element;
    const Bytes& wanted = storage.changes ? storage.after : storage.before;
    const bool is_exact = !dtype.is_floating() || !storage.changes;
    const double typical = is_exact ? 0 : typical_size(storage);
    Difference worst{0, is_exact ? 0 : std::max(tolerance_of(dtype), least)};
    for_each_difference(wanted, got, [&](std::int64_t at) {
      const double error = dtype.is_floating() ? error_of(real(got, at), real(wanted, at), typical) : infinity;
      if (error <= worst.error) return;
      worst.error = error;
      worst.where = sformat("{}[{}] is {}, and Triton's is {}", pointer_.name, (at - pointer_.offset) / width_,
                            spell(got, at), spell(wanted, at));
    });
    return worst;
  }

 private:
  static double error_of(double got, double wanted, double typical) {
    if (got == wanted || (std::isnan(got) && std::isnan(wanted))) return 0;
    if (!std::isfinite(got) || !std::isfinite(wanted)) return infinity;
    const double unit = std::max({std::abs(wanted), typical, 1.0});  // or the largest doubles would overflow
    return std::abs(got / unit - wanted / unit) / (std::abs(wanted) / unit + typical / unit);
  }

  /// The 90th percentile of the magnitudes that were written. The largest is left out, as it may be a mask's filler.
  double typical_size(const Recording::Storage& storage) const {
    constexpr std::int64_t samples = 1 << 16;
    std::int64_t count = 0;
    for_each_difference(storage.before, storage.after, [&](std::int64_t) { ++count; });
    const std::int64_t step = (count / samples) | 1;
    std::vector<double> sizes;
    for_each_difference(storage.before, storage.after, [&, skip = std::int64_t{1}](std::int64_t at) mutable {
      if (--skip > 0) return;
      skip = step;
      if (const double size = std::abs(real(storage.after, at)); size > 0 && size < infinity) sizes.push_back(size);
    });
    if (sizes.empty()) return 0;
    std::ranges::sort(sizes);
    const auto smaller = std::ranges::lower_bound(sizes, sizes.back()) - sizes.begin();
    return sizes[smaller * 9 / 10];
  }

  template <class Visit>
  void for_each_difference(const Bytes& a, const Bytes& b, Visit visit) const {
    for (std::int64_t at = begin_; at < end_; at += width_) {
      if (cell(a, at) != cell(b, at)) visit(at);
    }
  }

  ir::Cell cell(const Bytes& bytes, std::int64_t at) const {
    ir::Cell bits = 0;
    // A copy of a fixed length is one instruction.
    if (at + 8 <= std::ssize(bytes)) {
      std::memcpy(&bits, &bytes[at], 8);
    } else {
      std::memcpy(&bits, &bytes[at], bytes.size() - at);
    }
    return bits & ~ir::Cell{0} >> (64 - 8 * width_);
  }

  double real(const Bytes& bytes, std::int64_t at) const { return ir::to_real(cell(bytes, at), pointer_.element); }

  std::string spell(const Bytes& bytes, std::int64_t at) const {
    const DType dtype = pointer_.element.is_bool() ? uint8 : pointer_.element;
    if (dtype.is_floating()) return sformat("{:.{}g}", real(bytes, at), dtype == float64 ? 17 : 7);
    return to_string(ir::decode(ir::wrap(cell(bytes, at), dtype), dtype));
  }

  const Recording::Pointer& pointer_;
  std::int64_t width_, begin_, end_;
};

using Pointers = std::vector<const Recording::Pointer*>;

/// Narrows the choice, unless that leaves nothing.
void prefer(Pointers& pointers, llvm::function_ref<bool(const Recording::Pointer*)> is_better) {
  if (std::ranges::any_of(pointers, is_better)) std::erase_if(pointers, std::not_fn(is_better));
}

/// Each argument has the bytes from where it points to where the next does. If views of several dtypes hold a byte,
/// it must pass as each of them that the kernel stores.
std::vector<Part> divide(const Recording& recording, std::size_t storage, const std::vector<DType>& stored) {
  Pointers all;
  for (const Recording::Pointer& pointer : recording.pointers) {
    if (pointer.storage == storage) all.push_back(&pointer);
  }
  std::ranges::stable_sort(all, std::greater(), &Recording::Pointer::offset);
  std::set<std::int64_t> ends{recording.storages[storage].size};
  for (const Recording::Pointer* pointer : all) {
    if (pointer->offset != all.back()->offset) ends.insert(pointer->offset);
    const auto is_unlike = [&](const auto* other) { return other->element != pointer->element; };
    if (std::ranges::any_of(all, is_unlike)) ends.insert({pointer->offset, pointer->end});
  }

  std::vector<Part> parts;
  std::int64_t begin = 0;
  for (const std::int64_t end : ends) {
    Pointers owners = all;
    prefer(owners, [&](const auto* pointer) { return pointer->offset < end; });
    prefer(owners, [&](const auto* pointer) { return begin < pointer->end; });
    prefer(owners, [&](const auto* pointer) { return llvm::is_contained(stored, pointer->element); });
    while (!owners.empty()) {
      const Recording::Pointer& nearest = *owners.front();
      parts.emplace_back(nearest, begin, end);
      std::erase_if(owners, [&](const auto* pointer) { return pointer->element == nearest.element; });
    }
    begin = end;
  }
  return parts;
}

double severity(const Difference& difference) {
  return difference.error == 0 ? 0 : difference.tolerance == 0 ? infinity : difference.error / difference.tolerance;
}

}  // namespace

Rules rules_of(const ir::Function& kernel) {
  Rules rules;
  std::vector<int> uses = ir::count_uses(kernel);
  ir::walk(kernel.body, [&](const ir::Op& op) {
    if (op.category() != ir::Category::memory) return;
    --uses[op.operands.back()];
    if (op.opcode != ir::Opcode::load) rules.stored.push_back(kernel.dtype(op.operands.back()));
  });
  double& tolerance = rules.least_tolerance;
  ir::walk(kernel.body, [&](const ir::Op& op) {
    const bool is_tf32 = op.opcode == ir::Opcode::dot && op.numbers[0] != 0;
    if (is_tf32) tolerance = std::max(tolerance, tolerance_of(float16));  // they keep the same digits
    if (op.opcode != ir::Opcode::cast || uses[op.result()] == 0) return;
    const DType from = kernel.dtype(op.operands[0]), to = kernel.dtype(op.result());
    if (from.is_floating() && to.itemsize() < from.itemsize()) tolerance = std::max(tolerance, tolerance_of(to));
  });
  return rules;
}

Difference compare(const Recording& recording, std::span<const Array> storages, const Rules& rules) {
  Difference worst;
  for (std::size_t i = 0; i < storages.size(); ++i) {
    const Recording::Storage& storage = recording.storages[i];
    const Bytes got = storages[i].to_vector<std::uint8_t>();
    if (got == (storage.changes ? storage.after : storage.before)) continue;
    for (const Part& part : divide(recording, i, rules.stored)) {
      Difference difference = part.compare(storage, got, rules.least_tolerance);
      if (severity(difference) > severity(worst)) worst = std::move(difference);
    }
  }
  return worst;
}

const Recording::Pointer* barely_changed(const Recording& recording, const Rules& rules) {
  for (std::size_t i = 0; i < recording.storages.size(); ++i) {
    const Recording::Storage& storage = recording.storages[i];
    const auto would_pass = [&](const Part& part) {
      return part.compare(storage, storage.before, rules.least_tolerance).is_tolerable();
    };
    if (storage.changes && std::ranges::all_of(divide(recording, i, rules.stored), would_pass)) {
      return &*std::ranges::find(recording.pointers, i, &Recording::Pointer::storage);
    }
  }
  return nullptr;
}

}  // namespace tegula::tools
