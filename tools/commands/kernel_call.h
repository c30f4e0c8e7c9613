#pragma once

#include <deque>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "tools/commands/kernel_words.h"
#include "tools/formats/safetensors.h"

namespace tegula::tools {

/// A loaded kernel, with the arguments that the command line and its files give it.
class KernelCall {
 public:
  /// The arrays go to `device`, and the file is told of `architecture`. The words must outlive the call.
  KernelCall(const KernelOptions& options, const KernelWords& words, Device device, int architecture);
  KernelCall(const KernelCall&) = delete;  // the arguments refer to the members
  KernelCall& operator=(const KernelCall&) = delete;

  const Kernel& kernel() const { return kernel_; }
  const std::vector<NamedArgument>& arguments() const { return arguments_; }

  /// Gives the arrays the contents that they have in the files.
  void restore() const;
  /// Everything in the files, with the arrays as they now are.
  const Safetensors& fetch_results();
  /// Notes the tensors that are no argument, since a name may be misspelt.
  void tell_of_unused() const;

 private:
  void turn_on_debugging();
  void read_files(const KernelOptions& options);
  /// What has this name, or the tuple of NAME.0, NAME.1 and so on.
  std::optional<Argument> take(const std::string& name);
  std::optional<Argument> take_tuple(const std::string& name);

  const KernelWords& words_;
  Device device_;
  Kernel kernel_;
  std::vector<std::string> parameters_;
  Safetensors files_;
  std::set<std::string> unused_;
  std::map<std::string, Array> arrays_;
  std::deque<View> pointers_;
  std::deque<std::vector<Argument>> tuples_;
  std::vector<NamedArgument> arguments_;
};

}  // namespace tegula::tools
