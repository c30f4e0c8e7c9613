// Calls a kernel that ships with Tegula, on a stream: prints each pixel of a mask as the size of its component.
#include <tegula/tegula.h>

#include <iostream>

int main() try {
  const int height = 3;
  const int width = 6;
  const std::vector<std::uint8_t> pixels = {1, 1, 0, 0, 2, 2,  //
                                            0, 0, 1, 0, 1, 2,  //
                                            1, 0, 0, 0, 2, 0};
  const tegula::Array mask(tegula::View(pixels).reshape({height, width}));
  const tegula::Array labels(tegula::int32, {height, width});
  const tegula::Array sizes(tegula::int32, {height, width});

  const tegula::Stream stream(mask.device());
  tegula::kernels::connected_components(mask, labels, sizes, {.stream = stream});
  stream.synchronize();

  int printed = 0;
  for (const int size : sizes.to_vector<int>()) std::cout << size << (++printed % width == 0 ? "\n" : "");
} catch (const tegula::Error& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
