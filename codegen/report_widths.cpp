#include "codegen/report_widths.h"

#include "codegen/layout/coalescing.h"
#include "dsl/support/format.h"

namespace tegula::codegen {

using namespace ir;

namespace {

int proven_width(const Function& function, const Op& access, const Contiguity& contiguity) {
  return 1 << Coalescing(function, access, contiguity).vector().size();
}

bool is_integer(DType dtype) { return dtype.is_int() && !dtype.is_bool(); }

}  // namespace

WidthLimits::WidthLimits(const Function& function, const Layouts& layouts, std::vector<Specialization> known)
    : function_(function), layouts_(layouts), known_(std::move(known)), contiguity_(find_contiguity(function)) {
  known_.resize(function.body.arguments.size());
  walk(function.body, [&](const Op& op) {
    if (is_access(op)) accesses_.push_back(&op);
  });
}

std::string WidthLimits::explain(const Op& access) {
  const Type& pointers = function_.type(access.operands[0]);
  const int width = access.access.width;
  if (pointers.size() == 1) return "there is only one element";
  if (width * pointers.dtype.element_ty().itemsize() == max_vector_bytes) return "the widest there is";
  if (access.is_atomic())
    return "an atomic takes more only on sm_90 or later, to add aligned floats and drop the result";
  if (width == 1 << layouts_[access.operands[0]].register_bits()) {
    return sformat("limited by the block's size: a thread has only {} element{}", width, width == 1 ? "" : "s");
  }
  if (width == proven_width(function_, access, contiguity_)) return explain_proof(access);
  return access.opcode == Opcode::copy_tile ? "limited by the way the dot needs its tile laid out"
                                            : "limited by a layout that it shares with other operations";
}

std::string WidthLimits::explain_proof(const Op& access) {
  const int itemsize = function_.dtype(access.operands[0]).element_ty().itemsize();
  const std::size_t bits = ir::log2(access.access.width);
  const Pattern& usual = contiguity_.likely[access.operands[0]];
  const SmallVector<std::uint32_t> run = usual.run(itemsize);
  if (run.size() <= bits) {
    const std::string strides = blame_strides(access);
    if (!strides.empty()) return "limited by contiguity: " + strides;
    return bits == 0 ? "limited by contiguity: the addresses are not known to be neighbours"
                     : sformat("limited by contiguity: the addresses come in runs of {}", access.access.width);
  }

  // What stops the next bit of the run from joining the vector.
  const int alignment = usual.keeping(reach(ArrayRef<std::uint32_t>(run).take_front(bits + 1))).alignment;
  const bool is_aligned = alignment > ir::log2(itemsize << bits);
  const bool is_under_one_mask = (contiguity_.proven[access.operands[1]].constant_bits() & run[bits]) != 0;
  const auto limited_by = [&](std::string_view what, std::string_view cause) {
    const std::string arguments = blame_alignments(access);
    return sformat("limited by {}: {}", what, arguments.empty() ? cause : arguments);
  };
  if (!is_aligned) {
    return limited_by(is_under_one_mask ? "alignment" : "alignment and the mask",
                      sformat("a run may start at any multiple of {} bytes", 1 << alignment));
  }
  if (!is_under_one_mask) return limited_by("the mask", "it may differ between neighbours");
  return limited_by("contiguity", "an index may wrap, be negative or be clamped");
}

std::string WidthLimits::blame_alignments(const Op& access) {
  Supposition supposed = all_aligned();
  const int widest = width_if(supposed, access);
  if (widest <= access.access.width) return {};

  std::vector<std::string> faults;
  for (std::size_t i = 0; i < supposed.size(); ++i) {
    if (std::exchange(supposed[i], Specialization::none) == Specialization::none) continue;
    if (width_if(supposed, access) == widest) continue;
    supposed[i] = Specialization::multiple_of_16;
    const bool is_pointer = function_.dtype(function_.body.arguments[i]).is_ptr();
    faults.push_back(sformat("{} is not known to be {}", function_.parameter_names[i],
                             is_pointer ? "aligned to 16 bytes" : "a multiple of 16"));
  }
  return joined(faults, std::identity(), ", and ");
}

std::string WidthLimits::blame_strides(const Op& access) {
  std::vector<std::string> strides;
  for (std::size_t i = 0; i < known_.size(); ++i) {
    if (!is_integer(function_.dtype(function_.body.arguments[i]))) continue;
    Supposition supposed = all_aligned();
    supposed[i] = Specialization::one;
    if (width_if(supposed, access) > std::max(access.access.width, width_if(all_aligned(), access))) {
      strides.push_back(function_.parameter_names[i]);
    }
  }
  return strides.empty() ? "" : joined(strides, std::identity(), " or ") + " is not known to be 1";
}

WidthLimits::Supposition WidthLimits::all_aligned() const {
  Supposition supposed;
  for (auto [parameter, known] : llvm::zip(function_.body.arguments, known_)) {
    const DType dtype = function_.dtype(parameter);
    const bool is_open = known == Specialization::none && (dtype.is_ptr() || is_integer(dtype));
    supposed.push_back(is_open ? Specialization::multiple_of_16 : Specialization::none);
  }
  return supposed;
}

int WidthLimits::width_if(const Supposition& supposed, const Op& access) {
  std::vector<int>& widths = widths_[supposed];
  if (widths.empty()) {
    Function changed = function_;
    specialize(changed, supposed);
    const Contiguity contiguity = find_contiguity(changed);
    walk(changed.body, [&](const Op& op) {
      if (is_access(op)) widths.push_back(proven_width(changed, op, contiguity));
    });
  }
  return widths[llvm::find(accesses_, &access) - accesses_.begin()];
}

}  // namespace tegula::codegen
