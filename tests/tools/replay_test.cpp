// `tegula replay` on what tests/recordings/launches.py gave on an H100, and on altered copies of that.
#include <cmath>
#include <cstring>

#include "tests/support/backend.h"
#include "tests/tools/kernel_sandbox.h"

namespace tegula::tools {
namespace {

namespace fs = std::filesystem;
using testing::ContainsRegex;
using testing::EndsWith;
using testing::Not;

const std::string recordings = TEGULA_SOURCE "/tests/recordings";

bool has_gpu() { return test::backend() != test::Backend::interpreter; }

class Replay : public KernelSandbox {
 protected:
  static Safetensors recording_of(const std::string& kernel) {
    for (const fs::path& path : fs::directory_iterator(recordings + "/format-1")) {
      if (!path.filename().string().starts_with(kernel + "-")) continue;
      InputFile file(path);
      return read_safetensors(file);
    }
    throw std::runtime_error("no recording of " + kernel);
  }

  static Safetensors altered(const std::string& kernel, const std::string& text, const std::string& replacement) {
    Safetensors recording = recording_of(kernel);
    std::string& launch = recording.metadata.at("launch");
    launch.replace(launch.find(text), text.size(), replacement);
    return recording;
  }

  template <class T>
  static void change(Safetensors& recording, const std::string& tensor, int index, const std::function<T(T)>& how) {
    std::uint8_t* at = &recording.tensors.at(tensor).bytes.at(index * sizeof(T));
    T element;
    std::memcpy(&element, at, sizeof element);
    element = how(element);
    std::memcpy(at, &element, sizeof element);
  }

