#include <tegula/array.h>

#include "check.h"

using namespace tegula::dtypes;
using tegula::Array;
using tegula::Device;
using tegula::View;
using Ints = std::vector<int>;

static_assert(View::max_rank >= 8);

void check_views() {
  Ints host{1, 2, 3, 4, 5, 6};
  const View all(host), table(host.data(), int32, {2, 3}, Device::cpu()), first(host.data(), 2, Device::cpu());
  CHECK(all.data() == host.data() && all.dtype() == int32 && all.device() == Device::cpu());
  CHECK(table.size() == 6 && table.bytes() == 24 && table.shape().size() == 2 && table.shape()[1] == 3);
  CHECK(View().size() == 0 && first.to_vector<int>() == Ints{1, 2});
  CHECK(table.slice(2, 3).to_vector<int>() == Ints{3, 4, 5});
  CHECK(all.reshape({3, 2}).shape()[0] == 3 && all.reinterpret(int64).size() == 3);
  all.slice(4, 2).copy_from(first);
  CHECK(host == Ints{1, 2, 3, 4, 1, 2});
  REFUSED("7", all.slice(0, 7));
  REFUSED("fp32", all.to_vector<float>());
}

void check_arrays() {
  const Array uploaded(Ints{1, 2}), shared = uploaded, copied(View(uploaded), Device::cpu());
  uploaded.copy_from(Array::zeros(int32, {2}));
  CHECK(shared.to_vector<int>() == Ints{0, 0} && copied.to_vector<int>() == Ints{1, 2});
  CHECK(Array().size() == 0 && Array(float16, {3, 5}).bytes() == 30 && Array(int8, {}, Device::cpu()).size() == 1);
  CHECK(Array::zeros(int1, {2}, Device::cpu()).to_vector<bool>() == std::vector{false, false});
  CHECK(Array(std::vector{true, false}, Device::cpu()).to_vector<bool>() == std::vector{true, false});

  const auto owner = std::make_shared<Ints>(4, 9);
  const Array adopted = Array::adopt(View(*owner), owner);
  CHECK(owner.use_count() == 2 && adopted.data() == owner->data());
}

int main() {
  check_views();
  check_arrays();
}
