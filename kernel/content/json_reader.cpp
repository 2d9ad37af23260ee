// Reads JSON, as RFC 8259 gives it, into an arena.
//
// Commands and records pass through here in every tick, so it allocates nothing once its arena has been used. That is
// why it is not a library's parser; a test holds it to the answers of one.
#include <fast_float/fast_float.h>

#include <algorithm>
#include <boost/locale/utf.hpp>
#include <charconv>
#include <cmath>
#include <iterator>

#include "bytes.hpp"
#include "content/tree.hpp"

namespace tumult::kernel {
namespace {

/// The text is not JSON at all, as against JSON that passes one of our limits.
class BadSyntax : public Error {
 public:
  using Error::Error;
};

class JsonReader {
 public:
  JsonReader(Arena& arena, std::string_view json) : arena_(arena), json_(json) {}

  Value read() {
    arena_.scratch.open_items.clear();
    take("\xEF\xBB\xBF");
    const Node root = value(0);
    if (at_ != json_.size()) refuse();
    return arena_.keep(root);
  }

 private:
  [[noreturn]] void refuse() const {
    constexpr std::size_t shown = 12;
    const std::string_view rest = json_.substr(at_, shown);
    const std::string_view text = rest.substr(0, std::min(valid_text_length(rest), rest.find_first_of("\r\n")));
    throw BadSyntax(
        join("bad JSON at byte ", std::to_string(at_ + 1),
             rest.empty() ? ", where it ends too soon" : (text.empty() ? "" : ", near " + backquoted(text))));
  }

  char next() const { return at_ < json_.size() ? json_[at_] : '\0'; }
  bool take(char letter) {
    if (next() != letter) return false;
    ++at_;
    return true;
  }
  bool take(std::string_view word) {
    if (!json_.substr(at_).starts_with(word)) return false;
    at_ += word.size();
    return true;
  }
  void expect(char letter) {
    if (!take(letter)) refuse();
  }
  void skip_spaces() {
    while (next() == ' ' || next() == '\n' || next() == '\r' || next() == '\t') ++at_;
  }
  void expect_digits() {
    const std::size_t first = at_;
    while (next() >= '0' && next() <= '9') ++at_;
    if (at_ == first) refuse();
  }

  /// With the spaces around it.
  Node value(std::size_t depth) {
    if (++count_ > most_nodes) throw Error(join("the JSON holds more than ", std::to_string(most_nodes), " values"));
    skip_spaces();
    const Node node = bare_value(depth);
    skip_spaces();
    return node;
  }

  Node bare_value(std::size_t depth) {
    if (take('{')) return parent(TUMULT_MAP, '}', depth);
    if (take('[')) return parent(TUMULT_LIST, ']', depth);
    if (next() == '"') return arena_.text(text(), {});
    if (next() <= '9') return number();
    if (take("true")) return {TUMULT_FLAG, 0, nullptr, "", "true", 1};
    if (take("false")) return {TUMULT_FLAG, 0, nullptr, "", "false", 0};
    if (!take("null")) refuse();
    return null_node();
  }

  Node parent(std::uint32_t kind, char closing, std::size_t depth) {
    if (depth == deepest_nesting) {
      throw Error(join("the JSON is nested more than ", std::to_string(deepest_nesting), " deep"));
    }
    std::vector<Node>& open_items = arena_.scratch.open_items;
    const std::size_t first = open_items.size();
    for (skip_spaces(); !take(closing);) {
      if (open_items.size() != first) expect(',');
      const char* const name = kind == TUMULT_MAP ? key() : "";
      Node item = value(depth + 1);
      item.key = name;
      open_items.push_back(item);
    }
    const auto items = std::span(open_items).subspan(first);
    if (const auto repeated = kind == TUMULT_MAP ? first_repeated_key(items) : items.size(); repeated < items.size()) {
      throw Error(join("the key ", backquoted(items[repeated].key), " is given twice"));
    }
    const Node whole = arena_.parent(kind, items, {});
    open_items.resize(first);
    return whole;
  }

