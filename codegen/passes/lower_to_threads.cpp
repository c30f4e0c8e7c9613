#include "codegen/passes/lower_to_threads.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/Support/SaveAndRestore.h>

#include "codegen/analysis/contiguity.h"
#include "codegen/analysis/origins.h"
#include "codegen/analysis/steering.h"
#include "codegen/check_limits.h"
#include "codegen/layout/coalescing.h"
#include "codegen/lowering/collectives.h"
#include "codegen/lowering/dot.h"
#include "codegen/lowering/exchange.h"
#include "codegen/lowering/tiles.h"
#include "codegen/lowering/votes.h"

namespace tegula::codegen {

using namespace ir;

namespace {

/// The largest offset that an instruction can hold.
constexpr std::int64_t max_immediate_bytes = 1 << 22;

class Lowering {
 public:
  Lowering(const Function& old, Function& fresh, const Layouts& layouts, int thread_bits)
      : old_(old),
        b_(fresh, thread_bits),
        layouts_(layouts),
        origins_(find_origins(old)),
        effects_(find_effects(old, origins_)),
        lowered_(old.types.size()) {
    b_.location = old.location;
  }

  Region lower(const Region& region) {
    const Location outer = b_.location;
    b_.open(define(region.arguments));
    if (&region == &old_.body) b_.define_warp_group();
    for (const Op& op : region.ops) {
      b_.location = op.location;
      const Values results = lower(op);
      check_operations(b_.function(), op.location);
      for (auto [old, result] : llvm::zip(op.results, results)) lowered_[old] = result;
    }
    b_.location = outer;
    return b_.close(lowered(region.yields));
  }

 private:
  Values define(const Values& olds) {
    for (const Value old : olds) {
      lowered_[old] = b_.function().new_value(ThreadBuilder::registers(old_.dtype(old), layouts_[old].register_bits()));
    }
    return lowered(olds);
  }

  Values lowered(Values values) const {
    for (Value& value : values) value = lowered_[value];
    return values;
  }

  Values lower(const Op& op) {
    Values operands = lowered(op.operands);
    if (is_access(op)) operands[0] = with_immediates(op);
    const auto function = [&] { return lower_function(op.regions[0]); };
    const auto combiner = [&] { return Combiner{function, holds_flags(old_, definitions_, op.operands[0])}; };
    const auto layout = [&]() -> const Layout& { return layouts_[op.operands[0]]; };
    const auto axis = [&] { return axis_bits(old_.type(op.operands[0]), static_cast<int>(op.numbers[0])); };
    switch (op.opcode) {
      case Opcode::arange: {
        const Value index = b_.index(layouts_[op.result()].registers, layouts_[op.result()].threads);
        return {b_.compute(Opcode::add, {index, b_.filled(int32, op.numbers[0], index)})};
      }
      case Opcode::broadcast: {
        const LinearMap sources = compose(source_bits(old_, op), layouts_[op.result()].registers);
        return {
            b_.pick(operands[0], compose(invert(layout().registers, old_.type(op.operands[0]).index_bits()), sources))};
      }
      case Opcode::reshape:
      case Opcode::permute: return operands;
      case Opcode::convert_layout: return exchange(b_, operands, layout(), layouts_[op.result()]);
      case Opcode::reduce: return lower_reduce(b_, operands, layout(), axis(), combiner());
      case Opcode::scan: return lower_scan(b_, operands, layout(), axis(), op.numbers[1] != 0, combiner());
      case Opcode::histogram:
        return {lower_histogram(b_, operands[0], operands[1], layout(), old_.type(op.result()).size(),
                                layouts_[op.result()])};
      case Opcode::mirror: return {mirror(b_, operands[0], layout(), op.numbers[0])};
      case Opcode::gather:
        return {lower_gather(b_, spread(op.operands[0]), spread(op.operands[1]), static_cast<int>(op.numbers[0]))};
      case Opcode::each: return lower_each(op, operands);
      case Opcode::scratch: return {b_.shared_buffer(old_.dtype(op.result()).element_ty(), op.numbers[0])};
      case Opcode::print: operands[0] = in_function_ ? operands[0] : b_.owned(operands[0], layout()); break;
      case Opcode::globaltimer: {
        // Threads read the clock at different times, and must not disagree about a branch.
        const Value now = b_.make(op.opcode, {}, {int64});
        return {steers(op.result()) ? share_from_owner(b_, now, layouts_[op.result()]) : now};
      }
      case Opcode::read_tile: return {read_tile(b_, operands[0], Tile::from(op), layouts_[op.result()])};
      case Opcode::write_tile: write_tile(b_, operands[1], Tile::from(op), layout(), operands[0]); return {};
      case Opcode::copy_tile: {
        const auto other = is_zero(op.operands[2], definitions_) ? std::nullopt : std::optional(operands[2]);
        copy_tile(b_, operands[3], Tile::from(op), layout(), {operands[0], operands[1], other, op.access.width});
        return {};
      }
      case Opcode::dot:
        return {lower_dot(b_, DotPlan(old_, op, b_.thread_bits()), dot_operand(op.operands[0]),
                          dot_operand(op.operands[1]), operands[2], is_zero(op.operands[2], definitions_))};
      default: break;
    }
    if (op.category() == Category::hint) return operands;

    Op same{op.opcode, operands, {}, op.numbers, op.location, op.access, {}, op.texts};
    if (op.opcode == Opcode::for_) show_uniform(op, same.operands);
    for (const Region& inner : op.regions) same.regions.push_back(lower(inner));
    same.results = define(op.results);
    if (op.opcode == Opcode::barrier) same.numbers = {b_.threads()};
    if (op.category() != Category::memory || in_function_ || (op.opcode == Opcode::load && !may_race(op))) {
      return b_.append(std::move(same)).results;
    }
    same.operands[1] = b_.owned(operands[1], layout());
    const Values results = b_.append(std::move(same)).results;
    if (results.empty() || !is_used(op.result())) return results;
    return {share_from_owner(b_, results[0], layout())};
  }

