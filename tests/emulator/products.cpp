#include "tests/emulator/products.h"

#include <algorithm>
#include <bit>
#include <charconv>
#include <cstring>
#include <vector>

#include "tests/emulator/failure.h"
#include "tests/emulator/numbers.h"

namespace tegula::emulator {
namespace {

/// The types that multiply with one another, and the end of their instructions' names.
struct Form {
  std::string_view mma, wgmma;
  Element a, b;
};

constexpr Form forms[] = {
    {"k16.row.col.f32.f16.f16.f32", "k16.f32.f16.f16", Element::f16, Element::f16},
    {"k16.row.col.f32.bf16.bf16.f32", "k16.f32.bf16.bf16", Element::bf16, Element::bf16},
    {"k8.row.col.f32.tf32.tf32.f32", "k8.f32.tf32.tf32", Element::tf32, Element::tf32},
    {"k32.row.col.f32.e4m3.e4m3.f32", "k32.f32.e4m3.e4m3", Element::e4m3, Element::e4m3},
    {"k32.row.col.f32.e4m3.e5m2.f32", "k32.f32.e4m3.e5m2", Element::e4m3, Element::e5m2},
    {"k32.row.col.f32.e5m2.e4m3.f32", "k32.f32.e5m2.e4m3", Element::e5m2, Element::e4m3},
    {"k32.row.col.f32.e5m2.e5m2.f32", "k32.f32.e5m2.e5m2", Element::e5m2, Element::e5m2},
    {"k32.row.col.s32.s8.s8.s32", "k32.s32.s8.s8", Element::s8, Element::s8},
};

int size_of(Element element) {
  return element == Element::tf32 ? 4 : element == Element::f16 || element == Element::bf16 ? 2 : 1;
}

bool consume(std::string_view& text, std::string_view prefix) {
  if (!text.starts_with(prefix)) return false;
  text.remove_prefix(prefix.size());
  return true;
}

std::vector<float> tabulate(FloatFormat format) {
  std::vector<float> values(2 << (format.exponent_bits + format.fraction_bits));
  for (std::size_t code = 0; code < values.size(); ++code) values[code] = widen(code, format);
  return values;
}

/// Leaves element k of line i at `values[k * lines.size() + i]`.
template <class Code, class F>
void decode_as(std::span<const Line> lines, float* values, F value_of) {
  for (std::size_t i = 0; i < lines.size(); ++i) {
    const auto codes = std::bit_cast<std::array<Code, depth_bytes / sizeof(Code)>>(lines[i]);
    for (std::size_t k = 0; k < codes.size(); ++k) values[k * lines.size() + i] = value_of(codes[k]);
  }
}

void decode(Element element, std::span<const Line> lines, float* values) {
  static const std::vector f16 = tabulate(f16_format), e4m3 = tabulate(e4m3_format), e5m2 = tabulate(e5m2_format);
  switch (element) {
    case Element::f16: return decode_as<std::uint16_t>(lines, values, [](unsigned x) { return f16[x]; });
    case Element::e4m3: return decode_as<std::uint8_t>(lines, values, [](unsigned x) { return e4m3[x]; });
    case Element::e5m2: return decode_as<std::uint8_t>(lines, values, [](unsigned x) { return e5m2[x]; });
    case Element::s8: return decode_as<std::int8_t>(lines, values, [](int x) { return static_cast<float>(x); });
    case Element::bf16:
      return decode_as<std::uint16_t>(lines, values, [](unsigned x) { return std::bit_cast<float>(x << 16); });
    case Element::tf32:
      return decode_as<std::uint32_t>(lines, values, [](unsigned x) { return std::bit_cast<float>(x >> 13 << 13); });
  }
}

/// Of each 8 columns, a lane has columns 2 * place and the next, first in its quad's row and then 8 rows below.
template <class Sum, class F>
void add_to_row(const Lanes& lanes, int row, int first_column, F term) {
  for (int column = 0; column < 8; ++column) {
    const Fragments& lane = lanes[row % 8 * 4 + column / 2];
    Sum& sum = static_cast<Sum*>(lane.sums)[first_column / 2 + row / 8 * 2 + column % 2];
    sum = lane.adds ? sum + term(column) : term(column);
  }
}

void copy_word(Line& line, std::ptrdiff_t word, const void* registers, int index) {
  std::memcpy(&line[4 * word], static_cast<const std::uint32_t*>(registers) + index, 4);
}

}  // namespace

Instruction parse_mma(std::string_view name) {
  std::string_view rest = name;
  const Form* form = consume(rest, "m16n8") ? std::ranges::find(forms, rest, &Form::mma) : std::end(forms);
  if (form == std::end(forms)) throw Failure(Code::illegal_instruction, "there is no mma ", name);
  return {.columns = 8, .a = form->a, .b = form->b};
}

Instruction parse_wgmma(std::string_view name, std::string_view immediates, int sums, bool a_is_in_registers) {
  const auto require = [name, immediates, sums](bool holds) {
    if (holds) return;
    throw Failure(Code::illegal_instruction, "there is no wgmma ", name, " with ", sums,
                  " sums a thread and the immediates \"", immediates, "\"");
  };
  int columns = 0;
  require(consume(name, "m64n"));
  name.remove_prefix(std::from_chars(name.data(), name.data() + name.size(), columns).ptr - name.data());
  const Form* form = std::ranges::find(forms, name, &Form::wgmma);
  require(form != std::end(forms) && columns == 2 * sums && columns % 8 == 0 && columns <= max_columns);

  Instruction instruction{.columns = columns, .a = form->a, .b = form->b};
  const auto consume_flag = [&] {
    const bool set = consume(immediates, ", 1");
    require(set || consume(immediates, ", 0"));
    return set;
  };
  if (form->a != Element::s8) require(consume(immediates, ", 1, 1"));
  if (size_of(form->a) == 2) {
    instruction.a_is_transposed = !a_is_in_registers && consume_flag();
    instruction.b_is_transposed = consume_flag();
  }
  require(immediates.empty());
  return instruction;
}

void gather_a(const Lanes& lanes, std::span<Line> rows) {
  for (int lane = 0; lane < warp_size; ++lane) {
    for (int i = 0; i < 4; ++i) copy_word(rows[lane / 4 + i % 2 * 8], lane % 4 + i / 2 * 4, lanes[lane].a, i);
  }
}

void gather_b(const Lanes& lanes, std::span<Line> columns) {
  for (int lane = 0; lane < warp_size; ++lane) {
    for (int i = 0; i < 2; ++i) copy_word(columns[lane / 4], lane % 4 + i * 4, lanes[lane].b, i);
  }
}

void multiply(const Instruction& instruction, std::span<const Line> rows, std::span<const Line> columns,
              const Lanes& lanes) {
  // Static, to keep them off the many fibers' stacks.
  static float a[depth_bytes * rows_per_warp], b[depth_bytes * max_columns];
  decode(instruction.a, rows, a);
  decode(instruction.b, columns, b);
  const int depth = depth_bytes / size_of(instruction.a);
  for (int first = 0; first < instruction.columns; first += 8) {
    for (int row = 0; row < rows_per_warp; ++row) {
      // A float holds the sum of 32 products of bytes exactly.
      using Eight [[gnu::vector_size(32), gnu::aligned(4)]] = float;
      Eight terms{};
      for (int k = 0; k < depth; ++k) {
        terms += a[k * rows_per_warp + row] * *reinterpret_cast<const Eight*>(&b[k * instruction.columns + first]);
      }
      if (instruction.a == Element::s8) {
        add_to_row<std::uint32_t>(lanes, row, first,
                                  [&](int i) -> std::uint32_t { return static_cast<int>(terms[i]); });
      } else {
        add_to_row<float>(lanes, row, first, [&](int i) { return terms[i]; });
      }
    }
  }
}

void multiply_f64(const Lanes& lanes) {
  for (int row = 0; row < rows_per_warp; ++row) {
    for (int k = 0; k < 4; ++k) {
      const double a = static_cast<const double*>(lanes[row % 8 * 4 + k].a)[row / 8];
      add_to_row<double>(lanes, row, 0, [&](int i) { return a * *static_cast<const double*>(lanes[i * 4 + k].b); });
    }
  }
}

}  // namespace tegula::emulator
