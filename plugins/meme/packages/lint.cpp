// What can be known to be wrong with packages without playing them.
#include <algorithm>
#include <optional>
#include <set>
#include <unordered_map>
#include <utility>

#include "library.hpp"

namespace tumult::packages {
namespace {

using Options = std::vector<const PackageOption*>;

/// The plain values that content gives to a variable.
std::vector<Value> values_of(std::string_view variable, const PackageLibrary& library, const Options& options) {
  std::vector<Value> values{library.variables()[variable]};
  for (const PackageOption* option : options) values.push_back(option->source["set"][variable]);
  std::erase_if(values, [](Value value) { return !value.is_text() || value.text().starts_with('='); });
  return values;
}

/// A formula such as `'ask_' .. friend .. '_again'`.
struct ComposedName {
  std::string before, variable, after;
};

/// Nothing, unless it only joins one name with plain texts.
std::optional<ComposedName> composed_name(std::string_view formula) {
  ComposedName name;
  for (std::size_t at = 0; at <= formula.size();) {
    const std::size_t end = std::min(formula.find("..", at), formula.size());
    std::string_view part = formula.substr(at, end - at);
    part.remove_prefix(std::min(part.find_first_not_of(' '), part.size()));
    part = part.substr(0, part.find_last_not_of(' ') + 1);
    if (part.size() >= 2 && (part[0] == '\'' || part[0] == '"') && part.find(part[0], 1) == part.size() - 1) {
      (name.variable.empty() ? name.before : name.after) += part.substr(1, part.size() - 2);
    } else if (!std::exchange(name.variable, part).empty()) {
      return {};
    }
    at = end + 2;
  }
  return name;
}

/// Checks the packages that are called by name, and those that each plain value of a variable would lead to.
void check_calls(const Setup& setup, const PackageLibrary& library, const Options& options) {
  std::set<std::string_view> tried;
  for (const PackageOption* option : options) {
    for (const TextOrFormula& call : option->calls) {
      if (!call.source.text().starts_with('=')) library.named(setup, call.source);
      if (!call.formula) continue;
      for (const tumult_symbol text : std::span(call.formula.raw()->texts, call.formula.raw()->text_count))
        library.named(setup, Source(std::string(setup.text(Symbol{text})), call.source.place()));
      const std::optional<ComposedName> name = composed_name(call.source.text().substr(1));
      // A condition may keep some of a variable's values from a name that is made of it.
      if (!name || (!option->requirements.empty() && !library.is_called(name->variable))) continue;
      if (!tried.insert(call.source.text()).second) continue;
      for (const Value value : values_of(name->variable, library, options)) {
        const std::string whole = join(name->before, value.text(), name->after);
        if (whole == value.text()) {
          library.named(setup, value);
        } else if (library.find(whole) == nullptr) {
          setup.warn(call.source.place(), join("there is no package ", backquoted(whole), ", which this calls when ",
                                               backquoted(name->variable), " is ", backquoted(value.text()), ", as at ",
                                               where(value.place())));
        }
      }
    }
  }
}

void check_ids(const Setup& setup, const Options& options) {
  std::set<Symbol> ids;
  for (const PackageOption* option : options) {
    if (!ids.insert(option->id).second) {
      setup.error(option->source.key_place(), join("two options have the id ", backquoted(setup.text(option->id))));
    }
  }
}

/// The options that a package with no offer may pick; none if it may also pick nothing.
std::span<const PackageOption> sure_picks(const Package& package) {
  const auto sure = std::ranges::find_if(
      package.options, [](const PackageOption& option) { return option.requirements.empty() && !option.once; });
  if (package.offer > 0 || sure == package.options.end()) return {};
  return {package.options.begin(), package.pick == PackagePick::first ? sure + 1 : package.options.end()};
}

/// Finds the packages from which every route leads to another of them.
void check_endless(const Setup& setup, const PackageLibrary& library) {
  std::set<const Package*> endless;
  for (const auto& entry : library.all()) {
    if (!sure_picks(entry.second).empty()) endless.insert(&entry.second);
  }
  const auto endless_call = [&](const PackageOption& option) -> const Package* {
    for (const TextOrFormula& call : option.calls) {
      const Package* const next = call.formula ? nullptr : library.find(call.source.text());
      if (endless.contains(next)) return next;
    }
    return nullptr;
  };
  // Once a package is known to end, only its callers need another look.
  std::unordered_map<const Package*, std::vector<const Package*>> callers;
  for (std::vector<const Package*> waiting(endless.begin(), endless.end()); !waiting.empty();) {
    const Package* const package = waiting.back();
    waiting.pop_back();
    const bool goes_on = std::ranges::all_of(sure_picks(*package), [&](const PackageOption& option) {
      const Package* const next = endless_call(option);
      if (next != nullptr) callers[next].push_back(package);
      return next != nullptr;
    });
    if (!goes_on && endless.erase(package) > 0)
      waiting.insert(waiting.end(), callers[package].begin(), callers[package].end());
  }
  for (const auto& [name, package] : library.all()) {
    if (!endless.contains(&package)) continue;
    const PackageOption& option = package.options.front();
    setup.warn(option.source["call"].place(),
               join(backquoted(name), " can never finish: it calls ", backquoted(endless_call(option)->name),
                    ", and from here on packages can only call each other"));
  }
}

void never_offered(const Setup& setup, const PackageOption& option, const std::string& reason) {
  setup.warn(option.source.key_place(), join(backquoted(option.name), " can never be offered: ", reason));
}

void check_order(const Setup& setup, const Package& package) {
  std::size_t certain = 0;
  for (const PackageOption& option : package.options) {
    for (const Requirement& requirement : option.requirements) {
      if (requirement.test && requirement.test.constant() && requirement.test.constant_number() == 0)
        never_offered(setup, option, requirement.refusal);
    }
    if (package.pick == PackagePick::first && certain >= std::max<std::size_t>(package.offer, 1)) {
      never_offered(setup, option, "those before it always come first");
    }
    if (option.requirements.empty() && !option.once) ++certain;
  }
}

/// Finds prerequisites that wait on each other. A thing that no option stands for is taken to be the host's to choose.
void check_prerequisites(const Setup& setup, const Options& options) {
  std::set<Symbol> locked;
  for (const PackageOption* option : options) locked.insert(option->choice);
  std::unordered_map<Symbol, std::vector<std::size_t>> waiting;
  std::vector<std::size_t> missing(options.size());
  std::vector<std::size_t> open;
  for (std::size_t index = 0; index < options.size(); ++index) {
    const auto wait_for = [&](std::string_view name) {
      const Symbol thing = symbol(name_of_file(name, ".meme"));
      if (!locked.contains(thing)) return;
      waiting[thing].push_back(index);
      ++missing[index];
    };
    const Value needed = options[index]->source["requires"];
    if (needed.is_text()) wait_for(needed.text());
    for (const Value thing : needed) wait_for(thing.key());
    if (missing[index] == 0) open.push_back(index);
  }
  for (std::size_t next = 0; next < open.size(); ++next) {
    for (const std::size_t index : std::exchange(waiting[options[open[next]]->choice], {})) {
      if (--missing[index] == 0) open.push_back(index);
    }
  }
  for (std::size_t index = 0; index < options.size(); ++index) {
    if (missing[index] > 0) never_offered(setup, *options[index], "what it requires can never be chosen first");
  }
}

}  // namespace

void lint(const Setup& setup, const PackageLibrary& library) {
  Options options;
  for (const auto& entry : library.all()) {
    check_order(setup, entry.second);
    for (const PackageOption& option : entry.second.options) options.push_back(&option);
  }
  check_calls(setup, library, options);
  check_endless(setup, library);
  check_ids(setup, options);
  check_prerequisites(setup, options);
}

}  // namespace tumult::packages
