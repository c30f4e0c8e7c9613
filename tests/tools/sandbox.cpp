#include "tests/tools/sandbox.h"

#include <sys/wait.h>

#include <algorithm>
#include <cstdlib>
#include <fstream>
#include <iterator>

namespace tegula::tools {

namespace fs = std::filesystem;

void Sandbox::SetUp() {
  previous_ = fs::current_path();
  std::string root = fs::temp_directory_path() / "tegula-test-XXXXXX";
  ASSERT_NE(mkdtemp(root.data()), nullptr);
  root_ = root;
  fs::create_directory(root_ / "work");
  fs::current_path(root_ / "work");
  setenv("TEGULA_CACHE_DIR", (root_ / "cache").c_str(), 1);
}

void Sandbox::TearDown() {
  fs::current_path(previous_);
  fs::remove_all(root_);
}

void Sandbox::put(const std::string& name, std::string_view bytes) { std::ofstream(name, std::ios::binary) << bytes; }

std::string Sandbox::get(const std::string& name) {
  std::ifstream file(name, std::ios::binary);
  EXPECT_TRUE(file) << name << " does not exist";
  return {std::istreambuf_iterator<char>(file), {}};
}

std::set<std::string> Sandbox::files() {
  std::set<std::string> names;
  for (const fs::directory_entry& entry : fs::directory_iterator(".")) names.insert(entry.path().filename());
  return names;
}

InputFile Sandbox::open(std::string_view bytes) {
  put("sample", bytes);
  return InputFile("sample");
}

Outcome Sandbox::shell(std::string_view line) {
  setenv("TEGULA_PROGRAM", TEGULA_PROGRAM, 0);
  const std::string script =
      sformat(R"(tegula() {{ "$TEGULA_PROGRAM" "$@"; }}; ({}) </dev/null >../out 2>../err)", line);
  const int status = std::system(script.c_str());
  return {WEXITSTATUS(status), get("../out"), get("../err")};
}

void Sandbox::expect_refusal(std::string_view line, int code, std::string_view words) {
  SCOPED_TRACE(line);
  const Outcome outcome = shell(line);
  EXPECT_EQ(outcome.code, code);
  EXPECT_EQ(outcome.out, "");
  EXPECT_THAT(outcome.err, StartsWith("tegula: "));
  EXPECT_THAT(outcome.err, HasSubstr(std::string(words)));
  EXPECT_EQ(std::ranges::count(outcome.err, '\n'), 1) << outcome.err;
}

std::string error_of(const std::function<void()>& action) {
  try {
    action();
  } catch (const Error& error) {
    return error.what();
  }
  return "nothing was thrown";
}

}  // namespace tegula::tools
