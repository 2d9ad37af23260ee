// Builds a tree from nlohmann-json's parsing events.
#include <nlohmann/json.hpp>
#include <tumult/json.hpp>

#include "bytes.hpp"
#include "content/tree.hpp"

namespace tumult::kernel {
namespace {

class JsonEvents {
 public:
  explicit JsonEvents(Arena& arena) : arena_(arena) {
    nodes_.reserve(16);
    open_.reserve(8);
  }

  Value root() { return arena_.keep(nodes_.front()); }

  bool null() { return add(null_node()); }
  bool boolean(bool flag) { return add({TUMULT_FLAG, 0, nullptr, "", flag ? "true" : "false", flag ? 1.0 : 0.0}); }
  bool number_integer(std::int64_t whole) { return number(whole); }
  bool number_unsigned(std::uint64_t whole) { return number(whole); }
  bool number_float(double real, const std::string& /*in the locale's spelling*/) { return number(real); }
  bool string(const std::string& text) { return add(arena_.text(without_zero(text), {})); }
  static bool binary(const nlohmann::json::binary_t& /*never in text*/) { return false; }
  bool key(const std::string& text) {
    key_ = arena_.copy(without_zero(text));
    return true;
  }
  bool start_object(std::size_t /*unknown*/) { return open(); }
  bool end_object() { return close(TUMULT_MAP); }
  bool start_array(std::size_t /*unknown*/) { return open(); }
  bool end_array() { return close(TUMULT_LIST); }

  static bool parse_error(std::size_t byte, const std::string& token, const std::exception& /*error*/) {
    throw Error(join("bad JSON at byte ", std::to_string(byte),
                     token.empty() ? "" : ", near " + backquoted(token.substr(0, valid_text_length(token)))));
  }

 private:
  struct Open {
    std::size_t first;
    const char* key;
  };

  static const std::string& without_zero(const std::string& text) {
    if (text.find('\0') != std::string::npos) throw Error("a text holds the character U+0000");
    return text;
  }

  template <class Number>
  bool number(Number value) {
    return add({TUMULT_NUMBER, 0, nullptr, "", arena_.copy(Json().value(value).text()), static_cast<double>(value)});
  }

  bool add(Node node) {
    if (++count_ > most_nodes) throw Error(join("the JSON holds more than ", std::to_string(most_nodes), " values"));
    node.key = std::exchange(key_, "");
    nodes_.push_back(node);
    return true;
  }

  bool open() {
    if (open_.size() == deepest_nesting) {
      throw Error(join("the JSON is nested more than ", std::to_string(deepest_nesting), " deep"));
    }
    open_.push_back({nodes_.size(), std::exchange(key_, "")});
    return true;
  }

  bool close(std::uint32_t kind) {
    const Open open = open_.back();
    open_.pop_back();
    const auto items = std::span(nodes_).subspan(open.first);
    if (const auto repeated = kind == TUMULT_MAP ? first_repeated_key(items) : items.size(); repeated < items.size()) {
      throw Error(join("the key ", backquoted(items[repeated].key), " is given twice"));
    }
    const Node parent = arena_.parent(kind, items, {});
    nodes_.resize(open.first);
    key_ = open.key;
    return add(parent);
  }

  Arena& arena_;
  std::vector<Node> nodes_;  // The items of every open list and map, outermost first.
  std::vector<Open> open_;
  const char* key_ = "";
  std::size_t count_ = 0;
};

}  // namespace

bool is_json(std::string_view text) { return nlohmann::json::accept(text.data(), text.data() + text.size()); }

Value read_json(Arena& arena, std::string_view json) {
  // The parser would take a zero byte for the end, and ignore the rest.
  if (const auto zero = json.find('\0'); zero != std::string_view::npos) JsonEvents::parse_error(zero + 1, "", {});
  JsonEvents events(arena);
  nlohmann::json::sax_parse(json.data(), json.data() + json.size(), &events);
  return events.root();
}

}  // namespace tumult::kernel
