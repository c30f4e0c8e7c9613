// Whatever is read from a .npy file is a whole tensor, and comes back the same from the file that Tegula writes.
#include "tests/fuzz/fuzzing.h"
#include "tools/formats/npy.h"

namespace tegula::fuzz {
namespace {

using namespace tools;

std::string npy(char version, const std::string& header, std::size_t data_bytes) {
  const std::string length = {static_cast<char>(header.size()), 0, 0, 0};
  return std::string("\x93NUMPY") + version + '\0' + length.substr(0, version == 1 ? 2 : 4) + header +
         std::string(data_bytes, '\x3f');
}

const MadeInputs made([] {
  return Inputs{npy(1, "{'descr': '<f4', 'fortran_order': False, 'shape': (3, 4), }\n", 48),
                npy(2, "{'descr': '>i2', 'fortran_order': True, 'shape': (2L, 3L, 2L)}", 24),
                npy(3, R"({"shape": (), "fortran_order": False, "descr": "<f16"})", 16),
                npy(1, "{'descr': '|b1', 'fortran_order': True, 'shape': (0, 4294967296), }", 0)};
});

void try_reading(std::string_view bytes) {
  HostTensor tensor;
  try {
    InputFile file(write_file("in.npy", bytes));
    tensor = read_npy(file);
  } catch (const Error&) {
    return;
  }
  ensure(HostTensor::zeros(tensor.dtype, tensor.shape).bytes.size() == tensor.bytes.size(), "the shape fits the bytes");

  const std::string path = scratch_path("out.npy");
  std::filesystem::remove(path);
  OutputFile out(path);
  write_npy(out, tensor);
  out.commit();
  InputFile in(path);
  ensure(read_npy(in) == tensor, "a round trip");
}

}  // namespace
}  // namespace tegula::fuzz

int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  tegula::fuzz::try_reading(tegula::fuzz::as_text(data, size));
  return 0;
}
