// It needs no header of DLPack's to pass tensors on.
#include <tegula/dlpack.h>

#include "check.h"

using tegula::Array;

template <class Managed>
void check_round_trip(Managed* (*lend)(const Array&)) {
  const auto owner = std::make_shared<std::vector<float>>(6, 1.5F);
  Managed* const lent = lend(Array::adopt(tegula::View(*owner).reshape({2, 3}), owner));
  CHECK(owner.use_count() == 2);
  {
    const Array taken = tegula::from_dlpack(lent);
    CHECK(taken.data() == owner->data() && taken.dtype() == tegula::float32 && taken.shape()[1] == 3);
  }
  CHECK(owner.use_count() == 1);
}

int main() {
  check_round_trip<DLManagedTensor>([](const Array& array) { return tegula::to_dlpack(array); });
  check_round_trip<DLManagedTensorVersioned>([](const Array& array) { return tegula::to_dlpack_versioned(array); });
}
