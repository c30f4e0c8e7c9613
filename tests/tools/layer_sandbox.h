#pragma once

#include <algorithm>
#include <map>
#include <random>

#include "tests/tools/sandbox.h"
#include "tools/formats/safetensors.h"

namespace tegula::tools {

using Metadata = std::map<std::string, std::string>;

/// For the commands that take a safetensors file and give another.
class LayerSandbox : public Sandbox {
 protected:
  /// Whole numbers from -2 to 2, which every float type holds.
  template <class T = float>
  HostTensor small_numbers(const Shape& shape) {
    HostTensor tensor = HostTensor::zeros(dtype_of<T>, shape);
    std::ranges::generate(tensor.as<T>(), [&] { return T(static_cast<int>(random_() % 5) - 2); });
    return tensor;
  }

  /// What the command writes for `input`.
  Safetensors run(std::string_view command) {
    const Outcome outcome = shell(line(command));
    EXPECT_EQ(outcome.code, 0) << outcome.err;
    EXPECT_EQ(outcome.out, "");
    messages = outcome.err;
    InputFile file("out");
    return read_safetensors(file);
  }

  void expect_refused(std::string_view command, int code, std::string_view words) {
    put("out", "old");
    expect_refusal(line(command) + " --device cpu", code, words);
    EXPECT_EQ(get("out"), "old");
    EXPECT_EQ(files(), (std::set<std::string>{"in", "out"}));
  }

  Safetensors input;
  /// What the last run said on standard error.
  std::string messages;

 private:
  std::string line(std::string_view command) const {
    OutputFile file("in");
    write_safetensors(file, input);
    file.commit();
    return sformat("tegula {} --in in --out out", command);
  }

  std::minstd_rand random_;
};

}  // namespace tegula::tools
