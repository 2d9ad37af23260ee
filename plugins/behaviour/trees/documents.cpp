// Reads documents of trees, and the files that they include.
#include "documents.hpp"

#include <algorithm>
#include <cctype>
#include <cstring>
#include <pugixml.hpp>
#include <tumult/paths.hpp>
#include <tumult/services/expressions.hpp>

namespace tumult::trees {

namespace {

constexpr std::size_t most_includes_deep = 32;
constexpr std::size_t most_attributes = 256;

/// XML that came in a command has no file, and the kernel would show no line.
std::string line_of(Place place) {
  return place.file == nullptr && place.line != 0 ? join(" on line ", std::to_string(place.line)) : "";
}

/// XML turns an attribute's line breaks into spaces. This keeps those that stand between two statements of a script.
std::string with_statement_breaks(std::string script) {
  const auto in_word = [](char byte) {
    return static_cast<unsigned char>(byte) >= 0x80 || std::isalnum(static_cast<unsigned char>(byte)) != 0 ||
           byte == '_' || byte == '@';
  };
  const auto is_operator = [](std::string_view word) { return word == "and" || word == "or" || word == "not"; };
  char quote = 0;
  for (std::size_t at = 0; at < script.size(); ++at) {
    if (quote == 0 ? script[at] == '\'' || script[at] == '"' : script[at] == quote)
      quote = quote == 0 ? script[at] : '\0';
    if (script[at] != '\n') continue;
    const std::string_view all = script;
    const std::string_view before = all.substr(0, all.find_last_not_of(" \t\n", at) + 1);
    const std::string_view after = all.substr(std::min(all.find_first_not_of(" \t\n", at), all.size()));
    const std::string_view last(std::find_if_not(before.rbegin(), before.rend(), in_word).base(), before.end());
    const std::string_view next(after.begin(), std::find_if_not(after.begin(), after.end(), in_word));
    const bool ends = !before.empty() && (!last.empty() || std::strchr(")]'\"", before.back()) != nullptr);
    if (quote != 0 || !ends || next.empty() || is_operator(last) || is_operator(next)) script[at] = ' ';
  }
  return script;
}

std::optional<Category> category_of(std::string_view tag) {
  const auto found = std::find(category_tags.begin(), category_tags.end(), tag);
  return found != category_tags.end() ? std::optional(static_cast<Category>(found - category_tags.begin()))
                                      : std::nullopt;
}

}  // namespace

const Attribute* Element::find(std::string_view name) const {
  for (const Attribute& attribute : attributes) {
    if (attribute.name == name && !attribute.text.empty()) return &attribute;
  }
  return nullptr;
}

bool TreeErrors::is_new(Place place, std::string_view about) {
  ++count_;
  return seen_.insert(join(where(place), line_of(place), about)).second;
}

void TreeErrors::error(Place place, const std::string& message) {
  if (is_new(place, message))
    context_.error(place, line_of(place).empty() ? message : join(message, ",", line_of(place)));
}

/// Parsed in place, so that the address of any name or value tells where it was typed.
class TreeDocuments::XmlDocument {
 public:
  /// `start` is the place of the first line.
  XmlDocument(std::string_view text, Place start) : source_(text), text_(text), start_(start) {
    for (std::size_t at = 0; at < text.size(); ++at) {
      if (text[at] == '\n' || (text[at] == '\r' && !text.substr(at).starts_with("\r\n"))) lines_.push_back(at + 1);
    }
  }

  pugi::xml_node parse(TreeErrors& errors) {
    const auto parsed = xml_.load_buffer_inplace(text_.data(), text_.size(), pugi::parse_default, pugi::encoding_utf8);
    if (parsed) return xml_.document_element();
    errors.error(place_at(parsed.offset), join("this is not well-formed XML: ", parsed.description()));
    return {};
  }

  Place place(const pugi::xml_node& node) const { return place_at(node.offset_debug()); }
  Attribute read(const pugi::xml_attribute& attribute) const {
    if (*attribute.value() == '\0') return {attribute.name(), "", start_};
    Attribute read{attribute.name(), attribute.value(), place_at(attribute.value() - text_.data())};
    const std::size_t quote = attribute.value() - text_.data() - 1;
    const std::string_view typed = source_.substr(quote, source_.find(source_[quote], quote + 1) - quote + 1);
    pugi::xml_document alone;
    if (typed.find_first_of("\r\n") != std::string_view::npos &&
        alone.load_string(join("<a b=", typed, "/>").c_str(), pugi::parse_escapes | pugi::parse_eol)) {
      read.rewritten = with_statement_breaks(alone.first_child().first_attribute().value());
    }
    return read;
  }

