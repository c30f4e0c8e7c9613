#include "tests/emulator/tensor_map.h"

#include <algorithm>
#include <array>
#include <cstring>

#include "tests/emulator/driver.h"
#include "tests/emulator/failure.h"
#include "tests/emulator/shared_memory.h"

namespace tegula::emulator {
namespace {

constexpr unsigned dimensions = 4;

/// Of bytes, with a box that is flat in its last two dimensions.
struct Map {
  std::uint64_t base;
  std::array<std::uint64_t, dimensions> shape, strides;
  std::int64_t row_bytes, rows;
};

}  // namespace

void cuTensorMapEncodeTiled(cuda::EncodedMap* map, cuda::MapElement element, unsigned rank, Address base,
                            const std::uint64_t* shape, const std::uint64_t* strides, const unsigned* box,
                            const unsigned* steps, int interleave, cuda::MapSwizzle swizzle, cuda::MapPromotion,
                            int fill) {
  const auto require = [](bool holds, const char* rule) {
    if (!holds) throw Failure(Code::invalid_value, "a tensor map ", rule);
  };
  require(element == cuda::MapElement::uint8 && rank == dimensions && box[2] == 1 && box[3] == 1 && interleave == 0 &&
              fill == 0 && std::count(steps, steps + rank, 1) == rank,
          "is of a kind that the emulator lacks");
  require(reinterpret_cast<std::uintptr_t>(map) % 64 == 0 && base % chunk_bytes == 0, "is misaligned");
  require(std::all_of(shape, shape + rank, [](std::uint64_t n) { return n > 0 && n <= 1ULL << 32; }),
          "has a wrong shape");
  require(
      std::all_of(strides, strides + rank - 1, [](std::uint64_t n) { return n % chunk_bytes == 0 && n < 1ULL << 40; }),
      "has a wrong stride");
  require(box[0] == 16U << static_cast<int>(swizzle) && box[1] > 0 && box[1] <= 256, "has a wrong box");
  const Map kept{
      base, {shape[0], shape[1], shape[2], shape[3]}, {1, strides[0], strides[1], strides[2]}, box[0], box[1]};
  static_assert(sizeof kept <= sizeof *map);
  std::memcpy(map, &kept, sizeof kept);
}

void for_each_chunk(const Box& box, std::int64_t tile, const std::function<void(std::int64_t, void*)>& visit) {
  Map map{};
  std::memcpy(&map, box.map, sizeof map);
  if (map.rows * map.row_bytes != box.bytes) throw Failure(Code::launch_failed, "a box does not have its map's size");
  if (tile % (8 * map.row_bytes) != 0 || box.place[0] % chunk_bytes != 0) {
    throw Failure(Code::misaligned_address, "a box or its tile is misaligned");
  }
  for (std::int64_t row = 0; row < map.rows; ++row) {
    for (std::int64_t byte = 0; byte < map.row_bytes; byte += chunk_bytes) {
      const std::int64_t place[] = {box.place[0] + byte, box.place[1] + row, box.place[2], box.place[3]};
      std::uint64_t address = map.base;
      bool is_inside = true;
      for (unsigned axis = 0; axis < dimensions; ++axis) {
        is_inside = is_inside && static_cast<std::uint64_t>(place[axis]) < map.shape[axis];
        address += place[axis] * map.strides[axis];
      }
      // An H100 faults on this if the map's base is no address.
      if (!is_inside && row == 0 && byte == 0) throw Failure(Code::illegal_address, "a box is wholly outside its map");
      const std::int64_t offset = tile + row * map.row_bytes + byte;
      // NOLINTNEXTLINE(performance-no-int-to-ptr)
      visit(offset ^ (offset >> 3 & (map.row_bytes - chunk_bytes)),
            is_inside ? reinterpret_cast<void*>(address) : nullptr);
    }
  }
}

}  // namespace tegula::emulator
