// The C++ file that is being written: its constants, helpers and kernels, and their names.
//
// Triton traces a helper anew for each call, with whatever that call passes. So a helper is ported once for each list
// of types that it gets. Ports that come out alike become one function, with `auto` where the types differ.
#pragma once

#include <exception>
#include <list>

#include "dsl/python/porting/code.h"
#include "dsl/python/porting/comments.h"
#include "dsl/python/porting/library.h"
#include "dsl/python/porting/names.h"
#include "dsl/python/porting/usage.h"

namespace tegula::python::porting {

/// One port of a function.
struct Ported {
  struct Parameter {
    std::string name;
    std::string type;
    /// Those before it, and the one beside it.
    Lines comments{};
    std::string beside{};
  };

  /// Such as `Tensor f(` or `TL_KERNEL(k, `, then the parameters and the body.
  Lines lines(const std::string& opening) const;

  std::vector<Parameter> parameters;
  Type result;
  Lines body;
  /// The names that it declares.
  std::set<std::string> locals;
  Rule::Memory memory = Rule::Memory::untouched;
  /// Whether it would mean something else with `auto` parameters, as it would if an int64 became an `int`.
  bool needs_its_types = false;
};

/// What a call needs to know of a helper.
struct Helper {
  std::string name;
  Type result;
  Rule::Memory memory;
};

class Unit {
 public:
  /// Kernels and their parameters keep their names, so they must be noted before anything else is named.
  void reserve_kernel(const Function& kernel);
  void add_kernel(const Function& kernel, Lines lines, std::set<std::string> locals);

  /// A global of the user's, as a constant of that name.
  Code constant(const Function& user, const std::string& name, const Code& value);
  Helper helper(const Function& function, const std::vector<Type>& parameters);
  /// Writes a port of the helper out even if nothing calls it. Gives whether there is one.
  bool keep(const Function& function);
  /// Keeps the helper's parameters from becoming `auto`. Gives whether none has yet.
  bool fix_types(const std::string& helper);
  /// Adds a function of the porter's own. `write` gets its name, which is given back.
  std::string add_function(const std::string& stem, const std::function<Lines(const std::string&)>& write);

  /// Whether a local variable of this name would shadow one of the file's.
  bool is_variable(const std::string& name) const { return variables_.contains(name); }
  void note_local(const std::string& name) { locals_.insert(name); }

  /// Says what is left out, and what a launch must then do.
  void note(const std::string& text);
  const std::vector<std::string>& notes() const { return notes_; }

  std::span<const Comment> comments(const Source& source);
  /// The comments above a `def` and among its decorators, and its docstring.
  Lines heading(const Function& function);

  /// All that the kernels need, each before its first use and otherwise in the order of the main file.
  Lines lines(const Source& main) const;

  UsageFinder usage;
  /// The bodies that have been ported.
  std::list<Node> bodies;

 private:
  struct Entry {
    std::string name;
    Lines lines;
    const Function* function = nullptr;
    std::set<std::string> locals{};
    /// Of a helper.
    std::optional<Ported> ported{};
    bool is_root = false, is_constant = false;
  };

  struct Instance {
    std::vector<Type> parameters;
    /// Its name is empty while it is being ported, unless it calls itself.
    Helper helper;
    /// Each caller tries again as it learns more, so this is kept until the outermost has given up.
    std::exception_ptr fault{};
  };

  std::string claim(const std::string& stem, bool avoids_locals);
  void add(Entry entry);
  void forget_faults();
  std::string place(const Function& function, Ported ported, const std::string& name);

  std::list<Entry> entries_;
  std::map<std::string_view, Entry*> by_name_;
  std::map<const Function*, std::vector<Entry*>> by_function_;
  std::map<const Function*, std::list<Instance>> instances_;
  std::vector<const Function*> faulty_;
  int open_ports_ = 0;
  std::vector<std::string> notes_;
  std::set<std::string> taken_, variables_, locals_;
  std::map<std::pair<std::string, std::string>, std::string> constants_;
  std::map<const Source*, std::vector<Comment>> comments_;
};

}  // namespace tegula::python::porting