  const char* key() {
    skip_spaces();
    const char* const name = arena_.copy(text());
    skip_spaces();
    expect(':');
    return name;
  }

  /// A whole number keeps its digits, so that all 64 bits of one can be read. Any other is spelled as we would write
  /// it.
  Node number() {
    const std::size_t first = at_;
    take('-');
    if (!take('0')) expect_digits();
    const std::size_t whole_end = at_;
    if (take('.')) expect_digits();
    if (take('e') || take('E')) {
      if (!take('+')) take('-');
      expect_digits();
    }
    std::string_view digits = json_.substr(first, at_ - first);
    double real = 0;
    fast_float::from_chars(digits.data(), digits.data() + digits.size(), real);
    if (!std::isfinite(real)) throw BadSyntax(join("bad JSON: the number ", backquoted(digits), " is too large"));
    if (at_ != whole_end || real == 0) {
      arena_.scratch.number.clear();
      digits = arena_.scratch.number.value(real).text();
    }
    return {TUMULT_NUMBER, 0, nullptr, "", arena_.copy(digits), at_ == whole_end && real == 0 ? 0 : real};
  }

  /// It lasts until the next is read.
  std::string_view text() {
    expect('"');
    const std::string_view run = plain_run();
    if (take('"')) return run;
    std::string& letters = arena_.scratch.text;
    for (letters = run; !take('"'); letters += plain_run()) {
      expect('\\');
      boost::locale::utf::utf_traits<char>::encode(escaped(), std::back_inserter(letters));
    }
    return letters;
  }

  /// Up to the next quote, escape or control character, or to where it stops being UTF-8.
  std::string_view plain_run() {
    const std::size_t first = at_;
    unsigned bits = 0;
    for (; static_cast<unsigned char>(next()) >= ' ' && next() != '"' && next() != '\\'; ++at_) {
      bits |= static_cast<unsigned char>(next());
    }
    if (bits >= 0x80U) at_ = first + valid_text_length(json_.substr(first, at_ - first));
    return json_.substr(first, at_ - first);
  }

  std::uint32_t escaped() {
    constexpr std::string_view written = R"("\/bfnrt)";
    constexpr std::string_view meant = "\"\\/\b\f\n\r\t";
    if (const std::size_t index = written.find(next()); index != std::string_view::npos) {
      ++at_;
      return static_cast<unsigned char>(meant[index]);
    }
    // A character past U+FFFF is written as two halves.
    const auto is_half = [](std::uint32_t unit, std::uint32_t least) { return unit >= least && unit < least + 0x400; };
    const std::uint32_t unit = code_unit();
    if (unit == 0) throw Error("a text holds the character U+0000");
    if (is_half(unit, 0xdc00)) refuse();
    if (!is_half(unit, 0xd800)) return unit;
    expect('\\');
    const std::uint32_t low = code_unit();
    if (!is_half(low, 0xdc00)) refuse();
    return 0x10000 + (unit - 0xd800) * 0x400 + (low - 0xdc00);
  }

  std::uint32_t code_unit() {
    constexpr std::size_t length = 4;
    expect('u');
    const std::string_view digits = json_.substr(at_, length);
    std::uint32_t unit = 0;
    const char* const end = std::from_chars(digits.data(), digits.data() + digits.size(), unit, 16).ptr;
    if (static_cast<std::size_t>(end - digits.data()) != length) refuse();
    at_ += length;
    return unit;
  }

  Arena& arena_;
  std::string_view json_;
  std::size_t at_ = 0;
  std::size_t count_ = 0;
};

}  // namespace

bool is_json(std::string_view text) {
  try {
    Arena arena;
    read_json(arena, text);
    return true;
  } catch (const BadSyntax&) {
    return false;
  } catch (const Error&) {
    return true;
  }
}

Value read_json(Arena& arena, std::string_view json) { return JsonReader(arena, json).read(); }

}  // namespace tumult::kernel
