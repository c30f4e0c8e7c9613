#include "dsl/python/evaluator/evaluator.h"

#include "dsl/python/evaluator/syntax_walk.h"
#include "dsl/python/evaluator/touches.h"
#include "dsl/python/syntax/parser.h"
#include "dsl/support/utf8.h"

namespace tegula::python {
namespace {

constexpr int steps_a_fault = 100, steps_a_message = 400;
constexpr std::size_t longest_message = 2000;

thread_local Evaluator* current = nullptr;

/// A message may show a long value.
std::string shortened(std::string_view message) {
  return sformat("{}{}", whole_characters(message, longest_message), message.size() > longest_message ? "..." : "");
}

template <class T>
void remember(std::vector<std::weak_ptr<T>>& all, std::weak_ptr<T> one) {
  if (all.size() == all.capacity()) {
    std::erase_if(all, std::mem_fn(&std::weak_ptr<T>::expired));
    all.reserve(2 * all.size());
  }
  all.push_back(std::move(one));
}

}  // namespace

Evaluator& evaluator() { return *current; }

Frame::Frame(Kind kind_of_code, Module& globals, const Source& text, std::shared_ptr<Scope> variables)
    : kind(kind_of_code),
      module(globals),
      source(text),
      scope(std::move(variables)),
      outer(std::exchange(current->innermost, this)),
      is_strict(is_jit() || (outer && outer->is_strict && kind != Kind::module)) {}

Frame::~Frame() { current->innermost = outer; }

Evaluator::Use::Use(Evaluator& used) : lock_(used.mutex_), outer_(std::exchange(current, &used)) { used.progress = {}; }

Evaluator::Use::~Use() { current = outer_; }

Evaluator::Text::Text(std::string_view text) : source("<expression>", text), tree(parse_expression(source)) {}

Evaluator::Evaluator(std::vector<std::string> search_path, std::function<Machine()> asked)
    : importer(std::move(search_path)), machine(std::move(asked)) {}

Evaluator::~Evaluator() {
  for (const std::weak_ptr<Scope>& captured : captured_) {
    if (const std::shared_ptr<Scope> scope = captured.lock()) *scope = {};
  }
  for (const std::weak_ptr<Object>& changed : changed_) {
    if (const std::shared_ptr<Object> object = changed.lock()) object->let_go();
  }
}

const Value& Evaluator::stand_in(std::string_view module, std::string_view name) {
  const auto found = stand_ins_.find({module, name});
  if (found != stand_ins_.end()) return found->second;
  const Value value = known(attribute(importer.import(module), name));
  return stand_ins_.emplace(std::pair(module, name), value).first->second;
}

const Node& Evaluator::parse_text(std::string_view text) {
  return texts_.try_emplace(std::string(text), text).first->second.tree;
}

Value Evaluator::evaluate_text(std::string_view text, Module& globals, std::shared_ptr<Scope> variables) {
  const Text& parsed = texts_.try_emplace(std::string(text), text).first->second;
  const Frame running(Frame::Kind::module, globals, parsed.source,
                      variables ? std::move(variables) : std::make_shared<Scope>());
  return evaluate(parsed.tree);
}

Location Evaluator::locate(const Source& source, const Node& node, Location caller) {
  const auto [entry, is_new] = sites_.try_emplace({&node, caller.site});
  if (is_new) {
    entry->second = source.site(node.begin, node.end);
    entry->second.caller = caller;
  }
  return {source.path().c_str(), source.line_of(node.begin), &entry->second};
}

Location Evaluator::locate(const Frame* frame) {
  if (!frame) return {};
  // A stand-in is no place to send a user to.
  const bool is_hidden = !frame->at || (frame->module.is_stand_in && frame->module.owns(frame->source));
  if (!frame->caller) frame->caller = locate(frame->outer);
  if (is_hidden) return *frame->caller;
  return locate(frame->source, *frame->at, frame->kind == Frame::Kind::module ? Location() : *frame->caller);
}

bool Evaluator::is_tracing() const {
  const Frame* frame = innermost;
  while (frame && !frame->is_jit() && frame->kind != Frame::Kind::module) frame = frame->outer;
  return frame && frame->is_jit();
}

bool Evaluator::is_generator(const Node& body) {
  const auto [entry, is_new] = generators_.try_emplace(&body);
  if (is_new) entry->second = has_any(body, {Syntax::yield, Syntax::yield_from});
  return entry->second;
}

const Touches::NameSet& Evaluator::variables_of(const Node& definition) {
  const auto [entry, is_new] = variables_.try_emplace(&definition);
  if (is_new) entry->second = Touches::of_function(definition);
  return entry->second;
}

void Evaluator::note_captured(const std::shared_ptr<Scope>& scope) {
  if (scope) remember(captured_, std::weak_ptr(scope));
}

void Evaluator::note_changed(const Value& object) {
  if (!std::exchange(object.as<Object>()->is_noted, true)) remember(changed_, object.watch());
}

void charge(std::size_t steps) {
  Progress& progress = current->progress;
  if ((progress.steps += static_cast<std::int64_t>(steps)) <= progress.allowed) return;
  give_up(
      "this takes more than {} steps to evaluate{}", progress.allowed,
      progress.allowed < limits::steps ? ", which is all that it gets after another statement passed the limit" : "");
}

void charge_fault() { current->progress.steps += steps_a_fault; }

void check_length(Int length) {
  if (length <= static_cast<Int>(limits::length)) return;
  current->progress.steps += limits::length;
  give_up("this makes a value of more than {} items or bytes", limits::length);
}

Step::Step() {
  charge(1);
  if (current->depth == limits::depth)
    throw Error(message_here(
        sformat("calls, imports, expressions or values nest more than {} levels deep here", limits::depth)));
  ++current->depth;
}

Step::Step(const Node& node) : Step() {
  frame_ = current->innermost;
  before_ = std::exchange(frame_->at, &node);
}

Step::~Step() {
  --current->depth;
  if (frame_) frame_->at = before_;
}

std::string message_here(std::string_view message) {
  current->progress.steps += steps_a_fault + steps_a_message;
  const Location at = current->location();
  const std::string shown = shortened(message);
  return at.site ? message_at(at, shown) : shown;
}

void raise_builtin(std::string_view type, const std::string& message) {
  const auto exception = std::make_shared<Instance>();
  exception->type = current->builtin(type);
  exception->attributes.set("args", make_tuple({shortened(message)}));
  throw Raised(message_here(message), exception);
}

Value attempt(const std::function<Value()>& compute) {
  try {
    return compute();
  } catch (const Unevaluable& fault) {
    return make_unknown(fault.what());
  } catch (const Raised& fault) {
    return make_unknown(fault.what());
  }
}

}  // namespace tegula::python
