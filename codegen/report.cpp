#include "codegen/report.h"

#include <llvm/ADT/StringRef.h>

#include <map>
#include <tuple>

#include "codegen/analysis/origins.h"
#include "codegen/cuda/names.h"
#include "codegen/layout/coalescing.h"
#include "codegen/layout/shared_buffer.h"
#include "codegen/layout/tile.h"
#include "codegen/lowering/collectives.h"
#include "codegen/lowering/exchange.h"
#include "codegen/lowering/votes.h"
#include "codegen/report_widths.h"
#include "dsl/support/format.h"
#include "dsl/support/site.h"

namespace tegula::codegen {

using namespace ir;

namespace {

/// The number that comes just before these words, or nothing.
std::string number_before(llvm::StringRef log, llvm::StringRef words) {
  const std::size_t end = log.find(words);
  return end == llvm::StringRef::npos ? "" : log.take_front(end).rsplit(' ').second.str();
}

/// How elements travel in one thread's code. Shuffles go without saying beside shared memory.
std::string route(const Region& code) {
  std::vector<std::string_view> ways;
  const auto note = [&](std::string_view way, std::initializer_list<Opcode> opcodes) {
    const bool is_used = contains(code, [&](const Op& op) { return llvm::is_contained(opcodes, op.opcode); });
    if (is_used) ways.push_back(way);
    return is_used;
  };
  note("by redux", {Opcode::redux});
  note("by a vote", {Opcode::any_lane, Opcode::any_thread});
  note("by ballots", {Opcode::ballot});
  if (!note("through shared memory", {Opcode::shared_buffer}))
    note("by shuffles", {Opcode::shuffle, Opcode::shuffle_xor});
  return ways.empty() ? "within registers" : joined(ways, std::identity(), " and ");
}

/// Tells of one operation at a time, in a function that is over blocks and has its layouts.
class Describer {
 public:
  Describer(const Function& function, const Layouts& layouts, const Options& options, bool of_copiers)
      : function_(function),
        layouts_(layouts),
        of_copiers_(of_copiers),
        thread_bits_(of_copiers ? warp_group_bits : lane_bits + ir::log2(options.warps)),
        limits_(function, layouts, options.specializations) {}

  /// Empty if there is nothing to tell.
  std::string describe(const Op& op, bool in_loop) {
    if (op.access.shared && !op.access.scratch) return {};
    if (is_access(op)) return access(op) + pipelining(op, in_loop);
    switch (op.opcode) {
      case Opcode::convert_layout: return conversion(op);
      case Opcode::reduce:
      case Opcode::scan: return collective(op);
      case Opcode::histogram: return sformat("histogram of {}: in shared memory", block(op));
      case Opcode::write_tile:
        return sformat("write {} to shared memory, for {}", block(op), is_stored(op.operands[1]) ? "the TMA" : "a dot");
      case Opcode::load_box:
      case Opcode::store_box:
        return sformat("{} by TMA where it can, in boxes of {} rows of {} bytes",
                       op.opcode == Opcode::load_box ? "load" : "store", op.numbers[2], op.numbers[1]);
      case Opcode::dot: return dot(op);
      default: return {};
    }
  }

 private:
  const Type& block(const Op& op, int operand = 0) const { return function_.type(op.operands[operand]); }

  std::string access(const Op& op) {
    const auto name = [&](Value origin) {
      return origin == unknown_origin       ? "an address"
             : is_buffer(function_, origin) ? "scratch"
                                            : function_.parameter_names[parameter_index(function_, origin)];
    };
    const Opcode opcode = op.opcode == Opcode::copy_tile ? Opcode::load : op.opcode;
    const Type moved = block(op).with(block(op).dtype.element_ty());
    const int bytes = op.access.width * moved.dtype.itemsize();
    return sformat("{} {} {} {}: vector width {} ({} byte{}), {}", opcode, moved,
                   opcode == Opcode::load ? "from" : "to", joined(origins_[op.operands[0]], name, " or "),
                   op.access.width, bytes, bytes == 1 ? "" : "s", limits_.explain(op));
  }

  bool is_stored(Value tile) const {
    return contains(function_.body, [&](const Op& op) {
      return op.opcode == Opcode::store_box && origins_[op.operands[0]] == origins_[tile];
    });
  }

  std::string pipelining(const Op& op, bool in_loop) const {
    if (of_copiers_) return "; run ahead by the copying warps";
    if (op.opcode == Opcode::copy_tile) {
      const SharedBuffer ring = SharedBuffer::from(*definitions_[origins_[op.operands.back()].front()]);
      return sformat("; pipelined over {} stages in shared memory", ring.bytes / Tile::from(op).bytes());
    }
    if (op.access.steady) return "; pipelined in registers";
    return op.opcode == Opcode::load && in_loop ? "; not pipelined" : "";
  }

  /// The lowering alone knows what a conversion takes, so it is tried out.
  std::string conversion(const Op& op) const {
    Function trial;
    ThreadBuilder b(trial, thread_bits_);
    const Layout& from = layouts_[op.operands[0]];
    const Value registers = trial.new_value(ThreadBuilder::registers(block(op).dtype, from.register_bits()));
    b.open({registers});
    exchange(b, {registers}, from, layouts_[op.result()]);
    return sformat("convert the layout of {}: {}", block(op), route(b.region()));
  }

