#include "codegen/passes/allocate_shared.h"

#include <llvm/ADT/MapVector.h>

#include <algorithm>
#include <climits>

#include "codegen/analysis/origins.h"
#include "codegen/layout/shared_buffer.h"

namespace tegula::codegen {

using namespace ir;

namespace {

constexpr std::int64_t small_buffer_bytes = 256;
constexpr std::int64_t unshared_bytes = 2048;

struct Buffer : SharedBuffer {
  Op* op;
  int made, first, last;  // in the order of the operations. It is live from its first access to its last

  std::int64_t aligned(std::int64_t place) const { return (place + alignment - 1) / alignment * alignment; }
  std::int64_t end() const { return offset + bytes; }

  void cover(int from, int to) {
    first = std::min(first, from);
    last = to;
  }
};

using Buffers = llvm::MapVector<Value, Buffer>;

void find_lifetimes(const Function& function, Region& region, const Origins& origins, Buffers& buffers, int& now) {
  for (Op& op : region.ops) {
    const int start = ++now;
    if (op.opcode == Opcode::shared_buffer) buffers[op.result()] = {SharedBuffer::from(op), &op, now, INT_MAX, now};
    for (const Reach& reach : reaches(function, origins, op)) {
      if (reach.shared) buffers[reach.origin].cover(now, now);
    }
    for (Region& inner : op.regions) find_lifetimes(function, inner, origins, buffers, now);
    if (!op.is_loop()) continue;
    for (auto& [value, buffer] : buffers) {
      if (buffer.made < start && buffer.last > start) buffer.cover(start, now);
    }
  }
}

}  // namespace

std::int64_t allocate_shared(Function& function) {
  Buffers buffers;
  int now = 0;
  find_lifetimes(function, function.body, find_origins(function), buffers, now);

  std::int64_t reserved = 0;
  std::vector<Buffer*> others;
  for (auto& [value, buffer] : buffers) {
    if (buffer.bytes <= small_buffer_bytes && buffer.alignment == max_vector_bytes && reserved < unshared_bytes) {
      buffer.offset = buffer.aligned(reserved);
      reserved = buffer.end();
    } else {
      others.push_back(&buffer);
    }
  }

  std::ranges::stable_sort(others, {}, &Buffer::first);
  std::vector<const Buffer*> live;  // by offset
  for (Buffer* buffer : others) {
    llvm::erase_if(live, [&](const Buffer* other) { return other->last < buffer->first; });
    buffer->offset = buffer->aligned(reserved);
    auto next = live.begin();
    for (; next != live.end() && (*next)->offset < buffer->end(); ++next) {
      buffer->offset = std::max(buffer->offset, buffer->aligned((*next)->end()));
    }
    live.insert(next, buffer);
  }

  std::int64_t total = 0;
  for (const auto& [value, buffer] : buffers) {
    buffer.op->numbers = buffer.numbers();
    total = std::max(total, buffer.end());
  }
  return total;
}

}  // namespace tegula::codegen
