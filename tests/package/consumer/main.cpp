// A user's program: a tuned kernel, one that ships, and exceptions in both directions.
#include <tegula/tegula.h>

#include <iostream>
#include <numeric>

namespace tl = tegula::language;
using namespace tegula::literals;
using tl::Tensor;

struct Mine {};

TL_KERNEL(row_sums, Tensor x, Tensor out, Tensor width, int BLOCK) {
  if (BLOCK == 0) throw Mine();
  auto row = tl::program_id(0);
  Tensor total = 0;
  for (auto first : tl::range(0, width, BLOCK)) {
    auto col = first + tl::arange(0, BLOCK);
    total += tl::sum(tl::load(x + row * width + col, col < width, 0));
  }
  tl::store(out + row, total);
}

int main() {
  int tunings = 0;
  tegula::on_event([&](const tegula::Event& event) { tunings += event.kind == tegula::Event::Kind::tuned; });
  std::vector<int> numbers(3000);
  std::iota(numbers.begin(), numbers.end(), 0);
  const tegula::Array x(numbers), out(tl::int32, {3});
  row_sums.autotune({.configs = {{"BLOCK"_a = 256}, {"BLOCK"_a = 1024}}, .key = {"width"}})[3](x, out, 1000);
  tegula::on_event(nullptr);
  std::cout << "sums:";
  for (const int sum : out.to_vector<int>()) std::cout << ' ' << sum;

  const tegula::Array counts(tl::int64, {256});
  tegula::kernels::histogram(tegula::Array(std::vector<std::uint8_t>(5, 7)), counts);
  std::cout << "\nsevens: " << counts.to_vector<std::int64_t>()[7] << '\n';
  std::cout << "half: " << static_cast<float>(tegula::Float16(2049)) << '\n';

  try {
    row_sums[3](x, out, 1000, 3);
  } catch (const tegula::Error&) {
    std::cout << "caught: the error of a kernel\n";
  }
  try {
    row_sums[3](x, out, 1000, 0);
  } catch (const Mine&) {
    std::cout << "caught: its own exception\n";
  }
  std::cout << "tuned: " << tunings << '\n';
}
