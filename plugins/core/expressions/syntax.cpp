// The grammar. Runs of one operator stay flat, so that a tree is only as deep as its source is nested.
#include "syntax.hpp"

#include <charconv>
#include <cmath>
#include <cstdint>
#include <iterator>
#include <tao/pegtl/ascii.hpp>
#include <tao/pegtl/memory_input.hpp>
#include <tao/pegtl/parse.hpp>
#include <tao/pegtl/rules.hpp>
#include <tumult/basics.hpp>
#include <tumult/decimals.hpp>

namespace tumult::expressions {
namespace {

namespace peg = tao::pegtl;

void read_number(SyntaxNode& node) {
  std::string_view text = node.text;
  std::errc problem{};
  if (text.starts_with("0x") || text.starts_with("0X")) {
    std::uint64_t whole = 0;
    problem = std::from_chars(text.data() + 2, text.data() + text.size(), whole, 16).ec;
    node.number = static_cast<double>(whole);
  } else if ((node.duration = take_duration(text))) {
    node.number = node.duration->seconds;
  } else {
    problem = read_decimal(text.data(), text.data() + text.size(), node.number).ec;
  }
  if (problem != std::errc{} || !std::isfinite(node.number)) {
    throw CompileError{join(excerpt(node.text), " is out of range")};
  }
}

[[noreturn]] void refuse_depth() {
  throw CompileError{join("nested more than ", std::to_string(deepest_nesting), " deep")};
}

/// The nodes parsed so far that have no parent yet.
struct ParseState {
  std::string_view source;
  std::vector<SyntaxNode> nodes{};
  int depth = 0;

  /// Makes the nodes from `mark` on into the parts of one.
  void reduce(Form form, std::size_t mark, std::string_view text) {
    if (form >= Form::arithmetic && nodes.size() == mark + 1) return;
    SyntaxNode node{form, text.substr(0, text.find_last_not_of(" \t\r\n") + 1)};
    node.parts.assign(std::make_move_iterator(nodes.begin() + mark), std::make_move_iterator(nodes.end()));
    nodes.resize(mark);
    if (form == Form::number) read_number(node);
    if (form == Form::text) node.text = text.substr(1, text.size() - 2);
    nodes.push_back(form == Form::postfix ? nest(std::move(node.parts), text.data()) : std::move(node));
  }

  /// Gives each suffix all that comes before it as its object.
  static SyntaxNode nest(std::vector<SyntaxNode> chain, const char* begin) {
    if (chain.size() > deepest_nesting) refuse_depth();
    for (std::size_t link = 1; link < chain.size(); ++link) {
      SyntaxNode& suffix = chain[link];
      suffix.parts.insert(suffix.parts.begin(), std::move(chain[link - 1]));
      suffix.text = {begin, static_cast<std::size_t>(suffix.text.data() + suffix.text.size() - begin)};
    }
    return std::move(chain.back());
  }

  [[noreturn]] void expected(const char* what, const char* at) const {
    const std::string_view rest = source.substr(at - source.data());
    if (rest.empty()) throw CompileError{join("expected ", what, " at the end of ", excerpt(source))};
    throw CompileError{
        join("expected ", what, " before ", excerpt(rest), rest == source ? "" : " in " + excerpt(source))};
  }
};

using Input = peg::memory_input<peg::tracking_mode::lazy, peg::eol::lf_crlf, const char*>;

/// A rule whose matching is the plain function `Rule::read`.
template <class Rule>
struct Custom {
  using rule_t = Custom;
  using subs_t = peg::empty_list;

