// Dtypes by the names that Triton gives them.
#pragma once

#include <tegula/dtype.h>

#include <optional>
#include <string_view>
#include <utility>

namespace tegula {

/// As in Triton's signatures.
inline constexpr std::pair<std::string_view, DType> short_dtype_names[] = {
    {"i1", int1},       {"u1", int1},       {"i8", int8},      {"i16", int16},    {"i32", int32},
    {"i64", int64},     {"u8", uint8},      {"u16", uint16},   {"u32", uint32},   {"u64", uint64},
    {"fp16", float16},  {"bf16", bfloat16}, {"fp32", float32}, {"fp64", float64}, {"fp8e4nv", float8e4nv},
    {"fp8e5", float8e5}};

/// The type of element that has this short name, or this `to_string`.
inline std::optional<DType> element_named(std::string_view name) {
  for (const auto& [short_name, dtype] : short_dtype_names) {
    if (name == short_name || name == to_string(dtype)) return dtype;
  }
  return std::nullopt;
}

}  // namespace tegula