  /// A function of scalars, which each thread runs for itself.
  Region lower_function(const Region& body) {
    const llvm::SaveAndRestore inside(in_function_, true);
    return lower(body);
  }

  /// Threads that hold copies may repeat a function, unless it acts or could give them different results.
  Values lower_each(const Op& op, const Values& operands) {
    const auto run = [&] {
      return b_
          .append({Opcode::each, operands, define(op.results), {}, op.location, {}, {lower_function(op.regions[0])}})
          .results;
    };
    const Layout& layout = layouts_[op.operands[0]];
    const auto races = [&](const Op& inner) { return inner.opcode == Opcode::load && may_race(inner); };
    if (!acts_on_each(op) && !contains(op.regions[0], races)) return run();
    Values results = b_.in_owners(layout, run);
    for (Value& result : results) result = share_from_owner(b_, result, layout);
    return results;
  }

  /// ptxas keeps a loop's counter and wgmma's descriptors in uniform registers only if it sees that all lanes have the
  /// same bounds. It cannot see that of data, unless they are read from one lane.
  void show_uniform(const Op& loop, Values& operands) {
    if (!contains(loop.regions[0], [](const Op& inner) { return inner.opcode == Opcode::dot; })) return;
    for (const int bound : {0, 1}) {
      if (!is_data(loop.operands[bound])) continue;
      operands[bound] = b_.make(Opcode::shuffle, {operands[bound], b_.constant(int32, 0)}, b_.type(operands[bound]));
    }
  }

  /// Whether it depends on more than parameters, counters and the program's place.
  bool is_data(Value value) const {
    llvm::SetVector<Value> sources;
    sources.insert(value);
    for (std::size_t i = 0; i < sources.size(); ++i) {
      const Op* op = definitions_[sources[i]];
      if (op && !op->is_pure()) return true;
      if (op) sources.insert(op->operands.begin(), op->operands.end());
    }
    return false;
  }

  /// An access's pointers. Those that are a known distance from another register's are written as that one plus a
  /// constant, which costs neither arithmetic nor a register.
  Value with_immediates(const Op& op) {
    const Value pointers = op.operands[0];
    const int itemsize = old_.dtype(pointers).element_ty().itemsize();
    LinearMap bases = identity(layouts_[pointers].register_bits());
    LinearMap distances(bases.size());
    for (std::size_t bit = ir::log2(op.access.width); bit < bases.size(); ++bit) {
      const std::int64_t step = patterns_[pointers].steps[ir::log2(layouts_[pointers].registers[bit])].value_or(0);
      if (step <= 0 || step >= max_immediate_bytes || step % itemsize != 0 || (step / itemsize & reach(distances)) != 0)
        continue;
      distances[bit] = step / itemsize;
      bases[bit] = 0;
    }
    if (reach(distances) == 0) return lowered_[pointers];
    return b_.compute(Opcode::offset, {b_.pick(lowered_[pointers], bases), b_.index(distances, {})});
  }

  Spread spread(Value block) const { return {lowered_[block], old_.type(block), layouts_[block]}; }

  DotOperand dot_operand(Value block) const {
    const Op* source = definitions_[block];
    if (!source || source->opcode != Opcode::read_tile) return {lowered_[block]};
    return {lowered_[source->operands[0]], Tile::from(*source)};
  }

  /// Whether two threads that load one address could get different values, and so disagree about a branch.
  bool may_race(const Op& load) {
    if (load.access.shared || (load.access.steady && !steers(load.result()))) return false;
    if (load.access.scratch) return true;
    const bool writes_any = llvm::any_of(effects_.parameters, [](Effect effect) { return effect.writes; });
    return !load.access.order.empty() || load.access.cache == "cv" || effects_.unknown.writes ||
           llvm::any_of(origins_[load.operands[0]], [&](Value origin) {
             return origin == unknown_origin ? writes_any : effects_.parameters[parameter_index(old_, origin)].writes;
           });
  }

  /// Only pipelined loads and clocks ask, so most kernels never pay for the analysis.
  bool steers(Value value) {
    if (steering_.empty()) steering_ = find_steering(old_);
    return steering_[value];
  }

  bool is_used(Value value) const { return uses_[value] > 0; }

  const Function& old_;
  ThreadBuilder b_;
  const Layouts& layouts_;
  Origins origins_;
  Effects effects_;
  std::vector<const Op*> definitions_ = find_definitions(old_);
  Patterns patterns_ = find_unhinted_patterns(old_);
  std::vector<int> uses_ = count_uses(old_);
  std::vector<bool> steering_;
  std::vector<Value> lowered_;
  bool in_function_ = false;
};

}  // namespace

void lower_to_threads(Function& function, const Layouts& layouts, int thread_bits) {
  Function fresh{function.name, function.location, function.parameter_names};
  fresh.body = Lowering(function, fresh, layouts, thread_bits).lower(function.body);
  function = std::move(fresh);
}

}  // namespace tegula::codegen
