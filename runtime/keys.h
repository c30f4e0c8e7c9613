// What tells one variant, config or tuning result from another: as bytes for this process, which a warm launch can
// make without allocating, and as text for people and for stored files.
#pragma once

#include "runtime/binding.h"
#include "runtime/memo.h"

namespace tegula {

/// Everything that tracing and, on a GPU, compiling depend on.
void add_variant_key(Key& key, const Binding& binding, Device device);
/// "x: *fp32, n: int32, BLOCK=1024, num_warps=4, num_stages=3". It leaves out what is known of run-time values.
std::string describe_signature(const Binding& binding);

enum class Lengths { bucketed, exact };

/// The values of the key's parameters, the tuned names that the caller pinned, and every pointer's dtype.
void add_tuning_key(Key& key, const Request& request, Lengths lengths);
/// "K=64, n<=1024, x: *fp32".
std::string describe_tuning_key(const Request& request);

/// All that tells a config from another.
std::string describe_config(const Config& config);

}  // namespace tegula
