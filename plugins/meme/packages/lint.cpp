// What can be known to be wrong with packages without playing them.
#include <algorithm>
#include <set>
#include <unordered_map>

#include "library.hpp"

namespace tumult::packages {
namespace {

using Options = std::vector<const PackageOption*>;

/// Checks the packages that are called by name, and every plain value of a variable that is called.
void check_calls(const Setup& setup, const PackageLibrary& library, const Options& options) {
  for (const PackageOption* option : options) {
    for (const TextOrFormula& call : option->calls) {
      if (!call.source.text().starts_with('=')) library.named(setup, call.source);
    }
  }
  const auto check_values = [&](Value variables) {
    for (const Value variable : variables) {
      if (library.is_called(variable.key()) && !variable.text().starts_with('=')) library.named(setup, variable);
    }
  };
  check_values(library.variables());
  for (const PackageOption* option : options) check_values(option->source["set"]);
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
