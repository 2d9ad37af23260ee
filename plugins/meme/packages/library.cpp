// See library.hpp.
#include "library.hpp"

#include <algorithm>

namespace tumult::packages {
namespace {

const std::vector<Field>& package_fields() {
  static const std::vector<Field> fields{
      {"offer", "integer 1..1000", "How many options the player is shown; by default it picks one itself", optional},
      {"pick", "one of best|first|varied|liked",
       "The best match, the first written, the least used, or a draw by liking among those not used lately", "best"},
      {"options",
       "map of text or object",
       "Its options by name; a plain text is an option with only that text",
       required,
       {{"text", "text", "Its line of text, which may hold {expressions}", optional},
        {"id", "text", "Names it in saves and translations; by default PACKAGE.OPTION", optional},
        {"choice", "text", "The thing that it stands for; by default the meme of its own name, if there is one",
         optional},
        {"memes", "any", "What else it stands for: a name, a list, or a map of strengths", optional},
        {"if", "expression", "When it may be offered, over the profile's row", optional},
        {"requires", "text or map of integer 1..", "A thing that must have been chosen, or things and how often",
         optional},
        {"likes", "map of number", "The least liking of each meme", optional},
        {"once", "bool", "Whether a profile can take it only once", "false"},
        {"bonus", "expression", "Added to its score", optional},
        {"gives", "map of number", "What taking it adds to likings, such as {friend: 1}", optional},
        {"set", "map of any", "Variables that taking it sets", optional},
        {"do", "any", "Effects, whose subject is the profile", optional},
        {"call", "text or list of text", "Packages to go on to; =EXPRESSION gives one's name", optional},
        {"return", "any", "Its value, or =EXPRESSION; by default that of its last call", optional}}}};
  return fields;
}

bool uses_chance(const PackageOption& option) {
  const auto random = [](const Program& program) { return program && program.random(); };
  // A text does not say whether its expressions do.
  return option.text_source().text().find('{') != std::string_view::npos || random(option.bonus) ||
         random(option.returns.formula) || std::ranges::any_of(option.requirements, random, &Requirement::test) ||
         std::ranges::any_of(option.calls, random, &TextOrFormula::formula);
}

}  // namespace

PackageLibrary::PackageLibrary(const Setup& setup, Table profiles)
    : variables_(setup.setting(
          {"variables", "map of bool or number or text", "Columns of `profiles`, with their first values", "{}"})),
      names_{.table = profiles} {
  for (const Value variable : variables_) {
    const std::uint32_t type = variable.is_text() ? TUMULT_SYMBOL : variable.is_flag() ? TUMULT_BOOL : TUMULT_F64;
    setup.column(names_.table, std::string(variable.key()), type, 1, "A variable of the packages",
                 {.initial = variable.is_text() ? 0 : variable.number(),
                  .initial_text = std::string(variable.is_text() ? variable.text() : ""),
                  .place = variable.key_place(),
                  .flags = TUMULT_FROM_CONTENT});
  }
  for (const Value param :
       setup.setting({"params", "map of number or text", "What a command's `with` may give, with defaults", "{}"})) {
    params_.push_back({param});
    const char* const name = param.key().data();
    names_.inputs.push_back(param.is_text() ? input<Symbol>(name) : input<double>(name));
  }
  for (const PackageParameter& param : params_) cells_.push_back(&param.cell);
  route_names_ = names_;
  route_names_.flags = TUMULT_COMPILE_TIMELESS;
  setup.name_set("package");

  const Value folder = setup.setting({"folder", "path", "Where the NAME.package files are", optional});
  for (const Value path : setup.list_folder(folder, suffix.data())) {
    const Value file = setup.read_yaml(path);
    if (file) {
      add(setup, path.text(), setup.check(file, {"", "object", "", required, package_fields()}));
    } else {
      setup.error(path.place(), join(backquoted(path.text()), " is empty, or could not be read"));
    }
  }
  for (const Value package :
       setup.setting({"packages", "map of object", "More packages, written in place", "{}", package_fields()})) {
    add(setup, package.key(), package);
  }
}

void PackageLibrary::add(const Setup& setup, std::string_view name, Value source) {
  Package package{name_of_file(name, suffix), source};
  const std::string_view pick = source["pick"].text();
  package.pick = pick == "first"    ? PackagePick::first
                 : pick == "varied" ? PackagePick::varied
                 : pick == "liked"  ? PackagePick::liked
                                    : PackagePick::best;
  package.offer = source["offer"].integer();
  if (packages_.contains(package.name))
    setup.error(source.place(), join("there are two packages named ", backquoted(package.name)));
  setup.name("package", package.name);
  packages_.emplace(package.name, package);
}

void PackageLibrary::compile(const Setup& setup, const Memes& memes) {
  for (const Value variable : variables_) {
    const tumult_column* const column = names_.table.find(variable.key());
    if (variable.is_text() && column != nullptr) expect_stored(setup, column, variable.text(), variable.place());
  }
  for (auto& entry : packages_) {
    for (const Value option : entry.second.source["options"]) compile(setup, memes, entry.second, option);
    if (std::ranges::none_of(entry.second.options, uses_chance)) continue;
    entry.second.runs = setup.intern(join(entry.first, ".*"));
    memes.add_option_id(entry.second.runs);
  }
}

TextOrFormula PackageLibrary::given(const Setup& setup, Value source, std::uint32_t type) const {
  if (!source.text().starts_with('=')) return {source};
  const std::string text(source.text().substr(1));
  TextOrFormula result{
      source, Expressions(setup).compile(Source(text, source.place()), keyed_by(setup, source, route_names_), type)};
  if (result.formula && result.formula.raw()->lanes > 1)
    setup.error(source.place(), "expected one value, not a vector");
  return result;
}

void PackageLibrary::compile(const Setup& setup, const Memes& memes, Package& package, Value source) {
  const Expressions expressions(setup);
  PackageOption option{source, source.key()};
  option.id = setup.intern(source["id"] ? std::string(source["id"].text()) : join(package.name, ".", option.name));
  memes.add_option_id(option.id);
  const std::string own_name(option.name);
  const Source by_name(own_name, source.key_place());
  const Value choice = source["choice"] || !memes.knows(own_name) ? source["choice"] : Value(by_name);
  if (!choice && !source["memes"]) setup.expect_name("thing", name_of_file(own_name, ".meme"), source.key_place());
  option.choice = setup.intern(name_of_file(choice.text(), ".meme"));
  package.memes.push_back(memes.compile(setup, choice, source["memes"]));
  option.gifts = memes.compile(setup, {}, source["gives"]);
  option.text = Text(setup, option.text_source(), std::string(setup.text(option.id)), route_names_);
  option.once = source["once"].flag();

  const auto at_least = [&](const char* measure, std::string_view meme, std::string_view least, Place place) {
    const std::string text = join(measure, "(\"", meme, "\") >= ", least);
    option.requirements.push_back({expressions.condition(Source(text, place), names_),
                                   join("it needs ", measure, "('", meme, "') to be at least ", least)});
  };
  const Value needed = source["requires"];
  if (needed.is_text()) at_least("chosen", needed.text(), "1", needed.place());
  for (const Value thing : needed) at_least("chosen", thing.key(), thing.text(), thing.key_place());
  for (const Value meme : source["likes"]) at_least("liking", meme.key(), meme.text(), meme.key_place());
  if (const Value test = source["if"]) {
    option.requirements.push_back(
        {expressions.condition(test, route_names_), join(backquoted(test.text()), " does not hold"), true});
  }
  option.bonus = expressions.number(source["bonus"], route_names_);
  if (option.once || option.bonus || !option.requirements.empty())
    package.conditional.push_back(package.options.size());

  for (const Value setting : source["set"]) {
    const Value variable = variables_[setting.key()];
    if (!variable) {
      setup.unknown(setting.key_place(), "variable", setting.key(), variables_, &Value::key);
      continue;
    }
    std::string text(setting.text().substr(setting.text().starts_with('=') ? 1 : 0));
    const char* const quote = text.find('"') == std::string::npos ? "\"" : "'";
    if (variable.is_text() && !setting.text().starts_with('=')) text = join(quote, text, quote);
    option.settings.push_back(expressions.store(Source(text, setting.place()), keyed_by(setup, setting, names_),
                                                names_.table.find(setting.key())));
  }
  option.effects = Effects(setup, source["do"], names_);
  if (source["call"].is_text()) option.calls.push_back(given(setup, source["call"], TUMULT_SYMBOL));
  for (const Value call : source["call"]) option.calls.push_back(given(setup, call, TUMULT_SYMBOL));
  for (const TextOrFormula& call : option.calls) {
    if (call.source.text().starts_with('=')) called_variables_.insert(call.source.text().substr(1));
  }
  option.returns = given(setup, source["return"], TUMULT_ANY_TYPE);
  package.options.push_back(std::move(option));
}

void PackageLibrary::follow_renames(const Call& call) const {
  for (const Value rename : Value(call.load().renamed)["names"]) {
    const Package* const renamed = find(rename.text());
    if (renamed == nullptr || find(rename.key()) != nullptr) continue;
    const std::string old_name = name_of_file(rename.key(), suffix);
    for (const Value variable : variables_) {
      if (!variable.is_text() || !is_called(variable.key())) continue;
      for (Symbol& cell : Write<Symbol>(names_.table.find(variable.key())).all()) {
        if (name_of_file(call.text(cell), suffix) == old_name) cell = call.intern(rename.text());
      }
    }
  }
}

const Package* PackageLibrary::find(std::string_view name) const {
  const auto found = packages_.find(name_of_file(name, suffix));
  return found != packages_.end() ? &found->second : nullptr;
}

const Package* PackageLibrary::named(const Context& context, Value name) const {
  if (const Package* package = find(name.text())) return package;
  context.unknown(name.place(), "package", name.text());
  return nullptr;
}

Batch PackageLibrary::bind(const Call& call, Row profile, Value with) {
  for (const Value item : with) {
    const auto param = std::find_if(params_.begin(), params_.end(),
                                    [&](const PackageParameter& each) { return each.fallback.key() == item.key(); });
    if (param == params_.end()) throw Error(join(backquoted(item.key()), " is not among the packages' `params`"));
    if (param->fallback.is_number() && !item.is_number()) throw Error(join(backquoted(item.key()), " needs a number"));
  }
  for (PackageParameter& param : params_) {
    const Value value = with[param.fallback.key()] ? with[param.fallback.key()] : param.fallback;
    if (param.fallback.is_text()) {
      param.cell.text = call.intern(value.text());
    } else {
      param.cell.number = value.number();
    }
  }
  return Batch::of(profile).with(cells_.data());
}

}  // namespace tumult::packages
