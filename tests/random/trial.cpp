#include "tests/random/trial.h"

#include <tegula/load.h>

#include <cstring>
#include <deque>
#include <fstream>
#include <random>

#include "dsl/ir/cell.h"
#include "dsl/support/format.h"
#include "tests/random/writer.h"
#include "tools/formats/safetensors.h"

namespace tegula::test::random {
namespace {

using Bytes = std::vector<std::uint8_t>;

/// What a buffer starts with, over and over: floats within the stored bound, and integers of every size.
const Bytes& contents(DType dtype) {
  static std::map<std::string, Bytes> known;
  Bytes& bytes = known[to_string(dtype)];
  std::mt19937_64 dice(dtype.itemsize());
  for (constexpr std::size_t period = 4099; bytes.size() < period * dtype.itemsize();) {
    const std::int64_t small = static_cast<std::int64_t>(dice() % (2 * stored_bound + 1)) - stored_bound;
    std::uint64_t bits = dtype.is_bool() ? small & 1 : dice() % 4 == 0 ? small : dice();
    if (dtype.is_floating()) bits = ir::from_real(static_cast<double>(small), dtype);
    for (int i = 0; i < dtype.itemsize(); ++i) bytes.push_back(bits >> 8 * i & 0xff);
  }
  return bytes;
}

/// All of a program's buffers in one allocation, with gaps between them in which a stray store shows.
class Memory {
 public:
  explicit Memory(const Program& program) {
    constexpr std::size_t gap = 256;
    for (const auto& [name, buffer] : program.buffers) {
      const std::size_t itemsize = buffer.dtype.itemsize();
      const std::size_t first = (bytes_.size() / gap + 2) * gap + buffer.skew * itemsize;
      const std::size_t size = buffer.size * (buffer.split ? program.programs() : 1) * itemsize;
      places_.push_back({name, buffer.dtype, first, size});
      bytes_.resize(first + size);
      const Bytes& period = contents(buffer.dtype);
      for (std::size_t done = 0; done < size; done += period.size()) {
        std::memcpy(&bytes_[first + done], period.data(), std::min(period.size(), size - done));
      }
    }
    bytes_.resize(bytes_.size() + gap);
  }

  void run(const Kernel& kernel, const Program& program, Device device) {
    const Array all(bytes_, device);
    std::deque<View> views;
    kernel[{program.grid_x, program.grid_y}](arguments(program, all, views));
    View(bytes_).copy_from(all);
  }

  std::string emit(const Kernel& kernel, const Program& program, int architecture) const {
    const Array all(bytes_, Device::cpu());
    std::deque<View> views;
    return kernel.emit({.architecture = architecture}, arguments(program, all, views));
  }

  /// Empty if there is none. The sign of a zero depends on the order of a sum, and is no difference.
  std::string difference(Memory expected) const {
    if (bytes_ == expected.bytes_) return "";
    for (const Place& place : places_) {
      const std::size_t itemsize = place.dtype.itemsize();
      for (std::size_t at = place.first; at < place.first + place.size; at += itemsize) {
        std::uint64_t seen = 0, wanted = 0;
        std::memcpy(&seen, &bytes_[at], itemsize);
        std::memcpy(&wanted, &expected.bytes_[at], itemsize);
        if (seen == wanted) continue;
        if (!place.dtype.is_floating() || (seen | wanted) != std::uint64_t{1} << (8 * itemsize - 1)) {
          return sformat("{}[{}] has the bits {:#x}, and not {:#x}", place.name, (at - place.first) / itemsize, seen,
                         wanted);
        }
        std::memcpy(&expected.bytes_[at], &seen, itemsize);
      }
    }
    return bytes_ == expected.bytes_ ? "" : "memory between the buffers was written";
  }

  void save(const std::string& path, const Program& program) const {
    tools::Safetensors all{.metadata = {{"grid", sformat("{},{}", program.grid_x, program.grid_y)}}};
    for (const Place& place : places_) all.tensors[place.name] = tools::HostTensor::copy_of(place.in(View(bytes_)));
    for (const auto* values : {&program.numbers, &program.options}) {
      for (const auto& [name, value] : *values) all.metadata[name] = std::to_string(value);
    }
    tools::OutputFile file(path);
    tools::write_safetensors(file, all);
    file.commit();
  }

 private:
  struct Place {
    std::string name;
    DType dtype;
    std::size_t first, size;

    View in(const View& all) const { return all.slice(first, size).reinterpret(dtype); }
  };

  /// They refer to `views`.
  std::vector<NamedArgument> arguments(const Program& program, const View& all, std::deque<View>& views) const {
    std::vector<NamedArgument> named{{"device", all.device()}};
    for (const Place& place : places_) named.push_back({place.name, views.emplace_back(place.in(all))});
    for (const auto* values : {&program.numbers, &program.options}) {
      for (const auto& [name, value] : *values) named.push_back({name, value});
    }
    return named;
  }

  std::vector<Place> places_;
  Bytes bytes_;
};

}  // namespace

Verdict try_on(Device device, const Program& whole) {
  const Program program = trimmed(whole);
  Memory expected(program), actual = expected;
  Verdict::Kind if_refused = Verdict::invalid;
  try {
    const Kernel kernel = load_source(source_of(program), "made_up");
    expected.run(kernel, program, Device::cpu());
    if_refused = Verdict::fails;
    actual.run(kernel, program, device);
  } catch (const Unfit& error) {
    return {Verdict::unfit, error.what()};
  } catch (const Error& error) {
    return {if_refused, error.what()};
  } catch (const InternalError& error) {
    return {Verdict::fails, error.what()};
  }
  const std::string difference = actual.difference(std::move(expected));
  return {difference.empty() ? Verdict::agrees : Verdict::differs, difference};
}

std::string emit(const Program& whole, int architecture) {
  const Program program = trimmed(whole);
  return Memory(program).emit(load_source(source_of(program), "made_up"), program, architecture);
}

std::string describe(const Program& whole) {
  const Program program = trimmed(whole);
  std::string text = sformat("# --grid {},{}", program.grid_x, program.grid_y);
  for (const auto& [name, buffer] : program.buffers) text += sformat(" {}={}", name, buffer.dtype.pointer());
  for (const auto* values : {&program.numbers, &program.options}) {
    for (const auto& [name, value] : *values) text += sformat(" {}={}", name, value);
  }
  for (const auto& [name, buffer] : program.buffers) {
    if (buffer.skew != 0) text += sformat("\n# {} is {} elements past an aligned address", name, buffer.skew);
  }
  return text + "\n" + source_of(program);
}

void save(const Program& whole, const std::filesystem::path& stem) {
  const Program program = trimmed(whole);
  std::filesystem::create_directories(stem.parent_path());
  std::ofstream(stem.string() + ".py") << source_of(program, Reader::triton);
  Memory memory(program);
  memory.save(stem.string() + ".in.safetensors", program);
  memory.run(load_source(source_of(program), "made_up"), program, Device::cpu());
  memory.save(stem.string() + ".out.safetensors", program);
}

}  // namespace tegula::test::random
