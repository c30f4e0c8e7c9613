#include "dsl/python/checking/check.h"

#include <llvm/ADT/SmallVector.h>
#include <llvm/ADT/StringRef.h>

#include <algorithm>
#include <filesystem>
#include <set>

#include "runtime/machine.h"
#include "tools/commands/commands.h"

namespace tegula::tools {
namespace {

namespace fs = std::filesystem;

struct Finding {
  /// FILE.py:KERNEL.
  std::string name;
  python::Roles::Candidate candidate;
  python::Verdict verdict;
};

std::string indented(llvm::StringRef text) {
  llvm::SmallVector<llvm::StringRef> lines;
  text.split(lines, '\n');
  return joined(
      lines, [](llvm::StringRef line) { return sformat("    {}\n", line.str()); }, "");
}

/// A line for each kernel, with the usable ones first and the unusable ones last.
std::string describe(const std::vector<Finding>& kernels) {
  std::string usable, in_need, stopped;
  for (const auto& [name, candidate, verdict] : kernels) {
    if (!verdict.obstacle.empty()) {
      stopped += sformat("{}: not usable\n{}", name, indented(verdict.obstacle));
    } else if (!verdict.needs.empty()) {
      in_need += sformat("{}: usable if the caller supplies {}\n", name,
                         joined(verdict.needs, std::mem_fn(&python::Need::what)));
      for (const python::Need& need : verdict.needs) in_need += indented(need.why);
    } else {
      usable += name + ": usable\n";
    }
  }
  std::string text;
  for (const std::string& group : {usable, in_need, stopped}) text += group.empty() ? "" : group + "\n";
  return text;
}

class Checker {
 public:
  explicit Checker(const CheckOptions& options) : options_(options) {}

  /// Follows links, but takes no file or folder twice.
  void visit(const fs::path& path) {
    std::error_code error;
    const fs::path real = fs::canonical(path, error);
    if (!error && !visited_.insert(real).second) return;
    if (!fs::is_directory(path, error)) return check_file(path);

    std::set<fs::path> entries;
    for (fs::directory_iterator entry(path, error), end; !error && entry != end; entry.increment(error)) {
      if (may_hold_source(*entry)) entries.insert(path == "." ? entry->path().filename() : entry->path());
    }
    if (error) note_unread(sformat("cannot read {}: {}", path.string(), error.message()));
    for (const fs::path& entry : entries) visit(entry);
  }

  /// Says whether all is well.
  bool report() {
    std::erase_if(findings_, [&](const Finding& each) { return !roles_.is_kernel(each.candidate); });
    const auto usable =
        std::ranges::count_if(findings_, [](const Finding& each) { return each.verdict.obstacle.empty(); });
    if (findings_.empty() && unread_ == 0)
      tell(sformat("there is no @triton.jit kernel in {}", joined(options_.paths)));
    if (unread_ > 0)
      tell(sformat("the count leaves out {} that could not be read",
                   unread_ == 1 ? "one path" : sformat("{} paths", unread_)));
    print(sformat("{}{} of {} kernels usable\n", describe(findings_), usable, findings_.size()));
    return unread_ == 0 && usable > 0 && usable == std::ssize(findings_);
  }

 private:
  static bool may_hold_source(const fs::directory_entry& entry) {
    std::error_code ignored;
    if (entry.is_directory(ignored)) return !entry.path().filename().string().starts_with('.');
    // Opening a pipe would wait for ever.
    return entry.path().extension() == ".py" && !entry.is_other(ignored);
  }

  void check_file(const std::string& path) {
    try {
      const auto machine = [asked = options_.architecture] { return describe_machine(asked); };
      const auto file = python::open_input({path, std::nullopt, {}, options_.search_path, machine});
      const python::Evaluator::Use use(*file);
      const std::vector<python::JitFunction> functions = python::jit_functions(file->importer.main());
      const std::vector<python::Roles::Candidate> candidates = roles_.note(file->importer.main(), functions);
      const auto accept = [](detail::Definition definition) { const Kernel kernel(std::move(definition)); };
      for (std::size_t i = 0; i < functions.size(); ++i) {
        findings_.push_back({path + ":" + functions[i].name, candidates[i], check_kernel(file, functions[i], accept)});
      }
    } catch (const Error& fault) {
      note_unread(fault.what());
    }
  }

  void note_unread(std::string_view why) {
    tell(why);
    ++unread_;
  }

  const CheckOptions& options_;
  std::set<fs::path> visited_;
  python::Roles roles_;
  std::vector<Finding> findings_;
  int unread_ = 0;
};

}  // namespace

bool check(const CheckOptions& options) {
  for (const std::string& path : options.paths) {
    std::error_code error;
    if (!fs::exists(fs::status(path, error))) fail("cannot read {}: {}", path, error.message());
  }
  for (const std::string& folder : options.search_path) {
    std::error_code ignored;
    if (!fs::is_directory(folder, ignored)) fail("cannot import from {}: it is not a folder", folder);
  }
  Checker checker(options);
  for (const std::string& path : options.paths) checker.visit(path);
  return checker.report();
}

}  // namespace tegula::tools
