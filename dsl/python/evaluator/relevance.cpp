#include "dsl/python/evaluator/relevance.h"

#include <utility>
#include <vector>

#include "dsl/python/evaluator/touches.h"

namespace tegula::python {
namespace {

/// What stands anywhere in a statement, the bodies of its functions included.
struct Contents {
  void add(const Node& node) {
    if (node.kind == Syntax::name) names.insert(node.text);
    for (const Node& child : node.children) {
      if (node.kind == Syntax::global) declared_global.insert(child.text);
      if (node.kind == Syntax::import || node.kind == Syntax::import_from) imported.insert(bound_name(child));
      add(child);
    }
  }

  Touches::NameSet names, declared_global, imported;
};

}  // namespace

Relevance::Relevance(const Node& module) {
  std::vector<Contents> contents(module.children.size());
  Contents whole;
  Index readers;
  for (std::size_t place = 0; place < contents.size(); ++place) {
    const Touches touches(module[place]);
    contents[place].add(module[place]);
    contents[place].names.insert(touches.bound.begin(), touches.bound.end());
    whole.declared_global.merge(contents[place].declared_global);
    for (const std::string_view name : touches.bound) {
      binding_[name].insert(place);
      (contents[place].imported.contains(name) ? whole.imported : whole.names).insert(name);
    }
    // What is imported from a module is one with that module.
    const std::string_view origin = module[place].text;
    for (const std::string_view name : module[place].kind == Syntax::import_from ? touches.bound : Touches::NameSet()) {
      if (group(name) != group(origin)) parents_[group(name)] = group(origin);
    }
    for (const std::string_view name : touches.mentioned) readers[name].insert(place);
    for (const std::string_view name : touches.changed) {
      binding_[name].insert(place);
      if (whole.imported.contains(name)) outward_.merge(readers[name]);
    }
  }

  // An import joins no group, or `torch` would make one of all.
  whole.names.insert(whole.declared_global.begin(), whole.declared_global.end());
  for (const Contents& statement : contents) {
    std::string_view first;
    for (const std::string_view name : statement.names) {
      if (!whole.names.contains(name)) continue;
      if (first.empty()) first = group(name);
      if (group(name) != first) parents_[group(name)] = first;
    }
  }
  for (std::size_t place = 0; place < contents.size(); ++place) {
    for (const std::string_view name : contents[place].names) {
      if (whole.names.contains(name) || whole.imported.contains(name)) sharing_[group(name)].insert(place);
    }
  }
  for (const std::string_view name : whole.declared_global)
    binding_[name].insert(sharing(name).begin(), sharing(name).end());
}

const Relevance::Places& Relevance::find(const Index& index, std::string_view name) {
  static const Places none;
  const auto found = index.find(name);
  return found == index.end() ? none : found->second;
}

std::string_view Relevance::group(std::string_view name) const {
  std::string_view root = name;
  while (parents_.contains(root)) root = parents_[root];
  while (name != root) name = std::exchange(parents_[name], root);
  return root;
}

}  // namespace tegula::python
