#pragma once

#include "tests/tools/sandbox.h"
#include "tools/formats/safetensors.h"

namespace tegula::tools {

/// For the commands that take Triton source.
class KernelSandbox : public Sandbox {
 protected:
  /// Writes k.py. The text starts on line 3, after the imports, and its first newline is dropped.
  static void put_source(std::string_view text) {
    put("k.py", sformat("import triton\nimport triton.language as tl{}", text));
  }

  template <class T>
  static HostTensor tensor(const std::vector<T>& values) {
    return HostTensor::copy_of(View(values));
  }

  /// Writes the file "in".
  static void put_input(const Safetensors& contents) {
    OutputFile file("in");
    write_safetensors(file, contents);
    file.commit();
  }

  /// What a line that must succeed prints.
  static std::string output_of(std::string_view line) {
    const Outcome outcome = shell(line);
    EXPECT_EQ(outcome.code, 0) << line << "\n" << outcome.err;
    return outcome.out;
  }
};

}  // namespace tegula::tools
