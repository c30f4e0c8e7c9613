#include "tests/fuzz/json_inputs.h"

#include <llvm/Support/xxhash.h>

#include <algorithm>
#include <random>

#include "tools/formats/json.h"

/// libFuzzer's own mutation of bytes. An ordinary build has none, and never mutates.
extern "C" [[gnu::weak]] std::size_t LLVMFuzzerMutate(std::uint8_t* data, std::size_t size, std::size_t most);

namespace tegula::fuzz {
namespace {

using namespace std::string_literals;
using tools::Json;

std::string little_endian(std::uint64_t number, std::size_t bytes) {
  return {reinterpret_cast<const char*>(&number), bytes};
}

void list_values(Json& json, std::vector<Json*>& all) {
  all.push_back(&json);
  if (!json.is_structured()) return;
  for (Json& item : json) list_values(item, all);
}

void mutate(Json& root, std::minstd_rand& random) {
  static const Json corners = Json::parse(R"([null, true, false, 0, 1, -1, 0.5, 1e308, "", [], {}, {"hex": "ff00"},
      65536, 2147483648, 4294967296, 4611686018427387904, 9223372036854775807, 18446744073709551615])");
  std::vector<Json*> all;
  list_values(root, all);
  Json& chosen = *all[random() % all.size()];
  Json other = *all[random() % all.size()];
  const unsigned kind = random() % 6;
  if (kind == 0) {
    chosen = corners[random() % corners.size()];
  } else if (kind == 1) {
    chosen = std::move(other);
  } else if (chosen.is_number()) {
    chosen = random() % (1 << random() % 12);
  } else if (chosen.is_string()) {
    auto& text = chosen.get_ref<std::string&>();
    const std::size_t size = text.size();
    text.resize(size + 16);
    text.resize(LLVMFuzzerMutate(reinterpret_cast<std::uint8_t*>(text.data()), size, text.size()));
  } else if (chosen.is_structured() && !chosen.empty()) {
    const auto item = std::next(chosen.begin(), random() % chosen.size());
    if (kind == 2) {
      chosen.erase(item);
    } else if (chosen.is_array()) {
      chosen.push_back(Json(*item));
    } else {
      chosen[item.key() + "0"] = Json(*item);
    }
  }
}

}  // namespace

JsonInput::JsonInput(std::string_view input)
    : whole(input),
      json(input.substr(0, input.find('\0'))),
      data(input.substr(std::min(json.size() + 1, input.size()))) {}

std::string JsonInput::as_safetensors() const {
  return whole.starts_with("{\"") ? little_endian(json.size(), 8).append(json).append(data) : std::string(whole);
}

std::string JsonInput::as_archive() const {
  if (!whole.starts_with("{\"")) return std::string(whole);
  const std::string bytes = "\x89TEGULA\n\1\0\0\0"s + little_endian(json.size(), 4).append(json).append(data);
  return bytes + little_endian(llvm::xxHash64(bytes), 8);
}

std::string from_archive(std::string_view file) {
  return std::string(file.substr(16, file.size() - 24)).insert(tools::from_little_endian(file.substr(12, 4)), 1, '\0');
}

}  // namespace tegula::fuzz

extern "C" std::size_t LLVMFuzzerCustomMutator(std::uint8_t* data, std::size_t size, std::size_t most, unsigned seed) {
  using namespace tegula::fuzz;
  std::minstd_rand random(seed);
  const JsonInput input(as_text(data, size));
  Json json = Json::parse(input.json, nullptr, /*allow_exceptions=*/false);
  if (!json.is_object() || random() % 4 == 0) return LLVMFuzzerMutate(data, size, most);
  mutate(json, random);
  const std::string result = (json.dump(-1, ' ', false, Json::error_handler_t::ignore) + '\0').append(input.data);
  return result.size() > most ? LLVMFuzzerMutate(data, size, most) : std::ranges::copy(result, data).out - data;
}
