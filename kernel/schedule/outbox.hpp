// What a call asks for that must wait: removals, messages, records and commands. Each running call has its own, and
// they are joined in the order of systems and chunks, so the result is the same on any number of threads.
#pragma once

#include <memory>
#include <utility>

#include "records.hpp"
#include "storage/table.hpp"

namespace tumult::kernel {

/// Its texts last until its outbox next takes anything.
struct QueuedCommand {
  std::string_view method;
  std::string_view params;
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
  QueuedCommand take_command();
  std::vector<Fault> take_faults() { return std::exchange(faults_, {}); }

  std::size_t waiting_commands() const { return commands_.size() - commands_taken_; }
  /// Why the scenario is to end, or nothing.
  const std::string& ending() const { return ending_; }
  /// An empty outbox, kept for its memory, for a call that this one's work sets off.
  Outbox& inner();

  /// The tables with indexes that the running call has spawned in, each with the first new row.
  std::vector<std::pair<TableStore*, Row>> spawned;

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
  /// Its parameters follow its method.
  struct Command {
    std::size_t offset;
    std::size_t method_length;
    std::size_t params_length;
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
  std::vector<Command> commands_;
  std::size_t commands_taken_ = 0;
  std::string ending_;
  std::unique_ptr<Outbox> inner_;
};

}  // namespace tumult::kernel
