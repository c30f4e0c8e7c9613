#include "runtime/cubins.h"

#include <future>

#include "codegen/cuda/emitter.h"
#include "codegen/cuda/names.h"
#include "dsl/ir/identity.h"
#include "dsl/support/digest.h"
#include "runtime/cuda/nvrtc.h"
#include "runtime/events.h"
#include "runtime/store/bundles.h"
#include "runtime/store/cache.h"

namespace tegula {

using codegen::Specialization;
using store::StoredVariant;

namespace {

StoredVariant with_source(const ir::Function& function, const codegen::Options& options, StoredVariant variant) {
  const codegen::Lowered lowered = codegen::lower(function, options);
  codegen::check_fits(lowered, options.architecture);
  variant.assumptions = options.specializations;
  variant.plan = {codegen::symbol_name(function), static_cast<unsigned>(lowered.threads),
                  static_cast<unsigned>(lowered.shared_bytes), options.sliced_grid, lowered.maps};
  variant.source = codegen::emit_cuda(lowered);
  return variant;
}

/// A bundle is made where the kernel is not at hand, so the cache keeps the source of the variant that serves any
/// values and any grid. There is none if that is the one being compiled, or if it cannot be made.
std::optional<StoredVariant> unspecialised(const ir::Function& function, const codegen::Options& options,
                                           const StoredVariant& variant) {
  codegen::Options general = options;
  std::ranges::fill(general.specializations, Specialization::none);
  general.sliced_grid = true;
  if (options.sliced_grid && options.specializations == general.specializations) return std::nullopt;
  try {
    return with_source(function, general, variant);
  } catch (const Error&) {
    return std::nullopt;
  }
}

/// The source and the compiler decide the cubin. The rest is there because the entry records it for bundles.
std::string cache_key(const StoredVariant& variant) {
  const auto spell = [](Specialization known) { return std::to_string(static_cast<int>(known)); };
  const std::string launch = sformat("{} {} {}", variant.plan.threads, variant.plan.shared_bytes, variant.plan.sliced);
  return digest({variant.source, cuda::describe_compiler(variant.architecture), launch, variant.identity,
                 variant.signature, joined(variant.assumptions, spell)});
}

[[noreturn]] void refuse_missing(const ir::Function& function, const StoredVariant& variant, std::string_view why) {
  throw Missing(sformat("{}: no bundle has {}({}) for sm_{} with the identity {}, and {}", function.location,
                        variant.kernel, variant.signature, variant.architecture, variant.identity, why));
}

}  // namespace

StoredVariant describe_variant(const ir::Function& function, const codegen::Options& options, std::string signature) {
  if (options.best_dot != codegen::DotMethod::wgmma) {
    signature += options.best_dot == codegen::DotMethod::mma ? ", dot=mma" : ", dot=fma";
  }
  return {function.name,        ir::identity(function),  std::move(signature),
          options.architecture, options.specializations, {.symbol = {}, .sliced = options.sliced_grid}};
}

StoredVariant find_or_compile(const ir::Function& function, const codegen::Options& options,
                              const StoredVariant& wanted) {
  StoredVariant variant = with_source(function, options, wanted);
  constexpr std::string_view forbidden = "compiling is not allowed";
  if (!cuda::has_nvrtc()) refuse_missing(function, variant, store::may_compile() ? cuda::why_no_nvrtc() : forbidden);

  const std::string key = cache_key(variant);
  std::optional<store::Archive> cached = store::find_cached(key);
  // Only the cubin is taken, so that no entry can bring a plan that does not fit the kernel.
  if (cached && !cached->variants.empty() && !cached->variants.front().cubin.empty()) {
    announce({Event::Kind::loaded, variant.kernel, variant.signature});
    variant.source.clear();
    variant.cubin = std::move(cached->variants.front().cubin);
    return variant;
  }
  if (!store::may_compile()) refuse_missing(function, variant, forbidden);

  const Activity compiling({Event::Kind::compiling, variant.kernel, variant.signature}, Event::Kind::compiled);
  std::future<std::optional<StoredVariant>> general;
  if (store::is_caching()) general = std::async([&] { return unspecialised(function, options, wanted); });
  variant.cubin = cuda::compile(std::exchange(variant.source, {}), variant.plan.symbol, variant.architecture).cubin;
  if (general.valid()) {
    store::Archive entry{{variant}};
    if (std::optional<StoredVariant> other = general.get()) entry.variants.push_back(std::move(*other));
    store::keep_cached(key, entry);
  }
  return variant;
}

}  // namespace tegula
