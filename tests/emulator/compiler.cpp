#include "tests/emulator/compiler.h"

#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <mutex>
#include <set>
#include <stdexcept>

#include "tests/emulator/failure.h"
#include "tests/emulator/files.h"

namespace tegula::emulator {
namespace {

namespace fs = std::filesystem;

// The prelude tells barriers apart by their return addresses, which optimisation would merge and duplicate.
constexpr std::string_view flags =
    "-std=c++17 -O0 -w -pipe -shared -fPIC -nostdlib -fvisibility=hidden -ffp-contract=off -fno-exceptions "
    "-fno-asynchronous-unwind-tables -fno-stack-protector "
    "-fsanitize=signed-integer-overflow,integer-divide-by-zero,shift-exponent,float-cast-overflow";

std::size_t hash(std::string_view text) { return std::hash<std::string_view>()(text); }

/// A name beside `path` that no other thread or process uses, from which a finished file can be renamed.
fs::path temporary_for(const fs::path& path) {
  static std::atomic<int> count = 0;
  fs::create_directories(path.parent_path());
  return concat(path.string(), ".", getpid(), "-", count++);
}

void write_file(const fs::path& path, std::string_view text) {
  const fs::path temporary = temporary_for(path);
  std::ofstream(temporary) << text;
  fs::rename(temporary, path);
}

std::string quote(const fs::path& path) {
  std::string quoted = "'";
  for (const char c : path.string()) quoted += c == '\'' ? std::string("'\\''") : std::string(1, c);
  return quoted + "'";
}

/// All that an object depends on but its source.
const std::string& toolchain() {
  // Unlike a static's own guard, this is seen by ThreadSanitizer in a program that loads the emulator.
  static std::once_flag once;
  static std::string* description;
  std::call_once(once, [] {
    description = new std::string(concat(TEGULA_HOST_COMPILER, flags));
    const fs::directory_iterator headers(TEGULA_STAND_IN_PRELUDE);
    for (const fs::path& header : std::set<fs::path>(begin(headers), end(headers))) *description += read_file(header);
  });
  return *description;
}

/// Blanks the real prelude, keeping the numbers of the lines after it.
std::string without_prelude(std::string_view source) {
  constexpr std::string_view closing = "\n}  // namespace tl";
  const std::size_t first = source.find("namespace tl {\n");
  if (first == std::string_view::npos) return std::string(source);
  const std::size_t last = source.find(closing, first);
  if (last == std::string_view::npos) throw std::runtime_error("the prelude's namespace is never closed");
  const std::string blank_lines(std::ranges::count(source.substr(first, last - first), '\n') + 1, '\n');
  return concat(source.substr(0, first), blank_lines, source.substr(last + closing.size()));
}

struct Heading {
  std::string name;
  int max_threads = 0;
};

Heading read_heading(const std::string& source) {
  const std::size_t start = source.find("__global__");
  char name[256];
  int threads = 0;
  constexpr const char* form = "__global__ void __launch_bounds__(%d%*[^a-zA-Z_]%255[a-zA-Z0-9_]";
  if (start == std::string::npos || std::sscanf(&source[start], form, &threads, name) != 2) {
    throw std::runtime_error("the source has no `__global__ void __launch_bounds__(N) name`");
  }
  return {name, threads};
}

std::string host_source(const std::string& kernel, const Heading& heading) {
  return concat("#include \"prelude.h\"\n#line 1 \"", heading.name, ".cu\"\n", kernel,
                "\nextern \"C\" __attribute__((visibility(\"default\"))) const tl::CompiledKernel "
                "tegula_emulated_kernel = {\"",
                heading.name, "\", ", heading.max_threads, ", ", hash(kernel),
                "ULL, [](const tl::Machine* m, void** p) { tl::run_thread(&::", heading.name, ", m, p); }};\n");
}

void build(const fs::path& source, const fs::path& object) {
  const fs::path output = temporary_for(object);
  const std::string command =
      concat(quote(TEGULA_HOST_COMPILER), " ", flags, " -iquote ", quote(TEGULA_STAND_IN_PRELUDE), " ", quote(source),
             " -o ", quote(output), " 2>&1");
  FILE* messages = popen(command.c_str(), "re");
  if (!messages) throw std::runtime_error("cannot start the host's compiler");
  std::string log;
  for (int c = std::fgetc(messages); c != EOF; c = std::fgetc(messages)) log += static_cast<char>(c);
  if (pclose(messages) != 0) throw std::runtime_error(concat("the emulator cannot build ", source, ":\n", log));
  fs::rename(output, object);
}

}  // namespace

std::string compile(std::string_view source, int architecture) {
  const std::string kernel = without_prelude(source);
  const Heading heading = read_heading(kernel);
  if (const char* folder = std::getenv("TEGULA_EMULATOR_SOURCES")) {
    write_file(fs::path(folder) / concat(heading.name, "-", std::hex, hash(source), ".cu"), source);
  }

  const std::string text = host_source(kernel, heading);
  const std::string stem = concat(TEGULA_EMULATOR_CACHE, "/", heading.name, "-", std::hex, hash(toolchain() + text));
  if (!fs::exists(stem + ".so")) {
    write_file(stem + ".cpp", text);
    build(stem + ".cpp", stem + ".so");
  }
  return concat(cubin_magic, architecture, ":", stem, ".so", '\0');
}

}  // namespace tegula::emulator
