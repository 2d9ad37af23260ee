// BehaviorTree.CPP's XML, read into plain elements that remember their places.
#pragma once

#include <map>
#include <optional>
#include <set>
#include <tumult/setup.hpp>

namespace pugi {
class xml_node;
}

namespace tumult::trees {

inline constexpr std::size_t most_depth = 128;

enum class Category : std::uint8_t { action, condition, control, decorator };
inline constexpr std::array category_tags{"Action", "Condition", "Control", "Decorator"};

struct Attribute {
  std::string name;
  std::string text;
  Place place{};
  std::string rewritten{};  ///< What to compile in its place, if that differs.

  const std::string& code() const { return rewritten.empty() ? text : rewritten; }
};

struct Element {
  std::string id;  ///< What kind of node it is, however that was spelled.
  std::vector<Attribute> attributes{};
  std::vector<Element> children{};
  Place place{};
  std::optional<Category> category{};  ///< If it is spelled as <Condition ID="..."/> is.
  std::string text{};

  /// Null if it is absent or empty, which is how the editor writes a port that is not set.
  const Attribute* find(std::string_view name) const;
};

/// Reports errors in trees, each once however many times its subtree is used.
class TreeErrors {
 public:
  explicit TreeErrors(const Context& context) : context_(context) {}

  void error(Place place, const std::string& message);
  void warn(Place place, const std::string& message) const { context_.warn(place, message); }
  template <class Range = std::initializer_list<std::string_view>, class NameOf = std::identity>
  void unknown(Place place, const std::string& what, std::string_view name, const Range& known, NameOf name_of = {}) {
    if (is_new(place, name)) context_.unknown(place, what.c_str(), name, known, name_of);
  }
  /// Counts one that someone else has reported.
  void count() { ++count_; }
  std::size_t so_far() const { return count_; }

 private:
  bool is_new(Place place, std::string_view about);

  Context context_;
  std::set<std::string> seen_;
  std::size_t count_ = 0;
};

class TreeDocuments {
 public:
  /// Each follows `<include>`s. In a command, text may not include files.
  void add_file(const Setup& setup, Value path, TreeErrors& errors);
  void add_text(const Setup& setup, Value xml, TreeErrors& errors);

  /// A tree's root node, or null.
  const Element* find(const std::string& id) const;
  std::vector<std::string> ids() const;
  /// The trees that are no other's SubTree, and any that contain each other, so that building them says so.
  std::vector<std::string> outermost() const;
  /// What the documents' `main_tree_to_execute` say, included ones aside.
  const std::vector<Attribute>& mains() const { return mains_; }
  /// The ports that a TreeNodesModel gives a subtree, each with its default or else no text.
  std::span<const Attribute> ports_of(const std::string& id) const;
  /// The other nodes that a TreeNodesModel declares.
  const std::vector<Element>& models() const { return models_; }
  /// Where a document is the project of an editor, or only includes others. The file is null if none is.
  Place project() const { return project_; }

 private:
  class XmlDocument;

  void read_file(const Setup& setup, Value path, TreeErrors& errors, std::size_t depth);
  void read(const Setup& setup, XmlDocument& document, TreeErrors& errors, std::size_t depth);
  void read_tree(const XmlDocument& document, const pugi::xml_node& tree, TreeErrors& errors);
  void read_model(const XmlDocument& document, const pugi::xml_node& model, TreeErrors& errors);

  std::map<std::string, Element> trees_;
  std::map<std::string, std::vector<Attribute>> ports_;
  std::vector<Element> models_;
  Place project_{};
  std::vector<Attribute> mains_;
  std::map<std::string, std::set<std::string>> subtrees_;  // By the tree that uses them.
  std::set<std::string> files_;
};

}  // namespace tumult::trees
