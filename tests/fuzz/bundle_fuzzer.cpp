// Whatever is read from a bundle can be found, holds all that a launch and the tuner rely on, and can be written again.
#include <llvm/ADT/STLExtras.h>

#include "dsl/support/format.h"
#include "runtime/store/census.h"
#include "runtime/store/shelf.h"
#include "tests/fuzz/archives.h"

namespace tegula::fuzz {
namespace {

using namespace store;

const MadeInputs made([] { return sample_archives({}); });

void check_launchable(const StoredVariant& variant, std::size_t parameters) {
  const cuda::LaunchPlan& plan = variant.plan;
  ensure(plan.threads >= 1 && plan.threads <= 1024 && !plan.symbol.empty(), "the plan is one that a GPU can take");
  for (const codegen::TensorMap& map : plan.maps) {
    ensure(map.row_bytes == 32 || map.row_bytes == 64 || map.row_bytes == 128, "a map's rows have a swizzle");
    for (const unsigned place : map.stride.parameters) ensure(place < parameters, "a stride is made of parameters");
  }
}

void try_reading(std::string_view input) {
  Archive bundle;
  try {
    bundle = decode(JsonInput(input).as_archive());
  } catch (const Error&) {
    return;
  }
  const std::string written = encode(bundle);
  ensure(encode(decode(written)) == written, "a round trip");
  ensure(Census().add(bundle).kernels().size() <= bundle.variants.size() + bundle.tunings.size(), "a row is a kernel");

  Shelf shelf;  // the process's own would keep every input
  shelf.add(bundle);
  for (const StoredVariant& wanted : bundle.variants) {
    const StoredVariant* found = shelf.find(wanted);
    ensure(found && found->assumptions == wanted.assumptions, "nothing serves a variant better than itself");
    check_launchable(*found, wanted.assumptions.size());
  }
  for (const StoredTuning& wanted : bundle.tunings) {
    const StoredTuning* found = shelf.find(wanted);
    ensure(found && llvm::count_if(found->trials, std::mem_fn(&Trial::won)) == 1, "a tuning has one winner");
  }
}

}  // namespace
}  // namespace tegula::fuzz

int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  tegula::fuzz::try_reading(tegula::fuzz::as_text(data, size));
  return 0;
}
