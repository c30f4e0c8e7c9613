#pragma once

#include <cstdint>
#include <optional>

#include "dsl/ir/ir.h"

namespace tegula::codegen {

/// A function between bit vectors that is linear over GF(2): f(a ^ b) = f(a) ^ f(b). Entry i is the image of bit i.
using LinearMap = ir::SmallVector<std::uint32_t, 10>;

LinearMap identity(int bits);
std::uint32_t image_of(ir::ArrayRef<std::uint32_t> map, std::uint32_t x);
/// First `inner`, then `outer`.
LinearMap compose(ir::ArrayRef<std::uint32_t> outer, ir::ArrayRef<std::uint32_t> inner);
/// An x whose image is y, if there is one. It leaves out the bits that are not needed.
std::optional<std::uint32_t> preimage_of(ir::ArrayRef<std::uint32_t> map, std::uint32_t y);
/// A map that takes each of `bits` bits back to its preimage, or to 0 if it has none.
LinearMap invert(ir::ArrayRef<std::uint32_t> map, int bits);
/// For each of the images, the bit of `holders` that gives it, or 0.
LinearMap locate(ir::ArrayRef<std::uint32_t> holders, ir::ArrayRef<std::uint32_t> images);
/// Appends those of the images that are neither 0 nor there yet.
void append_missing(LinearMap& map, ir::ArrayRef<std::uint32_t> images);
/// The first bit whose image is y, or -1.
int position(ir::ArrayRef<std::uint32_t> map, std::uint32_t y);
/// The bits that are set in any image.
std::uint32_t reach(ir::ArrayRef<std::uint32_t> map);

}  // namespace tegula::codegen
