#include "problem.h"

#include <algorithm>
#include <array>
#include <string>

namespace tegula::kernels {
namespace {

using std::to_string;

/// Two digits in base P must fit in 64 bits.
constexpr std::int64_t largest_modulus = std::int64_t{1} << 32;
/// With rows up to this long, a tile of up to 512 of them has 32-bit offsets.
constexpr std::int64_t longest_narrow_row = std::int64_t{1} << 22;

[[noreturn]] void refuse(const char* kernel, const std::string& reason) { throw Error(kernel + (": " + reason)); }

void check_layer(const char* kernel, const RzLinear& layer, const View& table) {
  const auto chunk = [&] { return to_string(layer.chunk_rows) + " x " + to_string(layer.chunk_columns); };
  if (layer.chunk_rows < 1 || layer.chunk_columns < 1)
    refuse(kernel, "a chunk's sides must be positive, but got " + chunk());
  if ((table.size() - 1) / layer.chunk_rows < layer.chunk_columns)
    refuse(kernel, "the table must be larger than a chunk of " + chunk() + ", but got " + describe(table));
  if (layer.hash[0] < 1 || layer.hash[0] > largest_modulus)
    refuse(kernel, "the hash's modulus R0 must be from 1 to 2^32, but got " + to_string(layer.hash[0]));
  for (std::size_t i = 1; i < layer.hash.size(); ++i) {
    if (layer.hash[i] < 0)
      refuse(kernel, "the hash's R" + to_string(i) + " must not be negative, but got " + to_string(layer.hash[i]));
  }
  if (!finite_in_fp32(layer.scale))
    refuse(kernel, "the scale must be finite in fp32, but got " + describe(layer.scale));
}

void check_arrays(const char* kernel, const View& x, const View& table, const NamedView& y) {
  if (table.dtype() != float32 && table.dtype() != float16 && table.dtype() != bfloat16)
    refuse(kernel, "the table must be fp32, fp16 or bf16, but got " + describe(table));
  for (const auto& [name, view] : {NamedView{"x", x}, y}) {
    if (view->dtype() != table.dtype()) {
      refuse(kernel, std::string(name) + " must have the table's type, " + to_string(table.dtype()) + ", but got " +
                         describe(*view));
    }
    if (view->shape().empty() || view->shape().back() > INT32_MAX)
      refuse(kernel, std::string(name) + " must have a last dimension, below 2^31, but got " + describe(*view));
  }
  const auto leading = [](const View& view) { return view.shape().first(view.shape().size() - 1); };
  if (!std::ranges::equal(leading(x), leading(*y.view))) {
    refuse(kernel, std::string(y.name) + " must have the leading dimensions of x, " + describe(x) + ", but got " +
                       describe(*y.view));
  }
}

}  // namespace

RzLinearProblem::RzLinearProblem(const char* kernel, const RzLinear& layer, const View& x, const View& table,
                                 const NamedView& y)
    : dtype(table.dtype()),
      precision(dtype != float32 ? Precision::half
                : layer.tf32     ? Precision::tf32
                                 : Precision::ieee) {
  check_arrays(kernel, x, table, y);
  check_layer(kernel, layer, table);
  for (const std::int64_t length : x.shape().first(x.shape().size() - 1)) m *= length;
  k = x.shape().back();
  n = y.view->shape().back();

  const std::uint64_t p = layer.hash[0];
  std::array<std::uint64_t, 8> r = {p};
  for (std::size_t i = 1; i < r.size(); ++i) r[i] = layer.hash[i] % p;

  // A tile's overhang may still wrap. That does no harm, as any start is inside the table.
  const std::uint64_t a = k / layer.chunk_rows, b = n / layer.chunk_columns;
  const std::uint64_t largest =
      std::max({a * r[3] + b * r[2] + r[1], a * r[7] + b * r[5] + r[4], (p - 1) * p + (p - 1)});
  wide = largest > UINT32_MAX || table.size() > INT32_MAX || std::max(k, n) > longest_narrow_row;

  const DType word = wide ? uint64 : uint32;
  hash.reserve(r.size() + 1);
  for (const std::uint64_t number : r) hash.push_back(scalar(number, word));
  hash.push_back(scalar(table.size() - layer.chunk_rows * layer.chunk_columns, word));
}

void RzLinearProblem::require_bias(const char* kernel, const NamedView& bias) const {
  if (!bias.view || (bias.view->dtype() == dtype && std::ranges::equal(bias.view->shape(), std::array{n}))) return;
  refuse(kernel, std::string(bias.name) + " must be " + to_string(dtype) + "[" + to_string(n) + "], but got " +
                     describe(*bias.view));
}

}  // namespace tegula::kernels
