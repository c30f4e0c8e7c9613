// A file that appears whole or not at all, however the process ends.
#pragma once

#include <llvm/ADT/STLFunctionalExtras.h>
#include <llvm/ADT/ilist_node.h>

#include <optional>

#include "runtime/store/files.h"

namespace tegula::store {

/// A draft's name, while it has one, is 32 hexadecimal digits and this.
constexpr std::string_view draft_suffix = ".tegula-partial";

/// What is written in the folder of `target`, and then takes its place. What fails throws std::system_error.
class Draft : public llvm::ilist_node<Draft> {
 public:
  /// A file with no name goes with the process, even one that is killed. NFS and some others have no such files.
  enum class Naming { late_if_possible, at_once };

  /// Without permissions, it has the target's, or else those that a new file gets.
  explicit Draft(fs::path target, std::optional<mode_t> permissions = {}, Naming naming = Naming::late_if_possible);
  Draft(const Draft&) = delete;
  Draft& operator=(const Draft&) = delete;
  ~Draft();

  const File& file() const { return *file_; }
  /// A reader sees all of the old target or all of the new.
  void commit();

  /// Has the signals that end a program, such as Ctrl-C's, first remove the drafts that have names. This is for
  /// programs: the library leaves signals alone.
  static void remove_all_on_signals();

 private:
  bool open_nameless(mode_t mode);
  /// Gives the result of `make`, a system call that creates the name.
  int take_name(llvm::function_ref<int()> make);

  fs::path target_, name_;
  std::optional<File> file_;
  bool is_named_ = false;
};

}  // namespace tegula::store
