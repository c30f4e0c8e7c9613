#include <algorithm>
#include <cmath>
#include <filesystem>

#include "tools/replay/workers.h"

namespace tegula::tools {
namespace {

namespace fs = std::filesystem;
using Verdict = Outcome::Verdict;

std::vector<std::string> find_recordings(const std::string& path) {
  std::error_code fault;
  if (!fs::is_directory(path, fault)) {
    if (!fs::exists(path, fault)) fail("cannot read {}: there is no such file or folder", path);
    return {path};
  }
  std::vector<std::string> found;
  for (fs::recursive_directory_iterator entry(path, fault), end; !fault && entry != end; entry.increment(fault)) {
    if (entry->path().extension() == recording_extension) found.push_back(entry->path());
  }
  if (fault) fail("cannot read {}: {}", path, fault.message());
  if (found.empty()) fail("{} holds no recording: no file there ends in {}", path, recording_extension);
  std::ranges::sort(found);
  return found;
}

/// Prints a row as soon as it is known, and the totals at the end.
class Table {
 public:
  explicit Table(const std::vector<std::string>& paths) {
    for (const std::string& path : paths) width_ = std::max(width_, name_of(path).size());
  }

  void add(const std::string& path, const Outcome& outcome) {
    constexpr const char* verdicts[] = {"same", "DIFFERS", "FAILS", "timed", "skipped"};
    if (rows_++ == 0) print_row({"launch", "result", "error", "allowed", "ms", "Triton ms", "ratio"});
    const bool is_compared = outcome.verdict == Verdict::same || outcome.verdict == Verdict::differs;
    const double ratio = outcome.triton_milliseconds > 0 ? outcome.milliseconds / outcome.triton_milliseconds : 0;
    const auto cell = [](const char* pattern, double value) { return value > 0 ? sformat(pattern, value) : "-"; };
    print_row({name_of(path), verdicts[static_cast<int>(outcome.verdict)],
               is_compared ? sformat("{:.2g}", outcome.error) : "-", cell("{:g}", outcome.tolerance),
               cell("{:.4f}", outcome.milliseconds), cell("{:.4f}", outcome.triton_milliseconds),
               cell("{:.2f}", ratio)});
    if (!outcome.note.empty()) print_note(outcome.note);

    if (ratio > 0) ratios_.push_back(ratio);
    if (!is_compared && outcome.verdict != Verdict::fails) return;
    const bool is_same = outcome.verdict == Verdict::same;
    ++judged_;
    same_ += is_same ? 1 : 0;
    kernels_.emplace(outcome.kernel.empty() ? path : outcome.kernel, true).first->second &= is_same;
  }

  void print_totals() const {
    if (!ratios_.empty()) {
      double logarithms = 0;
      for (const double ratio : ratios_) logarithms += std::log(ratio);
      print(sformat("Tegula's time over Triton's, in {} launches: geometric mean {:.3f}, largest {:.2f}\n",
                    ratios_.size(), std::exp(logarithms / static_cast<double>(ratios_.size())),
                    std::ranges::max(ratios_)));
    }
    if (judged_ == 0) return print("No results were compared\n");
    const auto kernels = std::ranges::count_if(kernels_, [](const auto& kernel) { return kernel.second; });
    print(sformat("{} of {} launches give Triton's results ({} of {} kernels)\n", same_, judged_, kernels,
                  kernels_.size()));
  }

  bool is_clean() const { return same_ == judged_; }

 private:
  static std::string name_of(const fs::path& path) {
    return path.extension() == recording_extension ? path.stem() : path.filename();
  }

  void print_row(const std::array<std::string, 7>& cells) const {
    const auto& [name, verdict, error, allowed, time, triton_time, ratio] = cells;
    print(sformat("{:{}}  {:7} {:>8} {:>8} {:>9} {:>10} {:>6}\n", name, width_, verdict, error, allowed, time,
                  triton_time, ratio));
  }

  static void print_note(std::string_view note) {
    std::string indented = "    ";
    for (const char c : note) indented += c == '\n' ? "\n    " : std::string(1, c);
    print(indented + '\n');
  }

  std::size_t width_ = std::string_view("launch").size();
  int rows_ = 0, judged_ = 0, same_ = 0;
  /// Whether all of each kernel's launches gave the same.
  std::map<std::string, bool> kernels_;
  std::vector<double> ratios_;
};

}  // namespace

bool replay(const ReplayOptions& options) {
  std::vector<std::string> paths;
  for (const std::string& path : options.paths) llvm::append_range(paths, find_recordings(path));
  Table table(paths);
  replay_in_workers(paths, options, std::bind_front(&Table::add, &table));
  table.print_totals();
  return table.is_clean();
}

}  // namespace tegula::tools
