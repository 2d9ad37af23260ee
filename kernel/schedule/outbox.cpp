#include "schedule/outbox.hpp"

namespace tumult::kernel {
namespace {

bool named_before(const TableStore* left, const TableStore* right) { return std::strcmp(left->name, right->name) < 0; }

}  // namespace

void Outbox::remove(TableStore& table, std::span<const tumult_id> ids) {
  used_ = true;
  for (const tumult_id id : ids) removals_.push_back({&table, id});
}

void Outbox::send(TableStore& queue, std::span<const tumult_id> senders, std::span<const tumult_column* const> columns,
                  const void* const* cells) {
  used_ = true;
  const std::size_t first = bytes_.size();
  bytes_.resize(first + senders.size() * queue.row_bytes());
  const auto scatter = [&](const ColumnStore& column, const void* from, std::size_t stride) {
    for (std::size_t index = 0; index < senders.size(); ++index) {
      std::memcpy(bytes_.data() + first + index * queue.row_bytes() + column.offset,
                  static_cast<const char*>(from) + index * stride, column.row_bytes());
    }
  };
  for (const ColumnStore* column : queue.stores()) scatter(*column, column->initial.data(), 0);
  scatter(*queue.senders, senders.data(), sizeof(tumult_id));
  for (std::size_t index = 0; index < columns.size(); ++index) {
    scatter(store_of(columns[index]), cells[index], store_of(columns[index]).row_bytes());
  }
  std::vector<Message>& messages = (queue.flags & TUMULT_SAME_TICK) != 0 ? same_tick_messages_ : messages_;
  for (std::size_t index = 0; index < senders.size(); ++index) {
    messages.push_back({&queue, senders[index], first + index * queue.row_bytes()});
  }
}

void Outbox::emit(const TopicStore& topic, std::string_view members) {
  used_ = true;
  records_.push_back({&topic, bytes_.size(), members.size()});
  bytes_ += members;
}

void Outbox::queue(QueuedCommand command) {
  used_ = true;
  commands_.push_back(std::move(command));
}

void Outbox::add(Fault fault) {
  used_ = true;
  faults_.push_back(std::move(fault));
}

void Outbox::end(std::string_view reason) {
  used_ = true;
  if (ending_.empty()) ending_ = reason.empty() ? "the scenario ended" : reason;
}

void Outbox::clear() {
  used_ = false;
  removals_.clear();
  messages_.clear();
  same_tick_messages_.clear();
  faults_.clear();
  records_.clear();
  bytes_.clear();
  commands_.clear();
  ending_.clear();
}

void Outbox::take(Outbox& other) {
  if (other.empty()) return;
  used_ = true;
  removals_.insert(removals_.end(), other.removals_.begin(), other.removals_.end());
  for (const auto list : {&Outbox::messages_, &Outbox::same_tick_messages_}) {
    for (const Message& each : other.*list)
      (this->*list).push_back({each.queue, each.sender, each.offset + bytes_.size()});
  }
  for (Fault& fault : other.faults_) faults_.push_back(std::move(fault));
  for (const Record& each : other.records_) records_.push_back({each.topic, each.offset + bytes_.size(), each.length});
  bytes_ += other.bytes_;
  for (QueuedCommand& command : other.commands_) commands_.push_back(std::move(command));
  if (ending_.empty()) ending_ = other.ending_;
  other.clear();
}

void Outbox::remove_rows() {
  if (removals_.empty()) return;
  std::sort(removals_.begin(), removals_.end(), [](const Removal& left, const Removal& right) {
    return left.table == right.table ? left.id < right.id : named_before(left.table, right.table);
  });
  for (auto removal = removals_.begin(); removal != removals_.end();) {
    TableStore* table = removal->table;
    doomed_.clear();
    for (; removal != removals_.end() && removal->table == table; ++removal) doomed_.push_back(removal->id);
    table->remove(doomed_);
  }
  removals_.clear();
}

void Outbox::deliver_messages() {
  deliver_same_tick_messages();
  deliver(messages_, false);
}

void Outbox::deliver(std::vector<Message>& messages, bool as_sent) {
  // Queues are independent of each other, so their order here, by address, cannot show.
  const auto before = [](const Message& left, const Message& right) {
    return std::tie(left.queue, left.sender, left.offset) < std::tie(right.queue, right.sender, right.offset);
  };
  if (!as_sent && !std::is_sorted(messages.begin(), messages.end(), before)) {
    std::sort(messages.begin(), messages.end(), before);
  }
  for (auto first = messages.begin(); first != messages.end();) {
    TableStore* queue = first->queue;
    const auto last = std::find_if(first, messages.end(), [queue](const Message& each) { return each.queue != queue; });
    const Row first_row = queue->spawn(last - first);
    for (const ColumnStore* column : queue->stores()) {
      Row row = first_row;
      for (auto message = first; message != last; ++message) {
        std::memcpy(column->cell(row++), bytes_.data() + message->offset + column->offset, column->row_bytes());
      }
    }
    first = last;
  }
  messages.clear();
}

void Outbox::publish_records(Records& records, double time) {
  for (const Record& record : records_) {
    records.publish(*record.topic, time, std::string_view(bytes_).substr(record.offset, record.length));
  }
  records_.clear();
}

}  // namespace tumult::kernel
