// A module, evaluated lazily. To find a global it runs only the top-level statements that may bind or change it
// (relevance.h), each once and in order. A statement sees the globals as they would be at its own line.
#pragma once

#include <map>
#include <span>

#include "dsl/python/evaluator/objects.h"
#include "dsl/python/evaluator/relevance.h"

namespace tegula::python {

class Module : public Object {
 public:
  /// Throws Error for a syntax error.
  void read(std::string path, std::string_view bytes);

  /// A global as the module's own code sees it now.
  std::optional<Value> find_global(std::string_view global);
  /// A global as it is once the whole module has run.
  std::optional<Value> find_final(std::string_view global);
  /// That, or else a submodule.
  std::optional<Value> find_attribute(std::string_view attribute);

  /// Raises ModuleNotFoundError if importing the module would, for want of one that it always imports.
  void check_imports();

  void bind(std::string_view global, Value value);
  /// Binds a name that is imported only if it is used.
  void bind_import(const Node& statement, const Node& alias);
  void bind_star(const Value& module);
  void clear();
  /// Gives a global one value throughout.
  void replace(std::string_view global, Value value) { replaced_.set(global, std::move(value)); }

  /// The last top-level statement whose text binds the name, or null.
  const Node* last_binding(std::string_view global) const;
  /// A stand-in puts an underscore after a name that would hide one of Python's. Here it comes off.
  std::string public_name(std::string_view defined) const;
  bool owns(const Source& source) const { return &source == source_.get(); }
  const Source& source() const { return *source_; }
  const Node& tree() const { return tree_; }

  std::string name;
  /// Where its relative imports start, and where a package's submodules are.
  std::string folder;
  bool is_package = false;
  /// Whether it is the reader's own version of a module, and lacks some of the real one's names.
  bool is_stand_in = false;
  /// Whether nothing is known of its content.
  bool is_absent = false;
  /// The functions of a module that is written in C++.
  std::span<const Native> natives;

 private:
  struct Statement {
    bool has_started = false;
    Names bindings{};
    Values stars{};
  };

  void run(std::size_t place);
  void run_all(const Relevance::Places& places, std::size_t end);
  /// Among the statements before `end`.
  std::optional<Value> find_before(std::string_view global, std::size_t end);
  std::optional<Value> find_in(std::size_t place, std::string_view global);
  std::optional<Value> find_through(const Value& star, std::string_view global);
  std::optional<Value> find_native(std::string_view function);

  std::unique_ptr<Source> source_;
  Node tree_;
  std::vector<Statement> statements_;
  Relevance relevance_;
  std::vector<std::size_t> running_;
  Names replaced_;
  bool is_checked_ = false;
  std::map<std::string, std::optional<Value>, std::less<>> finals_;
};

}  // namespace tegula::python
