#include "tests/dsl/python/reader_support.h"

#include <fstream>

#include "dsl/python/reader.h"

namespace tegula::test {

std::string value_after(const std::string& code, const std::string& expression) {
  const std::string source = code + "\nimport triton\n@triton.jit\ndef k(A=repr(" + expression + ")): pass\n";
  const auto machine = [] { return python::Machine{"NVIDIA A100", 80, 108, 1 << 30, 163 << 10}; };
  const detail::Definition definition = python::read_kernel({"test.py", source, {}, {}, machine}, "k");
  return definition.unread.empty() ? definition.defaults["A"].as<std::string>() : definition.unread;
}

std::vector<int> results_of(const Kernel& kernel, int count, std::vector<NamedArgument> arguments) {
  const Array out(std::vector<int>(count, -1));
  arguments.push_back("out"_a = out);
  kernel[1](arguments);
  return out.to_vector<int>();
}

std::vector<int> results_of(const std::string& source, int count, std::vector<NamedArgument> arguments) {
  return results_of(load_source(imports + source, "k"), count, std::move(arguments));
}

void InFolder::SetUp() {
  std::string pattern = std::filesystem::temp_directory_path() / "tegula-reader-XXXXXX";
  ASSERT_NE(mkdtemp(pattern.data()), nullptr);
  root = pattern;
}

std::string InFolder::put(const std::string& name, const std::string& text) const {
  const std::filesystem::path path = root / name;
  std::filesystem::create_directories(path.parent_path());
  std::ofstream(path, std::ios::binary) << text;
  return path;
}

}  // namespace tegula::test
