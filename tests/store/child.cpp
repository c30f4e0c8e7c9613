#include "tests/store/child.h"

#include <tegula/bundle.h>
#include <tegula/events.h>

#include <iostream>
#include <sstream>

#include "tests/runtime/common.h"
#include "tests/store/scratch.h"

namespace tegula::test {
namespace {

constexpr const char* steps_variable = "TEGULA_TEST_STEPS";

/// Adds 2, under the name and signature of the one that adds 1.
namespace twin {
TL_KERNEL(add_one, Tensor from, Tensor to, Tensor n, int BLOCK) {
  const auto i = tl::program_id(0) * BLOCK + tl::arange(0, BLOCK);
  tl::store(to + i, tl::load(from + i, i < n) + 2, i < n);
}
}  // namespace twin

Kernel from_file(const std::string& name) { return load(fs::absolute("kernels.py"), name); }

void add(const std::string& kernel, int n, int skip) {
  const Array from(counting(skip + n + 1)), to = Array::zeros(int32, {skip + n + 1});
  const View x = from.slice(skip, n), y = to.slice(skip, n);
  if (kernel == "tall") {
    from_file(kernel)[{1, n}](x, y, "num_warps"_a = 1);
  } else if (kernel == "tuned") {
    from_file(kernel)[by_block](x, y, n);
  } else {
    (kernel == "cpp" ? add_one : kernel == "twin" ? twin::add_one : from_file(kernel))[by_block](x, y, n, 512);
  }
  const std::vector<int> got = to.to_vector<int>();
  std::vector<int> expected(got.size());
  std::iota(expected.begin() + skip, expected.end() - 1, got[skip]);
  if (got != expected) throw Error("the elements differ from each other");
  std::cout << "added " << got[skip] - skip << "\n";
}

void dot() {
  const Array ones(std::vector(16 * 16, Float16(1))), out(float32, {16 * 16});
  from_file("dot")[1](ones, out, "num_warps"_a = 1);
  const std::vector<float> got = out.to_vector<float>();
  if (got != std::vector(got.size(), got[0])) throw Error("the elements differ from each other");
  std::cout << "dot " << got[0] << "\n";
}

void launch_on_raw_pointers() {
  const Array x(counting(32), Device::cuda());
  add_one[1](static_cast<int*>(x.data()), static_cast<int*>(x.data()), 32, 32);
}

void run(const std::string& step) {
  std::istringstream words(step);
  std::string verb, path;
  if (!(words >> verb)) return;
  if (const std::size_t equals = verb.find('='); equals != std::string::npos) {
    setenv(verb.substr(0, equals).c_str(), &verb[equals + 1], 1);
  } else if (verb == "pack" && words >> path) {
    save_bundle(path);
  } else if (verb == "load" && words >> path) {
    load_bundle(path);
  } else if (verb == "embed" && words >> path) {
    const std::string misaligned = " " + read_file(path);
    load_bundle(std::as_bytes(std::span(misaligned)).subspan(1));
  } else if (verb == "dot") {
    dot();
  } else if (verb == "raw") {
    launch_on_raw_pointers();
  } else {
    int n = 0, skip = 0;
    words >> n >> skip;
    add(verb, n, skip);
  }
}

void print(const Event& event) {
  constexpr const char* kinds[] = {"compiling", "compiled", "loaded", "tuning", "tuned", "recalled", "warning"};
  std::cout << kinds[static_cast<int>(event.kind)] << " " << event.kernel << " " << event.detail << "\n";
}

int run_all(const char* steps) try {
  for (const char* for_tests : {"TEGULA_DEVICE", "TEGULA_CACHE_MB", "TEGULA_EMULATOR_SOURCES"}) unsetenv(for_tests);
  on_event(print);
  std::istringstream list(steps);
  for (std::string step; std::getline(list, step, ';');) run(step);
  return 0;
} catch (const Error& error) {
  std::cout << "error: " << error.what() << "\n";
  return 1;
}

/// GoogleTest sets it up before the first test.
class Job : public testing::Environment {
  void SetUp() override {
    if (const char* steps = std::getenv(steps_variable)) std::exit(run_all(steps));
  }
};

[[maybe_unused]] const auto* const job = testing::AddGlobalTestEnvironment(new Job);

std::string for_shell(const std::string& text) {
  std::string word = "'";
  for (const char c : text) word += c == '\'' ? std::string("'\\''") : std::string(1, c);
  return word + "'";
}

std::string command(const std::string& folder, const std::string& steps) {
  return "cd " + for_shell(folder) + " && " + steps_variable + "=" + for_shell(steps) + " exec " +
         for_shell(fs::read_symlink("/proc/self/exe")) + " --gtest_brief=1 2>&1";
}

}  // namespace

int Transcript::count(std::string_view words) const {
  int found = 0;
  std::istringstream lines(text);
  for (std::string line; std::getline(lines, line);) found += (line + " ").starts_with(std::string(words) + " ");
  return found;
}

Child::Child(const std::string& folder, const std::string& steps)
    : output_(popen(command(folder, steps).c_str(), "re"), pclose) {
  if (!output_) throw std::runtime_error("cannot start a process");
}

Transcript Child::wait() {
  std::string text;
  for (int c = std::fgetc(output_.get()); c != EOF; c = std::fgetc(output_.get())) text += static_cast<char>(c);
  return {text, pclose(output_.release()) == 0};
}

}  // namespace tegula::test
