#include "codegen/passes/allocate_shared.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/Support/MathExtras.h>

#include "codegen/analysis/origins.h"
#include "codegen/layout/layout.h"

namespace tegula::codegen {

using namespace ir;

namespace {

constexpr std::int64_t small_buffer_bytes = 256;
constexpr std::int64_t unshared_bytes = 2048;

struct Buffer {
  Op* op;
  int first, last;  // in the order of the operations

  std::int64_t bytes() const { return static_cast<std::int64_t>(llvm::alignTo(op->numbers[0], max_vector_bytes)); }
  std::int64_t alignment() const { return op->numbers[2]; }
  std::int64_t aligned(std::int64_t place) const { return (place + alignment() - 1) / alignment() * alignment(); }
  std::int64_t& offset() const { return op->numbers[1]; }
};

using Buffers = llvm::MapVector<Value, Buffer>;

void find_lifetimes(const Function& function, Region& region, const Origins& origins, Buffers& buffers, int& now) {
  for (Op& op : region.ops) {
    const int start = ++now;
    if (op.opcode == Opcode::shared_buffer) buffers[op.result()] = {&op, now, now};
    for (const Reach& reach : reaches(function, op)) {
      if (!reach.shared) continue;
      for (const Value origin : origins[reach.pointer]) buffers[origin].last = now;
    }
    for (Region& inner : op.regions) find_lifetimes(function, inner, origins, buffers, now);
    if (!op.is_loop()) continue;
    for (auto& [value, buffer] : buffers) {
      if (buffer.first < start && buffer.last > start) buffer.last = now;
    }
  }
}

}  // namespace

std::int64_t allocate_shared(Function& function) {
  Buffers buffers;
  int now = 0;
  find_lifetimes(function, function.body, find_origins(function), buffers, now);

  std::int64_t reserved = 0;
  std::vector<Buffer> others;
  for (const auto& [value, buffer] : buffers) {
    if (buffer.bytes() <= small_buffer_bytes && buffer.alignment() == max_vector_bytes && reserved < unshared_bytes) {
      buffer.offset() = std::exchange(reserved, reserved + buffer.bytes());
    } else {
      others.push_back(buffer);
    }
  }

  std::int64_t total = reserved;
  std::vector<Buffer> live;  // by offset
  for (const Buffer& buffer : others) {
    llvm::erase_if(live, [&](const Buffer& other) { return other.last < buffer.first; });
    buffer.offset() = buffer.aligned(reserved);
    auto next = live.begin();
    for (; next != live.end() && next->offset() < buffer.offset() + buffer.bytes(); ++next) {
      buffer.offset() = std::max(buffer.offset(), buffer.aligned(next->offset() + next->bytes()));
    }
    live.insert(next, buffer);
    total = std::max(total, buffer.offset() + buffer.bytes());
  }
  return total;
}

}  // namespace tegula::codegen
