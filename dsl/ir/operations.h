// The table of operations.
//
// A function is first traced over blocks. The code generator then lowers it to one thread's share, in the same IR: a
// value's shape is then the number of registers that hold it.
#pragma once

#include <cstdint>
#include <string_view>

namespace tegula::ir {

enum class Category : std::uint8_t {
  source,       // takes no block
  arithmetic,   // operands and result of one type, element by element
  comparison,   // two operands of one type give int1
  elementwise,  // element by element, with types of its own
  hint,         // gives its operand
  movement,     // the operand's elements in other places
  memory,       // (pointer, mask, values...), with an Access
  collective,   // combines elements
  transfer,     // puts a block in shared memory, where its last operand points
  report,       // (condition, values...) writes a text, which is a format as printf's, for each element
  control,
};

/// The element types that an operation computes on. Narrow floats are only moved, converted and dotted.
enum class Domain : std::uint8_t { any, number, integer, real };

inline constexpr int variadic = -1;

// X(name, category, operands, domain). A comment gives the operands in (), Op::numbers in [] and Op::texts in <>.
#define TEGULA_OPERATIONS(X)                                                                                         \
  X(constant, source, 0, any)     /* [cell] */                                                                       \
  X(program_id, source, 0, any)   /* [axis] */                                                                       \
  X(num_programs, source, 0, any) /* [axis] */                                                                       \
  X(arange, source, 0, any)       /* [start] */                                                                      \
  X(smid, source, 0, any)                                                                                            \
  X(scratch, source, 0, any) /* [elements] gives a pointer to memory of the program's own */                         \
                                                                                                                     \
  X(add, arithmetic, 2, number) /* [1, if it is meant to wrap]; likewise sub and mul */                              \
  X(sub, arithmetic, 2, number)                                                                                      \
  X(mul, arithmetic, 2, number)                                                                                      \
  X(div, arithmetic, 2, number)                                                                                      \
  X(rem, arithmetic, 2, number)                                                                                      \
  X(min, arithmetic, 2, number)                                                                                      \
  X(max, arithmetic, 2, number)                                                                                      \
  X(bit_and, arithmetic, 2, integer)                                                                                 \
  X(bit_or, arithmetic, 2, integer)                                                                                  \
  X(bit_xor, arithmetic, 2, integer)                                                                                 \
  X(shl, arithmetic, 2, integer)                                                                                     \
  X(shr, arithmetic, 2, integer)                                                                                     \
  X(umulhi, arithmetic, 2, integer)                                                                                  \
  X(neg, arithmetic, 1, real)                                                                                        \
  X(abs, arithmetic, 1, real)                                                                                        \
  X(ceil, arithmetic, 1, real)                                                                                       \
  X(floor, arithmetic, 1, real)                                                                                      \
  X(cos, arithmetic, 1, real)                                                                                        \
  X(sin, arithmetic, 1, real)                                                                                        \
  X(erf, arithmetic, 1, real)                                                                                        \
  X(exp, arithmetic, 1, real)                                                                                        \
  X(exp2, arithmetic, 1, real)                                                                                       \
  X(log, arithmetic, 1, real)                                                                                        \
  X(log2, arithmetic, 1, real)                                                                                       \
  X(rsqrt, arithmetic, 1, real)                                                                                      \
  X(sqrt, arithmetic, 1, real)                                                                                       \
  X(sqrt_rn, arithmetic, 1, real)                                                                                    \
  X(add_rn, arithmetic, 2, real) /* never fused with a mul */                                                        \
  X(div_rn, arithmetic, 2, real)                                                                                     \
  X(pow, arithmetic, 2, real)                                                                                        \
  X(fma, arithmetic, 3, real)                                                                                        \
                                                                                                                     \
  X(eq, comparison, 2, number)                                                                                       \
  X(ne, comparison, 2, number)                                                                                       \
  X(lt, comparison, 2, number)                                                                                       \
  X(le, comparison, 2, number)                                                                                       \
                                                                                                                     \
  X(select, elementwise, 3, any) /* (condition, a, b) */                                                             \
  X(cast, elementwise, 1, any)   /* [Rounding]; narrow floats only from and to fp32 */                               \
  X(bitcast, elementwise, 1, any)                                                                                    \
  X(offset, elementwise, 2, any)           /* (pointer, elements) */                                                 \
  X(libdevice, elementwise, variadic, any) /* [its place in libdevice_overloads()] */                                \
                                                                                                                     \
  X(multiple_of, hint, 1, any)    /* [a value for each dimension] */                                                 \
  X(max_contiguous, hint, 1, any) /* likewise */                                                                     \
  X(max_constancy, hint, 1, any)  /* likewise */                                                                     \
                                                                                                                     \
  X(reshape, movement, 1, any)                                                                                       \
  X(broadcast, movement, 1, any) /* a scalar, or a block of the result's rank */                                     \
  X(permute, movement, 1, any)   /* [the operand's dimension for each of the result's] */                            \
                                                                                                                     \
  X(load, memory, 3, any) /* (pointer, mask, other) */                                                               \
  X(store, memory, 3, any)                                                                                           \
  X(atomic_add, memory, 3, any)                                                                                      \
  X(atomic_and, memory, 3, integer)                                                                                  \
  X(atomic_or, memory, 3, integer)                                                                                   \
  X(atomic_xor, memory, 3, integer)                                                                                  \
  X(atomic_min, memory, 3, integer)                                                                                  \
  X(atomic_max, memory, 3, integer)                                                                                  \
  X(atomic_xchg, memory, 3, integer)                                                                                 \
  X(atomic_cas, memory, 4, integer) /* (pointer, mask, expected, value) */                                           \
                                                                                                                     \
  X(reduce, collective, variadic, any)   /* [axis] {lefts..., rights... -> results} */                               \
  X(scan, collective, variadic, any)     /* [axis, reverse], with the same region */                                 \
  X(histogram, collective, 2, integer)   /* (values, mask) */                                                        \
  X(dot, collective, 3, any)             /* (a, b, sums) [whether fp32 is cut to tf32, and later a DotChoice] */     \
  X(each, collective, variadic, any)     /* {operands... -> results}, run on one element after another */            \
  X(mirror, collective, 1, any)          /* [bits]: element i gets element i ^ bits */                               \
  X(gather, collective, 2, integer)      /* (places, source) [axis] */                                               \
  X(assembly, collective, variadic, any) /* [whether it is pure] <PTX, as in an asm statement>, on unsigned words */ \
                                                                                                                     \
  X(print, report, variadic, integer) /* <the text> */                                                               \
  X(stop, report, variadic, integer)  /* <texts...>, which the condition counts from 1. It fails the launch */       \
                                                                                                                     \
  X(if_, control, 1, any)                /* (condition) {-> results} {-> results} */                                 \
  X(for_, control, variadic, any)        /* (start, stop, step, firsts...) [LoopHints] {i, carried -> nexts} */      \
  X(loop, control, variadic, any)        /* (firsts...) {carried -> nexts}, holding one exit_unless */               \
  X(exit_unless, control, variadic, any) /* (condition, the loop's results...) */                                    \
  X(return_, control, 0, any)                                                                                        \
  X(assume, control, 1, any)                                                                                         \
  X(barrier, control, 0, any) /* once lowered, [the threads that it spans, its name if it needs one] */              \
  X(globaltimer, control, 0, any)                                                                                    \
  X(gdc_wait, control, 0, any)                                                                                       \
  X(gdc_launch_dependents, control, 0, any)                                                                          \
                                                                                                                     \
  /* Made by the code generator. */                                                                                  \
  X(convert_layout, movement, 1, any)                                                                                \
  X(shared_buffer, source, 0, any) /* [SharedBuffer] gives a pointer */                                              \
  X(read_tile, source, 1, any)     /* (start) [Tile] */                                                              \
  X(write_tile, transfer, 2, any)  /* (block, start) [Tile] */                                                       \
  X(copy_tile, transfer, 4, any)   /* (pointer, mask, other, start) [Tile] starts an asynchronous copy */            \
  X(commit_copies, control, 0, any)                                                                                  \
  X(await_copies, control, variadic, any)   /* (tiles...) [the groups that may stay in flight] */                    \
  X(await_products, control, variadic, any) /* (sums..., tiles...) [likewise] gives the sums */                      \
                                                                                                                     \
  /* For warps that only copy. A signal is a barrier in shared memory, which some warps pass while others wait. */   \
  X(fork, control, variadic, any)        /* (buffers...) starts the copiers, which share those */                    \
  X(meet, control, 0, any)               /* a barrier of both kinds of warp */                                       \
  X(init_signals, control, 1, any)       /* (first) [how many, the warps that give each] */                          \
  X(signal, control, 2, any)             /* (signal, whether to give it) */                                          \
  X(signal_copies, control, 1, any)      /* (signal) holds it back until the copies so far have landed */            \
  X(await_signal, control, 2, any)       /* (signal, the parity of the time that it is given) */                     \
  X(load_box, control, 6, any)           /* (tile, corner, stride, rows, bytes a row, signal) [which TensorMap] */   \
  X(store_box, control, 5, any)          /* likewise, with no signal */                                              \
  X(await_boxes, control, variadic, any) /* (tiles...) waits for the store_boxes so far */                           \
  X(grow_registers, control, 0, any)     /* [how many a thread has from here on]; likewise shrink_registers */       \
  X(shrink_registers, control, 0, any)                                                                               \
                                                                                                                     \
  /* In one thread's code only. */                                                                                   \
  X(thread_id, source, 0, any)                                                                                       \
  X(fresh_thread_id, source, 0, any)     /* the same, which the CUDA compiler cannot take out of a loop */           \
  X(register_id, source, 0, any)         /* r in register r */                                                       \
  X(linear, elementwise, 1, integer)     /* [the image of each bit] */                                               \
  X(pick, movement, 1, any)              /* [first, images...]: register r gets register first ^ linear(r) */        \
  X(shuffle, movement, 2, any)           /* (x, the lane to read) */                                                 \
  X(shuffle_xor, movement, 1, any)       /* [the bits in which the lane to read differs] */                          \
  X(any_lane, movement, 1, integer)      /* whether a flag is set in any lane of the warp */                         \
  X(ballot, elementwise, 1, integer)     /* a uint32 with the flag of each lane */                                   \
  X(redux, movement, 1, integer)         /* [an Opcode], which combines the 32-bit values of all lanes */            \
  X(any_thread, control, 1, any)         /* (flag) [threads] likewise of the program, and a barrier */               \
  X(copy_async, transfer, 4, any)        /* (pointer, mask, whether to write at all, to) */                          \
  X(publish_tiles, control, 0, any)      /* lets wgmma see earlier stores */                                         \
  X(descriptor, source, 1, any)          /* (start) [bytes a row, bytes a panel] */                                  \
  X(multiply, collective, variadic, any) /* (a, b, sums, tiles...) [Multiply] */

enum class Opcode : std::uint8_t {
#define TEGULA_ENUMERATE(name, category, operands, domain) name,
  TEGULA_OPERATIONS(TEGULA_ENUMERATE)
#undef TEGULA_ENUMERATE
};

struct Operation {
  std::string_view name;
  Category category;
  int operands;
  Domain domain;
};

inline constexpr Operation operations[] = {
#define TEGULA_DESCRIBE(name, category, operands, domain) {#name, Category::category, operands, Domain::domain},
    TEGULA_OPERATIONS(TEGULA_DESCRIBE)
#undef TEGULA_DESCRIBE
};

constexpr const Operation& describe(Opcode opcode) { return operations[static_cast<int>(opcode)]; }

constexpr std::string_view to_string(Opcode opcode) {
  const std::string_view name = describe(opcode).name;
  return name.substr(0, name.find_last_not_of('_') + 1);
}

}  // namespace tegula::ir
