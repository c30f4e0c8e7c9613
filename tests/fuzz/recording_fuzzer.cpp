// Takes a recording as far as `tegula replay` does, but for the launch, which may rightly never end.
// An input's JSON describes the launch, and its data fills the storages that the description asks for.
#include "dsl/support/utf8.h"
#include "tests/fuzz/json_inputs.h"
#include "tools/formats/safetensors.h"
#include "tools/replay/comparison.h"
#include "tools/replay/recorded_call.h"

namespace tegula::fuzz {
namespace {

using namespace tools;

constexpr std::int64_t max_storage_bytes = 1 << 16;

const MadeInputs made([] {
  // Views of two dtypes on one storage, and a storage that is only a seed, which the samples lack.
  const std::string launch = R"json({"kernel": "k", "module": "k", "grid": [1, 1, 1], "options": {"debug": true},
      "triton": {"device": ""}, "sources": {"_recorded0": {"path": "k.py",
      "text": "import triton, triton.language as tl\n@triton.jit\ndef k(a, b): tl.store(a, tl.load(b))"}},
      "arguments": [{"name": "a", "value": {"storage": 0, "offset": 8, "dtype": "fp64", "shape": [2], "strides": [1]}},
                    {"name": "b", "value": {"storage": 0, "offset": 1, "dtype": "int1", "shape": [3], "strides": [5]}}],
      "storages": [{"bytes": 27, "changes": true)json";
  Inputs inputs{launch + "}]}" + '\0' + "some bytes", launch + R"(, "seed": 1, "range": [-1, 1]}]})"};
  for (const auto& sample : std::filesystem::directory_iterator(TEGULA_RECORDINGS)) {
    InputFile file(sample.path());
    inputs.push_back(read_metadata(file).at("launch") + '\0' + "\1\2\x80\x3f\xff\x7f\xf0");
  }
  return inputs;
});

std::string write_recording(const Safetensors& contents) {
  const std::string path = scratch_path("in.launch");
  std::filesystem::remove(path);
  OutputFile out(path);
  write_safetensors(out, contents);
  out.commit();
  return path;
}

/// Each call gives other bytes.
HostTensor fill(std::int64_t size, std::string_view data, std::size_t& at) {
  HostTensor tensor = HostTensor::zeros(uint8, {size});
  for (std::uint8_t& byte : tensor.bytes) byte = data.empty() ? 0 : data[at++ % data.size()];
  ++at;
  return tensor;
}

void judge(const Recording& recording, const Rules& rules) {
  std::vector<Array> untouched, as_recorded;
  for (const Recording::Storage& storage : recording.storages) {
    untouched.emplace_back(View(storage.before), Device::cpu());
    as_recorded.emplace_back(View(storage.changes ? storage.after : storage.before), Device::cpu());
  }
  ensure(compare(recording, as_recorded, rules).error == 0, "Triton's own results pass");
  const Difference difference = compare(recording, untouched, rules);
  ensure(difference.is_tolerable() || !difference.where.empty(), "a difference names its element");
  barely_changed(recording, rules);
}

Rules trace(const Recording& recording) try {
  return rules_of(RecordedCall(recording, Device::cpu()).trace(read_recorded_kernel(recording, 90)));
} catch (const Error&) {
  return {};
}

void try_reading(const JsonInput& input) {
  if (!is_utf8(input.json)) return;  // no safetensors file can hold it
  Safetensors contents{.metadata = {{"tegula.recording", "1"}, {"launch", std::string(input.json)}}};
  Recording launch;
  try {
    launch = read_recorded_launch(write_recording(contents));
  } catch (const Error&) {
    return;
  }
  const Rules rules = trace(launch);

  std::size_t at = 0;
  for (std::size_t i = 0; i < launch.storages.size(); ++i) {
    const Recording::Storage& storage = launch.storages[i];
    if (storage.seed) continue;
    if (storage.size > max_storage_bytes) return;
    contents.tensors[sformat("before.{}", i)] = fill(storage.size, input.data, at);
    if (!storage.changes || launch.is_for_timing()) continue;
    contents.tensors[sformat("after.{}", i)] = fill(storage.size, input.data, at);
  }
  const Recording recording = read_recording(write_recording(contents));
  if (!recording.is_for_timing()) judge(recording, rules);
}

}  // namespace
}  // namespace tegula::fuzz

int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  tegula::fuzz::try_reading(tegula::fuzz::JsonInput(tegula::fuzz::as_text(data, size)));
  return 0;
}
