#include "codegen/passes/place_barriers.h"

#include <set>

#include "codegen/analysis/origins.h"
#include "codegen/layout/shared_buffer.h"

namespace tegula::codegen {

using namespace ir;

namespace {

/// An access through one origin.
struct Touch {
  bool is_load;  // so that loads come last in a set
  Value origin;
  Opcode opcode;
  bool shared;
  std::int64_t begin, end;  // a shared buffer's bytes
  std::string commutes;     // if nobody reads an atomic's result: the type in which it commutes with its own opcode
  bool whole_program;
  int territory, territory_depth;

  friend auto operator<=>(const Touch&, const Touch&) = default;  // NOLINT(modernize-use-nullptr)
};

using Touches = std::set<Touch>;

bool conflict(const Touch& a, const Touch& b) {
  if (a.shared != b.shared) return false;
  if (a.whole_program || b.whole_program) return a.whole_program != b.whole_program;  // both are the first thread's
  if (a.opcode == b.opcode && (a.opcode == Opcode::load || (!a.commutes.empty() && a.commutes == b.commutes)))
    return false;
  if (a.origin == b.origin) return a.territory == 0 || a.territory != b.territory;
  return a.shared ? a.begin < b.end && b.begin < a.end : a.origin == unknown_origin || b.origin == unknown_origin;
}

bool conflict(const Touches& earlier, const Touches& later) {
  for (const Touch& b : later) {
    // Loads never conflict with each other, and may be thousands.
    for (auto a = earlier.begin(); a != earlier.end() && !(a->is_load && b.is_load); ++a) {
      if (conflict(*a, b)) return true;
    }
  }
  return false;
}

/// A stretch of code, as its neighbours see it.
struct Summary {
  Touches head;      // may run before its first barrier
  Touches tail;      // may run after its last
  bool open = true;  // some path through it has no barrier

  void then(const Summary& next) {
    if (open) head.insert(next.head.begin(), next.head.end());
    if (!next.open) tail.clear();
    tail.insert(next.tail.begin(), next.tail.end());
    open = open && next.open;
  }

  void or_else(const Summary& other) {
    head.insert(other.head.begin(), other.head.end());
    tail.insert(other.tail.begin(), other.tail.end());
    open = open || other.open;
  }
};

const Summary barrier{{}, {}, false};

/// The touches as another iteration of a loop at this depth sees them.
Touches across_iterations(const Touches& touches, int depth) {
  Touches seen;
  for (Touch touch : touches) {
    if (touch.territory_depth >= depth) touch.territory = 0;
    seen.insert(touch);
  }
  return seen;
}

class Placer {
 public:
  Placer(const Function& function, int threads)
      : function_(function), threads_(threads), origins_(find_origins(function)), uses_(count_uses(function)) {
    walk(function.body, [&](const Op& op) {
      if (op.opcode == Opcode::shared_buffer) buffers_[op.result()] = SharedBuffer::from(op);
    });
  }

  /// Orders the region's accesses among themselves and after `earlier`. `at_exit` gets its summary up to an
  /// exit_unless.
  Summary place(Region& region, int depth, const Touches& earlier = {}, Summary* at_exit = nullptr) {
    Summary so_far;
    std::vector<Op> placed;
    for (Op& op : region.ops) {
      const Summary next = summarise(op, depth);
      if (conflict(so_far.tail, next.head) || (so_far.open && conflict(earlier, next.head))) {
        placed.push_back({Opcode::barrier, {}, {}, {threads_}, op.location});
        so_far.then(barrier);
      }
      so_far.then(next);
      if (op.opcode == Opcode::exit_unless && at_exit) *at_exit = so_far;
      placed.push_back(std::move(op));
    }
    region.ops = std::move(placed);
    return so_far;
  }

 private:
  Summary summarise(Op& op, int depth) {
    if (op.opcode == Opcode::barrier || op.opcode == Opcode::any_thread || op.opcode == Opcode::return_) return barrier;
    if (op.is_loop()) return summarise_loop(op, depth + 1);
    Summary summary;
    if (op.opcode == Opcode::if_) {
      summary = place(op.regions[0], depth);
      summary.or_else(place(op.regions[1], depth));
    } else {
      summary.tail = summary.head = touches(op);
    }
    return summary;
  }

  Touches touches(const Op& op) const {
    const bool combines = op.is_atomic() && op.opcode != Opcode::atomic_xchg && op.opcode != Opcode::atomic_cas;
    const std::string commutes = combines && uses_[op.result()] == 0 ? to_string(function_.dtype(op.result())) : "";
    Touches all;
    for (const auto& [origin, opcode, shared] : reaches(function_, origins_, op)) {
      const SharedBuffer buffer = buffers_.lookup(origin);
      all.insert({opcode == Opcode::load && !op.access.whole_program, origin, opcode, shared, buffer.offset,
                  buffer.offset + buffer.bytes, commutes, op.access.whole_program && !shared,
                  buffer.has_barriers ? -1 : op.access.territory, op.access.territory_depth});
    }
    // The elements of an `each` are in no order, so it is one access to all that its function reaches.
    for (const Region& function : op.regions) {
      for (const Op& inner : function.ops) all.merge(touches(inner));
    }
    return all;
  }

  Summary summarise_loop(Op& loop, int depth) {
    Summary last;  // the part of the body that runs once more before the loop is left; nothing, in a `for`
    Summary body = place(loop.regions[0], depth, {}, &last);
    if (const Touches carried = across_iterations(body.tail, depth); conflict(carried, body.head)) {
      body = place(loop.regions[0], depth, carried, &last);
    }
    body.or_else({});  // it may not run at all
    body.then(last);
    return {across_iterations(body.head, depth), across_iterations(body.tail, depth), body.open};
  }

  const Function& function_;

  int threads_;
  Origins origins_;
  std::vector<int> uses_;
  llvm::DenseMap<Value, SharedBuffer> buffers_;
};

}  // namespace

void place_barriers(Function& function, int threads) { Placer(function, threads).place(function.body, 0); }

}  // namespace tegula::codegen
