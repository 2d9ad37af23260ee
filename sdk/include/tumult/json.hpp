// Writes JSON for results and records, in any locale. Commas and escapes are its business.
#pragma once

#include <array>
#include <charconv>
#include <concepts>
#include <tumult/value.hpp>

namespace tumult {

class Json {
 public:
  Json& key(std::string_view name) {
    value(name);
    text_ += ':';
    return *this;
  }

  Json& value(std::string_view text) {
    separate();
    text_ += '"';
    for (const char byte : text) escape(byte);
    text_ += '"';
    return *this;
  }
  Json& value(const char* text) { return value(std::string_view(text)); }
  Json& value(std::nullptr_t) { return raw("null"); }
  Json& value(bool flag) { return raw(flag ? "true" : "false"); }
  Json& value(Id id) { return value(static_cast<tumult_id>(id)); }

  /// Numbers that are not finite become null.
  template <class Number>
  requires std::is_arithmetic_v<Number> Json& value(Number number) {
    std::array<char, 32> digits{};
    char* const last = digits.data() + digits.size();
    if constexpr (std::floating_point<Number>) {
      if (!(number * 0 == 0)) return value(nullptr);
      if (number > -1e15 && number < 1e15) {
        const auto whole = static_cast<std::int64_t>(number);
        if (static_cast<Number>(whole) == number) return value(whole);
      }
    }
    return raw({digits.data(), std::to_chars(digits.data(), last, number).ptr});
  }

  Json& value(Value tree) {
    if (tree.is_map()) {
      return object([&] {
        for (const Value item : tree) field(item.key(), item);
      });
    }
    if (tree.is_list()) return list(tree);
    if (tree.is_text()) return value(tree.text());
    if (tree.is_number()) return is_long_integer(tree.text()) ? raw(tree.text()) : value(tree.number());
    return tree.is_flag() ? value(tree.flag()) : value(nullptr);
  }

  template <class T>
  Json& field(std::string_view name, const T& content) {
    return key(name).value(content);
  }

  /// `fill()` writes the members.
  template <std::invocable Fill>
  Json& object(Fill&& fill) {
    raw("{");
    fill();
    text_ += '}';
    return *this;
  }
  template <std::invocable Fill>
  Json& array(Fill&& fill) {
    raw("[");
    fill();
    text_ += ']';
    return *this;
  }
  template <std::invocable Fill>
  Json& object(std::string_view name, Fill&& fill) {
    return key(name).object(fill);
  }
  template <std::invocable Fill>
  Json& array(std::string_view name, Fill&& fill) {
    return key(name).array(fill);
  }
  /// An array of everything in a range.
  template <class Range>
  Json& list(const Range& items) {
    return array([&] {
      for (const auto& item : items) value(item);
    });
  }

  /// Adds what is already JSON.
  Json& raw(std::string_view json) {
    separate();
    text_ += json;
    return *this;
  }

  const std::string& text() const { return text_; }
  void clear() { text_.clear(); }

 private:
  /// Whether it has more digits than a double is sure to keep.
  static bool is_long_integer(std::string_view digits) {
    if (digits.starts_with('-')) digits.remove_prefix(1);
    return digits.size() > 15 && digits[0] != '0' && digits.find_first_not_of("0123456789") == std::string_view::npos;
  }

  void separate() {
    if (!text_.empty() && text_.back() != '{' && text_.back() != '[' && text_.back() != ':') text_ += ',';
  }

  void escape(char byte) {
    const auto code = static_cast<unsigned char>(byte);
    if (code < 0x20) {
      text_.append(code < 0x10 ? "\\u000" : "\\u001").push_back("0123456789abcdef"[code % 16]);
      return;
    }
    if (byte == '"' || byte == '\\') text_ += '\\';
    text_ += byte;
  }

  std::string text_;
};

}  // namespace tumult
