// The PTX ISA's matrix descriptor and its canonical layouts.
#include "tests/emulator/descriptor.h"

#include <cstring>

#include "tests/emulator/failure.h"

namespace tegula::emulator {
namespace {

/// An operand lies in groups of 8 rows, each row as wide as the swizzle.
struct Tile {
  std::int64_t start, leading_offset, stride_offset, row_bytes;

  /// The swizzle acts on the finished address: bits 7 and up flip bits 4 and up.
  std::int64_t offset_of(std::int64_t row, std::int64_t byte) const {
    const std::int64_t address =
        start + row % 8 * row_bytes + row / 8 * stride_offset + byte % row_bytes + byte / row_bytes * leading_offset;
    return (address ^ (address >> 3 & (row_bytes - chunk_bytes))) - first_shared_address;
  }
};

/// The instruction reads the first `width` bytes of each row.
Tile decode(Bits descriptor, std::int64_t width) {
  constexpr Bits field = 0x3fff;
  constexpr Bits known_bits = field | field << 16 | field << 32 | 3ULL << 62;
  const auto bytes_at = [&](int bit) { return static_cast<std::int64_t>((descriptor >> bit & field) << 4); };
  const Bits swizzle = descriptor >> 62;
  if ((descriptor & ~known_bits) != 0 || swizzle == 0) {
    throw Failure(Code::illegal_instruction, "the descriptor 0x", std::hex, descriptor,
                  " has stray bits or no swizzle");
  }
  const Tile tile{bytes_at(0), bytes_at(16), bytes_at(32), 256 >> swizzle};
  const std::int64_t excess = tile.start % (8 * tile.row_bytes);
  if (excess != 0 && (excess % width != 0 || excess + width > tile.row_bytes)) {
    throw Failure(Code::misaligned_address, "a wgmma's operand of ", width, " bytes a row starts ", excess,
                  " bytes into a swizzle of rows of ", tile.row_bytes);
  }
  return tile;
}

}  // namespace

void read_operand(Bits descriptor, bool is_transposed, int first_line, std::span<Line> lines,
                  const std::function<const unsigned char*(std::int64_t)>& read) {
  const std::int64_t count = std::ssize(lines);
  const Tile tile = decode(descriptor, is_transposed ? 2 * count : depth_bytes);
  const auto read_chunk = [&](std::int64_t row, std::int64_t byte) { return read(tile.offset_of(row, byte)); };
  if (!is_transposed) {
    for (std::int64_t i = 0; i < count; ++i) {
      for (const int byte : {0, chunk_bytes})
        std::memcpy(&lines[i][byte], read_chunk(first_line + i, byte), chunk_bytes);
    }
    return;
  }
  // A row is now one k, and a chunk holds it for 8 lines.
  for (std::int64_t k = 0; k < depth_bytes / 2; ++k) {
    for (std::int64_t first = 0; first < count; first += 8) {
      const unsigned char* chunk = read_chunk(k, 2 * (first_line + first));
      for (std::int64_t i = 0; i < 8; ++i) std::memcpy(&lines[first + i][2 * k], chunk + 2 * i, 2);
    }
  }
}

}  // namespace tegula::emulator