  /// Likewise.
  std::string collective(const Op& op) const {
    Function trial{.name = function_.name, .types = function_.types};
    ThreadBuilder b(trial, thread_bits_);
    const Layout& layout = layouts_[op.operands[0]];
    Values blocks;
    for (const Value operand : op.operands) {
      blocks.push_back(trial.new_value(ThreadBuilder::registers(function_.dtype(operand), layout.register_bits())));
    }
    b.open(blocks);
    const LinearMap axis = axis_bits(block(op), static_cast<int>(op.numbers[0]));
    const auto copy = [&] { return op.regions[0]; };
    const Combiner combiner{copy, holds_flags(function_, definitions_, op.operands[0])};
    op.opcode == Opcode::reduce ? lower_reduce(b, blocks, layout, axis, combiner)
                                : lower_scan(b, blocks, layout, axis, op.numbers[1] != 0, combiner);
    return sformat("{} {} along axis {}: {}", op.opcode, block(op), op.numbers[0], route(b.region()));
  }

  std::string dot(const Op& op) const {
    const DotPlan plan(function_, op, thread_bits_);
    const std::int64_t count = std::int64_t{1} << (plan.across.size() + plan.along.size());
    const std::int64_t depth = block(op).shape.back() >> plan.along.size();
    const std::string instructions = plan.choice.method == DotMethod::wgmma
                                         ? sformat("wgmma m64n{}k{} a warp group", plan.columns, depth)
                                     : plan.choice.method == DotMethod::mma ? sformat("mma.sync m16n8k{} a warp", depth)
                                                                            : "fma a thread, with no tensor core";
    const Op* left = definitions_[op.operands[0]];
    return sformat("dot {} by {}{}: {} x {}; the left operand is in {}", block(op), block(op, 1),
                   plan.choice.tf32 ? " in tf32" : "", count, instructions,
                   left && left->opcode == Opcode::read_tile ? "shared memory" : "registers");
  }

  const Function& function_;
  const Layouts& layouts_;
  bool of_copiers_;
  int thread_bits_;
  WidthLimits limits_;
  Origins origins_ = find_origins(function_);
  std::vector<const Op*> definitions_ = find_definitions(function_);
};

/// Notes by line, with the kernel's own file first.
class Listing {
 public:
  explicit Listing(std::string_view own_file) : own_file_(own_file) {}

  void add(const Region& region, Describer& describer, bool in_loop = false) {
    for (const Op& op : region.ops) {
      if (const std::string note = describer.describe(op, in_loop); !note.empty()) add(op.location, note);
      for (const Region& inner : op.regions) add(inner, describer, in_loop || op.is_loop());
    }
  }

  std::string text() const {
    std::string all;
    for (const auto& [place, lines] : paragraphs_) all += sformat("\n{}\n", joined(lines, std::identity(), "\n    "));
    return all;
  }

 private:
  void add(Location at, const std::string& note) {
    std::vector<std::string>& lines = paragraphs_[{at.file != own_file_, at.file, at.line}];
    if (lines.empty()) {
      lines.push_back(at.site ? sformat("{}: {}", at, llvm::StringRef(at.site->line).trim().str())
                              : sformat("{}:", at));
    }
    // Unrolling and pipelining repeat an operation.
    if (!llvm::is_contained(lines, note)) lines.push_back(note);
  }

  std::string_view own_file_;
  std::map<std::tuple<bool, std::string_view, int>, std::vector<std::string>> paragraphs_;
};

}  // namespace

std::string report_resources(const Lowered& lowered, std::string_view log) {
  // Functions that the kernel calls have entries of their own.
  const std::string heading = sformat("Function properties for {}\n", symbol_name(lowered.function));
  const llvm::StringRef own = llvm::StringRef(log).split(heading).second;
  const std::string registers = number_before(own, " registers");
  const std::string copiers = lowered.copiers > 0 ? sformat(", of which {} only copy", lowered.copiers) : "";
  std::string text = sformat("threads: {}{}\n", lowered.threads, copiers);
  if (registers.empty()) {
    text += "registers: unknown without NVRTC\nspills: unknown without NVRTC\n";
  } else {
    text += sformat("registers: {} a thread\nspills: {} bytes stored, {} bytes loaded\n", registers,
                    number_before(own, " bytes spill stores"), number_before(own, " bytes spill loads"));
  }
  return text + sformat("shared memory: {} bytes\n", lowered.shared_bytes);
}

std::string report_lines(const Function& traced, Options options) {
  std::vector<std::pair<Function, Layouts>> parts;  // the workers', and then the copiers'
  options.inspect = [&](const Function& seen, const Layouts& given, bool of_copiers) {
    if (!of_copiers) parts.clear();
    parts.emplace_back(seen, given);
  };
  lower(traced, options);

  Listing listing(traced.location.file);
  for (std::size_t i = parts.size(); i-- > 0;) {
    Describer describer(parts[i].first, parts[i].second, options, i > 0);
    listing.add(parts[i].first.body, describer);
  }
  return listing.text();
}

}  // namespace tegula::codegen
