// Topics, and who listens to them.
#pragma once

#include <deque>
#include <functional>

#include "content/schema.hpp"

namespace tumult::kernel {

struct TopicStore : tumult_topic {
  Schema schema;
  std::string plugin;
};

class Records {
 public:
  using Wants = std::function<bool(std::string_view topic)>;
  using Deliver = std::function<void(const TopicStore& topic, std::string_view json)>;

  /// Listens for as long as it lives.
  class Listener {
   public:
    Listener(Records& records, Wants wants, Deliver deliver);
    Listener(const Listener&) = delete;
    Listener& operator=(const Listener&) = delete;
    ~Listener();

   private:
    friend Records;
    Records& records_;
    Wants wants_;
    Deliver deliver_;
  };

  /// Several plugins may declare the same topic; the first declaration describes it.
  const TopicStore& add(Schema schema, const std::string& plugin);
  const std::deque<TopicStore>& topics() const { return topics_; }

  /// Call when what a listener wants has changed.
  void refresh();
  /// `members` is the inside of a JSON object.
  void publish(const TopicStore& topic, double time, std::string_view members);

  /// Keeps what is published from now on, because the load that causes it may yet be refused.
  void hold() { held_.emplace(); }
  /// Forgets what was held, or else publishes it, after what no inbox has yet handed out is dropped.
  void release(bool loaded);
  std::uint64_t loads() const { return loads_; }

 private:
  void deliver(const TopicStore& topic, std::string_view json) const;

  std::optional<std::vector<std::pair<const TopicStore*, std::string>>> held_;
  std::uint64_t loads_ = 0;
  std::deque<TopicStore> topics_;
  std::vector<const Listener*> listeners_;
  Json json_;
};

/// Keeps the records of chosen topics until someone takes them, up to a limit.
class Inbox {
 public:
  explicit Inbox(Records& records);

  /// Keeps the topics that begin with any of these, and drops what it holds of others.
  void want(std::vector<std::string> prefixes);
  const std::vector<std::string>& prefixes() const { return prefixes_; }
  /// Puts what another holds, of a world that this one's has replaced, before its own.
  void take_over(Inbox& older);
  /// If so, `take` would find nothing and have nothing to tidy.
  bool is_clear() const { return kept_.empty() && dropped_ == 0; }
  /// Moves the oldest record into `json`, if there is one. A `records.dropped` record stands where some were lost.
  bool take(std::string& json, double now);

 private:
  bool wants(std::string_view topic) const;
  void drop_abandoned();
  void keep(std::string_view topic, std::string_view json);
  /// The next part of `kept_`.
  std::string_view next_text();

  std::uint64_t loads_ = 0;
  Records& records_;
  std::vector<std::string> prefixes_;
  std::string kept_;       // Each record's topic and then its JSON, each ending in a zero byte.
  std::size_t taken_ = 0;  // How much of that has been handed out.
  std::size_t dropped_ = 0;
  Records::Listener listener_;
};

}  // namespace tumult::kernel
