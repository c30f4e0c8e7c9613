#include <tegula/kernels.h>
#include <unistd.h>

#include <algorithm>
#include <cstdint>
#include <functional>
#include <numeric>
#include <optional>
#include <span>
#include <utility>

#include "tools/commands/commands.h"
#include "tools/formats/npy.h"
#include "tools/formats/png.h"
#include "tools/formats/safetensors.h"

namespace tegula::tools {
namespace {

constexpr int bins = 256;
/// The most that is on the device at a time, and in host memory too for a plain file.
constexpr std::int64_t piece_bytes = std::int64_t{1} << 24;

/// Adds up the counts of any number of bytes, a piece at a time.
class Counter {
 public:
  explicit Counter(Job& job)
      : job_(job),
        piece_(uint8, {piece_bytes}, job.device()),
        counts_(int64, {bins}, job.device()),
        workspace_(job.workspace(kernels::histogram_workspace_bytes(piece_))) {}

  void add(const Bytes& bytes) {
    for (std::int64_t first = 0; first < std::ssize(bytes); first += piece_bytes) {
      const View piece = piece_.slice(0, std::min(piece_bytes, std::ssize(bytes) - first));
      piece.copy_from(View(bytes).slice(first, piece.size()));
      job_.run([&] { kernels::histogram(piece, counts_, {.workspace = workspace_}); });
      const std::span totals = totals_.as<std::int64_t>();
      std::ranges::transform(totals, counts_.to_vector<std::int64_t>(), totals.begin(), std::plus());
    }
  }

  const HostTensor& totals() const { return totals_; }

 private:
  Job& job_;
  Array piece_;
  Array counts_;
  Array workspace_;
  HostTensor totals_ = HostTensor::zeros(int64, {bins});
};

/// The values in a PNG or a tensor. Any other file has only its bytes.
std::optional<Bytes> decode(InputFile& file) {
  if (is_png(file)) {
    const auto require_bytes = [&](DType dtype, const Shape&) {
      if (dtype != uint8) file.refuse("has 16-bit samples, and the histogram counts 8-bit ones");
    };
    return read_png(file, require_bytes).samples.bytes;
  }
  const auto require_bytes = [&](DType dtype, const Shape&) {
    if (dtype != uint8) file.refuse("holds {} values, and the histogram counts uint8", dtype);
  };
  if (is_npy(file)) return read_npy(file, require_bytes).bytes;
  if (is_safetensors(file)) return read_only_tensor(file, require_bytes).bytes;
  return std::nullopt;
}

std::string table(std::span<const std::int64_t> counts) {
  std::string text;
  for (int value = 0; value < bins; ++value) text += sformat("{} {}\n", value, counts[value]);
  return text;
}

/// A bar for every eight values, so that the chart fits a screen.
std::string chart(std::span<const std::int64_t> counts) {
  constexpr int values_a_bar = 8;
  constexpr int longest_bar = 56;
  std::int64_t sums[bins / values_a_bar] = {};
  for (int value = 0; value < bins; ++value) sums[value / values_a_bar] += counts[value];
  const std::int64_t highest = std::max<std::int64_t>(std::ranges::max(sums), 1);

  std::string text;
  for (int first = 0; first < bins; first += values_a_bar) {
    const std::int64_t sum = sums[first / values_a_bar];
    text += sformat("{:3}-{:<3} ", first, first + values_a_bar - 1);
    for (std::int64_t cell = 0; cell * highest < sum * longest_bar; ++cell) text += "█";
    text += sformat("{}{}\n", sum > 0 ? " " : "", sum);
  }
  return text + sformat("{} values\n", std::accumulate(counts.begin(), counts.end(), std::int64_t{0}));
}

void write(OutputFile& out, std::string_view format, const HostTensor& counts) {
  if (format == ".txt") {
    out.write(table(counts.as<std::int64_t>()));
  } else if (format == ".npy") {
    write_npy(out, counts);
  } else {
    write_safetensors(out, {.tensors = {{"counts", counts}}});
  }
}

}  // namespace

void histogram(const HistogramOptions& options) {
  InputFile file(options.file);
  std::optional<OutputFile> out;
  if (!options.out.empty()) out.emplace(options.out);
  const std::optional<Bytes> values = decode(file);

  Job job(options.job);
  Counter counter(job);
  if (values) {
    counter.add(*values);
  } else {
    for (Bytes piece; !(piece = file.read_up_to(piece_bytes)).empty();) counter.add(piece);
  }

  if (out) {
    write(*out, extension(options.out), counter.totals());
    out->commit();
  } else {
    const std::span counts = counter.totals().as<std::int64_t>();
    print(isatty(STDOUT_FILENO) ? chart(counts) : table(counts));
  }
  job.report_time();
}

}  // namespace tegula::tools
