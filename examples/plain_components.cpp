// Runs the kernels of plain_components.h: prints the label of each pixel of a mask.
#include "plain_components.h"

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
  examples::plain::connected_components(mask, labels, sizes);

  int printed = 0;
  for (const int label : labels.to_vector<int>()) std::cout << label << (++printed % width == 0 ? " \n" : " ");
} catch (const tegula::Error& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
