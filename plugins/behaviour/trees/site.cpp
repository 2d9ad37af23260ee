// Gives a node that is being built its ports, its scripts and its share of the agent's state.
#include <bit>

#include "catalogue.hpp"

namespace trees {

using tumult::join;

namespace {

/// What a port of this type wants, if the column is not that.
const char* mismatch(std::uint32_t port_type, const tumult_column& column) {
  const bool single = column.lanes == 1;
  switch (port_type) {
    case TUMULT_PORT_ANY: return nullptr;
    case TUMULT_PORT_NUMBER:
    case TUMULT_PORT_DURATION: return single && column.type < TUMULT_SYMBOL ? nullptr : "a number";
    case TUMULT_PORT_TEXT: return single && column.type == TUMULT_SYMBOL ? nullptr : "a text";
    case TUMULT_PORT_ID: return single && column.type == TUMULT_ID ? nullptr : "an id";
    case TUMULT_PORT_POSITION: return column.lanes == 3 && column.type == TUMULT_F32 ? nullptr : "a position";
    default: return "a literal";
  }
}

}  // namespace

ColumnShape shape_for(std::uint32_t port_type) {
  switch (port_type) {
    case TUMULT_PORT_TEXT: return {TUMULT_SYMBOL, 1};
    case TUMULT_PORT_ID: return {TUMULT_ID, 1};
    case TUMULT_PORT_POSITION: return {TUMULT_F32, 3};
    default: return {TUMULT_F32, 1};
  }
}

Bits Layout::bits(std::uint64_t highest) {
  const auto width = static_cast<std::uint32_t>(std::bit_width(highest));
  if (width == 0) return {};
  if (bits_taken + width > 64) {
    ++state_words;
    bits_taken = 0;
  }
  const std::uint32_t shift = std::exchange(bits_taken, bits_taken + width);
  return {~std::uint64_t{0} >> (64 - width) << shift, state_words - 1, shift};
}

Memory Layout::memory(std::uint32_t size) {
  if (size == 0) return {};
  const std::uint32_t alignment = std::min(1U << std::countr_zero(size), 8U);
  const std::uint32_t offset = (memory_bytes + alignment - 1) / alignment * alignment;
  memory_bytes = offset + size;
  return {offset, size};
}

const std::string& Placed::label() const {
  const Attribute* name = element->find("name");
  if (name == nullptr && element->id == "SubTree") name = element->find("ID");
  return name != nullptr ? name->text : element->id;
}

Site::Site(Workshop& workshop, Layout& layout, const Placed& placed, std::uint32_t index, std::uint32_t token,
           Node::Children children, std::deque<BoundPort>& port_store)
    : workshop_(workshop),
      layout_(layout),
      placed_(placed),
      index_(index),
      token_(token),
      children_(std::move(children)) {
  for (const tumult::PortSpec& spec : placed.type->ports) {
    BoundPort& port = port_store.emplace_back();
    bind(spec, port);
    port.raw.text = port.text.c_str();
    ports_.push_back(&port.raw);
  }
}

void Site::error(const std::string& message) const {
  workshop_.faults.error(placed_.element->place, join(placed_.element->id, " ", message));
}

tumult::Port Site::port(std::string_view name) const {
  return tumult::Port(
      *std::find_if(ports_.begin(), ports_.end(), [&](const auto* each) { return name == each->name; }));
}

void Site::bind(const tumult::PortSpec& spec, BoundPort& port) const {
  const Attribute fallback{spec.name, spec.fallback != nullptr ? spec.fallback : "", placed_.element->place};
  const Attribute* given = placed_.element->find(spec.name);
  if (given == nullptr && spec.fallback == nullptr) error(join("needs the port ", spec.name, ": ", spec.help));
  if (given == nullptr) given = &fallback;
  port.raw.name = spec.name;
  port.raw.place = given->place;
  if (const auto name = linked_name(*given)) {
    const Variable variable = placed_.scope->find(*name);
    if (!variable) return workshop_.faults.unknown(given->place, "variable", *name, placed_.scope->names());
    if (variable.column != nullptr) return bind_column(spec, variable.column, port.raw);
    given = variable.literal;
    port.raw.place = given->place;
  }
  port.text = given->text;
  if (!port.text.empty()) bind_literal(spec, port);
}

void Site::bind_column(const tumult::PortSpec& spec, const tumult_column* column, tumult_port& port) const {
  const auto refuse = [&](const std::string& why) {
    workshop_.faults.error(port.place, join("the port ", spec.name, " of ", placed_.element->id, why));
  };
  const std::string holds =
      join(", but ", column->name, " holds ", column->lanes != 1 ? std::to_string(column->lanes) + " of " : "",
           tumult::type_names[column->type]);
  if (const char* wanted = mismatch(spec.type, *column)) return refuse(join(" takes ", wanted, holds));
  if (spec.output != 0) {
    if ((column->flags & TUMULT_GUARDED) != 0) return refuse(join(" cannot write ", column->name, ": it is guarded"));
    const std::uint32_t written = shape_for(spec.type).type;
    if (spec.type != TUMULT_PORT_ANY && column->type != written) {
      return refuse(join(" writes ", tumult::type_names[written], holds));
    }
    workshop_.sharing.written.insert(column);
  }
  port.column = column;
  if ((workshop_.store.compile_flags & TUMULT_COMPILE_PRIVATE) == 0) {
    workshop_.setup.uses(column, spec.output != 0 ? TUMULT_WRITE : TUMULT_READ);
  }
}

void Site::bind_literal(const tumult::PortSpec& spec, BoundPort& port) const {
  const auto refuse = [&](const char* wanted) {
    workshop_.faults.error(port.raw.place, join("the port ", spec.name, " of ", placed_.element->id, " takes ", wanted,
                                                ", not \"", port.text, "\""));
  };
  const std::optional<double> number = to_number(port.text);
  port.raw.number = number.value_or(0);
  if (spec.output != 0 || spec.type == TUMULT_PORT_ID || spec.type == TUMULT_PORT_POSITION) {
    refuse("a {variable} in braces");
  } else if (spec.type == TUMULT_PORT_NUMBER) {
    if (!number) refuse("a number or a {variable}");
  } else if (spec.type == TUMULT_PORT_DURATION) {
    const tumult::Value seconds =
        workshop_.setup.check(tumult::Source(port.text, port.raw.place), {spec.name, "duration"});
    if (!seconds) workshop_.faults.count();
    port.raw.number = seconds.number();
  } else if (spec.type != script_port) {
    port.raw.symbol = static_cast<tumult_symbol>(workshop_.setup.intern(port.text));
  }
}

tumult::Program Site::compile(const std::string& text, tumult::Place place) const {
  tumult::Program program =
      tumult::Expressions(workshop_.setup)
          .script(tumult::Source(text, place), placed_.scope->vocabulary(workshop_.faults, place));
  if (!program) workshop_.faults.count();
  return program;
}

tumult::Program Site::shared(tumult::Program program) const {
  if (!program) return program;
  Sharing& sharing = workshop_.sharing;
  sharing.written.insert(program.writes().begin(), program.writes().end());
  sharing.read_afar.insert(program.far_reads().begin(), program.far_reads().end());
  sharing.writes_afar |= program.serial();
  return program;
}

tumult::Program Site::formula(const std::string& text, tumult::Place place) const {
  tumult::Program program = shared(compile(text, place));
  if (program && (program.type() == TUMULT_ANY_TYPE || program.raw()->lanes != 1)) {
    workshop_.faults.error(place, "this must end in a condition or a number");
  }
  return program;
}

tumult::Program Site::script(std::string_view attribute) const {
  const Attribute* source = placed_.element->find(attribute);
  return source != nullptr ? shared(compile(source->text, source->place)) : tumult::Program();
}

tumult::Program Site::condition(std::string_view attribute) const {
  const Attribute* source = placed_.element->find(attribute);
  return source != nullptr ? formula(source->text, source->place) : tumult::Program();
}

}  // namespace trees
