// What is always in sight: global state above the tabs, and on the left the actions, panels and outcomes of the world.

class Rail {
  constructor(app) {
    this.app = app;
    const {run, source} = app;
    [this.status, this.panels, this.outcomes] = [el('.status'), el(''), el('')];
    const actions = source.live ? run.views('action').filter(view => !view.table && !view.topic) : [];
    const notices = run.views('notice').map(view => el('section.notice', el('h2', view.name), view.help));
    fill(byId('rail'), notices, actionSections(app, actions), this.panels, this.outcomes);
  }

  async draw(away) {
    const {run, source} = this.app;
    if (!away) {
      const views = run.views('panel').filter(view => !view.table);
      const [answers] = await Promise.all([
        Promise.all(views.map(view => source.ask(view.command))),
        this.drawStatus(),
      ]);
      redraw(this.panels, answers, () => views.map((view, at) => panel(view, answers[at])));
    }
    const outcomes = away ? source.status.closed?.outcomes : await source.ask('outcomes');
    const title = source.live && !away ? 'Outcomes so far' : 'Final outcomes';
    if (Object.keys(outcomes ?? {}).length)
      redraw(this.outcomes, [title, outcomes], () => section(title, blocks.facts(outcomes)));
    byId('rail').hidden = !byId('rail').querySelector('section');
  }

  async drawStatus() {
    const lines = await Promise.all(
      this.app.run.views('status').map(async view => {
        const rows = await readableRows(this.app, view.table, {limit: 1}, view.columns);
        return [view.name, Object.entries(cellsOf(rows, 0))];
      }),
    );
    const fact = ([name, value]) => el('span', `${words(name)} `, el('b', show(value)));
    redraw(this.status, lines, () => lines.map(([name, cells]) => [el('h2', words(name)), el('', cells.map(fact))]));
  }
}
