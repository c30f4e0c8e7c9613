#include "dsl/language/packs.h"

#include <tegula/language.h>
#include "dsl/support/limits.h"

namespace tegula {
namespace {

/// The even elements of each block, and then the odd ones. It is one `split` of them all, so they share a layout.
std::vector<Tensor> split_all(const std::vector<Tensor>& blocks) {
  std::vector<Tensor> pairs;
  for (int copy = 0; copy < 2; ++copy) {
    for (const Tensor& block : blocks) pairs.push_back(language::reshape(block, {block.numel() / 2, 2}));
  }
  const auto sides = [count = blocks.size()](std::span<const Tensor> scalars) {
    std::vector<Tensor> chosen;
    llvm::append_range(chosen, scalars.first(count));
    llvm::append_range(chosen, scalars.last(count));
    return chosen;
  };
  return language::detail::reduce(pairs, 1, sides, {}, builder().location);
}

Tensor collect(std::vector<Tensor> parts) {
  for (std::size_t half = parts.size() / 2; half > 0; half /= 2) {
    for (std::size_t j = 0; j < half; ++j) parts[j] = language::interleave(parts[j], parts[j + half]);
  }
  return parts[0];
}

}  // namespace

Packs::Packs(std::string_view name, std::span<const Tensor> blocks, int pack) : pack_(pack) {
  ir::Values values;
  for (const Tensor& block : blocks) values.push_back(as_value(block));
  broadcast_together(name, values);
  const ir::Type type = values.empty() ? ir::Type{int1} : type_of(values[0]);
  shape_.assign(type.shape.begin(), type.shape.end());
  if (pack <= 0 || (pack & (pack - 1)) != 0) refuse("{}: pack must be a power of two, but is {}", name, pack);
  if (pack > limits::pack) refuse("{}: pack may be at most {}, but is {}", name, limits::pack, pack);
  if (!type.is_scalar() && pack > type.size()) refuse("{}: pack is {}, which is more than {} holds", name, pack, type);

  std::vector<Tensor> dealt;
  for (const ir::Value value : values) dealt.push_back(as_tensor(value));
  // Element j of every pack of block i ends up at j * values.size() + i.
  while (!type.is_scalar() && dealt.size() < pack_ * values.size()) dealt = split_all(dealt);
  for (std::size_t i = 0; i < values.size(); ++i) {
    for (std::size_t j = 0; j < pack_; ++j) parts_.push_back(dealt[type.is_scalar() ? i : j * values.size() + i]);
  }
}

std::vector<Tensor> Packs::blocks_from(ir::ArrayRef<Tensor> parts) const {
  std::vector<Tensor> blocks;
  for (; !parts.empty(); parts = parts.drop_front(pack_)) {
    blocks.push_back(shape_.empty() ? parts[0] : language::reshape(collect(parts.take_front(pack_)), shape_));
  }
  return blocks;
}

}  // namespace tegula
