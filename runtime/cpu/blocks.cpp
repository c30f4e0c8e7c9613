#include "runtime/cpu/blocks.h"

#include "dsl/support/format.h"
#include "runtime/cpu/crowd.h"
#include "runtime/cpu/memory.h"

namespace tegula::cpu {

using namespace ir;

namespace {

/// The index whose bits are those of `pair` with a zero put in at `bit`.
int lower_of(int pair, int bit) { return (pair >> bit << (bit + 1)) | (pair & ((1 << bit) - 1)); }

}  // namespace

void move_elements(Frame& frame, const Op& op) {
  const Cell* from = frame[op.operands[0]];
  Cell* to = frame[op.result()];
  const int count = frame.size(op.result());
  if (frame.size(op.operands[0]) == 1) {
    std::fill_n(to, count, Cell{*from});
  } else if (op.opcode == Opcode::reshape) {
    std::copy_n(from, count, to);
  } else {
    // Each element's source first, by doubling; then the element itself.
    int done = 1;
    to[0] = 0;
    for (const std::uint32_t bit : source_bits(frame.function(), op)) {
      for (int i = 0; i < done; ++i) to[done + i] = to[i] + bit;
      done *= 2;
    }
    for (int i = 0; i < count; ++i) to[i] = from[to[i]];
  }
}

void mirror(Frame& frame, const Op& op) {
  const Cell* from = frame[op.operands[0]];
  Cell* to = frame[op.result()];
  const std::int64_t bits = op.numbers[0];
  for (int i = 0, count = frame.size(op.result()); i < count; ++i) to[i] = from[i ^ bits];
}

void gather(Frame& frame, const Op& op) {
  const Type& places = frame.function().type(op.operands[0]);
  const auto axis = static_cast<int>(op.numbers[0]);
  const int low = places.first_bit(axis);
  const int high = places.first_bit(axis - 1);
  const Cell length = frame.function().type(op.operands[1]).shape[axis];
  const Cell* index = frame[op.operands[0]];
  const Cell* from = frame[op.operands[1]];
  Cell* to = frame[op.result()];
  for (int i = 0, count = places.size(); i < count; ++i) {
    if (index[i] >= length) {
      throw Fault{&op, i, "gather out of bounds",
                  sformat("index {} along an axis of length {}", decode(index[i], places.dtype), length)};
    }
    to[i] = from[((i >> high) * length + index[i]) << low | (i & ((1 << low) - 1))];
  }
}

/// Neighbours along the axis are combined in rounds, each of which halves the block.
void reduce(Frame& frame, const Op& op) {
  const Region& body = op.regions[0];
  const std::size_t blocks = op.operands.size();
  const int bit = frame.function().type(op.operands[0]).first_bit(static_cast<int>(op.numbers[0]));
  const int first_count = frame.size(op.operands[0]);
  const int last_count = frame.size(op.result());
  // A yield may be an argument, so a round's pairs are all read before any is written.
  thread_local std::vector<Cell> partial;
  partial.resize(std::max(partial.size(), blocks * first_count / 2));
  const auto current = [&](std::size_t block, int count) {
    return count == first_count ? frame[op.operands[block]] : &partial[block * first_count / 2];
  };

  for (int count = first_count; count > last_count; count /= 2) {
    for (std::size_t block = 0; block < blocks; ++block) {
      const Cell* from = current(block, count);
      Cell* left = frame[body.arguments[block]];
      Cell* right = frame[body.arguments[blocks + block]];
      for (int pair = 0; pair < count / 2; ++pair) {
        left[pair] = from[lower_of(pair, bit)];
        right[pair] = from[lower_of(pair, bit) | 1 << bit];
      }
    }
    run_on_all(frame, body, count / 2);
    for (std::size_t block = 0; block < blocks; ++block) {
      std::copy_n(frame[body.yields[block]], count / 2, current(block, count / 2));
    }
  }
  for (std::size_t block = 0; block < blocks; ++block) {
    std::copy_n(current(block, last_count), last_count, frame[op.results[block]]);
  }
}

/// Each round joins scanned halves: the second half's elements take in the first half's last.
void scan(Frame& frame, const Op& op) {
  const Region& body = op.regions[0];
  const std::size_t blocks = op.operands.size();
  const Type& type = frame.function().type(op.operands[0]);
  const int low = type.first_bit(static_cast<int>(op.numbers[0]));
  const int high = type.first_bit(static_cast<int>(op.numbers[0]) - 1);
  const int mirror = op.numbers[1] ? (1 << high) - (1 << low) : 0;
  const int pairs = type.size() / 2;
  for (auto [operand, result] : llvm::zip(op.operands, op.results))
    std::copy_n(frame[operand], type.size(), frame[result]);

  for (int bit = low; bit < high; ++bit) {
    const auto earlier = [&](int pair) { return (lower_of(pair, bit) | ((1 << bit) - (1 << low))) ^ mirror; };
    const auto later = [&](int pair) { return (lower_of(pair, bit) | 1 << bit) ^ mirror; };
    for (std::size_t block = 0; block < blocks; ++block) {
      const Cell* scanned = frame[op.results[block]];
      Cell* left = frame[body.arguments[block]];
      Cell* right = frame[body.arguments[blocks + block]];
      for (int pair = 0; pair < pairs; ++pair) {
        left[pair] = scanned[earlier(pair)];
        right[pair] = scanned[later(pair)];
      }
    }
    run_on_all(frame, body, pairs);
    for (auto [yield, result] : llvm::zip(body.yields, op.results)) {
      const Cell* combined = frame[yield];
      Cell* scanned = frame[result];
      for (int pair = 0; pair < pairs; ++pair) scanned[later(pair)] = combined[pair];
    }
  }
}

void histogram(Frame& frame, const Op& op) {
  const Cell* values = frame[op.operands[0]];
  const Cell* mask = frame[op.operands[1]];
  Cell* counts = frame[op.result()];
  const Cell bins = frame.size(op.result());
  std::fill_n(counts, bins, 0);
  for (int i = 0, count = frame.size(op.operands[0]); i < count; ++i) {
    if (mask[i] && values[i] < bins) ++counts[values[i]];
  }
}

}  // namespace tegula::cpu
