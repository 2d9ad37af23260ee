// BehaviorTree.CPP's XML, read into plain elements that remember their places.
#pragma once

#include <map>
#include <optional>
#include <set>
#include <tumult/setup.hpp>

namespace pugi {
class xml_node;
}

namespace trees {

inline constexpr std::size_t most_depth = 128;

struct Attribute {
  std::string name;
  std::string text;
  tumult::Place place{};
};

struct Element {
  std::string id;  ///< What kind of node it is, however that was spelled.
  std::vector<Attribute> attributes{};
  std::vector<Element> children{};
  tumult::Place place{};

  /// Null if it is absent or empty, which is how the editor writes a port that is not set.
  const Attribute* find(std::string_view name) const;
};

/// Reports faults in trees, each once however many times its subtree is used.
class Faults {
 public:
  explicit Faults(const tumult::Context& context) : context_(context) {}

  void error(tumult::Place place, const std::string& message);
  void unknown(tumult::Place place, const std::string& what, std::string_view name,
               const std::vector<std::string>& known);
  /// Counts one that someone else has reported.
  void count() { ++count_; }
  std::size_t so_far() const { return count_; }

 private:
  bool is_new(tumult::Place place, std::string_view about);

  tumult::Context context_;
  std::set<std::string> seen_;
  std::size_t count_ = 0;
};

class Library {
 public:
  /// Each follows `<include>`s. In a command, text may not include files.
  void add_file(const tumult::Setup& setup, tumult::Value path, Faults& faults);
  void add_text(const tumult::Setup& setup, tumult::Value xml, Faults& faults);

  /// A tree's root node, or null.
  const Element* find(const std::string& id) const;
  std::vector<std::string> ids() const;
  /// The trees that are no other's SubTree, and any that contain each other, so that building them says so.
  std::vector<std::string> outermost() const;
  /// What the documents' `main_tree_to_execute` say, included ones aside.
  const std::vector<Attribute>& mains() const { return mains_; }
  /// The defaults that a TreeNodesModel gives a subtree's ports.
  std::span<const Attribute> defaults_of(const std::string& id) const;

 private:
  class Document;

  void read_file(const tumult::Setup& setup, tumult::Value path, Faults& faults, std::size_t depth);
  void read(const tumult::Setup& setup, Document& document, Faults& faults, std::size_t depth);
  void read_tree(const Document& document, const pugi::xml_node& tree, Faults& faults);
  void read_model(const Document& document, const pugi::xml_node& model);

  std::map<std::string, Element> trees_;
  std::map<std::string, std::vector<Attribute>> defaults_;
  std::vector<Attribute> mains_;
  std::map<std::string, std::set<std::string>> subtrees_;  // By the tree that uses them.
  std::set<std::string> files_;
};

}  // namespace trees
