#include "dsl/language/packs.h"

#include <tegula/language.h>

namespace tegula {
namespace {

std::vector<Tensor> deal(const Tensor& block, std::size_t count) {
  if (count == 1) return {block};
  std::vector<Tensor> parts = deal(block, count / 2);
  parts.resize(count);
  for (std::size_t j = 0; j < count / 2; ++j) {
    std::tie(parts[j], parts[j + count / 2]) = language::split(language::reshape(parts[j], {parts[j].numel() / 2, 2}));
  }
  return parts;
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
  if (!type.is_scalar() && pack > type.size()) refuse("{}: pack is {}, which is more than {} holds", name, pack, type);
  for (const ir::Value value : values) {
    const Tensor block = as_tensor(value);
    llvm::append_range(parts_, type.is_scalar() ? std::vector(pack_, block) : deal(block, pack_));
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
