#include <algorithm>
#include <array>

#include "dsl/python/reader.h"
#include "tools/commands/kernel_call.h"

namespace tegula::tools {
namespace {

Grid evaluate_grid(const std::vector<std::string>& texts, const Arguments& arguments) {
  std::array<std::int64_t, 3> lengths{1, 1, 1};
  for (std::size_t axis = 0; axis < texts.size(); ++axis) {
    try {
      lengths.at(axis) = python::evaluate_text(texts[axis], &arguments).as<std::int64_t>();
    } catch (const Error& error) {
      fail("the grid's length '{}': {}", texts[axis], error.what());
    }
  }
  return {lengths[0], lengths[1], lengths[2]};
}

/// The kernel, tuned as the options ask.
Kernel retuned(const Kernel& kernel, const RunOptions& options) {
  if (options.bucketed.empty() && !options.tolerance) return kernel;
  Tuning tuning = kernel.tuning();
  if (std::ranges::all_of(tuning.configs, [](const Config& config) { return config.entries.empty(); })) {
    fail("{} has no @triton.autotune, so {} does not apply", options.kernel,
         options.tolerance ? "--check" : "--bucket");
  }
  tuning.bucketed.insert(tuning.bucketed.end(), options.bucketed.begin(), options.bucketed.end());
  if (options.tolerance) tuning.check = options.tolerance;
  return kernel.autotune(std::move(tuning));
}

/// The config, with the values that the command line pinned.
Config as_launched(Config config, const KernelWords& words) {
  for (Config::Entry& entry : config.entries) {
    const auto given = words.values.find(entry.name);
    if (given == words.values.end()) continue;
    if (const auto* pinned = std::get_if<Const>(&given->second)) entry.value = *pinned;
  }
  return config;
}

}  // namespace

void run_kernel(const RunOptions& options) {
  const KernelWords words(options);
  for (const auto& [name, given] : words.values) {
    if (!std::holds_alternative<PointerTo>(given)) continue;
    throw WrongCall(sformat("{} needs memory to point to: give it in --in, or as @file.npy", name));
  }
  std::optional<OutputFile> out;
  if (options.out) out.emplace(*options.out);
  Job job(options.job);
  KernelCall call(options, words, job.device(), architecture_of(job.device()));
  const Kernel kernel = retuned(call.kernel(), options);

  // The grid that is asked for last is the one that ran. A timed launch reuses it, so that its time is the kernel's.
  Grid last = 0;
  std::optional<Config> chosen;
  const auto grid = [&](const Arguments& all) { return chosen ? last : last = evaluate_grid(words.grid, all); };
  job.run([&] { chosen = kernel[grid](call.arguments()); }, [&] { call.restore(); });

  if (out) {
    write_safetensors(*out, call.fetch_results());
    out->commit();
  }
  call.tell_of_unused();
  if (chosen && !chosen->entries.empty()) tell(sformat("config: {}", as_launched(*chosen, words)));
  job.report_time();
}

}  // namespace tegula::tools
