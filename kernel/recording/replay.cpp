#include "recording/replay.hpp"

#include "bytes.hpp"
#include "commands/dispatch.hpp"
#include "loader/builder.hpp"
#include "recording/format.hpp"
#include "recording/paths.hpp"
#include "recording/reader.hpp"
#include "saves/save.hpp"
#include "schedule/stepping.hpp"
#include "storage/cells.hpp"

namespace tumult::kernel {
namespace {

Tick tick_of(Value line, const char* key = "tick") {
  const Value tick = line[key];
  if (!tick.is_number() || !(tick.number() >= 0 && tick.number() < 1e16))
    throw Error("this line has no valid " + backquoted(key));
  return tick.integer();
}

class Replay {
 public:
  Replay(Value header, const std::string& path, const Source& changes, RunOptions options,
         const std::function<World&(std::unique_ptr<World>)>& hold) {
    // A game that went on past its faults is followed past them.
    if (header["stop_on_fault"].is_flag()) options.flags &= ~std::uint32_t{TUMULT_STOP_ON_FAULT};
    if (header["stop_on_fault"].flag()) options.flags |= TUMULT_STOP_ON_FAULT;
    Source source{std::string(header["scenario"].text()), std::string(header["source"].text()), {}};
    if (source.text.empty() && !header["in_archive"].flag()) source.scenario = recorded_path(source.scenario, path);
    if (!changes.scenario.empty() || !changes.text.empty()) source = {changes.scenario, changes.text, {}};
    source.files = changes.files;
    for (const Value setting : header["settings"]) source.settings.emplace_back(setting.text());
    source.settings.insert(source.settings.end(), changes.settings.begin(), changes.settings.end());
    options.recorded_game.answers = from_base64(header["game"]["answers"].text());
    for (const Value plugin : header["game"]["plugins"]) {
      std::vector<std::string>& needs = options.recorded_game.plugins[std::string(plugin.key())];
      for (const Value need : plugin) needs.emplace_back(need.text());
    }
    world_ = &hold(build_world(std::move(source), std::move(options)));
    same_content_ = to_hex(world_->content->hash()) == header["content"].text();
    for (const Value name : header["parts"]) recorded_parts_.emplace_back(name.text());
  }

  bool differs() const { return differing_.has_value(); }

  void follow(Value line) {
    const std::string_view topic = line["topic"].text();
    if (topic == "recording.load") {
      world_->answers.expect(from_base64(line["answers"].text()));
      load_state(*world_, from_base64(line["data"].text()));
    }
    if (topic == "recording.answers") {
      step(*world_, std::max<Tick>(tick_of(line, "given_in") - world_->clock.tick, 0));
      world_->answers.expect(from_base64(line["data"].text()));
      // They may be for the tick that has just ended, and then no other line need follow before the next tick's.
      step(*world_, std::max<Tick>(tick_of(line) - world_->clock.tick, 0));
    }
    const bool acts = topic == "recording.command" || topic == "recording.commit";
    if (!acts && topic != "recording.hash" && topic != "recording.end") return;
    step(*world_, std::max<Tick>(tick_of(line) - world_->clock.tick, 0));
    if (topic == "recording.command") run_command(*world_, line["method"].text(), line["params"]);
    if (topic == "recording.commit") write_column(line);
    if (topic == "recording.hash") compare(line);
    if (topic == "recording.end") finished_ = true;
    // A run that failed is replayed so as to see it fail again.
    if (topic == "recording.end" && line["failure"]) step(*world_, 1);
  }

  void report(const std::string& release, Json& out) const {
    out.object([&] {
      out.field("release", release);
      out.field("ticks", world_->clock.tick).field("hashes", hashes_).field("finished", finished_);
      out.field("same_content", same_content_).key("difference");
      if (!differs()) {
        out.value(nullptr);
        return;
      }
      out.object(
          [&] { out.field("tick", differed_at_).field("agreed_at", agreed_at_).key("columns").list(*differing_); });
    });
  }

 private:
  void write_column(Value line) {
    ColumnStore& column = world_->store.existing(line["table"].text()).existing(line["column"].text());
    for (const Value text : line["texts"]) world_->store.symbols.intern(text.text());
    replay_commit(*world_, column, from_base64(line["data"].text()));
  }

  void compare(Value line) {
    const Fingerprint print(*world_);
    if (to_hex(print.whole) == line["hash"].text()) {
      ++hashes_;
      agreed_at_ = world_->clock.tick;
      for (Observer* observer : world_->observers) observer->verified(print.whole);
      return;
    }
    const auto by_name = [](const std::vector<std::string>& names, std::string_view parts) {
      if (parts.size() != names.size() * Fingerprint::bytes_per_part) throw Error("`parts` does not match the header");
      std::map<std::string, std::string> named;
      for (std::size_t index = 0; index < names.size(); ++index) {
        named[names[index]] = parts.substr(index * Fingerprint::bytes_per_part, Fingerprint::bytes_per_part);
      }
      return named;
    };
    const auto recorded = by_name(recorded_parts_, from_base64(line["parts"].text()));
    const auto present = by_name(part_names(*world_), print.parts);
    std::vector<std::pair<std::string, std::string>> unshared;
    std::set_symmetric_difference(recorded.begin(), recorded.end(), present.begin(), present.end(),
                                  std::back_inserter(unshared));
    differed_at_ = tick_of(line);
    differing_.emplace();
    for (const auto& part : unshared) differing_->insert(part.first);
  }

  World* world_;
  bool same_content_ = false;
  std::vector<std::string> recorded_parts_;
  std::uint64_t hashes_ = 0;
  bool finished_ = false;
  Tick agreed_at_ = -1;
  Tick differed_at_ = 0;
  std::optional<std::set<std::string>> differing_;
};

}  // namespace

void replay(const std::string& path, const Source& changes, const RunOptions& options,
            const std::function<World&(std::unique_ptr<World>)>& hold, Json& out) {
  std::optional<Replay> run;
  std::string release;
  read_recording(path, [&](const std::string&, Value line, Place place) {
    try {
      if (!run) release = line["describe"]["version"].text();
      if (!run) return void(run.emplace(line, path, changes, options, hold));
      if (!run->differs()) run->follow(line);
    } catch (const Failure&) {
      throw;
    } catch (const Error& error) {
      throw Error(place, join(error.what(),
                              release != TUMULT_VERSION ? join(" (Tumult ", release, " made this recording)") : ""));
    }
  });
  run->report(release, out);
}

}  // namespace tumult::kernel
