// Follows a name through the links between scopes to its column.
#include "blackboard.hpp"

#include <cctype>
#include <cmath>
#include <tumult/decimals.hpp>

namespace tumult::trees {

namespace {

/// Added to a name that ":=" sets in a subtree, so that the compiler does not take it for a column of the agent.
constexpr std::string_view new_name_mark = "__new";

}  // namespace

bool is_name_byte(char byte) {
  const auto code = static_cast<unsigned char>(byte);
  return code >= 0x80 || std::isalnum(code) != 0 || byte == '_' || byte == '@';
}

std::string_view trimmed(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(' '), text.size()));
  return text.substr(0, text.find_last_not_of(' ') + 1);
}

std::string_view name_before(std::string_view script, std::size_t end) {
  while (end > 0 && std::isspace(static_cast<unsigned char>(script[end - 1])) != 0) --end;
  std::size_t begin = end;
  while (begin > 0 && is_name_byte(script[begin - 1])) --begin;
  return script.substr(begin, begin > 0 && script[begin - 1] == '.' ? 0 : end - begin);
}

std::optional<std::string> linked_name(const Attribute& attribute) {
  const std::string_view text = trimmed(attribute.text);
  if (text == "{=}" || text == "=") return attribute.name;
  if (text.size() < 3 || text.front() != '{' || text.back() != '}') return std::nullopt;
  return std::string(trimmed(text.substr(1, text.size() - 2)));
}

std::optional<double> to_number(std::string_view text) {
  text = trimmed(text);
  if (text == "true" || text == "True" || text == "TRUE") return 1;
  if (text == "false" || text == "False" || text == "FALSE") return 0;
  double number = 0;
  const auto parsed = read_decimal(text.data(), text.data() + text.size(), number);
  if (parsed.ec != std::errc{} || parsed.ptr != text.data() + text.size() || !std::isfinite(number))
    return std::nullopt;
  return number;
}

Blackboard::Blackboard(Blackboard& parent, std::string tree, std::string path, bool autoremap)
    : setup_(parent.setup_),
      store_(parent.store_),
      parent_(&parent),
      tree_(std::move(tree)),
      path_(std::move(path)),
      autoremap_(autoremap) {}

void Blackboard::pass(const Attribute& port) {
  if (links_.contains(port.name) || locals_.contains(port.name)) return;
  if (auto name = linked_name(port)) {
    links_.emplace(port.name, std::move(*name));
    return;
  }
  auto& [name, added] = *locals_.emplace(port.name, Local{{.literal = &port}}).first;
  added.trial = {.size = sizeof(tumult_column),
                 .type = constant(port).type,
                 .lanes = 1,
                 .name = name.c_str(),
                 .table = store_.table.raw()};
}

tumult_binding Blackboard::constant(const Attribute& literal) const {
  if (const auto number = to_number(literal.text)) return bind_number(*number);
  if (!literal.text.empty() && std::isdigit(static_cast<unsigned char>(literal.text.front())) != 0 &&
      std::isalpha(static_cast<unsigned char>(literal.text.back())) != 0) {
    const Program duration = Expressions(setup_).number(Source(literal.text, literal.place),
                                                        {.flags = TUMULT_COMPILE_PRIVATE | TUMULT_COMPILE_QUIET});
    if (duration && duration.constant()) return bind_number(duration.constant_number());
  }
  return bind_symbol(setup_.intern(literal.text));
}

Blackboard::Home Blackboard::home_of(std::string_view name) {
  if (parent_ == nullptr) return {this, std::string(name.substr(name.starts_with('@') ? 1 : 0))};
  if (const auto link = links_.find(name); link != links_.end()) return parent_->home_of(link->second);
  const bool shared = name.starts_with('@') || (autoremap_ && !name.starts_with('_') && !locals_.contains(name));
  const bool may_own = store_.trees_own_variables || store_.private_names.contains(name);
  const bool agents = path_ == tree_ && !locals_.contains(name) && (!may_own || store_.table.find(name) != nullptr);
  return shared || agents ? parent_->home_of(name) : Home{this, std::string(name)};
}

Blackboard::Local* Blackboard::local(std::string_view name) {
  const Home home = home_of(name);
  const auto found = home.scope->locals_.find(home.name);
  return found != home.scope->locals_.end() ? &found->second : nullptr;
}