  Element read(const pugi::xml_node& node, TreeErrors& errors, std::set<std::string>& subtrees,
               std::size_t depth) const {
    Element element{
        .id = node.name(), .place = place(node), .category = category_of(node.name()), .text = node.text().get()};
    const bool id_apart = element.category.has_value();
    if (id_apart && !node.attribute("ID").empty()) element.id = node.attribute("ID").value();
    if (element.id == "SubTree") subtrees.insert(node.attribute("ID").value());
    std::set<std::string_view> names;
    for (const pugi::xml_attribute& attribute : node.attributes()) {
      const std::string_view name = attribute.name();
      if (!names.insert(name).second)
        errors.error(element.place, join("the attribute ", backquoted(name), " is given twice"));
      if (!id_apart || name != "ID") element.attributes.push_back(read(attribute));
    }
    if (names.size() > most_attributes) {
      errors.error(element.place, join("a node may have at most ", std::to_string(most_attributes), " attributes"));
    }
    if (depth == most_depth) {
      errors.error(element.place, join("nodes may be nested at most ", std::to_string(most_depth), " deep"));
      return element;
    }
    for (const pugi::xml_node& child : node.children()) {
      if (child.type() == pugi::node_element) element.children.push_back(read(child, errors, subtrees, depth + 1));
      const bool is_help = element.id.ends_with("_port");
      if (child.type() == pugi::node_pcdata && !is_help && std::strstr(child.value(), "/>") != nullptr) {
        const std::string_view rest = source_.substr(std::min<std::size_t>(child.offset_debug(), source_.size()));
        errors.error(place_at(child.offset_debug() + static_cast<std::ptrdiff_t>(rest.find_first_not_of(" \t\r\n"))),
                     "this node lacks its `<`");
      }
    }
    return element;
  }

 private:
  Place place_at(std::ptrdiff_t offset) const {
    const std::size_t at = std::clamp<std::ptrdiff_t>(offset, 0, text_.size());
    const auto line = std::upper_bound(lines_.begin(), lines_.end(), at) - 1;
    return {start_.file, start_.line + static_cast<std::uint32_t>(line - lines_.begin()),
            start_.column + static_cast<std::uint32_t>(at - *line)};
  }

