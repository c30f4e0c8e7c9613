// Stands in for CUDA's math library, by the interpreter's versions of its functions.
#pragma once

#include "../../../dsl/ir/libdevice_list.h"
#include "base.h"

namespace tl::libdevice {

template <class Signature>
struct Function;

template <class R, class... A>
struct Function<R(A...)> {
  const char* name;

  R operator()(A... operands) const {
    const Bits bits[] = {to_bits(operands)...};
    return from_bits<R>(machine->libdevice(name, bits));
  }
};

// NOLINTNEXTLINE(bugprone-macro-parentheses)
#define TL_LIBDEVICE(name, mode, cuda, signature) constexpr Function<signature> cuda{#cuda};

namespace functions {
TEGULA_LIBDEVICE_OVERLOADS(TL_LIBDEVICE)
}  // namespace functions

}  // namespace tl::libdevice

using namespace tl::libdevice::functions;
