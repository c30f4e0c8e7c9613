// What the fuzzers of bundles and of the cache share.
#pragma once

#include "runtime/store/format.h"
#include "tests/fuzz/json_inputs.h"

namespace tegula::fuzz {

/// Archives that have every field between them, as inputs and as files.
inline Inputs sample_archives(std::string_view key) {
  using enum codegen::Specialization;
  store::StoredVariant plain{"add", "5c", "x: *fp32, n: int32", 90, {multiple_of_16, one}, {"add", 128}, "\177ELF"};
  store::StoredVariant general = plain, mapped = plain;
  general.assumptions = {none, none};
  general.plan.sliced = true;
  if (!key.empty()) general.source.swap(general.cubin);
  mapped.kernel = "größe";
  mapped.plan.maps = {{128, 64, {2, {0, 1}}}};
  const store::StoredTuning tuning{"add", "90", "n=1024", 90, "H100", {{"B=64", 0.25, "", true}, {"B=8", {}, "unfit"}}};

  const store::Archive archives[] = {{{plain, general}}, {{mapped}, {tuning}}, {{}, {tuning}}};
  Inputs inputs;
  for (const store::Archive& archive : archives) {
    inputs.push_back(store::encode(archive, key));
    inputs.push_back(from_archive(inputs.back()));
  }
  return inputs;
}

}  // namespace tegula::fuzz
