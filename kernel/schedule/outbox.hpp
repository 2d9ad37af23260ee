// What a call asks for that must wait: removals, messages, records and commands. Each running call has its own, and
// they are joined in the order of systems and chunks, so the result is the same on any number of threads.
#pragma once

#include <utility>

#include "records.hpp"
#include "storage/table.hpp"

namespace tumult::kernel {

struct QueuedCommand {
  std::string method;
  std::string params;
};

/// Content went wrong for one row.
struct Fault {
  Place place;
  const tumult_table* table;
  tumult_id row;
  std::string text;
};

class Outbox {
 public:
  void remove(TableStore& table, std::span<const tumult_id> ids);
  void send(TableStore& queue, std::span<const tumult_id> senders, std::span<const tumult_column* const> columns,
            const void* const* cells);
  void emit(const TopicStore& topic, std::string_view members);
  void queue(QueuedCommand command);
  void add(Fault fault);
  void end(std::string_view reason);

  bool empty() const { return !used_; }
  void clear();
  /// Moves in all that another holds, after what this does.
  void take(Outbox& other);

  // Each of these carries out one part, and forgets it.
  void remove_rows();
  void deliver_same_tick_messages() { deliver(same_tick_messages_); }
  void deliver_messages();
  void publish_records(Records& records, double time);
  std::vector<QueuedCommand> take_commands() { return std::exchange(commands_, {}); }
  std::vector<Fault> take_faults() { return std::exchange(faults_, {}); }
  std::string take_ending() { return std::exchange(ending_, {}); }

 private:
  struct Removal {
    TableStore* table;
    tumult_id id;
  };
  /// The messages of one send. In `bytes_` they lie column by column, each column at `count` times its offset.
  struct Batch {
    TableStore* queue;
    std::size_t count;
    std::size_t offset;
  };
  struct Record {
    const TopicStore* topic;
    std::size_t offset;
    std::size_t length;
  };

  void deliver(std::vector<Batch>& batches);
  void sort_by_sender(const TableStore& queue, Row first);

  bool used_ = false;
  std::vector<Removal> removals_;
  std::vector<Removal> removing_;
  std::vector<std::pair<tumult_id, Row>> order_;
  std::string reordered_;
  std::vector<tumult_id> doomed_;
  std::vector<Batch> messages_;
  std::vector<Batch> same_tick_messages_;
  std::vector<Fault> faults_;
  std::vector<Record> records_;
  std::string bytes_;
  std::vector<QueuedCommand> commands_;
  std::string ending_;
};

}  // namespace tumult::kernel
