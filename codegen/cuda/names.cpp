#include "codegen/cuda/names.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringSet.h>

#include "dsl/support/format.h"
#include "dsl/support/reserved.h"
#include "dsl/support/utf8.h"

namespace tegula::codegen {
namespace {

constexpr std::string_view reserved =
    " u8 u16 u32 u64 i8 i16 i32 i64 f16 bf16 e4m3 e5m2 tl r maps "
    " LEGACY_TARGET_CONFIGURATION_NAME NOMINMAX STD TARGET_CONFIGURATION_1 THROWBADALLOC warpSize ";
constexpr std::string_view macro_prefixes[] = {"TL_", "cuda", "CUDA", "CU_", "NV_"};

std::string identifier(std::string_view name) {
  std::string plain;
  for (const char c : name) {
    if (c != ']') plain += llvm::isAlnum(c) ? c : '_';
  }
  return plain.empty() || !llvm::isAlpha(plain[0]) ? "p" + plain : plain;
}

/// The emitter calls its variables t0, t1 and so on, and the prelude's and CUDA's macros have prefixes.
bool is_taken(const std::string& name) {
  const bool is_variable = name.size() > 1 && name[0] == 't' && llvm::all_of(name.substr(1), llvm::isDigit);
  const auto begins = [&](std::string_view prefix) { return name.starts_with(prefix); };
  const bool is_macro = !name.ends_with('_') && llvm::any_of(macro_prefixes, begins);
  return is_variable || is_macro || is_keyword(name) || is_listed(name, reserved);
}

}  // namespace

std::string symbol_name(const ir::Function& function) { return identifier(function.name) + "_kernel"; }

std::vector<std::string> parameter_identifiers(const ir::Function& function) {
  std::vector<std::string> names;
  llvm::StringSet<> used;
  for (const std::string& parameter : function.parameter_names) {
    std::string name = identifier(parameter);
    while (is_taken(name) || !used.insert(name).second) name += '_';
    names.push_back(std::move(name));
  }
  return names;
}

std::string quoted(std::string_view text) {
  const bool is_legal = is_utf8(text);  // NVRTC takes nothing else
  std::string literal = "\"";
  for (const char c : text) {
    const bool plain = (llvm::isPrint(c) || (is_legal && !llvm::isASCII(c))) && c != '"' && c != '\\';
    const bool ends_trigraph = literal.ends_with("??") && llvm::StringRef("=/'()!<>-").contains(c);
    literal += plain && !ends_trigraph ? c : '?';
  }
  return literal + '"';
}

}  // namespace tegula::codegen