  std::string_view source_;
  std::string text_;
  Place start_;
  std::vector<std::size_t> lines_{0};
  pugi::xml_document xml_;
};

void TreeDocuments::add_file(const Setup& setup, Value path, TreeErrors& errors) { read_file(setup, path, errors, 0); }

void TreeDocuments::add_text(const Setup& setup, Value xml, TreeErrors& errors) {
  // A block of YAML begins on the line after its key, and is usually indented by two more.
  const bool block = xml.text().find('\n') != std::string_view::npos;
  Place start = block ? Place{xml.place().file, xml.place().line + 1, xml.key_place().column + 2} : xml.place();
  if (start.file == nullptr) start = {nullptr, 1, 1};
  XmlDocument document(xml.text(), start);
  read(setup, document, errors, 0);
}

void TreeDocuments::read_file(const Setup& setup, Value path, TreeErrors& errors, std::size_t depth) {
  if (!files_.insert(to_text(to_path(path.text()).lexically_normal())).second) return;
  if (depth > most_includes_deep) {
    return errors.error(path.place(), join("includes may go at most ", std::to_string(most_includes_deep), " deep"));
  }
  const Value text = setup.read_text(path);
  if (!text) return errors.count();
  XmlDocument document(text.text(), {text.place().file, 1, 1});
  read(setup, document, errors, depth);
}

void TreeDocuments::read(const Setup& setup, XmlDocument& document, TreeErrors& errors, std::size_t depth) {
  const pugi::xml_node root = document.parse(errors);
  if (root.empty()) return;
  if (std::string_view(root.name()) != "root") {
    return errors.error(document.place(root), "trees must stand inside <root BTCPP_format=\"4\">");
  }
  if (root.attribute("BTCPP_format").as_int(4) != 4) {
    return errors.error(document.place(root), "only BTCPP_format 4 can be read; convert the file with Groot2");
  }
  if (root.attribute("BTCPP_format").empty() && document.place(root).file != nullptr) {
    errors.warn(document.place(root),
                "this does not say its format, and is read as 4: write <root BTCPP_format=\"4\">");
  }
  const bool only_includes = root.child("BehaviorTree").empty() && !root.child("include").empty();
  if (depth == 0 && (only_includes || !root.attribute("project_name").empty())) project_ = document.place(root);
  const pugi::xml_attribute main = root.attribute("main_tree_to_execute");
  if (depth == 0 && *main.value() != '\0') mains_.push_back(document.read(main));

  for (const pugi::xml_node& part : root.children()) {
    if (part.type() != pugi::node_element) continue;
    const std::string_view tag = part.name();
    const Place place = document.place(part);
    if (tag == "BehaviorTree") {
      read_tree(document, part, errors);
    } else if (tag == "TreeNodesModel") {
      read_model(document, part, errors);
    } else if (tag != "include") {
      errors.unknown(place, "element", tag, {"BehaviorTree", "TreeNodesModel", "include"});
    } else if (place.file == nullptr) {
      errors.error(place, "a command cannot read files: put the included trees in the same XML");
    } else if (const std::string name = part.attribute("path").value(); name.empty()) {
      errors.error(place, "an <include> needs a path");
    } else if (const Value path = setup.check(Source(name, place), {"path", "path"})) {
      read_file(setup, path, errors, depth + 1);
    }
  }
}

void TreeDocuments::read_tree(const XmlDocument& document, const pugi::xml_node& tree, TreeErrors& errors) {
  std::set<std::string> subtrees;
  Element whole = document.read(tree, errors, subtrees, 0);
  const Attribute* id = whole.find("ID");
  if (whole.children.size() != 1) {
    return errors.error(whole.place, "a BehaviorTree must hold exactly one node; put several in a Sequence");
  }
  const auto [known, added] = trees_.try_emplace(id != nullptr ? id->text : "Main", std::move(whole.children[0]));
  if (!added) errors.error(whole.place, join("there is already a tree with the ID ", backquoted(known->first)));
  subtrees_[known->first].merge(subtrees);
}

void TreeDocuments::read_model(const XmlDocument& document, const pugi::xml_node& model, TreeErrors& errors) {
  std::set<std::string> no_subtrees;
  for (const pugi::xml_node& node : model.children()) {
    if (!category_of(node.name()) || *node.attribute("ID").value() == '\0') continue;
    models_.push_back(document.read(node, errors, no_subtrees, 0));
  }
  for (const pugi::xml_node& subtree : model.children("SubTree")) {
    for (const pugi::xml_node& port : subtree.children()) {
      if (port.attribute("name").empty()) continue;
      Attribute fallback = document.read(port.attribute("default"));
      fallback.name = port.attribute("name").value();
      ports_[subtree.attribute("ID").value()].push_back(std::move(fallback));
    }
  }
}

const Element* TreeDocuments::find(const std::string& id) const {
  const auto found = trees_.find(id);
  return found != trees_.end() ? &found->second : nullptr;
}

std::vector<std::string> TreeDocuments::ids() const {
  std::vector<std::string> all;
  all.reserve(trees_.size());
  for (const auto& tree : trees_) all.push_back(tree.first);
  return all;
}

std::vector<std::string> TreeDocuments::outermost() const {
  std::map<std::string, std::size_t> users;
  for (const auto& tree : subtrees_) {
    for (const std::string& subtree : tree.second) ++users[subtree];
  }
  std::vector<std::string> all = ids();
  std::erase_if(all, [&](const std::string& id) { return users.contains(id); });

  // Take away the outermost trees, layer by layer. What is left is in a circle, or under one.
  for (std::vector<std::string> peeled = all; !peeled.empty();) {
    const auto tree = subtrees_.find(peeled.back());
    peeled.pop_back();
    if (tree == subtrees_.end()) continue;
    for (const std::string& subtree : tree->second) {
      if (--users[subtree] == 0) peeled.push_back(subtree);
    }
  }
  for (const auto& [id, left] : users) {
    if (left > 0 && trees_.contains(id) && !subtrees_.at(id).empty()) all.push_back(id);
  }
  return all;
}

std::span<const Attribute> TreeDocuments::ports_of(const std::string& id) const {
  const auto found = ports_.find(id);
  return found != ports_.end() ? std::span(found->second) : std::span<const Attribute>();
}

}  // namespace tumult::trees
