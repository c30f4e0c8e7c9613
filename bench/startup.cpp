// From the start of a process to its first matrix product, against a process that merely creates a context.
// The program runs itself again for each, and never opens the driver in the parent, where that would help the children.
#include <sys/wait.h>
#include <unistd.h>

#include <cstdio>
#include <filesystem>
#include <fstream>

#include "measuring.h"
#include "startup_child.h"

namespace bench {
namespace {

namespace fs = std::filesystem;

/// A temporary folder, for the cache, the bundle and the children's times.
class Folder {
 public:
  Folder() {
    if (!mkdtemp(path_.data())) throw std::runtime_error("cannot make the folder " + path_);
  }
  Folder(const Folder&) = delete;
  Folder& operator=(const Folder&) = delete;
  ~Folder() {
    std::error_code ignored;
    fs::remove_all(path_, ignored);
  }

  std::string operator/(const char* name) const { return path_ + '/' + name; }

 private:
  std::string path_ = fs::absolute(fs::temp_directory_path() / "tegula-startup-XXXXXX");
};

struct Phase {
  std::string name;
  /// For each run, the milliseconds from just before exec to the end of the phase.
  std::vector<double> ends{};
};

/// One kind of child, and its times so far.
struct Row {
  const char* name;
  const char* task;
  bool from_bundle = false;
  std::vector<Phase> phases{};
};

[[noreturn]] void become_child(const Row& row, int size, const Folder& folder) {
  start_cold();
  unsetenv("TEGULA_DEVICE");
  setenv("TEGULA_CACHE_DIR", (folder / "cache").c_str(), 1);
  if (row.from_bundle) {
    setenv("TEGULA_BUNDLE", (folder / "bundle").c_str(), 1);
    setenv("TEGULA_NVRTC", (folder / "absent").c_str(), 1);
  } else {
    unsetenv("TEGULA_CACHE_MB");
  }
  if (std::freopen((folder / "times").c_str(), "w", stdout)) {
    std::printf("%.3f\n", milliseconds_now());
    std::fflush(stdout);
    execl("/proc/self/exe", "startup", "--child", row.task, std::to_string(size).c_str(), (folder / "bundle").c_str(),
          nullptr);
  }
  std::perror("starting a child");
  _exit(1);
}

void run_once(Row& row, int size, const Folder& folder) {
  const pid_t child = fork();
  if (child == 0) become_child(row, size, folder);
  int status = 0;
  if (child < 0 || waitpid(child, &status, 0) < 0 || status != 0) {
    throw std::runtime_error(std::string("a child failed: ") + row.name);
  }
  std::ifstream times(folder / "times");
  double start = 0, end = 0;
  std::string name;
  times >> start;
  for (std::size_t i = 0; std::getline(times >> end >> std::ws, name); ++i) {
    if (i == row.phases.size()) row.phases.push_back({name});
    row.phases[i].ends.push_back(end - start);
  }
}

void print_phases(const Row& row) {
  std::vector<double> before(row.phases[0].ends.size());
  for (const Phase& phase : row.phases) {
    std::ranges::transform(phase.ends, before, before.begin(), std::minus());
    std::printf("  %-30s%10.1f\n", phase.name.c_str(), median(before));
    before = phase.ends;
  }
}

void run(int runs, int size, bool with_phases) {
  const Folder folder;
  Row warming{"warming the cache", "warm"};
  run_once(warming, size, folder);

  std::vector<Row> rows = {{"a context alone", "context"},
                           {"C++, warm cache", "c++"},
                           {"C++, bundle, no NVRTC", "c++", true},
                           {"Triton source, warm cache", "triton"},
                           {"Triton source, bundle, no NVRTC", "triton", true}};
  for (int turn = 0; turn < runs; ++turn) {
    for (Row& row : rows) run_once(row, size, folder);
  }

  std::printf("Milliseconds from exec to an fp16 product of %d cubed, over %d runs\n", size, runs);
  std::printf("%-32s%10s%10s%10s%10s\n", "", "median", "least", "greatest", "added");
  const double baseline = median(rows[0].phases.back().ends);
  for (const Row& row : rows) {
    const std::vector<double>& totals = row.phases.back().ends;
    const auto [least, greatest] = std::ranges::minmax(totals);
    std::printf("%-32s%10.1f%10.1f%10.1f%10.1f\n", row.name, median(totals), least, greatest,
                median(totals) - baseline);
    if (with_phases) print_phases(row);
  }
}

}  // namespace
}  // namespace bench

int main(int argc, char** argv) try {
  if (argc == 5 && std::string_view(argv[1]) == "--child") {
    bench::run_child(argv[2], std::stoi(argv[3]), argv[4]);
    return 0;
  }
  bench::Words words(argc, argv);
  const int runs = words.take_count("--runs", 15);
  const int size = words.take_count("--size", 1024);
  const bool with_phases = words.take_flag("--phases");
  words.expect_no_more("startup [--runs N] [--size N] [--phases]");
  bench::run(runs, size, with_phases);
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
