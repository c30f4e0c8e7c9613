#include "dsl/ir/libdevice.h"

#include <cstdint>
#include <vector>

#include "dsl/ir/libdevice_list.h"

namespace tegula::ir {
namespace {

using i32 = std::int32_t;
using u32 = std::uint32_t;
using i64 = std::int64_t;
using u64 = std::uint64_t;

/// The result's type, and then the operands'.
template <class Signature>
constexpr int dtypes_of = 0;
template <class R, class... A>
constexpr DType dtypes_of<R(A...)>[] = {dtype_of<R>, dtype_of<A>...};

struct Row {
  std::string_view name, cuda;
  llvm::ArrayRef<DType> dtypes;
};

#define TEGULA_ROW(name, mode, cuda, signature) {#name #mode, #cuda, dtypes_of<signature>},
constexpr Row rows[] = {TEGULA_LIBDEVICE_OVERLOADS(TEGULA_ROW)};
#undef TEGULA_ROW

}  // namespace

llvm::ArrayRef<Overload> libdevice_overloads() {
  static const std::vector<Overload> overloads = [] {
    std::vector<Overload> all;
    for (const auto& [name, cuda, dtypes] : rows) {
      all.push_back({name, cuda, dtypes.front(), {dtypes.begin() + 1, dtypes.end()}});
    }
    return all;
  }();
  return overloads;
}

}  // namespace tegula::ir
