// Which of a module's top-level statements may matter to a global, as far as the text shows.
#pragma once

#include <map>
#include <set>
#include <string_view>

#include "dsl/python/syntax/tree.h"

namespace tegula::python {

class Relevance {
 public:
  /// Places of statements, in order.
  using Places = std::set<std::size_t>;

  Relevance() = default;
  explicit Relevance(const Node& module);

  /// Those that may bind the name, themselves or by a call, or that assign to a part of it.
  const Places& binding(std::string_view name) const { return find(binding_, name); }
  /// Those that may see or change its object, under any name. They matter only if the object can change.
  const Places& sharing(std::string_view name) const { return find(sharing_, group(name)); }
  /// Those that change something that was imported, such as `os.environ`, with those that read it before.
  const Places& outward() const { return outward_; }

 private:
  using Index = std::map<std::string_view, Places>;

  static const Places& find(const Index& index, std::string_view name);
  /// Names are in one group if some statement has both.
  std::string_view group(std::string_view name) const;

  Index binding_, sharing_;
  Places outward_;
  mutable std::map<std::string_view, std::string_view> parents_;
};

}  // namespace tegula::python
