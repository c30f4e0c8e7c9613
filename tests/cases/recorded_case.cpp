#include "tests/cases/recorded_case.h"

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "dsl/ir/cell.h"
#include "dsl/python/reader.h"
#include "dsl/support/format.h"

namespace tegula::test {
namespace {

namespace fs = std::filesystem;
using tools::HostTensor;

constexpr int most_shown = 3;

/// Floats as their values. Everything else, fp8 included, is compared by its bits.
struct Elements {
  explicit Elements(const HostTensor& tensor) : are_floats(tensor.dtype.is_floating() && !tensor.dtype.is_fp8()) {
    const std::string_view bytes = tools::as_text(tensor.bytes);
    const std::size_t itemsize = tensor.dtype.itemsize();
    for (std::size_t at = 0; at < bytes.size(); at += itemsize) {
      const ir::Cell bits = tools::from_little_endian(bytes.substr(at, itemsize));
      // A long double holds every 64-bit integer.
      values.push_back(are_floats ? ir::to_real(bits, tensor.dtype) : static_cast<long double>(bits));
    }
  }

  long double median_size() const {
    std::vector<long double> sizes;
    for (const long double value : values) {
      if (value != 0 && std::isfinite(value)) sizes.push_back(std::abs(value));
    }
    std::ranges::sort(sizes);
    return sizes.empty() ? 0 : sizes[sizes.size() / 2];
  }

  bool are_floats;
  std::vector<long double> values;
};

testing::AssertionResult agree(const Elements& got, const Elements& wanted, double tolerance) {
  const long double usual = wanted.median_size();
  int wrong = 0;
  std::string shown;
  for (std::size_t i = 0; i < wanted.values.size(); ++i) {
    const long double is = got.values.at(i);
    const long double should = wanted.values[i];
    const bool is_close =
        wanted.are_floats && std::isfinite(should) && std::abs(is - should) <= tolerance * (std::abs(should) + usual);
    if (is == should || (std::isnan(is) && std::isnan(should)) || is_close) continue;
    if (++wrong <= most_shown) shown += sformat(" [{}] is {}, not {};", i, is, should);
  }
  if (wrong == 0) return testing::AssertionSuccess();
  return testing::AssertionFailure() << wrong << " of " << wanted.values.size() << " differ:" << shown;
}

Grid parse_grid(const std::string& text) {
  const Const lengths = python::evaluate_text(sformat("({}, 1, 1)", text));
  const auto length = [&](int axis) { return lengths.as<Const::Tuple>()[axis].as<int>(); };
  return {length(0), length(1), length(2)};
}

}  // namespace

RecordedCase::RecordedCase(const fs::path& path) {
  tools::InputFile file(path);
  recording_ = read_safetensors(file);
}

void RecordedCase::expect_results_of(const Kernel& kernel) const {
  const auto& [tensors, metadata] = recording_;
  std::map<std::string, Array> arrays;
  for (const auto& [name, tensor] : tensors) {
    if (!name.starts_with("after.")) arrays.emplace(name, tensor.view());
  }
  std::map<std::string, Const> scalars;
  const auto literals = nlohmann::json::parse(metadata.at("scalars")).get<std::map<std::string, std::string>>();
  for (const auto& [name, literal] : literals) scalars[name] = python::evaluate_text(literal);
  std::vector<NamedArgument> arguments;
  arguments.reserve(arrays.size() + scalars.size());
  for (const auto& [name, array] : arrays) arguments.push_back({name, array});
  for (const auto& [name, value] : scalars) arguments.push_back({name, value});

  kernel[parse_grid(metadata.at("grid"))](arguments);

  for (const auto& [name, array] : arrays) {
    const bool changes = tensors.contains("after." + name);
    const HostTensor& wanted = tensors.at(changes ? "after." + name : name);
    const double tolerance = changes ? std::stod(metadata.at("tolerance")) : 0;
    EXPECT_TRUE(agree(Elements(HostTensor::copy_of(array)), Elements(wanted), tolerance)) << name;
  }
}

std::vector<std::string> case_names(const fs::path& folder) {
  std::vector<std::string> names;
  std::error_code missing;
  for (const fs::path& path : fs::directory_iterator(folder, missing)) names.push_back(path.stem());
  std::ranges::sort(names);
  return names;
}

std::string name_of_test(const testing::TestParamInfo<std::string>& each) {
  std::string name = each.param;
  std::ranges::replace_if(
      name, [](unsigned char c) { return std::isalnum(c) == 0; }, '_');
  return name;
}

}  // namespace tegula::test
