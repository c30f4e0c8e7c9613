#include "tools/replay/replay.h"

#include <tegula/tegula.h>

#include <algorithm>

#include "runtime/tuning/stopwatch.h"
#include "tools/commands/job.h"
#include "tools/replay/recorded_call.h"

namespace tegula::tools {
namespace {

namespace tl = language;
using Verdict = Outcome::Verdict;

constexpr int timed_runs = 9;

TL_KERNEL(fill_uniform, tl::Tensor out, tl::Tensor size, tl::Tensor seed, tl::Tensor low, tl::Tensor high, int BLOCK) {
  const tl::Tensor i = tl::program_id(0).to(int64) * BLOCK + tl::arange(0, BLOCK);
  tl::store(out + i, low + (high - low) * tl::rand(seed, i), i < size);
}

Array make_storage(const Recording& recording, std::size_t index, Device device) {
  const Recording::Storage& storage = recording.storages[index];
  if (!storage.seed) return Array(View(storage.before), device);
  Array bytes = Array::zeros(uint8, {storage.size}, device);
  const auto pointer = std::ranges::find(recording.pointers, index, &Recording::Pointer::storage);
  constexpr int block = 1024;
  const View elements(bytes.data(), pointer->element, {storage.size / pointer->element.itemsize()}, device);
  const auto [seed, low, high] = *storage.seed;
  fill_uniform[elements.size() / block + 1](elements, elements.size(), seed, low, high, block);
  return bytes;
}

/// As tegula-record times Triton: each run starts from the same memory and a cold L2 cache.
double median_milliseconds(Device gpu, llvm::function_ref<void()> launch,
                           const std::vector<std::pair<View, Array>>& originals) {
  const cuda::ScopedContext context(gpu.index());
  const Queue queue{gpu};
  Stopwatch stopwatch(queue);
  std::array<float, timed_runs> times{};
  for (float& time : times) {
    for (const auto& [storage, original] : originals) queue.copy(storage.data(), original.data(), storage.bytes());
    time = stopwatch.time(launch);
  }
  std::ranges::sort(times);
  return times[timed_runs / 2];
}

/// An edit that rounds more coarsely must not widen its own tolerance. But it may be there since the recorded source
/// does not compile, and then there are no rules.
std::optional<Rules> recorded_rules(const Recording& recording, const RecordedCall& call, Device device) try {
  return rules_of(call.trace(read_recorded_kernel(recording, architecture_of(device))));
} catch (const Error&) {
  return std::nullopt;
}

void judge(const Recording& recording, std::span<const Array> storages, const Rules& rules, Outcome& outcome) {
  const Difference difference = compare(recording, storages, rules);
  outcome.verdict = difference.is_tolerable() ? Verdict::same : Verdict::differs;
  outcome.error = difference.error;
  outcome.tolerance = difference.tolerance;
  if (!difference.is_tolerable()) {
    outcome.note = difference.where + (recording.repeats ? "" : ". Triton's own runs differ from each other");
  } else if (std::ranges::none_of(recording.storages, &Recording::Storage::changes)) {
    outcome.note = "the launch changes nothing, so it proves little";
  } else if (const auto* pointer = outcome.error > 0 ? barely_changed(recording, rules) : nullptr) {
    outcome.note = sformat("the launch changes {} by less than its tolerance, so it proves little", pointer->name);
  }
}

}  // namespace

std::string describe(const std::exception& error) {
  return dynamic_cast<const std::bad_alloc*>(&error) ? "out of memory" : error.what();
}

Replay::Replay(std::string path, Device device, const std::optional<std::string>& tree)
    : path_(std::move(path)), device_(device) {
  try {
    const Recording recording = read_recorded_launch(path_);
    name_ = recording.module + "." + recording.kernel;
    const detail::Definition definition = read_recorded_kernel(recording, architecture_of(device), tree);
    const RecordedCall call(recording, device);
    rules_ = rules_of(call.trace(definition));
    if (tree) rules_ = recorded_rules(recording, call, device).value_or(rules_);
    const Kernel kernel(definition);
    kernel[recording.grid].warm_up(call.arguments());
    kernel_ = kernel;
  } catch (const std::exception& error) {
    fault_ = describe(error);
  }
}

Outcome Replay::run() const {
  Outcome outcome{.kernel = name_, .note = fault_};
  try {
    if (kernel_) launch(outcome);
  } catch (const std::exception& error) {
    outcome.verdict = Verdict::fails;
    outcome.note = describe(error);
  }
  return outcome;
}

void Replay::launch(Outcome& outcome) const {
  const Recording recording = read_recording(path_);
  if (recording.is_for_timing()) outcome.verdict = device_.is_cpu() ? Verdict::skipped : Verdict::timed;
  if (outcome.verdict == Verdict::skipped) {
    outcome.note = "it was recorded only for timing, which needs a GPU";
    return;
  }

  const bool is_timed = !device_.is_cpu() && (recording.milliseconds || recording.is_for_timing());
  std::vector<Array> storages;
  std::vector<std::pair<View, Array>> originals;
  for (const Recording::Storage& storage : recording.storages) {
    const View made = storages.emplace_back(make_storage(recording, storages.size(), device_));
    if (is_timed && storage.changes) originals.emplace_back(made, Array(made, device_));
  }
  const RecordedCall call(recording, device_, storages);
  const auto launch_once = [&] { kernel_.value()[recording.grid](call.arguments()); };
  launch_once();
  device_.synchronize();
  if (!recording.is_for_timing()) judge(recording, storages, rules_, outcome);
  if (!is_timed) return;

  outcome.milliseconds = median_milliseconds(device_, launch_once, originals);
  outcome.triton_milliseconds = recording.milliseconds.value_or(0);
  if (outcome.note.empty() && recording.milliseconds && recording.device != device_.properties().name) {
    outcome.note = sformat("Triton's time is from another GPU: {}", recording.device);
  }
}

}  // namespace tegula::tools
