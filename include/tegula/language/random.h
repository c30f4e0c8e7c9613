// Random numbers from Philox, with the same bits as Triton's. A seed and an offset always give the same number.
#pragma once

#include <tegula/tensor.h>

#include <array>
#include <utility>

#pragma GCC visibility push(default)
namespace tegula::language {

/// One random word for each offset, or four.
Tensor randint(const Operand& seed, const Operand& offset, int n_rounds = 10);
std::array<Tensor, 4> randint4x(const Operand& seed, const Operand& offset, int n_rounds = 10);
/// fp32 that is uniform in [0, 1), or four such.
Tensor rand(const Operand& seed, const Operand& offset, int n_rounds = 10);
std::array<Tensor, 4> rand4x(const Operand& seed, const Operand& offset, int n_rounds = 10);
/// fp32 from the standard normal distribution, or four such.
Tensor randn(const Operand& seed, const Operand& offset, int n_rounds = 10);
std::array<Tensor, 4> randn4x(const Operand& seed, const Operand& offset, int n_rounds = 10);

/// Scrambles a counter of four words, of 32 or 64 bits, under a seed.
std::array<Tensor, 4> philox(const Operand& seed, const Operand& c0, const Operand& c1, const Operand& c2,
                             const Operand& c3, int n_rounds = 10);
/// The same under a key of two words, all uint32 or all uint64.
std::array<Tensor, 4> philox_impl(const Operand& c0, const Operand& c1, const Operand& c2, const Operand& c3,
                                  const Operand& k0, const Operand& k1, int n_rounds = 10);
/// A random word as fp32 in [0, 1).
Tensor uint_to_uniform_float(const Operand& x);
/// The Box-Muller transform.
std::pair<Tensor, Tensor> pair_uniform_to_normal(const Operand& u1, const Operand& u2);

}  // namespace tegula::language
#pragma GCC visibility pop
