// The index is put together as text, with its keys in order, and not as a tree. index_reader.cpp says why.
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

#include <cmath>
#include <nlohmann/json.hpp>

#include "dsl/support/format.h"
#include "runtime/store/index.h"

namespace tegula::store {
namespace {

using codegen::Specialization;
using Json = nlohmann::json;

/// A JSON string cannot hold every sequence of bytes, and a name can.
std::string write_text(std::string_view text) {
  if (llvm::isASCII(llvm::StringRef(text))) return Json(text).dump();
  return sformat(R"({{"hex":"{}"}})", llvm::toHex(llvm::StringRef(text), /*LowerCase=*/true));
}

/// A field whose value is empty is left out.
std::string write_object(std::initializer_list<std::pair<const char*, std::string>> fields) {
  const auto given = llvm::make_filter_range(fields, [](const auto& field) { return !field.second.empty(); });
  const auto write_field = [](const auto& field) { return sformat(R"("{}":{})", field.first, field.second); };
  return sformat("{{{}}}", joined(given, write_field, ","));
}

std::string write_list(const auto& items, const auto& write_item) {
  return sformat("[{}]", joined(items, write_item, ","));
}

constexpr auto write_plain = [](auto number_or_flag) { return Json(number_or_flag).dump(); };

std::string write_bytes(const std::string& bytes, std::string& data) {
  if (bytes.empty()) return {};
  data += bytes;
  return write_object({{"offset", write_plain(data.size() - bytes.size())}, {"size", write_plain(bytes.size())}});
}

std::string write_assumption(Specialization assumption) {
  for (const auto& [value, word] : assumption_words) {
    if (value == assumption) return write_text(word);
  }
  unreachable("an assumption has no stored name");
}

std::string write_map(const codegen::TensorMap& map) {
  return write_object({{"factor", write_plain(map.stride.factor)},
                       {"parameters", write_list(map.stride.parameters, write_plain)},
                       {"row_bytes", write_plain(map.row_bytes)},
                       {"rows", write_plain(map.rows)}});
}

std::string write_plan(const cuda::LaunchPlan& plan) {
  return write_object({{"maps", plan.maps.empty() ? "" : write_list(plan.maps, write_map)},
                       {"shared_bytes", write_plain(plan.shared_bytes)},
                       {"sliced", write_plain(plan.sliced)},
                       {"symbol", write_text(plan.symbol)},
                       {"threads", write_plain(plan.threads)},
                       {"version", write_plain(plan.maps.empty() ? 1 : plan_version)}});
}

std::string write_variant(const StoredVariant& variant, std::string& data) {
  return write_object({{"architecture", write_plain(variant.architecture)},
                       {"assumptions", write_list(variant.assumptions, write_assumption)},
                       {"cubin", write_bytes(variant.cubin, data)},
                       {"identity", write_text(variant.identity)},
                       {"kernel", write_text(variant.kernel)},
                       {"plan", write_plan(variant.plan)},
                       {"signature", write_text(variant.signature)},
                       {"source", write_bytes(variant.source, data)}});
}

std::string write_trial(const Trial& trial) {
  const bool is_timed = trial.milliseconds && std::isfinite(*trial.milliseconds);
  return write_object({{"config", write_text(trial.config)},
                       {"milliseconds", is_timed ? write_plain(*trial.milliseconds) : ""},
                       {"unfit", trial.unfit.empty() ? "" : write_text(trial.unfit)},
                       {"won", write_plain(trial.won)}});
}

std::string write_tuning(const StoredTuning& tuning) {
  return write_object({{"architecture", write_plain(tuning.architecture)},
                       {"gpu", write_text(tuning.gpu)},
                       {"identity", write_text(tuning.identity)},
                       {"kernel", write_text(tuning.kernel)},
                       {"key", write_text(tuning.key)},
                       {"trials", write_list(tuning.trials, write_trial)}});
}

}  // namespace

std::string write_index(const Archive& archive, std::string_view key, std::string& data) {
  const auto write_with_data = [&](const StoredVariant& variant) { return write_variant(variant, data); };
  return write_object({{"cache_key", key.empty() ? "" : write_text(key)},
                       {"tunings", write_list(archive.tunings, write_tuning)},
                       {"variants", write_list(archive.variants, write_with_data)}});
}

}  // namespace tegula::store
