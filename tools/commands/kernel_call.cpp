#include "tools/commands/kernel_call.h"

#include <algorithm>
#include <cstdlib>

#include "tools/formats/npy.h"

namespace tegula::tools {
namespace {

constexpr int deepest_tuple = 32;

Kernel load_kernel(const KernelWords& words, int architecture) {
  LoadOptions loading = words.loading;
  loading.architecture = architecture;
  return load(words.file, words.name, loading);
}

HostTensor read_array(const std::string& path) {
  InputFile file(path);
  return is_safetensors(file) ? read_only_tensor(file) : read_npy(file);
}

/// A kernel sees only a pointer, so a tensor with too many dimensions for a View can be flat.
View view_of(const HostTensor& tensor) {
  if (tensor.shape.size() <= View::max_rank) return tensor.view();
  return View(tensor.bytes).reinterpret(tensor.dtype);
}

}  // namespace

KernelCall::KernelCall(const KernelOptions& options, const KernelWords& words, Device device, int architecture)
    : words_(words), device_(device), kernel_(load_kernel(words, architecture)), parameters_(kernel_.parameters()) {
  read_files(options);
  for (const std::string& name : parameters_) {
    if (const std::optional<Argument> value = take(name)) arguments_.push_back({name, *value});
  }
  // The launch knows which other names are options, and refuses the rest.
  for (const auto& [name, given] : words.values) {
    if (unused_.contains(name)) arguments_.push_back({name, take(name).value_or(Argument())});
  }
  if (std::ranges::count(parameters_, "device") == 0) arguments_.push_back({"device", device});
  if (options.debug) turn_on_debugging();
}

void KernelCall::turn_on_debugging() {
  if (std::ranges::count(parameters_, "debug") == 0) {
    arguments_.push_back({"debug", true});
  } else {
    // The kernel's own parameter hides the option. That leaves the variable, which a new kernel reads.
    setenv("TEGULA_DEBUG", "1", 1);
    kernel_ = kernel_.defaults({});
  }
}

void KernelCall::read_files(const KernelOptions& options) {
  if (options.in) {
    InputFile in(*options.in);
    files_ = read_safetensors(in);
  }
  for (const auto& [name, given] : words_.values) {
    if (const auto* array = std::get_if<ArrayFile>(&given)) files_.tensors[name] = read_array(array->path);
    unused_.insert(name);
  }
  for (const auto& [name, tensor] : files_.tensors) unused_.insert(name);
}

std::optional<Argument> KernelCall::take(const std::string& name) {
  if (unused_.erase(name) == 0) return take_tuple(name);
  if (const auto given = words_.values.find(name); given != words_.values.end()) {
    if (const auto* constant = std::get_if<Const>(&given->second)) return Argument(*constant);
    if (const auto* pointer = std::get_if<PointerTo>(&given->second)) {
      return Argument(pointers_.emplace_back(nullptr, pointer->element, Shape{0}, device_));
    }
  }
  return Argument(arrays_[name] = Array(view_of(files_.tensors.at(name)), device_));
}

std::optional<Argument> KernelCall::take_tuple(const std::string& name) {
  const std::string prefix = name + ".";
  const auto has_more = [&] {
    const auto next = unused_.lower_bound(prefix + "0");
    return next != unused_.end() && next->starts_with(prefix) && (*next)[prefix.size()] <= '9';
  };
  if (!has_more()) return std::nullopt;
  if (std::ranges::count(prefix, '.') > deepest_tuple)
    fail("the tuple {} is nested more than {} deep", name, deepest_tuple);
  std::vector<Argument>& items = tuples_.emplace_back();
  while (has_more()) {
    const std::string item = prefix + std::to_string(items.size());
    const std::optional<Argument> value = take(item);
    if (!value) fail("the tuple {} has {}, but no {}", name, *unused_.lower_bound(prefix + "0"), item);
    items.push_back(*value);
  }
  return Argument(items);
}

void KernelCall::restore() const {
  for (const auto& [name, array] : arrays_) array.copy_from(view_of(files_.tensors.at(name)));
}

const Safetensors& KernelCall::fetch_results() {
  for (const auto& [name, array] : arrays_) view_of(files_.tensors.at(name)).copy_from(array);
  return files_;
}

void KernelCall::tell_of_unused() const {
  if (!unused_.empty()) tell(sformat("tensors that were not used: {}", list_names(unused_)));
}

}  // namespace tegula::tools