Variable Blackboard::find(std::string_view name) {
  const Local* own = local(name);
  // A name that a SubTree is neither given nor creates is the whole tree's, if it has one, and else the agent's.
  if (const Home home = home_of(name); own == nullptr && home.scope->parent_ != nullptr) {
    Blackboard* whole = home.scope;
    while (whole->parent_->parent_ != nullptr) whole = whole->parent_;
    if (whole->path_ == whole->tree_) own = whole->local(home.name);
  }
  return own != nullptr ? own->variable : Variable{.column = store_.table.find(home_of(name).name)};
}

std::vector<std::string> Blackboard::names() const {
  std::vector<std::string> all;
  for (const tumult_column* column : store_.table.columns()) {
    if (std::string_view(column->name).find_first_of("./") == std::string_view::npos) all.emplace_back(column->name);
  }
  for (const auto& link : links_) all.push_back(link.first);
  for (const auto& own : locals_) all.push_back(own.first);
  return all;
}

const tumult_column* Blackboard::make_writable(std::string_view name, std::uint32_t type, std::uint32_t lanes,
                                               Table target) {
  const Home home = home_of(name);
  ColumnOptions options{.target = target ? std::string(target.name()) : ""};
  if (home.scope->parent_ == nullptr) {
    const tumult_column* known = store_.table.find(home.name);
    return known != nullptr ? known : store_.define("", home.name, type, lanes, options);
  }
  Variable& variable = home.scope->locals_[home.name].variable;
  if (variable.column != nullptr) return variable.column;
  if (variable.literal != nullptr && !variable.literal->text.empty()) {
    const tumult_binding initial = constant(*variable.literal);
    options.initial = initial.number;
    if (initial.type == TUMULT_SYMBOL) options.initial_text = variable.literal->text;
    if (initial.type == TUMULT_SYMBOL || type != TUMULT_F32) type = initial.type;
    lanes = 1;
  }
  variable.column = store_.define(tree_, join(home.scope->path_, "/", home.name), type, lanes, options);
  return variable.column;
}

std::string Blackboard::mark_new_names(const std::string& script) {
  std::string marked;
  std::size_t copied = 0;
  for (std::size_t at = script.find(":="); at != std::string::npos; at = script.find(":=", at + 2)) {
    const std::string_view name = name_before(script, at);
    if (name.empty()) continue;
    const std::size_t end = name.data() + name.size() - script.data();
    const bool is_new = home_of(name).scope->parent_ != nullptr ? local(name) == nullptr : !find(name);
    marked.append(script, copied, end - copied).append(is_new ? new_name_mark : "");
    copied = end;
  }
  return marked.append(script, copied);
}

bool Blackboard::discover(const Attribute& script) {
  std::vector<std::pair<std::string, const tumult_column*>> trials;
  const Vocabulary names{.table = store_.table,
                         .resolve = [&](std::string_view name) -> std::optional<tumult_binding> {
                           const Variable found = find(name);
                           if (!found) return std::nullopt;
                           if (found.column != nullptr) return bind_column(found.column);
                           return bind_column(trials.emplace_back(name, &local(name)->trial).second);
                         },
                         .create =
                             [&](std::string_view name, std::uint32_t type, std::uint32_t lanes, Table target) {
                               if (name.ends_with(new_name_mark)) name.remove_suffix(new_name_mark.size());
                               return make_writable(name, type, lanes, target);
                             },
                         .flags = TUMULT_COMPILE_PRIVATE | TUMULT_COMPILE_QUIET};
  const std::string text = mark_new_names(script.code());
  const Program program = Expressions(setup_).script(Source(text, script.place), names);
  if (!program) return false;
  for (const auto& [name, trial] : trials) {
    const auto written = program.writes();
    if (std::find(written.begin(), written.end(), trial) != written.end()) make_writable(name, trial->type, 1, {});
  }
  return true;
}

bool Blackboard::report_broken_link(std::string_view name, TreeErrors& errors, Place place) {
  const std::string target = home_of(name).name;
  if (target == name || name.starts_with('@')) return false;
  errors.error(place,
               join(backquoted(name), " is linked to ", backquoted(join("{", target, "}")), ", which nothing defines"));
  return true;
}

Vocabulary Blackboard::vocabulary(TreeErrors& errors, Place place) {
  const auto resolve = [this, &errors, place](std::string_view name) -> std::optional<tumult_binding> {
    const Variable found = find(name);
    if (found.column != nullptr) return bind_column(found.column);
    if (found.literal != nullptr) return constant(*found.literal);
    report_broken_link(name, errors, place);
    return std::nullopt;
  };
  return {.table = store_.table, .resolve = resolve, .flags = store_.compile_flags | TUMULT_COMPILE_NEAR_EQUALITY};
}

}  // namespace tumult::trees
