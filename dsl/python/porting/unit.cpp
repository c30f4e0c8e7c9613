#include "dsl/python/porting/unit.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/SaveAndRestore.h>

#include "dsl/python/evaluator/touches.h"
#include "dsl/python/porting/translator.h"

namespace tegula::python::porting {
namespace {

bool is_number_or_tensor(std::string_view type) {
  return is_among(type, {"Tensor", "int", "std::int64_t", "double", "bool", "tl::Const", "auto"});
}

/// Makes the first stand for both, if they differ only in the types of plain parameters.
bool merge(Ported& into, const Ported& other) {
  const bool may_change = !into.needs_its_types && !other.needs_its_types;
  if (into.parameters.size() != other.parameters.size() || spell(into.result) != spell(other.result) ||
      to_string(into.body) != to_string(other.body))
    return false;
  for (const auto& [a, b] : llvm::zip(into.parameters, other.parameters)) {
    const bool may_be_auto = may_change && is_number_or_tensor(a.type) && is_number_or_tensor(b.type);
    if (a.name != b.name || (a.type != b.type && !may_be_auto)) return false;
  }
  into.needs_its_types = !may_change;
  for (auto [a, b] : llvm::zip(into.parameters, other.parameters)) {
    const bool are_integers =
        (a.type == "int" || b.type == "int") && (a.type == "std::int64_t" || b.type == "std::int64_t");
    if (a.type != b.type) a.type = are_integers ? "std::int64_t" : "auto";
  }
  return true;
}

/// The last statement of the module's own that assigns to the name.
const Node* assignment_of(const Module& module, std::string_view name) {
  const Node* last = module.last_binding(name);
  return last && (last->kind == Syntax::assign || last->kind == Syntax::annotated) ? last : nullptr;
}

}  // namespace

Lines Ported::lines(const std::string& opening) const {
  const bool takes_a_line_each =
      llvm::any_of(parameters, [](const Parameter& each) { return !each.comments.empty() || !each.beside.empty(); });
  Lines lines = {{0, opening}};
  for (const Parameter& parameter : parameters) {
    const auto uses_it = [&](const Line& line) { return is_read_in(line.code, parameter.name); };
    const bool is_last = &parameter == &parameters.back();
    append(lines, parameter.comments, 2);
    if (takes_a_line_each) lines.push_back({2});
    if (lines.back().code.ends_with(',')) lines.back().code += ' ';
    lines.back().code += sformat("{}{} {}{}", llvm::any_of(body, uses_it) ? "" : "[[maybe_unused]] ", parameter.type,
                                 parameter.name, is_last ? "" : ",");
    lines.back().comment = parameter.beside;
  }
  lines.back().code += ") {";
  append(lines, body, 1);
  lines.push_back({0, "}"});
  return lines;
}

void Unit::reserve_kernel(const Function& kernel) {
  taken_.insert(spell_name(kernel.name));
  variables_.insert(spell_name(kernel.name));
  for (const Node& parameter : kernel.parameters().children) taken_.insert(spell_name(parameter.text));
}

void Unit::add_kernel(const Function& kernel, Lines lines, std::set<std::string> locals) {
  add({.name = spell_name(kernel.name),
       .lines = std::move(lines),
       .function = &kernel,
       .locals = std::move(locals),
       .is_root = true});
}

void Unit::add(Entry entry) {
  Entry& added = entries_.emplace_back(std::move(entry));
  by_name_[added.name] = &added;
  by_function_[added.function].push_back(&added);
}

std::string Unit::claim(const std::string& stem, bool avoids_locals) {
  for (int number = 1;; ++number) {
    const std::string name = spell_name(stem, number);
    if (!(avoids_locals && locals_.contains(name)) && taken_.insert(name).second) return name;
  }
}

Code Unit::constant(const Function& user, const std::string& name, const Code& value) {
  const auto [known, is_new] = constants_.try_emplace({name, value.text});
  if (is_new) {
    variables_.insert(known->second = claim(is_in_c_library(name) ? name + '_' : name, true));
    const bool is_plain = value.type.is_number() || value.is(Kind::dtype);
    Line line{
        0, sformat("{} {} {} = {};", is_plain ? "constexpr" : "const", spell(value.type), known->second, value.text)};
    Lines lines;
    if (const Node* statement = assignment_of(*user.module, name)) {
      const Source& source = user.module->source();
      lines = comments_above(source, comments(source), statement->begin);
      line.comment = CommentReader(source, comments(source), statement->end).beside(statement->end);
      const Node* given = &(*statement)[statement->kind == Syntax::assign ? 0 : 2];
      if (given->kind == Syntax::call && (*given)[0].text == "constexpr") given = &given->children.back();
      if (has_any(*given, {Syntax::call, Syntax::binary, Syntax::comparison}))
        append(lines, comments_of(source.text_of(*given)));
    }
    lines.push_back(line);
    add({.name = known->second, .lines = std::move(lines), .is_constant = true});
  }
  return {value.type, known->second, Level::primary, value.known};
}

Helper Unit::helper(const Function& function, const std::vector<Type>& parameters) {
  if (open_ports_ == 0) forget_faults();
  std::list<Instance>& instances = instances_[&function];
  auto instance = std::ranges::find(instances, parameters, &Instance::parameters);
  if (instance != instances.end()) {
    if (instance->fault) std::rethrow_exception(instance->fault);
    if (instance->helper.name.empty()) instance->helper.name = claim(function.name, false);
    return instance->helper;
  }
  if (open_ports_ == limits::open_ports)
    give_up("the calls of helpers nest more than {} deep here", limits::open_ports);
  const llvm::SaveAndRestore<int> open(open_ports_, open_ports_ + 1);
  // One that calls itself is taken to give a Tensor, or in host code a Const.
  const Type assumed{is_jit(function) ? Kind::tensor : Kind::constant};
  instance = instances.insert(instance, {parameters, {{}, assumed, Rule::Memory::written}});
  try {
    Ported ported = port_function(*this, function, parameters, Role::helper);
    if (!instance->helper.name.empty() && !ported.result.is(Kind::nothing) && join(assumed, ported.result) != assumed)
      give_up("{}() calls itself and gives {}, which the porter cannot follow", function.name, ported.result);
    if (!instance->helper.name.empty() && !ported.result.is(Kind::nothing)) ported.result = assumed;
    const Helper helper{{}, ported.result, ported.memory};
    const std::string name = place(function, std::move(ported), instance->helper.name);
    (instance->helper = helper).name = name;
  } catch (const Error&) {
    instance->fault = std::current_exception();
    faulty_.push_back(&function);
    throw;
  }
  return instance->helper;
}

void Unit::forget_faults() {
  for (const Function* function : std::exchange(faulty_, {}))
    std::erase_if(instances_[function], [](const Instance& each) { return each.fault != nullptr; });
}

/// Gives the name of the function that now stands for the port.
std::string Unit::place(const Function& function, Ported ported, const std::string& name) {
  // Unless it takes a Tensor, a call might go to the C library instead.
  const bool is_ambiguous = is_in_c_library(function.name);
  ported.needs_its_types |= is_ambiguous;
  for (Entry* other : by_function_[&function]) {
    if (name.empty() && other->ported && merge(*other->ported, ported)) return other->name;
  }
  std::string stem = function.node->kind == Syntax::lambda ? "function" : function.name;
  if (is_ambiguous && std::ranges::count(ported.parameters, "Tensor", &Ported::Parameter::type) == 0) stem += '_';
  const bool is_first = by_function_[&function].empty();
  add({name.empty() ? claim(stem, false) : name, heading(function), &function, ported.locals, std::move(ported)});
  if (!is_first)
    entries_.back().lines = {{.comment = sformat("/// `{}` for arguments of other types.", function.name)}};
  return entries_.back().name;
}

bool Unit::keep(const Function& function) {
  const std::vector<Entry*>& ports = by_function_[&function];
  return !ports.empty() && (ports[0]->is_root = true);
}

bool Unit::fix_types(const std::string& helper) {
  const auto found = by_name_.find(helper);
  if (found == by_name_.end() || !found->second->ported) return false;
  Ported& ported = *found->second->ported;
  ported.needs_its_types = true;
  return std::ranges::count(ported.parameters, "auto", &Ported::Parameter::type) == 0;
}

std::string Unit::add_function(const std::string& stem, const std::function<Lines(const std::string&)>& write) {
  const std::string name = claim(stem, false);
  add({name, write(name)});
  return name;
}

void Unit::note(const std::string& text) {
  if (!llvm::is_contained(notes_, text)) notes_.push_back(text);
}

std::span<const Comment> Unit::comments(const Source& source) {
  const auto [found, is_new] = comments_.try_emplace(&source);
  if (is_new) found->second = find_comments(source);
  return found->second;
}

Lines Unit::heading(const Function& function) {
  const Node& node = *function.node;
  if (node.kind != Syntax::function) return {};
  const Source& source = *function.source;
  const auto start =
      node[0].children.empty() ? node.begin : static_cast<std::uint32_t>(source.text().rfind('@', node[0][0].begin));
  Lines lines = comments_above(source, comments(source), start);
  append(lines, CommentReader(source, comments(source), start).before(node.begin));
  if (const Node* docstring = docstring_of(node[2])) append(lines, comments_of(docstring->text, "///"));
  return lines;
}

Lines Unit::lines(const Source& main) const {
  std::set<const Entry*> called;
  const auto text_of = [&](const Entry& each) {
    Lines lines = each.lines;
    const char* mark = each.is_root && !called.contains(&each) ? "[[maybe_unused]] " : "";
    if (each.ported)
      append(lines, each.ported->lines(sformat("{}{} {}(", mark, spell(each.ported->result), each.name)));
    return lines;
  };

  std::vector<const Entry*> order;
  std::set<const Entry*> seen;
  const std::function<void(const Entry*)> visit = [&](const Entry* each) {
    if (!seen.insert(each).second) return;
    for (const Line& line : text_of(*each)) {
      for (const std::string_view name : names_in(line.code)) {
        const auto used = by_name_.find(name);
        if (used == by_name_.end() || used->second == each || (used->second->is_root && !used->second->ported))
          continue;
        if (each->locals.contains(used->second->name)) continue;
        called.insert(used->second);
        visit(used->second);
      }
    }
    order.push_back(each);
  };
  for (const Entry& each : entries_) {
    if (each.is_root) visit(&each);
  }

  // Now that it is known what is needed: the constants, then what is imported, then the file's own.
  std::vector<const Entry*> needed = std::exchange(order, {});
  std::erase_if(needed, [](const Entry* each) { return !each->is_constant && !each->function; });
  std::ranges::stable_sort(needed, {}, [&](const Entry* each) {
    return each->is_constant ? 0 : each->function->source != &main ? 1 : 2 + each->function->node->begin;
  });
  seen.clear();
  std::ranges::for_each(needed, visit);

  Lines lines;
  for (const Entry* const& each : order) {
    if (&each != order.data() && !each->is_constant) lines.emplace_back();
    append(lines, text_of(*each));
  }
  return lines;
}

}  // namespace tegula::python::porting
