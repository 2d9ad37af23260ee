// Builds a tree from yaml-cpp's parsing events. Its own node type is avoided: that lets repeated keys through, reads
// numbers in the global locale, ignores merge keys and expands aliases without limit.
#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/exceptions.h>
#include <yaml-cpp/parser.h>

#include <charconv>
#include <cmath>
#include <map>
#include <optional>
#include <sstream>
#include <unordered_map>
#include <utility>

#include "bytes.hpp"
#include "content/tree.hpp"

namespace tumult::kernel {
namespace {

/// Gives an unquoted scalar its kind.
void classify(Node& scalar) {
  std::string_view text = scalar.text;
  const bool yes = text == "true" || text == "True" || text == "TRUE";
  if (yes || text == "false" || text == "False" || text == "FALSE") {
    scalar.kind = TUMULT_FLAG;
    scalar.number = yes ? 1 : 0;
    return;
  }
  if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
  double number = 0;
  const auto [end, fault] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (fault == std::errc() && end == text.data() + text.size() && std::isfinite(number)) {
    scalar.kind = TUMULT_NUMBER;
    scalar.number = number;
  }
}

class YamlEvents : public YAML::EventHandler {
 public:
  YamlEvents(Arena& arena, const char* file, Diagnostics& diagnostics)
      : arena_(arena), file_(file), diagnostics_(diagnostics), root_(null_node({file, 1, 1})) {}

  const Node& root() const { return root_; }
  Place place(const YAML::Mark& mark) const {
    return {file_, static_cast<std::uint32_t>(std::max(mark.line, 0) + 1),
            static_cast<std::uint32_t>(std::max(mark.column, 0) + 1)};
  }

  void OnDocumentStart(const YAML::Mark& /*mark*/) override {}
  void OnDocumentEnd() override {}

  void OnNull(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    Node node = null_node(place(mark));
    if (!open_.empty() && open_.back().key) {
      // An empty value is marked at whatever follows it, which in a block is on a later line.
      const Place key = open_.back().key->place;
      const bool typed_out = node.place.line == key.line && node.place.column > key.column;
      node = null_node(typed_out ? node.place : key);
      node.text = typed_out ? "null" : "";
    }
    add({node}, anchor, mark);
  }

  void OnScalar(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                const std::string& text) override {
    if (valid_text_length(text) < text.size()) throw YAML::Exception(mark, "this is not UTF-8; save the file as UTF-8");
    Node node = arena_.text(text, place(mark));
    if (tag == "?") {
      classify(node);
    } else if (tag != "!" && tag != "tag:yaml.org,2002:str") {
      diagnostics_.error(node.place, join("YAML takes ", backquoted(tag), " for a tag; put the whole text in quotes"));
    }
    add({node}, anchor, mark);
  }

  void OnAlias(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    const auto found = anchors_.find(anchor);
    if (found == anchors_.end()) throw YAML::Exception(mark, "an alias cannot stand inside what it names");
    add(found->second, YAML::NullAnchor, mark);
  }

  void OnSequenceStart(const YAML::Mark& mark, const std::string& /*tag*/, YAML::anchor_t anchor,
                       YAML::EmitterStyle::value /*style*/) override {
    open(TUMULT_LIST, mark, anchor);
  }
  void OnMapStart(const YAML::Mark& mark, const std::string& /*tag*/, YAML::anchor_t anchor,
                  YAML::EmitterStyle::value /*style*/) override {
    open(TUMULT_MAP, mark, anchor);
  }
  void OnSequenceEnd() override { close(); }
  void OnMapEnd() override { close(); }

 private:
  /// A node with the size and depth that it has once its aliases are expanded.
  struct Measured {
    Node node;
    std::size_t size = 1;
    std::size_t depth = 0;
  };
  struct Open {
    Measured whole;
    YAML::Mark mark;
    YAML::anchor_t anchor;
    std::vector<Node> items{};
    std::optional<Node> key{};
  };

  static void limit_depth(std::size_t depth, const YAML::Mark& mark) {
    if (depth <= deepest_nesting) return;
    throw YAML::Exception(mark, join("this is nested more than ", std::to_string(deepest_nesting), " deep"));
  }

  void open(std::uint32_t kind, const YAML::Mark& mark, YAML::anchor_t anchor) {
    limit_depth(open_.size() + 1, mark);
    open_.push_back({{arena_.parent(kind, {}, place(mark))}, mark, anchor});
  }

  void close() {
    Open done = std::move(open_.back());
    open_.pop_back();
    const Node& shell = done.whole.node;
    if (shell.kind == TUMULT_MAP) done.items = settled(done.items);
    done.whole.node = arena_.parent(shell.kind, done.items, shell.place);
    add(done.whole, done.anchor, done.mark);
  }

