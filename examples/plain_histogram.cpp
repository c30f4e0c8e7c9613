// Runs the kernel of plain_histogram.h: counts the letters of a word.
#include "plain_histogram.h"

#include <iostream>
#include <string_view>

int main() try {
  const std::string_view word = "abracadabra";
  const tegula::Array bytes(std::vector<std::uint8_t>(word.begin(), word.end()));
  const tegula::Array counts(tegula::int64, {256});
  examples::plain::histogram(bytes, counts);

  const std::vector<std::int64_t> got = counts.to_vector<std::int64_t>();
  for (int value = 0; value < 256; ++value) {
    if (got[value] != 0) std::cout << static_cast<char>(value) << got[value] << ' ';
  }
  std::cout << '\n';
} catch (const tegula::Error& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
