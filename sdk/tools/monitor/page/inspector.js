// The right-hand pane: the selected row, record or decision; with none, the latest decision.

/** A table's rows, with each id cell replaced by the name of the row that it points at, where that has one. */
async function readableRows(app, table, range, only) {
  const {run, source} = app;
  const columns = run.tables
    .get(table)
    .columns.filter(column => only?.includes(column.name) ?? (app.shows(column) || run.tables.get(table).private));
  const rows = await source.rows(
    table,
    columns.map(column => column.name),
    range,
  );
  remember(run, table, rows);
  for (const {name, type, target, lanes} of columns) {
    const cells = own(rows.columns, name);
    if (type !== 'id' || !cells) continue;
    const ids = [...new Set(cells.flat())].filter(Boolean);
    const targets = ids.length && run.column(target, 'name') ? await source.rows(target, ['name'], {ids}) : noRows;
    remember(run, target, targets);
    const nameOf = id => (id ? nameOfRow(run, target, id) : null);
    rows.columns[name] = cells.map(each => (lanes > 1 ? each.map(nameOf) : nameOf(each)));
  }
  return rows;
}

function remember(run, table, {ids, columns}) {
  if (run.names.size > Run.kept) run.names.clear();
  own(columns, 'name')?.forEach((name, row) => name && run.names.set(`${table} ${ids[row]}`, name));
}

const nameOfRow = (run, table, id) => run.names.get(`${table} ${id}`) ?? showId(id);

/** An id by its slot, which is short and is unique among living rows. */
const showId = id => `#${id % 2 ** 32}`;
const cellsOf = (rows, row) =>
  Object.fromEntries(Object.entries(rows.columns).map(([name, cells]) => [name, cells[row]]));

class Inspector {
  /** What the selected row's panels draw on the map. */
  shapes = [];

  constructor(app) {
    this.app = app;
    this.element = byId('detail');
    this.element.drawnFor = null;
  }

  async draw() {
    const {app} = this;
    if (app.selection?.table) return this.drawRow(app.selection);
    this.shapes = [];
    const {view, record} = app.selection ?? this.latestDecision() ?? {};
    redraw(
      this.element,
      [record, Boolean(app.selection), app.source.away],
      () => record && (view ? explainDecision(app, view, record) : explainRecord(app, record)),
    );
  }

  latestDecision() {
    const {run, source} = this.app;
    const found = run.views('decisions').map(view => {
      const records = this.app.recordsOf(view);
      return {view, record: recent(records, source.time, 1, each => each.chosen)[0] ?? latest(records, source.time)};
    });
    return found.filter(each => each.record).sort((a, b) => b.record.time - a.record.time)[0];
  }

  async drawRow({table, id}) {
    const {app} = this;
    const {run, source} = app;
    const name = () => nameOfRow(run, table, id);
    if (source.away && this.element.drawnFor === JSON.stringify([table, id])) return;
    if (source.away)
      return redraw(this.element, [table, id, 'away'], () =>
        el('section', heading(app, name(), table), el('p.dim', 'The game has gone.')),
      );
    const views = run
      .views('panel')
      .filter(view => view.table === table)
      .sort((a, b) => Boolean(a.closed) - Boolean(b.closed));
    const [rows, ...answers] = await Promise.all([
      readableRows(app, table, {ids: [id]}),
      ...views.map(view => source.ask(view, id)),
    ]);
    const cells = rows.ids.length ? cellsOf(rows, 0) : null;
    const isOpen = (_, at) => cells && isOpenPanel(views[at]);
    this.shapes = answers.filter(isOpen).flatMap(answer => answer?.shapes ?? []);

    // The forms are made once for a row, so that what is being typed in them stays.
    redraw(this.element, [table, id], () => {
      this.parts = {top: el('section'), panels: el(''), history: el(''), cells: el('')};
      const actions = source.live ? run.views('action').filter(view => view.table === table) : [];
      const {top, ...rest} = this.parts;
      return [top, actionSections(app, actions, view => ({[view.param ?? 'id']: id})), Object.values(rest)];
    });
    const missing = source.live
      ? 'This row does not exist at this time.'
      : 'The recording has no sample of this row at this time.';
    const sampled =
      cells && !source.live && source.time - rows.time > run.description.tick && `Sampled at ${app.clock(rows.time)}.`;
    const onMap = run.views('dots').some(view => view.table === table && !view.fixture);
    redraw(this.parts.top, [name(), !cells, sampled, app.following], () => [
      heading(
        app,
        name(),
        table,
        onMap &&
          el(
            'button',
            {
              title: 'Keep in sight on the map (F)',
              ariaPressed: app.following,
              onclick: () => app.follow(!app.following),
            },
            'Follow',
          ),
      ),
      (!cells || sampled) && el('p.dim', sampled || missing),
    ]);
    redraw(this.parts.panels, [answers, !cells], () => cells && views.map((view, at) => panel(app, view, answers[at])));
    const history = this.historyOf(table, id, run.names.get(`${table} ${id}`));
    redraw(
      this.parts.history,
      history,
      () => history.length > 0 && section('Recently', arrowList(history.map(each => logEntry(app, each)))),
    );
    redraw(
      this.parts.cells,
      [cells, source.mayControl],
      () => cells && section('Cells', cellList(app, table, id, cells)),
    );
  }

  historyOf(table, id, name) {
    const {run, source} = this.app;
    // Ids repeat between tables, and `agent` means a character: a row that is on the map.
    const isAgent =
      run.views('dots').find(view => run.column(view.table, 'alive'))?.table === table || table === 'agents';
    const concerned = record => [record.agent, record.others ?? [], Object.values(record.cast ?? {})].flat(2);
    const names = record =>
      (isAgent && concerned(record).includes(id)) || (name && [record.agent, record.person, record.who].includes(name));
    const newest = (topics, count) =>
      topics
        .flatMap(topic => recent(run.records(topic), source.time, count, names))
        .sort((a, b) => b.time - a.time)
        .slice(0, count);
    // The story has room of its own, so that a stream of details cannot push a blow out of sight.
    const topics = [...run.byTopic.keys()];
    const isStory = topic => !run.details.has(topic) && run.records(topic)[0]?.text;
    return [
      ...newest(topics.filter(isStory), 8),
      ...newest(
        topics.filter(topic => !isStory(topic)),
        8,
      ),
    ].sort((a, b) => b.time - a.time);
  }
}
