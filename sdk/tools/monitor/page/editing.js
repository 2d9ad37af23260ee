// Changes one cell in place.

/** What a person typed, as the value for a column. What is malformed is sent as it is, and the game says why. */
function typedValue({type, lanes}, text) {
  const lane = typed => {
    if (type === 'symbol') return typed;
    if (type === 'bool')
      return own({yes: true, true: true, 1: true, no: false, false: false, 0: false}, typed.toLowerCase()) ?? typed;
    return type === 'id' && typed === '' ? 0 : typedNumber(typed);
  };
  return lanes > 1 ? text.split(',').map(each => lane(each.trim())) : lane(type === 'symbol' ? text : text.trim());
}

/** A cell's value with all the digits that matter, where `show` would round it. */
function editedText({type}, value) {
  const shortest = number =>
    [6, 7, 8, 9]
      .map(digits => Number(number.toPrecision(digits)))
      .find(each => Math.fround(each) === Math.fround(number));
  const lane = each => (type === 'f32' && each != null ? shortest(each) : (each ?? ''));
  return [value].flat().map(lane).join(', ');
}

const isEditable = (app, column) => app.source.mayControl && !column.guarded;

/** Puts a box in place of what `holder` shows. Enter writes the cell; Escape, or leaving the box, does not. */
function editCell(app, holder, {table, id, column, value}) {
  if (!isEditable(app, column) || holder.querySelector('.editing')) return;
  const shown = [...holder.childNodes];
  const box = el('input.editing', {value: editedText(column, value), ariaLabel: column.name});
  const close = () => {
    box.onblur = null;
    fill(holder, shown);
    app.refresh();
  };
  box.onblur = close;
  box.onclick = event => event.stopPropagation();
  box.onkeydown = async event => {
    event.stopPropagation();
    if (event.key === 'Escape') close();
    if (event.key !== 'Enter') return;
    event.preventDefault();
    const params = {table, ids: [id], columns: {[column.name]: [typedValue(column, box.value)]}};
    if ((await perform(app, null, 'world.write', params)) !== undefined) close();
  };
  fill(holder, box);
  box.focus();
  box.select();
}

/** A row's cells as a list, in which each that may be written is a button. */
function cellList(app, table, id, cells) {
  const entry = ([name, value]) => {
    const column = app.run.column(table, name);
    const onclick = () => editCell(app, holder, {table, id, column, value});
    const holder = el(
      'dd',
      isEditable(app, column)
        ? el('button.cell', {onclick, title: `Change ${name}`, identity: name}, show(value))
        : show(value),
    );
    return [el('dt', {title: column.help}, words(name)), holder];
  };
  return el('dl.facts', Object.entries(cells).map(entry));
}
