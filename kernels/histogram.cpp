// Counts bytes. Each program counts its share of the blocks in scratch memory, and then adds its counts to the totals.
#include <tegula/tegula.h>

#include "checks.h"
#include "configs.h"
#include "workspace.h"

namespace tegula::kernels {
namespace {

namespace tl = language;
using namespace literals;

constexpr int bins = 256;
constexpr int vector_bytes = 16;
/// The table has a column for each lane of a warp, so no two lanes ever meet in a bank of shared memory.
constexpr int columns = 32;
/// So that a program's counts fit 32 bits.
constexpr std::int64_t most_bytes_a_program = 1 << 30;
/// A sum in the workspace has the count in its low bits, and above them how many programs have added to it.
constexpr int arrival_shift = 48;
constexpr std::int64_t one_arrival = std::int64_t{1} << arrival_shift;
/// Atomics on one line of the cache queue up, so the workspace has only a few sums in each.
constexpr int sums_a_line = 4;
constexpr int line_size = 128 / sizeof(std::int64_t);
constexpr int workspace_size = bins / sums_a_line * line_size;

/// The bytes are `head` stray ones, then the aligned `body` of so many vectors, and then `tail` stray ones.
Tensor count_share(const Tensor& bytes, const Tensor& head, const Tensor& body, const Tensor& vectors,
                   const Tensor& tail, int BLOCK) {
  const auto step = tl::num_programs(0).to(tl::int64) * BLOCK;
  const auto vector = tl::arange(0, BLOCK)(tl::all, tl::none);
  const auto word = vector * 4 + tl::arange(0, 4)(tl::none, tl::all);
  const auto exists = [&](const Tensor& first) { return vector < tl::minimum(vectors - first, BLOCK).to(tl::int32); };
  const auto fetch = [&](const Tensor& first) {
    return tl::load(body.to(tl::uint32.pointer()) + first * 4 + word, exists(first));
  };

  // Each load starts well before its bytes are counted.
  Tensor first = tl::program_id(0).to(tl::int64) * BLOCK;
  Tensor words = fetch(first);
  const auto k = tl::arange(0, 2 * vector_bytes);
  const auto has_strays = tl::program_id(0) == 0 && head + tail > 0;
  const auto strays =
      tl::load(bytes + tl::where(k < head, 0, vectors * vector_bytes) + k, has_strays && k < head + tail);

  const auto table = tl::scratch({bins, columns}, tl::int32);
  const auto cells =
      table + tl::arange(0, bins)(tl::all, tl::none) * columns + tl::arange(0, columns)(tl::none, tl::all);
  // Adding 0 is quicker than a mask, which costs each atomic a branch.
  const auto count = [&](const Tensor& byte, const Tensor& column, const Tensor& is_real) {
    tl::atomic_add(table + column + byte.to(tl::int32) * columns, is_real);
  };
  tl::store(cells, 0);
  TL_WHILE (first < vectors) {
    const auto next = fetch(first + step);
    for (const int shift : {0, 8, 16, 24}) count(words >> shift & 255, vector % columns, exists(first));
    words = next;
    first += step;
  }
  TL_IF (has_strays) count(strays, k, k < head + tail);
  return tl::sum(tl::load(cells), 1).to(tl::int64);
}

/// Without a workspace, `totals` must be zero. With one, the sums are made there, and the last program to add to a sum
/// moves it to `totals`, which leaves the workspace zero again.
TL_KERNEL(count_bytes, Tensor bytes, Tensor head, Tensor body, Tensor vectors, Tensor tail, Tensor totals,
          Tensor workspace, int BLOCK) {
  const auto bin = tl::arange(0, bins);
  const auto counts = count_share(bytes, head, body, vectors, tail, BLOCK);
  if (workspace == tl::none) {
    tl::atomic_add(totals + bin, counts, counts != 0, {.sem = "relaxed"});
    return;
  }
  const auto place = workspace + (bin / sums_a_line * line_size + bin % sums_a_line);
  const auto sums = counts + tl::atomic_add(place, counts + one_arrival, tl::none, {.sem = "relaxed"});
  const auto is_last = sums >> arrival_shift == tl::num_programs(0) - 1;
  tl::store(totals + bin, sums & (one_arrival - 1), is_last);
  tl::store(place, 0, is_last);
}

TL_KERNEL(clear_totals, Tensor totals) { tl::store(totals + tl::arange(0, bins), 0); }

/// Large blocks pay only on long inputs, and a short launch is too short for the tuner to see that.
const Kernel& counter_for(const View& bytes) {
  static const Kernel any = count_bytes.do_not_specialize({"bytes", "head", "vectors", "tail"});
  static const Kernel fixed = pinned(any, histogram_configs().front());
  static const Kernel tuned = any.autotune({.configs = histogram_configs(), .bucketed = {"vectors"}});
  return bytes.size() <= 32 << 20 ? fixed : tuned;
}

}  // namespace

std::size_t histogram_workspace_bytes(const View& /*bytes*/) { return workspace_size * sizeof(std::int64_t); }

void histogram(const View& bytes, const View& counts, const Options& options) {
  histogram(bytes, counts, options, std::nullopt);
}

void histogram(const View& bytes, const View& counts, const Options& options, const Pin& pin) {
  require(bytes.dtype() == uint8, "histogram: the bytes must be uint8", bytes);
  require(counts.dtype() == int64 && counts.size() == bins, "histogram: the counts must be 256 of int64", counts);
  require_on("histogram", {"the bytes", bytes}, {{"the counts", counts}, {"the workspace", options.workspace}});
  require_apart("histogram", {{"the counts", counts}, {"the workspace", options.workspace}}, {{"the bytes", bytes}});

  std::optional<View> workspace;
  if (options.workspace.size() > 0) {
    workspace =
        Workspace("histogram", histogram_workspace_bytes(bytes), bytes.device(), options).take(int64, workspace_size);
  } else {
    clear_totals[1](counts, "stream"_a = options.stream);
  }

  const auto to_aligned = static_cast<std::int64_t>(-reinterpret_cast<std::uintptr_t>(bytes.data()) % vector_bytes);
  const std::int64_t head = std::min(to_aligned, bytes.size());
  const View body = bytes.slice(head, bytes.size() - head);
  const std::int64_t vectors = body.size() / vector_bytes;
  const auto grid = [&](const Arguments& a) {
    const std::int64_t processors = bytes.device().properties().processors;
    return std::max(std::min(tl::cdiv(vectors, a["BLOCK"]), processors), bytes.size() / most_bytes_a_program + 1);
  };
  pinned(counter_for(bytes), pin)[grid](bytes, head, body, vectors, body.size() % vector_bytes, counts, workspace,
                                        "stream"_a = options.stream);
}

}  // namespace tegula::kernels
