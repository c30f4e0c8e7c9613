// Counts bytes as one would in Triton. Each program counts its share of the blocks with tl::histogram, and then adds
// its counts to the totals. plain_histogram.cpp runs it, and the benchmark times it beside the histogram that ships.
#pragma once

#include <tegula/tegula.h>

#include <algorithm>
#include <cstdint>
#include <optional>

namespace examples::plain {

namespace tl = tegula::language;
using namespace tegula::literals;
using tl::Tensor;

inline constexpr int bins = 256;
inline constexpr int vector_bytes = 16;

/// `head` is the few bytes before the first aligned one, and `body` the rest.
inline Tensor count_share(const Tensor& head, const Tensor& head_size, const Tensor& body, const Tensor& body_size,
                          int BLOCK) {
  const auto me = tl::program_id(0).to(tl::int64);
  const auto programs = tl::num_programs(0).to(tl::int64);
  const auto i = tl::arange(0, BLOCK);
  const auto whole_blocks = body_size / BLOCK;

  Tensor counts = tl::zeros({bins}, tl::int64);
  for (auto block : tl::range(me, whole_blocks, programs))
    counts += tl::histogram(tl::load(body + block * BLOCK + i), bins);

  // What is left over at either end is shared out in small pieces, which are read a byte at a time.
  const auto j = tl::arange(0, 1024);
  const auto count_some = [&](const Tensor& bytes, const Tensor& size) {
    counts += tl::histogram(tl::load(bytes + j, j < size), bins, j < size);
  };
  for (auto first :
       tl::range(whole_blocks * BLOCK + (programs - 1 - me) * j.numel(), body_size, programs * j.numel())) {
    count_some(body + first, body_size - first);
  }
  TL_IF (me == 0 && head_size > 0) {
    count_some(head, head_size);
  }
  return counts;
}

/// Without a workspace, `totals` must be zero. With one, the sums are made there, and the last program to arrive moves
/// them to `totals`, which leaves the workspace zero again.
TL_KERNEL(count_bytes, Tensor head, Tensor head_size, Tensor body, Tensor body_size, Tensor totals, Tensor workspace,
          int BLOCK, [[maybe_unused]] int PROGRAMS_PER_SM) {
  const auto bin = tl::arange(0, bins);
  const auto counts = count_share(head, head_size, body, body_size, BLOCK);
  tl::atomic_add((workspace == tl::none ? totals : workspace) + bin, counts, counts != 0, {.sem = "relaxed"});
  if (workspace == tl::none) return;

  const auto arrived = workspace + bins;
  TL_IF (tl::atomic_add(arrived, 1) == tl::num_programs(0) - 1) {
    tl::store(totals + bin, tl::atomic_xchg(workspace + bin, 0, tl::none, {.sem = "relaxed"}));
    tl::store(arrived, 0);
  }
}

TL_KERNEL(clear_totals, Tensor totals) { tl::store(totals + tl::arange(0, bins), 0); }

/// Counts `bytes` (uint8) into `counts` (256 of int64). A `workspace` of 257 int64, zeroed once, saves a launch.
static void histogram(const tegula::View& bytes, const tegula::View& counts,
                      const std::optional<tegula::View>& workspace = {}, const tegula::Stream& stream = {}) {
  if (bytes.dtype() != tegula::uint8) throw tegula::Error("the bytes must be uint8");
  if (counts.dtype() != tegula::int64 || counts.size() != bins) throw tegula::Error("the counts must be 256 of int64");
  if (workspace && (workspace->dtype() != tegula::int64 || workspace->size() <= bins)) {
    throw tegula::Error("the workspace must be 257 of int64");
  }

  static const auto tuned =
      count_bytes.do_not_specialize({"head", "head_size", "body_size"})
          .autotune({.configs = {{"BLOCK"_a = 8192, "num_warps"_a = 8, "PROGRAMS_PER_SM"_a = 4},
                                 {"BLOCK"_a = 8192, "num_warps"_a = 16, "PROGRAMS_PER_SM"_a = 2},
                                 {"BLOCK"_a = 16384, "num_warps"_a = 8, "PROGRAMS_PER_SM"_a = 4},
                                 {"BLOCK"_a = 16384, "num_warps"_a = 16, "PROGRAMS_PER_SM"_a = 2},
                                 {"BLOCK"_a = 16384, "num_warps"_a = 32, "PROGRAMS_PER_SM"_a = 1}},
                     .bucketed = {"body_size"}});

  const auto to_aligned = static_cast<std::int64_t>(-reinterpret_cast<std::uintptr_t>(bytes.data()) % vector_bytes);
  const tegula::View head = bytes.slice(0, std::min(to_aligned, bytes.size()));
  const tegula::View body = bytes.slice(head.size(), bytes.size() - head.size());
  const auto grid = [&](const tegula::Arguments& a) {
    return std::clamp<std::int64_t>(tl::cdiv(body.size(), a["BLOCK"]), 1,
                                    bytes.device().properties().processors * a["PROGRAMS_PER_SM"]);
  };
  if (!workspace) clear_totals[1](counts, "stream"_a = stream);
  tuned[grid](head, head.size(), body, body.size(), counts, workspace, "stream"_a = stream);
}

}  // namespace examples::plain
