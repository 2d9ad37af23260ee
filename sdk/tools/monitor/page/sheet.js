// The tables tab: any table's rows, to sort, filter and inspect.

class TablesTab {
  /** Rows are fetched a page at a time. Sorting and filtering apply to the page, and the first of it are drawn. */
  static page = 2000;
  static drawn = 200;
  name = 'Tables';
  offset = 0;
  order = null;

  constructor(app) {
    this.app = app;
    const tables = [...app.run.tables.values()].sort((a, b) => Boolean(a.private) - Boolean(b.private));
    const onchange = () => {
      Object.assign(this, {offset: 0, order: null});
      redraw(this.sheet, [], () => null);
      app.refresh();
    };
    this.choice = el(
      'select',
      {onchange, ariaLabel: 'Table'},
      tables.map(table => option(table.name)),
    );
    const isLarger = (table, best) => !table.private && table.rows > best.rows;
    const largest = tables.reduce((best, table) => (isLarger(table, best) ? table : best), tables[0]);
    this.choice.value = app.run.views('dots').find(view => !view.fixture)?.table ?? largest?.name;
    this.filter = el('input', {
      type: 'search',
      placeholder: 'Filter rows',
      ariaLabel: 'Filter rows',
      oninput: () => this.turn(0),
    });
    const showPrivate = ({target}) => {
      app.showsPrivate = target.checked;
      app.refresh();
    };
    const box = el('input', {type: 'checkbox', checked: app.showsPrivate, onchange: showPrivate});
    const privacy = el('label', {title: "Also show plugins' private columns"}, box, 'Private');
    this.previous = el('button', {onclick: () => this.turn(-1), title: 'Earlier rows'}, '‹');
    this.next = el('button', {onclick: () => this.turn(1), title: 'Later rows'}, '›');
    [this.count, this.help, this.sheet] = [el('span.dim.count'), el('p.dim.help'), el('.scroll.sheet')];
    this.element = el(
      '.tab',
      el('.tools', this.choice, this.filter, privacy, this.previous, this.next, this.count),
      this.help,
      this.sheet,
    );
  }

  turn(direction) {
    this.offset = direction ? Math.max(0, this.offset + direction * TablesTab.drawn) : 0;
    this.app.refresh();
  }

  sortBy(name) {
    this.order = {name, sign: this.order?.name === name ? -this.order.sign : 1};
    this.turn(0);
  }

  async draw() {
    const {app, order, offset} = this;
    const table = app.run.tables.get(this.choice.value);
    if (!table) return redraw(this.sheet, [], () => el('.empty', 'This world has no tables.'));
    if (app.source.away && this.shown === table.name) return;
    this.shown = table.name;
    fill(this.help, table.help);
    if (app.source.away) {
      fill(this.count);
      return redraw(this.sheet, ['away'], () => el('.empty', 'The game has gone, and this table was not read before.'));
    }
    const sought = this.filter.value.toLowerCase();
    const arranged = Boolean(order || sought);
    const rows = await readableRows(
      app,
      table.name,
      arranged ? {limit: TablesTab.page} : {offset, limit: TablesTab.drawn},
    );
    if (table.name !== this.choice.value) return;
    let lines = rows.ids.map((id, row) => ({id, cells: cellsOf(rows, row)}));
    if (sought)
      lines = lines.filter(line => Object.values(line.cells).map(show).join(' ').toLowerCase().includes(sought));
    if (order) lines.sort((a, b) => order.sign * compareCells(a.cells[order.name], b.cells[order.name]));
    const available = arranged ? lines.length : (rows.kept ?? rows.total);
    if (arranged) lines = lines.slice(offset, offset + TablesTab.drawn);

    this.previous.disabled = offset === 0;
    this.next.disabled = offset + lines.length >= available;
    const reach = arranged ? rows.ids.length : available;
    fill(
      this.count,
      lines.length ? `${offset + 1}–${offset + lines.length} of ${available}` : 'No rows',
      reach < rows.total && `, among the first ${reach} of ${rows.total}`,
      rows.time != null && ` at ${app.clock(rows.time)}`,
    );
    const selected = app.selection?.table === table.name && app.selection.id;
    redraw(this.sheet, [table.name, lines, order, selected], () => this.table(table, lines, selected));
  }

  table({name: table, columns: all, private: isPrivate}, lines, selected) {
    const columns = all.filter(column => isPrivate || this.app.shows(column));
    const header = ({name, help, type, lanes}) =>
      el(
        lanes === 1 && /^[uif]\d/.test(type) ? 'th.link.number' : 'th.link',
        {title: `${help} (${type})`, identity: name, onclick: () => this.sortBy(name)},
        name,
        this.order?.name === name && (this.order.sign > 0 ? ' ▲' : ' ▼'),
      );
    const line = ({id, cells}) =>
      el(
        id === selected ? 'tr.link.chosen' : 'tr.link',
        {identity: id, onclick: () => this.app.select({table, id})},
        el('td.dim', showId(id)),
        columns.map(column => {
          const value = cells[column.name];
          const ondblclick = ({currentTarget}) => editCell(this.app, currentTarget, {table, id, column, value});
          return Object.assign(cell(value), {ondblclick, title: editedText(column, value)});
        }),
      );
    return el('table', el('tr', el('th', 'id'), arrowList(columns.map(header))), arrowList(lines.map(line)));
  }
}

function compareCells(a, b) {
  if (a instanceof LongInteger && b instanceof LongInteger) return Number(a.whole - b.whole);
  return isNumber(a) ? a - b : show(a).localeCompare(show(b), undefined, {numeric: true});
}
