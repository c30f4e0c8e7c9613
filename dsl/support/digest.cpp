#include "dsl/support/digest.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/SHA256.h>

namespace tegula {

std::string digest(std::initializer_list<std::string_view> texts) {
  std::string all;
  for (const std::string_view text : texts) all.append(std::to_string(text.size())).append(":").append(text);
  const auto hash = llvm::SHA256::hash(llvm::arrayRefFromStringRef(all));
  return llvm::toHex(llvm::ArrayRef<std::uint8_t>(hash).take_front(16), /*LowerCase=*/true);
}

}  // namespace tegula