  template <peg::apply_mode, peg::rewind_mode, template <class...> class, template <class...> class>
  static bool match(Input& in, ParseState& state) {
    return Rule::read(in, state);
  }
};

template <class... Rules>
bool matches(Input& in, ParseState& state) {
  return peg::parse<peg::seq<Rules...>, peg::nothing, peg::normal, peg::apply_mode::nothing,
                    peg::rewind_mode::required>(in, state);
}

template <Form form, class... Rules>
struct Build : Custom<Build<form, Rules...>> {
  static bool read(Input& in, ParseState& state) {
    const std::size_t mark = state.nodes.size();
    const char* const begin = in.current();
    if (!matches<Rules...>(in, state)) {
      state.nodes.resize(mark);
      return false;
    }
    state.reduce(form, mark, {begin, static_cast<std::size_t>(in.current() - begin)});
    return true;
  }
};

template <class Rule>
struct Nested : Custom<Nested<Rule>> {
  static bool read(Input& in, ParseState& state) {
    if (state.depth++ > deepest_nesting) refuse_depth();
    const bool matched = matches<Rule>(in, state);
    --state.depth;
    return matched;
  }
};

template <class Rule, const char* const& what>
struct Expect : Custom<Expect<Rule, what>> {
  static bool read(Input& in, ParseState& state) {
    if (!matches<Rule>(in, state)) state.expected(what, in.current());
    return true;
  }
};

struct AtLineStart : Custom<AtLineStart> {
  static bool read(Input& in, ParseState& state) {
    const std::string_view before = state.source.substr(0, in.current() - state.source.data());
    const std::size_t last = before.find_last_not_of(" \t");
    return last != std::string_view::npos && before[last] == '\n';
  }
};

struct NumberWithUnit : Custom<NumberWithUnit> {
  static bool read(Input& in, ParseState& /*state*/) {
    std::string_view rest(in.current(), in.size());
    if (!take_duration(rest)) return false;
    in.bump(in.size() - rest.size());
    return true;
  }
};

namespace grammar {

using namespace peg;

constexpr const char* a_value = "a value";
constexpr const char* a_name = "a name";
constexpr const char* a_quote = "a closing quote";
constexpr const char* a_bracket = "`)`";
constexpr const char* a_square_bracket = "`]`";
constexpr const char* a_colon = "`:`";
constexpr const char* an_operator = "an operator or `;`";
constexpr const char* a_unit = "an operator or a unit such as ms, s, min, h or d";

// clang-format off
struct Blank : star<space> {};
template <char letter> struct Mark : seq<one<letter>, Blank> {};
template <Form form, class... Rules> struct Token : seq<Build<form, Rules...>, Blank> {};
template <class... Rules> struct Sign : Token<Form::sign, sor<Rules...>> {};

struct Letter : sor<identifier_first, not_range<'\0', '\x7f'>> {};
struct NameEnd : not_at<sor<Letter, digit>> {};
template <char... letters> struct Word : seq<ascii::string<letters...>, NameEnd> {};
struct And : Word<'a', 'n', 'd'> {};
struct Or : Word<'o', 'r'> {};
struct Not : Word<'n', 'o', 't'> {};
struct Name : Token<Form::name, not_at<sor<And, Or, Not>>, opt<one<'@'>>, Letter, star<sor<Letter, digit>>> {};

struct Fraction : seq<one<'.'>, plus<digit>> {};
struct Exponent : seq<one<'e', 'E'>, opt<one<'+', '-'>>, plus<digit>> {};
struct Decimal : seq<sor<seq<plus<digit>, opt<Fraction>>, Fraction>, opt<Exponent>> {};
struct Hexadecimal : seq<one<'0'>, one<'x', 'X'>, plus<xdigit>> {};
struct Number : Token<Form::number, sor<Hexadecimal, NumberWithUnit, Decimal>, Expect<NameEnd, a_unit>> {};
template <char quote> struct Text : Token<Form::text, one<quote>, star<not_one<quote>>, Expect<one<quote>, a_quote>> {};

struct Choice;
struct Inner : Expect<Nested<Choice>, a_value> {};
struct Closing : Expect<Mark<')'>, a_bracket> {};
struct Alias : Build<Form::alias, Name, Word<'a', 's'>, Blank, Expect<Name, a_name>> {};
struct Call : Build<Form::call, Name, Mark<'('>, sor<Mark<')'>, seq<list<sor<Alias, Inner>, Mark<','>>, Closing>>> {};
struct Primary : sor<Number, Text<'\''>, Text<'"'>, Call, Name, seq<Mark<'('>, Inner, Closing>> {};
struct Member : Build<Form::member, one<'.'>, not_at<one<'.'>>, Expect<Name, a_name>> {};
struct Index : Build<Form::index, Mark<'['>, Inner, opt<Mark<','>, Inner>, Expect<Mark<']'>, a_square_bracket>> {};
struct Postfix : Build<Form::postfix, Primary, star<sor<Member, Index>>> {};
struct Unary : sor<Build<Form::prefix, Sign<one<'-', '+', '!', '~'>>, Expect<Nested<Unary>, a_value>>, Postfix> {};

template <Form form, class Operand, class... Signs>
struct Chain : Build<form, Operand, star<Sign<Signs...>, Expect<Operand, a_value>>> {};
template <char... letters> struct Plain : seq<one<letters...>, not_at<one<'='>>> {};
template <char letter> struct Single : seq<one<letter>, not_at<one<letter>>> {};

struct Product : Chain<Form::arithmetic, Unary, Plain<'*', '/', '%'>> {};
struct Sum : Chain<Form::arithmetic, Product, Plain<'+', '-'>> {};
struct Joined : Chain<Form::arithmetic, Sum, two<'.'>> {};
struct BitAnd : Chain<Form::arithmetic, Joined, Single<'&'>> {};
struct BitOr : Chain<Form::arithmetic, BitAnd, Single<'|'>, one<'^'>> {};
struct Comparison : Chain<Form::comparison, BitOr, seq<one<'=', '!', '<', '>'>, one<'='>>, one<'<', '>'>> {};
struct Negation : sor<Build<Form::prefix, Sign<Not>, Expect<Nested<Negation>, a_value>>, Comparison> {};
struct Conjunction : Chain<Form::conjunction, Negation, And, two<'&'>> {};
struct Disjunction : Chain<Form::disjunction, Conjunction, Or, two<'|'>> {};
struct Choice : Build<Form::choice, Disjunction, opt<Mark<'?'>, Inner, Expect<Mark<':'>, a_colon>, Inner>> {};

struct Assigns : Sign<seq<opt<one<':', '+', '-', '*', '/'>>, one<'='>>> {};
struct Statement : Build<Form::assignment, Choice, opt<Assigns, Expect<Nested<Statement>, a_value>>> {};
struct Separator : Expect<sor<plus<Mark<';'>>, eof, AtLineStart>, an_operator> {};
struct Line : seq<Expect<Statement, a_value>, Separator> {};
struct Script : seq<Blank, Line, until<eof, Line>> {};
// clang-format on

}  // namespace grammar
}  // namespace

std::string excerpt(std::string_view source) {
  std::string text = backquoted(source);
  for (char& letter : text) letter = letter == '\n' || letter == '\r' ? ' ' : letter;
  return text;
}

std::vector<SyntaxNode> parse(std::string_view source) {
  if (source.size() > longest_source) {
    throw CompileError{join("an expression may be at most ", std::to_string(longest_source), " bytes long")};
  }
  ParseState state{source};
  Input in(source.data(), source.size(), "");
  matches<grammar::Script>(in, state);
  return std::move(state.nodes);
}

}  // namespace tumult::expressions
