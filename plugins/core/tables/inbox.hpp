// A queue's messages last one tick. A rule that runs less often works on copies of them, which are kept until it does.
#pragma once

#include <tumult/setup.hpp>

namespace tumult::tables {

class Inbox {
 public:
  Inbox(const Setup& setup, Table queue, std::string_view rule);

  /// It has the queue's columns.
  Table table() const { return table_; }
  /// Adds this tick's messages.
  void collect(const Call& call) const;
  void clear(const Call& call) const;

 private:
  Table queue_;
  Table table_;
  std::vector<std::pair<const tumult_column*, const tumult_column*>> copies_;  ///< From and to.
};

}  // namespace tumult::tables
