// What is always in sight: global state above the tabs, and on the left the actions, panels and outcomes of the world.

class Rail {
  /** The names of the `flag` views that are raised. */
  flags = [];

  constructor(app) {
    this.app = app;
    const {run, source} = app;
    [this.status, this.panels, this.outcomes] = [el('.status'), el(''), el('')];
    const isUsable = view => source.live && !(source.status.recording && run.commands.get(view.command).changes_state);
    // A game's own orders, which are named after their commands, come before the tools of plugins.
    const isOrder = view => view.name === view.command;
    const actions = run
      .views('action')
      .filter(view => !view.table && !view.topic && isUsable(view))
      .sort((a, b) => isOrder(b) - isOrder(a));
    const notices = run.views('notice').map(view => el('section.notice', el('h2', view.name), view.help));
    const open = source.live && !source.status.recording;
    const guides = run
      .views('guide')
      .map(view => el('section', el('details.guide', {open}, el('summary', view.name), el('p', view.help))));
    fill(byId('rail'), notices, guides, actionSections(app, actions), this.panels, this.outcomes);
  }

  /** Gives the outcomes. */
  async draw() {
    const {source} = this.app;
    if (!source.away) await Promise.all([this.drawPanels(), this.drawStatus(), this.readFlags()]);
    const outcomes = source.away ? source.status.closed?.outcomes : await source.ask({command: 'outcomes'});
    const title = !source.live || (source.ending && !source.lookingBack) ? 'Final outcomes' : 'Outcomes so far';
    if (Object.keys(outcomes ?? {}).length)
      redraw(this.outcomes, [title, outcomes], () => section(title, blocks.facts(outcomes)));
    byId('rail').hidden = !byId('rail').querySelector('section');
    return outcomes;
  }

  async drawPanels() {
    const {run, source} = this.app;
    const views = run.views('panel').filter(view => !view.table);
    const answers = await Promise.all(views.map(view => source.ask(view)));
    redraw(this.panels, answers, () => views.map((view, at) => panel(this.app, view, answers[at])));
  }

  async drawStatus() {
    const lines = await Promise.all(
      this.app.run.views('status').map(async view => [view.name, await this.figuresOf(view)]),
    );
    redraw(this.status, lines, () => lines.map(([name, cells]) => [el('h2', words(name)), el('', cells.map(figure))]));
  }

  /** A global's cells, or with `label` and `value` one figure for each row. */
  async figuresOf({table, columns, label, value}) {
    if (label) {
      const rows = await readableRows(this.app, table, {limit: 50}, [label, value]);
      return rows.ids.map((_, row) => cellsOf(rows, row)).map(cells => [show(cells[label]), cells[value]]);
    }
    const cells = Object.entries(cellsOf(await readableRows(this.app, table, {limit: 1}, columns), 0));
    return columns ? cells.sort(([a], [b]) => columns.indexOf(a) - columns.indexOf(b)) : cells;
  }

  async readFlags() {
    const {run, source} = this.app;
    const views = run.views('flag').filter(view => run.column(view.table, view.column));
    const read = await Promise.all(views.map(view => source.rows(view.table, [view.column])));
    this.flags = views.filter((view, at) => own(read[at].columns, view.column)?.some(Boolean)).map(view => view.name);
  }
}
