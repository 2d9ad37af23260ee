// Writes what was learned as JSON, which is also YAML.
#include "lessons.hpp"

#include <algorithm>
#include <tumult/decimals.hpp>

namespace tumult::director {
namespace {

/// A dependence is not worth telling of if a scale of the metric changes the strength by less than this.
constexpr double least_slope_told = 0.25;

/// Four digits say all that is known.
double tidy(double amount) {
  std::array<char, 32> digits{};
  const char* end =
      std::to_chars(digits.data(), digits.data() + digits.size(), amount, std::chars_format::scientific, 3).ptr;
  read_decimal(digits.data(), end, amount);
  return amount;
}

struct LessonWriter {
  const Call& call;
  const DecisionContext& context;
  Learner& learner;
  Id director;
  Json& out;

  Row row() const { return context.directors.table.row(director); }

  /// `write(amounts)` gives the value for each metric that the event affects.
  template <class Write>
  void effects(std::uint32_t event, Write write) const {
    out.object([&] {
      for (std::uint32_t metric = 0; metric < context.metrics.size(); ++metric) {
        auto amounts = context.metrics[metric].is_sum() ? std::nullopt : learner.amounts(director, event, metric);
        if (!amounts) continue;
        // What other events suggest of an unseen one is good enough to plan by, but not to correct its designer.
        if (learner.watched(director, event) == 0) {
          amounts = context.model.amounts(event, metric);
        } else if (context.candidates[event].harmful) {
          for (double& amount : *amounts) amount *= learner.party().usual_factor(row(), Party::harm);
        }
        out.key(context.metrics[metric].name);
        write(*amounts);
      }
    });
  }

  void chaos(std::uint32_t event) const {
    out.key("chaos");
    effects(event, [&](const Spans& amounts) { out.value(tidy(peak(amounts))); });
  }

  void dependence(std::uint32_t event) const {
    const Dependence line = learner.strengths().dependence(director, event);
    const MetricDefinition* metric = line.slope != 0 ? &context.metrics[line.metric] : nullptr;
    if (metric == nullptr || std::abs(line.slope * metric->scale) < least_slope_told) return;
    out.object("depends_on", [&] {
      out.field("metric", metric->name)
          .field("at_rest", tidy(line.base))
          .field("per_scale", tidy(line.slope * metric->scale));
    });
  }

  /// `write(event)` gives the value for each event, or only for those of which something was learned.
  template <class Write>
  void events(bool all, Write write) const {
    out.object("events", [&] {
      for (std::uint32_t event = 0; event < context.candidates.size(); ++event) {
        if (!all && learner.watched(director, event) == 0 && !context.model.taught(event)) continue;
        out.key(call.text(context.candidates[event].key()));
        write(event);
      }
    });
  }

  void drift(std::uint32_t metric, const MetricEstimate& belief) const {
    out.field("rest", tidy(belief.rest)).field("steady", tidy(belief.drift[steady]));
    out.field("proportional", tidy(std::clamp(belief.drift[proportional], -1.0, 1.0)));
    out.field("finite", tidy(belief.drift[finite])).field("joining", tidy(belief.drift[joining]));
    out.field("noise", tidy(belief.noise)).field("wobble", tidy(belief.wobble)).object("from", [&] {
      const auto& sources = context.model.trend(metric).sources;
      for (std::size_t each = 0; each < sources.size(); ++each) {
        const double share = belief.drift[first_source + each];
        if (share != 0) out.field(context.metrics[sources[each]].name, tidy(share));
      }
    });
  }

  std::string duration(double steps) const {
    const double ticks = std::round(steps * static_cast<double>(context.model.step()));
    const double microseconds = ticks * static_cast<double>(call.scope()->clock->tick_microseconds);
    const bool whole = std::fmod(microseconds, 1e6) == 0;
    return Json().value(whole ? microseconds / 1e6 : microseconds).text() + (whole ? "s" : "us");
  }

  void learned() const {
    std::vector<MetricEstimate> beliefs;
    learner.beliefs(row(), learner.party().usual_factor(row(), Party::recovery), beliefs);
    out.field("step", duration(1)).array("spans", [&] {
      for (const double end : std::span(context.model.edges()).subspan(1)) out.value(duration(end));
    });
    out.object("drift", [&] {
      for (std::uint32_t metric = 0; metric < context.metrics.size(); ++metric) {
        if (beliefs[metric].seen) out.object(context.metrics[metric].name, [&] { drift(metric, beliefs[metric]); });
      }
    });
    events(false, [&](std::uint32_t event) {
      effects(event, [&](Spans amounts) {
        std::transform(amounts.begin(), amounts.end(), amounts.begin(), tidy);
        out.list(amounts);
      });
    });
  }

  void all() const {
    out.field("every", call.to_seconds(context.settings.every))
        .field("lookahead", call.to_seconds(context.settings.lookahead));
    out.object("party", [&] {
      for (const auto& [name, trait] : {std::pair("harm", Party::harm), std::pair("recovery", Party::recovery)}) {
        out.field(name, tidy(learner.party().factor(row(), trait) / learner.party().usual_factor(row(), trait)));
      }
    });
    out.object("metrics", [&] {
      for (std::uint32_t metric = 0; metric < context.metrics.size(); ++metric) {
        const MetricDefinition& definition = context.metrics[metric];
        out.object(definition.name, [&] {
          out.field("scale", definition.scale)
              .field("sum", definition.is_sum())
              .field("from_host", definition.from_host);
          out.key("range").list(std::array{definition.low, definition.high});
        });
      }
    });
    events(true, [&](std::uint32_t event) {
      out.object([&] {
        out.field("watched", learner.watched(director, event))
            .field("declared", Value(context.candidates[event].chaos));
        if (context.candidates[event].duration != TUMULT_NEVER)
          out.field("duration", call.to_seconds(context.candidates[event].duration));
        chaos(event);
        dependence(event);
      });
    });
    out.object("content", [&] {
      out.object("plugins", [&] {
        out.object("director", [&] { out.object("learned", [&] { learned(); }); });
        events(false, [&](std::uint32_t event) { out.object([&] { chaos(event); }); });
      });
    });
  }
};

}  // namespace

void write_lessons(const Call& call, const DecisionContext& context, Learner& learner, Id director, Json& out) {
  out.object([&] { LessonWriter{call, context, learner, director, out}.all(); });
}

}  // namespace tumult::director
