// See private_names.hpp.
#include "private_names.hpp"

#include <algorithm>
#include <map>

namespace tumult::trees {
namespace {

/// Calls `visit(word, the byte before it, the text after it)`.
template <class Visit>
void each_word(std::string_view text, Visit visit) {
  for (std::size_t begin = 0; begin < text.size(); ++begin) {
    std::size_t end = begin;
    while (end < text.size() && text[end] != '@' && is_name_byte(text[end])) ++end;
    if (end > begin) visit(text.substr(begin, end - begin), begin > 0 ? text[begin - 1] : ' ', text.substr(end));
    begin = end;
  }
}

class NameSurvey {
 public:
  NameSurvey(Table agents, const TreeDocuments& documents, const NodeRegistry& registry)
      : agents_(agents), documents_(documents), registry_(registry) {}

  void read_tree(const std::string& id, std::size_t root) {
    root_ = root;
    visited_.clear();
    enter(id, true, 0);
  }

  /// `skipped` is the text of the trees that the scenario has in place.
  void read_scenario(Value value, const char* skipped) {
    const auto note = [this](std::string_view word, char, std::string_view) {
      if (const auto found = names_.find(word); found != names_.end()) found->second.shared = true;
    };
    each_word(value.key(), note);
    if (value.is_text() && value.raw()->text != skipped) each_word(value.text(), note);
    for (const Value item : value) read_scenario(item, skipped);
  }

  NameSet result() const {
    constexpr std::size_t most_columns_wasted = 16;
    NameSet all;
    std::map<std::size_t, std::size_t> by_root;
    std::size_t most = 0;
    for (const auto& [name, use] : names_) {
      if (use.shared || !use.created || agents_.find(name) != nullptr) continue;
      all.insert(name);
      most = std::max(most, ++by_root[use.root]);
    }
    // Every agent has room for the largest tree's either way.
    return all.size() - most > most_columns_wasted ? all : NameSet();
  }

 private:
  struct Use {
    std::size_t root;
    bool shared = false;
    bool created = false;  ///< It looks like a variable of the whole tree, and not only of one of its SubTrees.
  };

  void enter(const std::string& id, bool at_top, std::size_t depth) {
    const Element* const root = documents_.find(id);
    if (root != nullptr && visited_.emplace(id, at_top).second) read(*root, at_top, depth + 1);
  }

  /// Whether the names in an attribute are looked up among the tree's variables.
  bool names_variables(const Element& element, const Attribute& attribute) const {
    if (linked_name(attribute) || attribute.name.starts_with('_') || attribute.name == "output_key") return true;
    const NodeType* const type = registry_.find(element.id);
    return type != nullptr && std::any_of(type->ports.begin(), type->ports.end(), [&](const PortSpec& port) {
             return port.name == attribute.name && port.type == script_port;
           });
  }

  void read(const Element& element, bool at_top, std::size_t depth) {
    if (depth > 2 * most_depth) return;
    for (const Attribute& attribute : element.attributes) {
      if (attribute.name == "name" || attribute.name == "ID" || attribute.name == "_description") continue;
      const std::optional<std::string> link = linked_name(attribute);
      const std::string_view text = link ? *link : attribute.text;
      // Other agents' variables can be named in an aggregate, after a dot, or in a port that a leaf reads for itself.
      bool of_others = !names_variables(element, attribute);
      each_word(text, [&](std::string_view word, char, std::string_view) {
        of_others = of_others || word == agents_.name();
      });
      each_word(text, [&](std::string_view word, char before, std::string_view after) {
        Use& use = names_.try_emplace(std::string(word), Use{root_}).first->second;
        use.shared = use.shared || of_others || use.root != root_ || before == '.' || before == '@';
        const bool may_create = link || attribute.name == "output_key" || trimmed(after).starts_with(":=");
        use.created = use.created || (at_top && may_create);
      });
    }
    if (const Attribute* const id = element.id == "SubTree" ? element.find("ID") : nullptr) {
      const Attribute* const remaps = element.find("_autoremap");
      enter(id->text, at_top && remaps != nullptr && to_number(remaps->text).value_or(0) != 0, depth);
    }
    for (const Element& child : element.children) read(child, at_top, depth + 1);
  }

  Table agents_;
  const TreeDocuments& documents_;
  const NodeRegistry& registry_;
  std::map<std::string, Use, std::less<>> names_;
  std::size_t root_ = 0;
  std::set<std::pair<std::string, bool>> visited_;
};

}  // namespace

NameSet private_names(const Setup& setup, Table agents, const TreeDocuments& documents, const NodeRegistry& registry,
                      const std::vector<std::string>& roots) {
  if (roots.size() < 2) return {};
  NameSurvey survey(agents, documents, registry);
  for (std::size_t root = 0; root < roots.size(); ++root) survey.read_tree(roots[root], root);
  if (survey.result().empty()) return {};
  survey.read_scenario(Value(setup.kernel().scenario(setup.scope())), setup.config()["xml"].raw()->text);
  return survey.result();
}

}  // namespace tumult::trees
