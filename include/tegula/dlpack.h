// Arrays from and to other libraries, through DLPack and without copies. DLPack's own header, of any version, may be
// included before this one, after it or not at all.
#pragma once

#include <tegula/array.h>

struct DLManagedTensor;
struct DLManagedTensorVersioned;

#pragma GCC visibility push(default)
namespace tegula {

/// Takes the tensor over: its deleter is called once, when the last copy of the Array goes. If this throws, as it does
/// for a tensor that is not compact and row-major, the tensor is untouched and still the caller's.
[[nodiscard]] Array from_dlpack(DLManagedTensor* tensor);
/// The same for DLPack 1.x. A tensor that is flagged read-only is taken too: do not let a kernel write it.
[[nodiscard]] Array from_dlpack(DLManagedTensorVersioned* tensor);

/// A tensor that keeps the Array's memory alive until its deleter is called, which its consumer must do once.
[[nodiscard]] DLManagedTensor* to_dlpack(const Array& array);
/// The same for DLPack 1.x.
[[nodiscard]] DLManagedTensorVersioned* to_dlpack_versioned(const Array& array);

}  // namespace tegula
#pragma GCC visibility pop
