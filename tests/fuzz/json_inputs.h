// For the formats that are JSON and then data. An input is the JSON, a zero byte and the data, and the fuzzer adds the
// lengths and checksums that a mutation would spoil. A fuzzer that uses this also gets mutations of whole JSON values.
#pragma once

#include "tests/fuzz/fuzzing.h"

namespace tegula::fuzz {

struct JsonInput {
  explicit JsonInput(std::string_view input);

  /// Each is the input itself, unless that starts as a JSON object does. So the lengths are fuzzed too.
  std::string as_safetensors() const;
  std::string as_archive() const;

  std::string_view whole, json, data;
};

/// The input that stands for an archive.
std::string from_archive(std::string_view file);

}  // namespace tegula::fuzz