  void add(Measured item, YAML::anchor_t anchor, const YAML::Mark& mark) {
    if (anchor != YAML::NullAnchor) anchors_[anchor] = item;
    if (open_.empty()) {
      if (root_.kind != TUMULT_NULL && item.node.kind != TUMULT_NULL) {
        throw YAML::Exception(mark, "a second YAML document starts here; remove the `---` above it");
      }
      if (item.node.kind != TUMULT_NULL) root_ = item.node;
      return;
    }
    Open& parent = open_.back();
    parent.whole.size += item.size;
    parent.whole.depth = std::max(parent.whole.depth, item.depth + 1);
    limit_depth(parent.whole.depth, mark);
    if (parent.whole.size > most_nodes) {
      throw YAML::Exception(mark, join("with aliases expanded there are over ", std::to_string(most_nodes), " values"));
    }
    if (parent.whole.node.kind == TUMULT_MAP) {
      if (!parent.key) {
        if (*item.node.text == '\0') throw YAML::Exception(mark, "a key must be a name");
        parent.key = item.node;
        return;
      }
      item.node.key = parent.key->text;
      item.node.key_place = parent.key->place;
      parent.key.reset();
    }
    parent.items.push_back(item.node);
  }

  /// A map's items without repeats, and with its `<<` applied.
  std::vector<Node> settled(const std::vector<Node>& typed) {
    std::vector<Node> items;
    std::vector<Value> merged;
    std::unordered_map<std::string_view, std::uint32_t> lines;
    for (const Node& item : typed) {
      const Value value(&item);
      if (value.key() == "<<" && value.is_list()) {
        for (const Value each : value) merged.push_back(each);
      } else if (value.key() == "<<") {
        merged.push_back(value);
      } else if (const auto [first, fresh] = lines.emplace(item.key, item.key_place.line); fresh) {
        items.push_back(item);
      } else {
        diagnostics_.error(item.key_place, join(backquoted(item.key), " is already given on line ",
                                                std::to_string(first->second), "; rename or remove one"));
      }
    }
    for (const Value source : merged) {
      if (!source.is_map()) {
        diagnostics_.error(source.place(), "`<<` merges only maps");
        continue;
      }
      for (const Value item : source) {
        if (lines.emplace(item.key(), 0).second) items.push_back(*item.raw());
      }
    }
    return items;
  }

  Arena& arena_;
  const char* file_;
  Diagnostics& diagnostics_;
  Node root_;
  std::vector<Open> open_;
  std::map<YAML::anchor_t, Measured> anchors_;
};

/// A line, counting from 0, and the one before it, with the line ends that lead to them.
std::string_view lines_up_to(std::string_view text, int line) {
  std::size_t begin = 0;
  std::size_t end = text.find('\n');
  for (std::size_t middle = 0; line > 0 && end != std::string_view::npos; --line) {
    begin = std::exchange(middle, end);
    end = text.find('\n', end + 1);
  }
  return text.substr(begin, end - begin);
}

/// Says what usually causes yaml-cpp's terser complaints. `near` is the line of the fault, with the one before it.
std::string with_advice(const std::string& complaint, std::string_view near) {
  if (near.find("\n\t") != std::string_view::npos) return complaint + "; indent with spaces, not tabs";
  if (near.find("\xC2\xA0") != std::string_view::npos) return complaint + "; there is a no-break space here: retype it";
  if (near.find("```") != std::string_view::npos) return complaint + "; remove the Markdown fence, ```";
  if (complaint == YAML::ErrorMsg::MAP_VALUE)
    return complaint + "; check the indentation, and quote text that holds `: `";
  if (complaint == YAML::ErrorMsg::END_OF_MAP || complaint == YAML::ErrorMsg::END_OF_SEQ) {
    return complaint + "; check the indentation, which must be spaces";
  }
  if (complaint == YAML::ErrorMsg::END_OF_MAP_FLOW || complaint == YAML::ErrorMsg::END_OF_SEQ_FLOW) {
    return complaint + "; close the bracket, and quote text that holds `,` `:` `?` or brackets";
  }
  return complaint;
}

}  // namespace

Value read_yaml(Arena& arena, std::string_view yaml, const char* file, Diagnostics& diagnostics) {
  YamlEvents events(arena, file, diagnostics);
  try {
    // A carriage return by itself ends a line in YAML, but not in yaml-cpp. Other encodings are left as they are.
    std::string lines(yaml);
    for (std::size_t at = 0, end = valid_text_length(yaml); at < end; ++at) {
      if (lines[at] == '\r' && lines[at + 1] != '\n' && end == lines.size()) lines[at] = '\n';
    }
    std::istringstream stream{lines};
    YAML::Parser parser(stream);
    // On a stray token the parser gives empty documents for ever.
    constexpr int most_documents = 4;
    for (int count = 0; parser.HandleNextDocument(events); ++count) {
      if (count == most_documents) throw YAML::Exception(YAML::Mark(), "the file is not one YAML document");
    }
    return arena.keep(events.root());
  } catch (const YAML::Exception& error) {
    const std::string complaint = error.msg.substr(0, valid_text_length(error.msg));
    diagnostics.error(events.place(error.mark), with_advice(complaint, lines_up_to(yaml, error.mark.line)));
    return {};
  }
}

}  // namespace tumult::kernel