  /// A launch of `k(a, b)`. Both point into one storage of 16 bytes, which is zero before.
  template <class T>
  static Safetensors aliased(const std::string& a, const std::string& b, const std::string& body,
                             const std::vector<T>& after) {
    const std::string launch = R"({"kernel": "k", "module": "k", "grid": [1, 1, 1], "options": {},
        "triton": {"device": ""}, "storages": [{"bytes": 16, "changes": true}], "sources": {"_recorded0":
        {"path": "k.py", "text": "import triton, triton.language as tl\n@triton.jit\ndef k(a, b): )" +
                               body + R"("}}, "arguments": [{"name": "a", "value": )" + a +
                               R"(}, {"name": "b", "value": )" + b + "}]}";
    Safetensors recording{.metadata = {{"tegula.recording", "1"}, {"launch", launch}}};
    recording.tensors.emplace("before.0", tensor(std::vector<T>(after.size())));
    recording.tensors.emplace("after.0", tensor(after));
    return recording;
  }

  static std::string view(std::string_view dtype, int offset, int length) {
    return sformat(R"({{"storage": 0, "offset": {}, "dtype": "{}", "shape": [{}], "strides": [1]}})", offset, dtype,
                   length);
  }

  static Outcome replay(const Safetensors& recording) {
    put_input(recording);
    return shell("tegula replay in");
  }

  static void expect_failure(const Safetensors& recording, const std::string& verdict, const std::string& words) {
    const Outcome outcome = replay(recording);
    EXPECT_EQ(outcome.code, 1) << words;
    EXPECT_THAT(outcome.out, ContainsRegex("\nin +" + verdict));
    EXPECT_THAT(outcome.out, HasSubstr(words));
    EXPECT_THAT(outcome.out, EndsWith("0 of 1 launches give Triton's results (0 of 1 kernels)\n"));
  }
};

TEST_F(Replay, GivesTritonsResultsFromFormat1) {
  const std::string table = output_of("tegula replay '" + recordings + "/format-1'");
  EXPECT_THAT(table,
              ContainsRegex("^launch +result +error +allowed +ms +Triton ms +ratio\naccumulate-[0-9a-f]{8} +same"));
  EXPECT_THAT(table, EndsWith("5 of 5 launches give Triton's results (5 of 5 kernels)\n"));
  EXPECT_EQ(table.find("Tegula's time over Triton's, in 5 launches") != std::string::npos, has_gpu());
}

TEST_F(Replay, AllowsAFloatItsToleranceAndNoMore) {
  const auto scaled = [](float factor) {
    Safetensors recording = recording_of("accumulate");
    for (int i = 0; i < 300; ++i) change<float>(recording, "after.1", i, [=](float x) { return x * factor; });
    return recording;
  };
  EXPECT_THAT(replay(scaled(1.00005F)).out, ContainsRegex("\nin +same +[1-5].*e-05 +0.0001 "));
  expect_failure(scaled(1.0005F), "DIFFERS", "total[");
}

TEST_F(Replay, FindsOneWrongElement) {
  Safetensors floats = recording_of("accumulate");
  change<float>(floats, "after.1", 299, [](float) { return NAN; });
  expect_failure(floats, "DIFFERS", "and Triton's is nan");

  Safetensors integers = recording_of("copy_column");
  change<int>(integers, "after.0", 1, [](int x) { return x + 1; });
  expect_failure(integers, "DIFFERS", "target[0] is 3, and Triton's is 4");
}

TEST_F(Replay, FindsAWriteThatTritonDidNotMake) {
  const std::string store = "    tl.store(total + i,";
  expect_failure(altered("accumulate", store, "    tl.store(x, tl.load(x) * 1.000001)\\n" + store), "DIFFERS",
                 "x[0] is");
}

TEST_F(Replay, HoldsIntegersExactBesideFloatsInOneStorage) {
  const std::vector<int> after{0, 0, 0, 1'000'000};
  const std::string integers = view("int32", 0, 4), off_by_one = " + 3, 1000001)";
  expect_failure(aliased(view("fp32", 0, 4), integers, "tl.store(b" + off_by_one, after), "DIFFERS", "b[3] is 1000001");
  expect_failure(aliased(integers, view("fp32", 4, 1), "tl.store(b, 0.0); tl.store(a" + off_by_one, after), "DIFFERS",
                 "a[3] is 1000001");
  const std::vector<float> floats{1, 0, 0, 0};
  EXPECT_EQ(replay(aliased(integers, view("fp32", 0, 4), "tl.store(b, 1.00001)", floats)).code, 0);
}

TEST_F(Replay, WarnsIfDoingNothingWouldPass) {
  const std::string floats = view("fp32", 0, 4);
  Safetensors recording = aliased(floats, floats, "pass", std::vector<float>(4, 1.00001F));
  recording.tensors.at("before.0") = tensor(std::vector<float>(4, 1));
  EXPECT_THAT(replay(recording).out, HasSubstr("changes a by less than its tolerance"));
}

TEST_F(Replay, TellsTheLargestDoublesApart) {
  const std::string doubles = view("fp64", 0, 2), body = "tl.store(a, tl.full((), 1e308, tl.float64))";
  expect_failure(aliased(doubles, doubles, body, std::vector{1.5e308, 0.0}), "DIFFERS", "a[0] is");
}

TEST_F(Replay, NamesTheLineOfAKernelThatFailsAndGoesOn) {
  expect_failure(altered("copy_column", "tl.arange", "tl.strange"), "FAILS", "launches.py:");
  const Outcome outcome = shell("tegula replay in '" + recordings + "/format-1'");
  EXPECT_THAT(outcome.out, HasSubstr("has no attribute 'strange'"));
  EXPECT_THAT(outcome.out, HasSubstr("5 of 6 launches"));
}

TEST_F(Replay, SurvivesAKernelThatBreaksTheDevice) {
  put_input(altered("copy_column", "tl.store(target + i", "tl.store(target + (1 << 40) + i"));
  const Outcome outcome = shell("tegula replay in '" + recordings + "/format-1'");
  EXPECT_THAT(outcome.out, ContainsRegex("\nin +FAILS"));
  EXPECT_THAT(outcome.out, HasSubstr("5 of 6 launches"));
}

TEST_F(Replay, OnlyTimesARecordingWithASeed) {
  Safetensors recording =
      altered("accumulate", R"("changes": false)", R"("changes": false, "seed": 0, "range": [-1, 1])");
  std::erase_if(recording.tensors, [](const auto& tensor) { return tensor.first != "before.1"; });
  const Outcome outcome = replay(recording);
  EXPECT_EQ(outcome.code, 0);
  EXPECT_THAT(outcome.out, ContainsRegex(has_gpu() ? "\nin +timed" : "\nin +skipped"));
  EXPECT_THAT(outcome.out, EndsWith("No results were compared\n"));
}

TEST_F(Replay, TakesAKernelFromItsSourceTreeIfAsked) {
  put_input(recording_of("accumulate"));
  EXPECT_THAT(output_of("cp '" + recordings + "'/*.py . && tegula replay in --source ."), HasSubstr("1 of 1 launches"));
  const Outcome outcome =
      shell("sed -i 's/y = activations/y = -activations/' launches.py && tegula replay in --source .");
  EXPECT_THAT(outcome.out, HasSubstr("DIFFERS"));
}

TEST_F(Replay, LetsNoEditWidenItsOwnTolerance) {
  put_input(recording_of("accumulate"));
  output_of("cp '" + recordings + "'/*.py . && sed -i 's/total + i, y +/total + i, y.to(tl.bfloat16) +/' launches.py");
  EXPECT_THAT(shell("tegula replay in --source .").out, ContainsRegex("DIFFERS .* 0.0001 "));
}

TEST_F(Replay, LetsEmitTakeARecording) {
  put_input(recording_of("square_tile"));
  const std::string source = output_of("mv in k.launch && tegula emit k.launch");
  EXPECT_THAT(source, HasSubstr("square_tile_kernel("));
  EXPECT_THAT(source, Not(HasSubstr("#line 0")));
}

TEST_F(Replay, SaysWhatIsWrongWithAFile) {
  Safetensors later = recording_of("accumulate");
  later.metadata["tegula.recording"] = "2";
  expect_failure(later, "FAILS", "in format \"2\", and this Tegula reads format 1");

  Safetensors lacking = recording_of("accumulate");
  lacking.tensors.erase("after.1");
  expect_failure(lacking, "FAILS", "lacks the tensor after.1 of 1200 bytes");

  expect_failure({}, "FAILS", "is not a recording");
  expect_failure(altered("accumulate", "\"grid\"", "\"grit\""), "FAILS", "damaged description");
  expect_failure(altered("accumulate", "\"offset\": 0", "\"offset\": 4000"), "FAILS", "points to no element");
  expect_failure(altered("accumulate", "\"storage\": 0", "\"storage\": 7"), "FAILS", "points to no element");
  expect_failure(altered("accumulate", "\"fp32\"", "\"fp33\""), "FAILS", "unsupported dtype");
  expect_failure(altered("accumulate", "\"offset\": 0", "\"offset\": 0.5"), "FAILS", "offset is not a whole number");
  expect_failure(altered("copy_column", "[1, 1, 1]", "[1, 4000000, 4000000]"), "FAILS", "Triton cannot launch");
  expect_failure(altered("accumulate", "\"changes\": true", "\"changes\": false"), "FAILS", "does not mention");
  expect_failure(altered("accumulate", "\"storage\": 1", "\"storage\": 0"), "FAILS", "points into storage 1");
}

TEST_F(Replay, RefusesWrongCalls) {
  expect_refusal("tegula replay absent", 1, "there is no such file or folder");
  expect_refusal("tegula replay .", 1, "holds no recording");
  expect_refusal("tegula replay . --source absent", 2, "absent");
}

}  // namespace
}  // namespace tegula::tools
