#pragma once

#include "codegen/layout/layout.h"
#include "dsl/ir/builder.h"

namespace tegula::codegen {

/// Builds one thread's code, in which a value is a row of registers, or a scalar if there is only one.
class ThreadBuilder : public ir::Builder {
 public:
  using Builder::Builder;

  static ir::Type registers(DType dtype, int bits) {
    return bits == 0 ? ir::Type{dtype} : ir::Type{dtype, {1 << bits}};
  }
  int register_bits(ir::Value value) const { return type(value).index_bits(); }

  /// Register r of the result is register `first ^ images(r)` of x.
  ir::Value pick(ir::Value x, const LinearMap& images, std::uint32_t first = 0);
  /// A scalar in as many registers as `like` has.
  ir::Value splat(ir::Value scalar, ir::Value like) { return pick(scalar, LinearMap(register_bits(like))); }
  ir::Value filled(DType dtype, ir::Cell cell, ir::Value like) { return splat(constant(dtype, cell), like); }
  /// The registers of x in which one bit of the register's number is clear, or set.
  ir::Value half(ir::Value x, int bit, bool set);
  /// The opposite: each register of x twice, with a new bit in the register's number.
  ir::Value doubled(ir::Value x, int bit);

  /// The int32 `registers(r) ^ threads(t)` in register r of thread t.
  ir::Value index(const LinearMap& registers, const LinearMap& threads);
  /// Whether this bit of the thread's number is set, in as many registers as `like` has.
  ir::Value thread_has(int bit, ir::Value like);
  /// The mask, and false in the threads that hold only copies.
  ir::Value owned(ir::Value mask, const Layout& layout);

  /// Pointers to a new buffer of shared memory.
  ir::Value shared_buffer(DType dtype, std::int64_t elements);
  ir::Value address(ir::Value buffer, ir::Value places) {
    return compute(ir::Opcode::offset, {splat(buffer, places), places});
  }
  ir::Value load_shared(ir::Value addresses, int width, int territory = 0);
  void write_shared(ir::Opcode opcode, ir::Value addresses, ir::Value mask, ir::Value values, int width,
                    int territory = 0);

 private:
  struct Pick {
    ir::Value source;
    LinearMap images;
    std::uint32_t first;
  };

  ir::Value linear(ir::Value x, const LinearMap& images);

  llvm::DenseMap<ir::Value, Pick> picks_;
};

}  // namespace tegula::codegen
