// Numbers as spreadsheets save them, which is as they show them: 1,234.5 or 1.234,5, 12%, $4.00 or (4).
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace tumult::sheets {

/// A cell's number as YAML would have it, if the sheet's decimal mark is a point and if it is a comma. Each is empty
/// if the cell cannot be read in that way.
struct NumberReadings {
  std::string with_point;
  std::string with_comma;
};

NumberReadings read_number(std::string_view cell);

/// The value of a reading, unless it is out of range.
std::optional<double> value_of(std::string_view reading);

/// Decides what `1,234` and `1.234` mean from the sheet's other numbers, or failing those from its separator.
class DecimalMark {
 public:
  explicit DecimalMark(char separator) : separator_(separator) {}

  void observe(const NumberReadings& number);
  /// The right reading; null if it could be either.
  const std::string* choose(const NumberReadings& number) const;

 private:
  char separator_;
  bool point_seen_ = false;
  bool comma_seen_ = false;
};

}  // namespace tumult::sheets
