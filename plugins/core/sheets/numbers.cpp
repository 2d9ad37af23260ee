// See numbers.hpp.
#include "numbers.hpp"

#include <fast_float/fast_float.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <span>

#include "grid.hpp"

namespace tumult::sheets {
namespace {

using Marks = std::span<const std::string_view>;

constexpr std::array<std::string_view, 7> currency_signs{"$", "€", "£", "¥", "₹", "₽", "₩"};
constexpr std::array<std::string_view, 2> minus_signs{"-", "\u2212"};
constexpr std::array<std::string_view, 1> plus_sign{"+"};
constexpr std::array<std::string_view, 1> percent_sign{"%"};
constexpr std::array<std::string_view, 7> group_marks{",", ".", " ", "'", "\u2019", "\u00A0", "\u202F"};

bool take_first(std::string_view& text, Marks marks) {
  const auto mark = std::ranges::find_if(marks, [text](std::string_view each) { return text.starts_with(each); });
  if (mark != marks.end()) text = trim_cell(text.substr(mark->size()));
  return mark != marks.end();
}

bool take_last(std::string_view& text, Marks marks) {
  const auto mark = std::ranges::find_if(marks, [text](std::string_view each) { return text.ends_with(each); });
  if (mark != marks.end()) text = trim_cell(text.substr(0, text.size() - mark->size()));
  return mark != marks.end();
}

std::string_view take_digits(std::string_view& text) {
  const std::string_view digits = text.substr(0, text.find_first_not_of("0123456789"));
  text.remove_prefix(digits.size());
  return digits;
}

/// The digits, with no groups and with a point for `decimal_mark`; empty if the text is no such number.
std::string plain_number(std::string_view text, std::string_view decimal_mark) {
  constexpr std::size_t group = 3;
  std::string plain(take_digits(text));
  if (!plain.empty() && plain.size() <= group && plain.front() != '0' && !text.starts_with(decimal_mark)) {
    const auto mark =
        std::ranges::find_if(group_marks, [text](std::string_view each) { return text.starts_with(each); });
    while (mark != group_marks.end() && text.starts_with(*mark)) {
      text.remove_prefix(mark->size());
      const std::string_view digits = take_digits(text);
      if (digits.size() != group) return {};
      plain += digits;
    }
  }
  if (text.starts_with(decimal_mark)) {
    text.remove_prefix(1);
    const std::string_view fraction = take_digits(text);
    if (!fraction.empty()) plain.append(plain.empty() ? "0." : ".").append(fraction);
  }
  if (plain.empty() || text.empty()) return plain;
  plain += text;
  return (text.front() == 'e' || text.front() == 'E') && value_of(plain) ? plain : std::string();
}

}  // namespace

NumberReadings read_number(std::string_view cell) {
  take_first(cell, currency_signs);
  const bool bracketed = cell.starts_with('(') && cell.ends_with(')');
  if (bracketed) cell = trim_cell(cell.substr(1, cell.size() - 2));
  const bool negative = bracketed || take_first(cell, minus_signs);
  if (!negative) take_first(cell, plus_sign);
  if (!take_first(cell, currency_signs)) take_last(cell, currency_signs);
  const bool percent = take_last(cell, percent_sign);
  const auto reading = [&](std::string_view decimal_mark) {
    const std::string plain = plain_number(cell, decimal_mark);
    return plain.empty() ? plain : join(negative ? "-" : "", plain, percent ? "e-2" : "");
  };
  return {reading("."), reading(",")};
}

std::optional<double> value_of(std::string_view reading) {
  double number = 0;
  const char* const end = reading.data() + reading.size();
  const auto read = fast_float::from_chars(reading.data(), end, number);
  return read.ec == std::errc() && read.ptr == end && std::isfinite(number) ? std::optional(number) : std::nullopt;
}

void DecimalMark::observe(const NumberReadings& number) {
  point_seen_ = point_seen_ || (!number.with_point.empty() && number.with_comma.empty());
  comma_seen_ = comma_seen_ || (number.with_point.empty() && !number.with_comma.empty());
}

const std::string* DecimalMark::choose(const NumberReadings& number) const {
  if (number.with_comma.empty() || number.with_comma == number.with_point) return &number.with_point;
  if (number.with_point.empty()) return &number.with_comma;
  if (point_seen_ != comma_seen_) return point_seen_ ? &number.with_point : &number.with_comma;
  // Semicolons separate cells only where the comma is the decimal mark. Groups are never taken on trust.
  const std::string& usual = separator_ == ';' ? number.with_comma : number.with_point;
  return !point_seen_ && usual.find('.') != std::string::npos ? &usual : nullptr;
}

}  // namespace tumult::sheets
