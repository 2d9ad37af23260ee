// Publishes records and snapshots. It knows who has subscribed to what, and encodes nothing else.
#pragma once

#include "link/frames.hpp"
#include "link/history.hpp"
#include "link/peers.hpp"
#include "link/snapshot.hpp"

namespace tumult::kernel {

/// Each kind of message has its own budget, so that snapshots never crowd out records.
struct PublishedBacklogs {
  Backlog records{32U << 20U};
  Backlog snapshots{64U << 20U};
};

class Publisher {
 public:
  Publisher(zmq::context_t& context, PublishedBacklogs& backlogs);

  /// Publishes this world from now on. Subscriptions and their sequence numbers carry over from the one before.
  void follow(World& world, const History& history);

  zmq::socket_t& socket() { return socket_; }

  /// Takes in new and ended subscriptions, and deals with subscribers that are stuck.
  void tend(LinkClock::time_point now);
  /// Sends the snapshots that are due.
  void send_snapshots(LinkClock::time_point now);
  /// Publishes one of the link's own records. `members` follow its time and topic.
  void announce(std::string_view topic, std::string_view members);
  /// Publishes a whole record, of a topic that is `wanted`.
  void send_record(std::string_view topic, std::string_view json);
  bool wanted(std::string_view topic) const { return listened_.contains(topic); }

  void write_status(Json& out) const;

 private:
  struct Watch {
    std::vector<SnapshotPart> parts;
    LinkClock::duration every;
    std::uint64_t sequence;
    LinkClock::time_point due{};
    std::optional<std::uint64_t> sent_version{};
  };

  void subscribe(const std::string& topic);
  void unsubscribe(const std::string& topic);
  void match_topics();
  bool begins_a_topic(std::string_view prefix) const;
  /// Tells the subscribers to a faulty watch why there is none. Its first snapshot follows number `sequence`.
  void add_watch(const std::string& topic, std::uint64_t sequence);
  Watch parse_watch(std::string_view topic, std::uint64_t sequence);
  void send_snapshot(std::string_view topic, Watch& watch);
  void send(Backlog& backlog, std::string_view topic, std::string_view json, const Frames& frames = {});

  World* world_ = nullptr;
  const History* history_ = nullptr;
  PublishedBacklogs& backlogs_;
  zmq::socket_t socket_;
  Peers subscribers_;
  std::map<std::string, std::uint64_t, std::less<>> sequences_;  // The last one used, for every topic of records.
  std::set<std::string, std::less<>> prefixes_;
  std::set<std::string_view> listened_;
  std::map<std::string, Watch, std::less<>> watches_;
  std::uint64_t highest_watch_sequence_ = 0;
  std::uint64_t dropped_records_ = 0;
  std::uint64_t dropped_snapshots_ = 0;
  std::string record_;
  Json header_;
  std::optional<Records::Listener> listener_;
};

}  // namespace tumult::kernel
