// Answers the calls that a dot makes: asynchronous copies, ldmatrix, mma and wgmma.
#include "tests/emulator/tensor_cores.h"

#include <bit>
#include <cstring>

#include "tests/emulator/descriptor.h"
#include "tests/emulator/products.h"
#include "tests/emulator/running.h"

namespace tegula::emulator {
namespace {

Products& products() { return program->products_of(program->running().id / warp_size); }

// The bytes move at once, since nothing may look at them until the copy is awaited.
void copy_async(void* to, const void* from, int bytes, bool mask, Site at) {
  ++launch->counters.async_copies;
  if (mask) check_global(from, bytes, Access::load, at);
  checked(at, [&] {
    const std::int64_t offset = shared_offset(to, bytes);
    program->shared_memory().start_copy(offset, bytes, running_actor());
    program->running().copies.start({offset, mask ? from : nullptr, bytes, at});
  });
  mask ? std::memcpy(to, from, bytes) : std::memset(to, 0, bytes);
}

void await_copies(int pending) { program->running().copies.await(pending, land); }

void load_matrices(void* values, const void* row, int count, bool transposed, Caller caller) {
  as_a_warp({.sums = values, .a = row}, caller, [&](const Lanes& lanes) {
    for (int matrix = 0; matrix < count; ++matrix) {
      std::uint16_t elements[8][8];
      for (int i = 0; i < 8; ++i) {
        const void* address = lanes[8 * matrix + i].a;
        program->shared_memory().check(shared_offset(address, chunk_bytes), chunk_bytes, Access::load,
                                       running_actor(Actor::Spread::warp));
        std::memcpy(elements[i], address, chunk_bytes);
      }
      for (int lane = 0; lane < warp_size; ++lane) {
        const int quad = lane / 4, first = lane % 4 * 2;
        const auto element = [&](int i) -> std::uint32_t { return transposed ? elements[i][quad] : elements[quad][i]; };
        const std::uint32_t pair = element(first) | element(first + 1) << 16;
        std::memcpy(static_cast<std::uint32_t*>(lanes[lane].sums) + matrix, &pair, sizeof(pair));
      }
    }
  });
}

void mma(const char* name, const Fragments& fragments, Caller caller) {
  as_a_warp(fragments, caller, [&](const Lanes& lanes) {
    ++launch->counters.mmas;
    std::array<Line, rows_per_warp> rows;
    std::array<Line, 8> columns;
    gather_a(lanes, rows);
    gather_b(lanes, columns);
    multiply(parse_mma(name), rows, columns, lanes);
  });
}

void mma_f64(const Fragments& fragments, Caller caller) {
  as_a_warp(fragments, caller, [](const Lanes& lanes) {
    ++launch->counters.mmas;
    multiply_f64(lanes);
  });
}

void check_issue(const Lanes& lanes, Caller caller) {
  if (program->threads() % (warps_per_group * warp_size) != 0) {
    throw Failure(Code::illegal_instruction, "a wgmma in a program of ", program->threads(), " threads");
  }
  if (!products().begun) throw Failure(Code::launch_failed, "no begin_products precedes this wgmma");
  const auto uniform_part = [](const Fragments& lane) {
    return std::array<Bits, 3>{lane.a_descriptor, lane.b_descriptor, lane.adds};
  };
  for (const Fragments& lane : lanes) {
    if (uniform_part(lane) == uniform_part(lanes[0])) continue;
    throw Failure(Code::launch_failed, "the lanes of a warp give a wgmma different descriptors or flags");
  }
  const auto mix = [&digest = products().digest](Bits word) {
    digest = (std::rotl(digest, 5) ^ word) * 0x9e3779b97f4a7c15;
  };
  mix(reinterpret_cast<std::uintptr_t>(caller.call));
  for (const Bits word : uniform_part(lanes[0])) mix(word);
  products().last = caller.at;
}

// The sums change at once, since the emitted C copies them while they are in flight. The reads last until the await.
void wgmma(const char* name, const char* immediates, int sums, const Fragments& fragments, Caller caller) {
  as_a_warp(fragments, caller, [&](const Lanes& lanes) {
    ++launch->counters.wgmmas;
    const Instruction instruction = parse_wgmma(name, immediates, sums, fragments.a != nullptr);
    check_issue(lanes, caller);

    static std::array<Line, max_columns> storage;
    const std::span columns = std::span(storage).first(instruction.columns);
    std::array<Line, rows_per_warp> rows;
    SharedMemory& memory = program->shared_memory();
    const int thread = program->running().id;
    const auto read = [&](std::int64_t offset) {
      memory.start_product_read(offset, thread);
      products().reads.start(offset);
      return memory.data() + offset;
    };
    if (fragments.a) {
      gather_a(lanes, rows);
    } else {
      const int first_row = thread / warp_size % warps_per_group * rows_per_warp;
      read_operand(fragments.a_descriptor, instruction.a_is_transposed, first_row, rows, read);
    }
    read_operand(fragments.b_descriptor, instruction.b_is_transposed, 0, columns, read);
    multiply(instruction, rows, columns, lanes);
  });
}

void begin_products(Caller caller) {
  as_a_warp({}, caller, [](const Lanes&) { products().begun = true; });
}

void commit_products(Caller caller) {
  as_a_warp({}, caller, [](const Lanes&) { products().reads.commit(); });
}

void await_products(int pending, Caller caller) {
  as_a_warp({}, caller, [&](const Lanes&) {
    products().begun = false;
    products().reads.await(pending, [](std::int64_t offset) {
      program->shared_memory().finish_product_read(offset, program->running().id);
    });
  });
}

}  // namespace

const TensorCores tensor_cores{
    .copy_async = copy_async,
    .commit_copies = [] { program->running().copies.commit(); },
    .await_copies = await_copies,
    .publish_tiles = [] { program->shared_memory().publish(program->running().id); },
    .load_matrices = load_matrices,
    .mma = mma,
    .mma_f64 = mma_f64,
    .wgmma = wgmma,
    .begin_products = begin_products,
    .commit_products = commit_products,
    .await_products = await_products,
};

void check_nothing_in_flight() {
  const auto fail = [](Site at, const char* what) {
    checked(at, [&] { throw Failure(Code::launch_failed, "this ", what, " is still in flight at the exit"); });
  };
  if (const auto& copies = program->running().copies; !copies.empty()) fail(copies.oldest().site, "copy");
  if (const auto& stores = program->running().stores; !stores.empty()) fail(stores.front().site, "box");
  if (!products().reads.empty()) fail(products().last, "wgmma");
}

}  // namespace tegula::emulator
