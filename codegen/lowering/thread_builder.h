#pragma once

#include <llvm/ADT/STLFunctionalExtras.h>

#include <unordered_map>

#include "codegen/layout/layout.h"
#include "dsl/ir/builder.h"

namespace tegula::codegen {

/// The function of a reduction or a scan.
struct Combiner {
  /// Makes a fresh copy of it.
  llvm::function_ref<ir::Region()> copy;
  /// Whether every element that it combines is 0 or 1.
  bool of_flags = false;
};

/// `images(step)`, for a step that is a known number or else an int32.
struct Shift {
  LinearMap images{};
  std::uint32_t known_step = 0;
  std::optional<ir::Value> step{};

  Shift through(ir::ArrayRef<std::uint32_t> map) const { return {compose(map, images), known_step, step}; }
  std::uint32_t known() const { return image_of(images, known_step); }
};

/// Builds one thread's code, in which a value is a row of registers, or a scalar if there is only one.
class ThreadBuilder : public ir::Builder {
 public:
  ThreadBuilder(ir::Function& function, int thread_bits) : Builder(function), thread_bits_(thread_bits) {}

  int thread_bits() const { return thread_bits_; }
  int threads() const { return 1 << thread_bits_; }

  static ir::Type registers(DType dtype, int bits) {
    return bits == 0 ? ir::Type{dtype} : ir::Type{dtype, {1 << bits}};
  }
  int register_bits(ir::Value value) const { return type(value).index_bits(); }

  /// Register r of the result is register `first ^ images(r)` of x.
  ir::Value pick(ir::Value x, const LinearMap& images, std::uint32_t first = 0);
  /// A scalar in as many registers as `like` has.
  ir::Value splat(ir::Value scalar, ir::Value like) { return pick(scalar, LinearMap(register_bits(like))); }
  ir::Value filled(DType dtype, ir::Cell cell, ir::Value like) { return splat(constant(dtype, cell), like); }
  /// An operation on each register of x and a number.
  ir::Value with(ir::Opcode opcode, ir::Value x, ir::Cell number) {
    return compute(opcode, {x, filled(type(x).dtype, number, x)});
  }
  /// The registers of x in which one bit of the register's number is clear, or set.
  ir::Value half(ir::Value x, int bit, bool set);
  /// The opposite: each register of x twice, with a new bit in the register's number.
  ir::Value doubled(ir::Value x, int bit);

  /// The registers of `low` where a new bit of the register's number is clear, and those of `high` where it is set.
  ir::Value joined(ir::Value low, ir::Value high, int bit);

  /// Applies a function to the registers of `left` and `right`, one after another.
  ir::Values combine(ir::Region function, const ir::Values& left, const ir::Values& right);

  /// `images(x)`, for an int32 that has no other bits.
  ir::Value linear(ir::Value x, const LinearMap& images);
  /// The int32 `by_register(r) ^ by_thread(t) ^ shift` in register r of thread t. Bits that `by_thread` lacks give 0.
  ir::Value index(const LinearMap& by_register, LinearMap by_thread, const Shift& shift = {});
  /// Works out the warp group's number, at the top of a function, in a way that puts it in a uniform register.
  void define_warp_group();
  ir::Value warp_group() const { return warp_group_; }
  /// Only these bits of the thread's number, as an int32.
  ir::Value masked_thread(std::uint32_t bits);
  /// Whether this bit of the thread's number is set, in as many registers as `like` has.
  ir::Value thread_has(int bit, ir::Value like);
  /// The mask, and false in the threads that hold only copies.
  ir::Value owned(ir::Value mask, const Layout& layout);
  /// Runs what `build` appends only in the threads that own elements. Its results are zero in the others.
  ir::Values in_owners(const Layout& layout, llvm::function_ref<ir::Values()> build);

  /// Pointers to a new buffer of shared memory.
  ir::Value shared_buffer(DType dtype, std::int64_t elements);
  ir::Value address(ir::Value buffer, ir::Value places) {
    return compute(ir::Opcode::offset, {splat(buffer, places), places});
  }
  /// Where each register's element is, in a buffer that keeps element i at `places(i)`.
  ir::Value address(ir::Value buffer, const LinearMap& places, const Layout& layout, const Shift& shift = {}) {
    return address(buffer,
                   index(compose(places, layout.registers), compose(places, layout.threads), shift.through(places)));
  }
  ir::Value load_shared(ir::Value addresses, const ir::Access& access);
  void write_shared(ir::Opcode opcode, ir::Value addresses, ir::Value mask, ir::Value values, int width,
                    int territory = 0);

 private:
  struct Pick {
    ir::Value source;
    LinearMap images;
    std::uint32_t first;
  };

  int thread_bits_;
  ir::Value warp_group_ = 0;
  std::unordered_map<ir::Value, Pick> picks_;
};

}  // namespace tegula::codegen
