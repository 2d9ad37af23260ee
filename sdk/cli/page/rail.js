// The left-hand pane, always in sight: global state, the actions that need no row, and the outcomes.

class Rail {
  constructor(app) {
    this.app = app;
    const {run, source} = app;
    [this.state, this.outcomes] = [el(''), el('')];
    const actions = source.live ? run.views('action').filter(view => !view.table && !view.topic) : [];
    const notices = run.views('notice').map(view => el('section.notice', el('h2', view.name), view.help));
    fill(byId('rail'), notices, this.state, actionSections(app, actions), this.outcomes);
  }

  async draw(away) {
    const {run, source} = this.app;
    const views = [...run.views('status'), ...run.views('panel').filter(view => !view.table)];
    if (!away) {
      const answers = await Promise.all(
        views.map(view => (view.kind === 'status' ? this.status(view) : source.ask(view.command))),
      );
      redraw(this.state, answers, () => views.map((view, at) => panel(view, answers[at])));
    }
    const outcomes = away ? source.status.closed?.outcomes : await source.ask('outcomes');
    const title = source.live && !away ? 'Outcomes so far' : 'Final outcomes';
    if (Object.keys(outcomes ?? {}).length)
      redraw(this.outcomes, [title, outcomes], () => section(title, blocks.facts(outcomes)));
    byId('rail').hidden = !byId('rail').querySelector('section');
  }

  async status(view) {
    const rows = await readableRows(this.app, view.table, {limit: 1});
    if (!rows.ids.length) return null;
    const cells = Object.entries(cellsOf(rows, 0));
    return {facts: Object.fromEntries(cells.filter(([name]) => view.columns?.includes(name) ?? true))};
  }
}
