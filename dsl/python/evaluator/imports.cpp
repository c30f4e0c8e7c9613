#include "dsl/python/evaluator/imports.h"

#include <algorithm>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <sstream>

#include "dsl/python/evaluator/evaluator.h"
#include "dsl/python/evaluator/natives.h"
#include "dsl/python/evaluator/stand_ins.h"
#include "dsl/python/tracing/tracing.h"

namespace tegula::python {

namespace fs = std::filesystem;

namespace {

constexpr int steps_a_search = 200;

bool is_file(const fs::path& path) {
  std::error_code ignored;
  return fs::is_regular_file(path, ignored);
}

bool is_folder(const fs::path& path) {
  std::error_code ignored;
  return fs::is_directory(path, ignored);
}

fs::path resolved(const fs::path& path) {
  std::error_code ignored;
  return fs::weakly_canonical(fs::absolute(path, ignored), ignored);
}

std::string read_file(const std::string& path) {
  if (is_folder(path)) fail("cannot read {}: it is a folder", path);
  std::ifstream file(path, std::ios::binary);
  if (!file) fail("cannot read {}: {}", path, std::strerror(errno));
  std::string bytes;
  for (char piece[1 << 14]; file.read(piece, sizeof piece) || file.gcount() > 0;) {
    bytes.append(piece, file.gcount());
    if (bytes.size() > limits::source_bytes) break;  // Source refuses it
  }
  return bytes;
}

/// Names a module after the packages that its file is in, and gives the folder that holds them.
fs::path place(Module& module, const fs::path& file) {
  module.folder = file.parent_path();
  module.is_package = file.filename() == "__init__.py";
  fs::path root = module.is_package ? file.parent_path() : file;
  module.name = root.stem();
  for (root = root.parent_path(); root.has_filename() && is_file(root / "__init__.py"); root = root.parent_path()) {
    module.name = root.filename().string() + "." + module.name;
  }
  return root;
}

/// A module that a machine with Triton would have, but of which nothing is known.
Value make_absent(std::string_view name) {
  const auto module = std::make_shared<Module>();
  module->name = name;
  module->is_absent = true;
  return module;
}

}  // namespace

Importer::~Importer() {
  // Modules may hold each other.
  for (const auto& [name, module] : modules_) module->clear();
  if (main_) main_->clear();
}

Module& Importer::open(const std::string& path, const std::optional<std::string>& text) {
  for (const std::string& folder : search_path_) {
    if (!is_folder(folder)) fail("cannot import from {}: it is not a folder", folder);
  }
  main_ = std::make_shared<Module>();
  main_->read(path, text ? *text : read_file(path));
  main_->name = path;
  if (!text) {
    const fs::path file = resolved(path);
    const fs::path root = place(*main_, file);
    search_path_.insert(search_path_.begin(), {root, main_->folder});
    modules_[file] = main_;
  }
  const char* setting = std::getenv("PYTHONPATH");
  std::istringstream folders(setting ? setting : "");
  for (std::string folder; std::getline(folders, folder, ':');) search_path_.push_back(folder);
  return *main_;
}

void Importer::add(const std::string& name, const std::string& path, const std::string& text) {
  const auto module = modules_[name] = std::make_shared<Module>();
  module->name = name;
  module->read(path, text);
}

std::string Importer::full_name(const Module& module, std::string_view global) const {
  return &module == main_.get() ? std::string(global) : sformat("{}.{}", module.name, global);
}

Value Importer::import(std::string_view dotted, Module* from) {
  const std::size_t dots = std::min(dotted.find_first_not_of('.'), dotted.size());
  std::optional<Value> found;
  if (dots > 0) {
    if (!from || from->folder.empty()) raise_error("ImportError", "source that is in no file has no relative imports");
    fs::path folder = from->folder;
    for (std::size_t up = 1; up < dots; ++up) folder = folder.parent_path();
    found = package_at(folder);
  }
  for (std::size_t first = dots, end = 0; first < dotted.size(); first = end + 1) {
    end = std::min(dotted.find('.', first), dotted.size());
    const std::string_view name = dotted.substr(first, end - first);
    found = found ? find_inside(*found, name) : find_top_level(name, from);
    if (!found) {
      raise_error("ModuleNotFoundError",
                  "there is no module {}. If it is yours, give its folder with --path or LoadOptions::search_path",
                  dotted.substr(0, end));
    }
  }
  if (!found) raise_error("ValueError", "a module's name cannot be empty");
  return *found;
}

std::optional<Value> Importer::find_inside(const Value& package, std::string_view name) {
  const auto* module = package.as<Module>();
  if (std::optional<Value> found = module ? find_submodule(*module, name) : std::nullopt) return found;
  if (module && !module->is_stand_in && !module->is_absent) return std::nullopt;
  try {
    return find_attribute(package, name);
  } catch (const Raised&) {
    return std::nullopt;
  } catch (const Unevaluable&) {
    return make_absent(module ? sformat("{}.{}", module->name, name) : name);
  }
}

std::optional<Value> Importer::find_top_level(std::string_view name, Module* from) {
  if (std::optional<Value> found = find_stand_in(std::string(name))) return found;
  std::vector<std::string> folders = search_path_;
  // A package needs no `__init__.py`, so any folder around the file may be the one.
  for (fs::path around = main_ ? main_->folder : ""; around.has_filename(); around = around.parent_path()) {
    if (around.filename() == name) folders.push_back(around.parent_path());
  }
  for (const std::string& folder : folders) {
    if (std::optional<Value> found = find_in(folder, name, false)) return found;
  }
  if (truth(call(evaluator().stand_in("sys", "_is_installed"), {{std::string(name)}}))) {
    return make_absent(name);
  }
  if (from) from->find_global("sys");  // so that what the file adds to `sys.path` is there
  for (const Value& added : items_of(evaluator().stand_in("sys", "path"))) {
    if (!added.is_unknown()) folders.push_back(format_value(added));
  }
  for (const bool is_lenient : {false, true}) {
    for (const std::string& folder : folders) {
      if (std::optional<Value> found = find_in(folder, name, is_lenient)) return found;
    }
  }
  return std::nullopt;
}

std::optional<Value> Importer::find_stand_in(const std::string& dotted) {
  if (const auto found = modules_.find(dotted); found != modules_.end()) return found->second;
  const auto module = std::make_shared<Module>();
  module->name = dotted;
  module->is_stand_in = true;
  if (dotted == "_reader" || dotted == "_language") {
    module->natives = dotted == "_reader" ? reader_natives() : language_natives();
    return modules_[dotted] = module;
  }
  std::string stem = dotted;
  std::ranges::replace(stem, '.', '/');
  for (const StandIn& file : stand_ins()) {
    if (file.path != stem + ".py" && file.path != stem + "/__init__.py") continue;
    module->read(std::string(file.path), file.text);
    return modules_[dotted] = module;
  }
  return std::nullopt;
}

std::optional<Value> Importer::find_submodule(const Module& package, std::string_view name) {
  if (package.is_stand_in) return find_stand_in(sformat("{}.{}", package.name, name));
  return package.is_package ? find_in(package.folder, name, true) : std::nullopt;
}

std::optional<Value> Importer::find_in(const std::string& folder, std::string_view name, bool is_lenient) {
  if (name.empty() || name.find_first_of(std::string_view("/.\0", 3)) != std::string_view::npos) return std::nullopt;
  charge(steps_a_search);
  const fs::path path = fs::path(folder) / name;
  if (is_file(path / "__init__.py")) return package_at(path);
  if (is_file(path.string() + ".py")) return module_at(path.string() + ".py");
  return is_lenient && is_folder(path) ? std::optional(package_at(path)) : std::nullopt;
}

Value Importer::package_at(const std::string& folder) { return module_at(fs::path(folder) / "__init__.py"); }

Value Importer::module_at(const std::string& path) {
  charge(steps_a_search);
  const fs::path file = resolved(path);
  std::shared_ptr<Module>& module = modules_[file];
  if (module) return module;
  module = std::make_shared<Module>();
  place(*module, file);
  try {
    module->read(file, is_file(file) ? read_file(file) : "");
  } catch (const Error& fault) {
    module->unknown = fault.what();
  }
  return module;
}

}  // namespace tegula::python
