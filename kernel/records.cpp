#include "records.hpp"

#include <algorithm>
#include <utility>

#include "bytes.hpp"

namespace tumult::kernel {
namespace {

constexpr std::size_t largest_inbox = 64U << 20U;

}  // namespace

Records::Listener::Listener(Records& records, Wants wants, Deliver deliver)
    : records_(records), wants_(std::move(wants)), deliver_(std::move(deliver)) {
  records_.listeners_.push_back(this);
  records_.refresh();
}

Records::Listener::~Listener() {
  std::erase(records_.listeners_, this);
  records_.refresh();
}

const TopicStore& Records::add(Schema schema, const std::string& plugin) {
  for (const TopicStore& topic : topics_) {
    if (topic.schema.name == schema.name) return topic;
  }
  TopicStore& topic = topics_.emplace_back(TopicStore{{sizeof(tumult_topic), 0, nullptr}, std::move(schema), plugin});
  topic.name = topic.schema.name.c_str();
  return topic;
}

void Records::refresh() {
  for (TopicStore& topic : topics_) {
    const auto wants = [&topic](const Listener* listener) { return listener->wants_(topic.name); };
    topic.listening = std::any_of(listeners_.begin(), listeners_.end(), wants) ? 1 : 0;
  }
}

void Records::publish(const TopicStore& topic, double time, std::string_view members) {
  json_.clear();
  json_.object([&] {
    json_.field("time", time).field("topic", topic.name);
    if (!members.empty()) json_.raw(members);
  });
  held_ ? void(held_->emplace_back(&topic, json_.text())) : deliver(topic, json_.text());
}

void Records::deliver(const TopicStore& topic, std::string_view json) const {
  for (const Listener* listener : listeners_) {
    if (listener->wants_(topic.name)) listener->deliver_(topic, json);
  }
}

void Records::release(bool loaded) {
  const auto held = std::exchange(held_, std::nullopt);
  if (!loaded || !held) return;
  ++loads_;
  for (const auto& [topic, json] : *held) deliver(*topic, json);
}

Inbox::Inbox(Records& records)
    : records_(records),
      listener_(
          records, [this](std::string_view topic) { return wants(topic); },
          [this](const TopicStore& topic, std::string_view json) {
            drop_abandoned();
            keep(topic.name, json);
          }) {}

void Inbox::keep(std::string_view topic, std::string_view json) {
  if (dropped_ != 0 || kept_.size() - taken_ + json.size() > largest_inbox) {
    ++dropped_;
    return;
  }
  if (taken_ > kept_.size() / 2) kept_.erase(0, std::exchange(taken_, 0));
  kept_.append(topic).append(1, '\0').append(json.substr(0, json.find('\0'))).append(1, '\0');
}

std::string_view Inbox::next_text() {
  const std::string_view text = kept_.data() + taken_;
  taken_ += text.size() + 1;
  return text;
}

void Inbox::want(std::vector<std::string> prefixes) {
  if (prefixes == prefixes_) return;
  prefixes_ = std::move(prefixes);
  records_.refresh();
  std::string wanted;
  while (taken_ < kept_.size()) {
    const std::size_t first = taken_;
    const std::string_view topic = next_text();
    next_text();
    if (wants(topic)) wanted.append(kept_, first, taken_ - first);
  }
  kept_ = std::move(wanted);
  taken_ = 0;
}

void Inbox::take_over(Inbox& older) {
  drop_abandoned();
  older.drop_abandoned();
  kept_.insert(taken_, older.kept_, older.taken_);
  dropped_ += std::exchange(older.dropped_, 0);
  older.taken_ = older.kept_.size();
}

bool Inbox::wants(std::string_view topic) const {
  return std::ranges::any_of(prefixes_, [topic](const std::string& prefix) { return topic.starts_with(prefix); });
}

void Inbox::drop_abandoned() {
  if (std::exchange(loads_, records_.loads()) == records_.loads()) return;
  kept_.clear();
  taken_ = dropped_ = 0;
}

bool Inbox::take(std::string& json, double now) {
  drop_abandoned();
  if (taken_ < kept_.size()) {
    next_text();
    json = next_text();
    return true;
  }
  empty_out(kept_);
  taken_ = 0;
  if (dropped_ == 0) return false;
  Json notice;
  notice.object([&] { notice.field("time", now).field("topic", "records.dropped").field("count", dropped_); });
  json = notice.text();
  dropped_ = 0;
  return true;
}

}  // namespace tumult::kernel
