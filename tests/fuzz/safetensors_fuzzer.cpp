// Whatever is read from a safetensors file is whole tensors, and comes back the same from the file that Tegula writes.
#include "tests/fuzz/json_inputs.h"
#include "tools/formats/safetensors.h"

namespace tegula::fuzz {
namespace {

using namespace std::string_literals;
using namespace tools;

const MadeInputs made([] {
  const std::string several = R"({"__metadata__": {"chunk": "32x64"},
      "a": {"dtype": "BOOL", "shape": [], "data_offsets": [4, 5]},
      "b": {"dtype": "BF16", "shape": [2, 1], "data_offsets": [0, 4]},
      "c": {"dtype": "F64", "shape": [0, 7], "data_offsets": [4, 4]}})" +
                              "\0bbbba"s;
  const std::string one = R"({"é": {"dtype": "F8_E4M3", "shape": [2, 3], "data_offsets": [0, 6]}})" + "\0uvwxyz"s;
  return Inputs{several, one, JsonInput(one).as_safetensors()};
});

template <class Read>
auto unless_refused(const std::string& path, const Read& read) {
  InputFile file(path);
  try {
    return std::optional(read(file));
  } catch (const Error&) {
    return std::optional<decltype(read(file))>();
  }
}

void try_reading(std::string_view input) {
  const std::string in = write_file("in", JsonInput(input).as_safetensors());
  const auto contents = unless_refused(in, read_safetensors);
  const auto only = unless_refused(in, [](InputFile& file) { return read_only_tensor(file); });
  ensure(only.has_value() == (contents && contents->tensors.size() == 1), "the readers agree on a lone tensor");
  if (!contents) return;
  ensure(unless_refused(in, read_metadata) == contents->metadata, "the readers agree on the metadata");

  const std::string path = scratch_path("out");
  std::filesystem::remove(path);
  OutputFile out(path);
  write_safetensors(out, *contents);
  out.commit();
  const Safetensors again = unless_refused(path, read_safetensors).value();
  ensure(again.metadata == contents->metadata && again.tensors == contents->tensors, "a round trip");
  for (const auto& [name, tensor] : again.tensors) {
    ensure(HostTensor::zeros(tensor.dtype, tensor.shape).bytes.size() == tensor.bytes.size(), "a shape fits its bytes");
  }
}

}  // namespace
}  // namespace tegula::fuzz

int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  tegula::fuzz::try_reading(tegula::fuzz::as_text(data, size));
  return 0;
}
