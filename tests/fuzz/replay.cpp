// Stands in for libFuzzer in an ordinary build: runs a fuzzer once on each file given, or else on its starting inputs.
#include <cstdio>

#include "tests/fuzz/fuzzing.h"

int main(int argc, char** argv) {
  tegula::fuzz::Inputs inputs;
  for (int i = 1; i < argc; ++i) inputs.push_back(tegula::fuzz::read_file(argv[i]));
  if (argc == 1) inputs = tegula::fuzz::starting_inputs();
  for (const std::string& input : inputs) {
    LLVMFuzzerTestOneInput(reinterpret_cast<const std::uint8_t*>(input.data()), input.size());
  }
  std::printf("%zu inputs\n", inputs.size());
  return inputs.empty() ? 1 : 0;
}
