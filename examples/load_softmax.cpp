// Runs a kernel from a Triton source file, with the file's own heuristic. Give it the path of load_softmax.py.
#include <tegula/tegula.h>

#include <cmath>
#include <iostream>

int main(int argc, char** argv) try {
  const auto softmax = tegula::load(argc > 1 ? argv[1] : "examples/load_softmax.py", "softmax_rows");

  std::vector<float> scores;
  for (const float odds : {1.0F, 2.0F, 5.0F, 4.0F, 4.0F, 8.0F}) scores.push_back(std::log(odds));
  const tegula::Array x(scores);
  const tegula::Array out(tegula::float32, {2, 3});
  softmax[2](x, out, 3);

  std::cout << "eighths:";
  for (const float share : out.to_vector<float>()) std::cout << ' ' << std::lround(8 * share);
  std::cout << '\n';
} catch (const tegula::Error& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
