// Random numbers from Philox, with the same bits as Triton's. A seed and an offset always give the same number.
#pragma once

#include <tegula/tensor.h>

#include <array>
#include <utility>

#pragma GCC visibility push(default)
namespace tegula::language {

inline constexpr int philox_rounds = 10;

/// One random word for each offset, or four.
Tensor randint(const Operand& seed, const Operand& offset, int n_rounds = philox_rounds);
std::array<Tensor, 4> randint4x(const Operand& seed, const Operand& offset, int n_rounds = philox_rounds);
/// fp32 that is uniform in [0, 1).
Tensor rand(const Operand& seed, const Operand& offset, int n_rounds = philox_rounds);
std::array<Tensor, 4> rand4x(const Operand& seed, const Operand& offset, int n_rounds = philox_rounds);
/// fp32 from the standard normal distribution.
Tensor randn(const Operand& seed, const Operand& offset, int n_rounds = philox_rounds);
std::array<Tensor, 4> randn4x(const Operand& seed, const Operand& offset, int n_rounds = philox_rounds);

/// Scrambles a counter of four words, of 32 or 64 bits, under a seed.
std::array<Tensor, 4> philox(const Operand& seed, const Operand& c0, const Operand& c1, const Operand& c2,
                             const Operand& c3, int n_rounds = philox_rounds);
/// The same under a key of two words, all uint32 or all uint64.
std::array<Tensor, 4> philox_impl(const Operand& c0, const Operand& c1, const Operand& c2, const Operand& c3,
                                  const Operand& k0, const Operand& k1, int n_rounds = philox_rounds);
/// A random word as fp32 in [0, 1).
Tensor uint_to_uniform_float(const Operand& x);
/// The Box-Muller transform.
std::pair<Tensor, Tensor> pair_uniform_to_normal(const Operand& u1, const Operand& u2);

}  // namespace tegula::language
#pragma GCC visibility pop
