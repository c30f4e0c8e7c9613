#include "dsl/python/checking/check.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/SmallVector.h>
#include <llvm/ADT/StringRef.h>

#include <algorithm>
#include <filesystem>

#include "runtime/machine.h"
#include "runtime/parallel.h"
#include "tools/commands/commands.h"
#include "tools/commands/sources.h"

namespace tegula::tools {
namespace {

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

/// What one file holds.
struct Sheet {
  std::vector<Finding> findings;
  python::Roles roles;
  /// Why it could not be read, if it could not.
  std::string fault;
};

Sheet check_file(const std::string& path, const CheckOptions& options) {
  const auto machine = machine_for(options.architecture);
  const auto accept = [](detail::Definition definition) { const Kernel kernel(std::move(definition)); };
  Sheet sheet;
  try {
    const auto file = python::open_input({path, std::nullopt, {}, options.search_path, machine});
    const python::Evaluator::Use use(*file);
    const std::vector<python::JitFunction> functions = python::jit_functions(file->importer.main());
    const std::vector<python::Roles::Candidate> candidates = sheet.roles.note(file->importer.main(), functions);
    for (const auto& [function, candidate] : llvm::zip(functions, candidates)) {
      if (candidate.gives_result && !candidate.is_tuned) continue;  // a helper, whatever other files do
      sheet.findings.push_back({path + ":" + function.name, candidate, check_kernel(file, function, accept)});
    }
  } catch (const Error& fault) {
    sheet.fault = fault.what();
  }
  return sheet;
}

}  // namespace

bool check(const CheckOptions& options) {
  for (const std::string& folder : options.search_path) {
    std::error_code ignored;
    if (!std::filesystem::is_directory(folder, ignored)) fail("cannot import from {}: it is not a folder", folder);
  }
  const Sources sources = find_sources(options.paths);
  // Each file has an evaluator of its own, as it has when a kernel is loaded.
  std::vector<Sheet> sheets(sources.files.size());
  in_parallel(sheets.size(), [&](std::size_t i) { sheets[i] = check_file(sources.files[i], options); });

  python::Roles roles;
  std::vector<Finding> kernels;
  std::vector<std::string> faults = sources.faults;
  for (Sheet& sheet : sheets) {
    if (!sheet.fault.empty()) faults.push_back(sheet.fault);
    roles.merge(std::move(sheet.roles));
    std::ranges::move(sheet.findings, std::back_inserter(kernels));
  }
  std::erase_if(kernels, [&](const Finding& each) { return !roles.is_kernel(each.candidate); });

  std::ranges::for_each(faults, tell);
  if (kernels.empty() && faults.empty()) tell(sformat("there is no @triton.jit kernel in {}", joined(options.paths)));
  const auto usable = std::ranges::count_if(kernels, [](const Finding& each) { return each.verdict.obstacle.empty(); });
  print(sformat("{}{} of {} kernels usable\n", describe(kernels), usable, kernels.size()));
  return faults.empty() && usable > 0 && usable == std::ssize(kernels);
}

}  // namespace tegula::tools
