#include "tests/fuzz/fuzzing.h"

#include <cstdlib>
#include <fstream>
#include <iterator>

#include "dsl/support/format.h"

namespace tegula::fuzz {
namespace {

namespace fs = std::filesystem;

std::vector<std::function<Inputs()>>& makers() {
  static std::vector<std::function<Inputs()>> all;
  return all;
}

struct ScratchFolder {
  ScratchFolder() { ensure(mkdtemp(path.data()), "a fuzzer needs a temporary folder"); }
  ~ScratchFolder() { fs::remove_all(path); }

  std::string path = fs::temp_directory_path() / "tegula-fuzz-XXXXXX";
};

}  // namespace

MadeInputs::MadeInputs(std::function<Inputs()> make) { makers().push_back(std::move(make)); }

Inputs starting_inputs() {
  Inputs inputs;
  for (const auto& make : makers()) {
    for (std::string& input : make()) inputs.push_back(std::move(input));
  }
  std::ifstream list(fs::canonical("/proc/self/exe").concat(".inputs"));
  for (std::string path; std::getline(list, path);) {
    if (fs::is_directory(path)) {
      for (const auto& entry : fs::recursive_directory_iterator(path)) {
        if (entry.is_regular_file()) inputs.push_back(read_file(entry));
      }
    } else if (!path.empty()) {
      inputs.push_back(read_file(path));
    }
  }
  return inputs;
}

std::string scratch_path(const std::string& name) {
  static const ScratchFolder folder;
  return folder.path + "/" + name;
}

std::string write_file(const std::string& name, std::string_view bytes) {
  const fs::path path = scratch_path(name);
  fs::create_directories(path.parent_path());
  fs::remove(path);  // to truncate it would wait for the disk
  std::ofstream(path, std::ios::binary) << bytes;
  return path;
}

std::string read_file(const fs::path& path) {
  std::ifstream file(path, std::ios::binary);
  ensure(file.is_open(), sformat("{} can be read", path.string()));
  return {std::istreambuf_iterator<char>(file), {}};
}

}  // namespace tegula::fuzz

/// libFuzzer calls this first. The starting inputs go into the corpus, which is the first folder among its arguments.
extern "C" int LLVMFuzzerInitialize(int* count, char*** arguments) {
  for (int i = 1; i < *count; ++i) {
    const std::filesystem::path corpus = (*arguments)[i];
    if (!std::filesystem::is_directory(corpus)) continue;
    for (const std::string& input : tegula::fuzz::starting_inputs()) {
      std::ofstream(corpus / tegula::sformat("start-{:016x}", std::hash<std::string>()(input))) << input;
    }
    break;
  }
  return 0;
}
