#include "runtime/cpu/libdevice.h"

#include <llvm/ADT/STLExtras.h>

#include <cfenv>
#include <utility>

#include "dsl/ir/libdevice.h"
#include "dsl/ir/libdevice_list.h"
#include "runtime/cpu/cells.h"
#include "runtime/cpu/libdevice_functions.h"

namespace tegula::cpu {
namespace {

using ir::Cell;
using libdevice::i32, libdevice::i64, libdevice::u32, libdevice::u64;

constexpr int most_operands = 4;

template <class Signature, class Function>
struct OnCells;

template <class R, class... A, class Function>
struct OnCells<R(A...), Function> {
  static Cell call(const Cell* operands) { return spread(operands, std::index_sequence_for<A...>()); }

  template <std::size_t... I>
  static Cell spread(const Cell* operands, std::index_sequence<I...>) {
    return as_cell(static_cast<R>(Function()(as<A>(operands[I])...)));
  }
};

constexpr int rounding_mode(std::string_view suffix) {
  return suffix == "_rz" ? FE_TOWARDZERO : suffix == "_rd" ? FE_DOWNWARD : suffix == "_ru" ? FE_UPWARD : FE_TONEAREST;
}

struct Implementation {
  Cell (*call)(const Cell* operands);
  int rounding;
};

#define TEGULA_IMPLEMENT(name, mode, cuda, signature) \
  {OnCells<signature, decltype([](auto... x) { return libdevice::name(x...); })>::call, rounding_mode(#mode)},
constexpr Implementation implementations[] = {TEGULA_LIBDEVICE_OVERLOADS(TEGULA_IMPLEMENT)};
#undef TEGULA_IMPLEMENT

}  // namespace

void call_libdevice(int overload, llvm::ArrayRef<const Cell*> operands, Cell* results, int count) {
  // The compiler knows nothing of rounding modes, but it cannot move arithmetic out of a call through a pointer.
  const auto [call, rounding] = implementations[overload];
  const int usual = std::fegetround();
  if (rounding != usual) std::fesetround(rounding);
  Cell cells[most_operands];
  for (int i = 0; i < count; ++i) {
    for (std::size_t n = 0; n < operands.size(); ++n) cells[n] = operands[n][i];
    results[i] = call(cells);
  }
  if (rounding != usual) std::fesetround(usual);
}

unsigned long long call_cuda_function(const char* name, const unsigned long long* operands) {
  const llvm::ArrayRef<ir::Overload> all = ir::libdevice_overloads();
  const ir::Overload* found = llvm::find_if(all, [&](const ir::Overload& overload) { return overload.cuda == name; });
  Cell cells[most_operands];
  llvm::SmallVector<const Cell*, most_operands> rows;
  for (std::size_t n = 0; n < found->operands.size(); ++n) rows.push_back(&(cells[n] = operands[n]));
  Cell result = 0;
  call_libdevice(static_cast<int>(found - all.begin()), rows, &result, 1);
  return result;
}

}  // namespace tegula::cpu
