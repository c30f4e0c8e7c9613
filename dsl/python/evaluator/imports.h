// Finds modules. This is the only part of the reader that touches files, and it only reads them.
#pragma once

#include <map>

#include "dsl/python/evaluator/module.h"

namespace tegula::python {

class Importer {
 public:
  explicit Importer(std::vector<std::string> search_path) : search_path_(std::move(search_path)) {}

  Importer(const Importer&) = delete;
  Importer& operator=(const Importer&) = delete;
  ~Importer();

  /// Reads the file that the user named, or takes its text. Throws Error if it cannot be read or parsed.
  Module& open(const std::string& path, const std::optional<std::string>& text);
  /// Lets this text be imported by that name. Throws Error if it cannot be parsed.
  void add(const std::string& name, const std::string& path, const std::string& text);
  Module& main() const { return *main_; }
  /// A global's name as --global takes it.
  std::string full_name(const Module& module, std::string_view global) const;

  /// A module by its dotted name, which is relative to `from` if it starts with a dot. Within a stand-in, any attribute
  /// counts as a module. Raises ModuleNotFoundError.
  Value import(std::string_view dotted, Module* from = nullptr);
  std::optional<Value> find_submodule(const Module& package, std::string_view name);

 private:
  std::optional<Value> find_top_level(std::string_view name, Module* from);
  std::optional<Value> find_inside(const Value& package, std::string_view name);
  std::optional<Value> find_stand_in(const std::string& dotted);
  /// A folder without an `__init__.py` counts only if `is_lenient`.
  std::optional<Value> find_in(const std::string& folder, std::string_view name, bool is_lenient);
  Value package_at(const std::string& folder);
  Value module_at(const std::string& path);

  std::vector<std::string> search_path_;
  std::shared_ptr<Module> main_;
  /// By absolute path, or by name if it is a stand-in or was added.
  std::map<std::string, std::shared_ptr<Module>, std::less<>> modules_;
};

/// What one name of an `import` or `from` statement stands for.
Value import_alias(const Node& statement, const Node& alias);
/// Raises ModuleNotFoundError if the statement would.
void check_import(const Node& statement);
void execute_import(const Node& statement);

}  // namespace tegula::python
