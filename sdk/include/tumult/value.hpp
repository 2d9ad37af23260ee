// A view of parsed YAML or JSON. The kernel has already checked it against its declaration, so reading never fails:
// what is absent is null, and reads as zero, false or empty.
#pragma once

#include <tumult/basics.hpp>

namespace tumult {

class Value {
 public:
  class Iterator {
   public:
    explicit Iterator(const tumult_value* at) : at_(at) {}
    Value operator*() const { return Value(at_); }
    Iterator& operator++() {
      ++at_;
      return *this;
    }
    bool operator==(const Iterator&) const = default;

   private:
    const tumult_value* at_;
  };

  Value() = default;
  explicit Value(const tumult_value* node) : node_(node != nullptr ? node : &absent) {}

  /// Whether there is a value at all. For a bool's own value, see `flag`.
  explicit operator bool() const { return node_->kind != TUMULT_NULL; }
  bool is_flag() const { return node_->kind == TUMULT_FLAG; }
  bool is_number() const { return node_->kind == TUMULT_NUMBER; }
  bool is_text() const { return node_->kind == TUMULT_TEXT; }
  bool is_list() const { return node_->kind == TUMULT_LIST; }
  bool is_map() const { return node_->kind == TUMULT_MAP; }

  bool flag() const { return node_->number != 0; }
  /// A number, or a duration in seconds.
  double number() const { return node_->number; }
  float real() const { return static_cast<float>(node_->number); }
  /// A value declared as "integer".
  std::int64_t integer() const { return static_cast<std::int64_t>(node_->number); }
  Id id() const { return static_cast<Id>(integer()); }
  /// Any scalar as it was typed. It ends in a zero byte.
  std::string_view text() const { return node_->text; }
  std::string_view key() const { return node_->key; }
  Place place() const { return node_->place; }
  Place key_place() const { return node_->key_place; }

  std::size_t size() const { return node_->count; }
  Iterator begin() const { return Iterator(node_->items); }
  Iterator end() const { return Iterator(node_->items + node_->count); }
  Value at(std::size_t index) const { return Value(index < size() ? node_->items + index : nullptr); }
  /// A linear search: walk a large map instead.
  Value operator[](std::string_view key) const {
    for (const Value item : *this) {
      if (item.key() == key) return item;
    }
    return {};
  }

  const tumult_value* raw() const { return node_; }

 private:
  static constexpr tumult_value absent{TUMULT_NULL, 0, nullptr, "", "", 0, {}, {}};
  const tumult_value* node_ = &absent;
};

}  // namespace tumult
