// The timeline tab: a chart for each name of each series, against its goal, under the strips.

class TimelineTab {
  static kinds = ['series', 'bands', 'marks', 'decisions'];
  /** A series with more names than this shows those that the filter matches, or else the largest. */
  static mostCharts = 24;
  name = 'Timeline';
  charts = new Map();
  zoomed = null;
  groups = new Map();

  constructor(app) {
    this.app = app;
    const refresh = () => app.refresh();
    this.window = el(
      'select',
      {onchange: () => this.zoom(null), ariaLabel: 'Time in sight'},
      option(Infinity, 'Whole run'),
      [1, 5, 30, 120].map(minutes => option(minutes * 60, `Last ${minutes} min`)),
    );
    this.group = el('select', {onchange: refresh, ariaLabel: 'Whose'});
    this.filter = el('input', {
      type: 'search',
      placeholder: 'Filter charts',
      ariaLabel: 'Filter charts',
      oninput: refresh,
    });
    this.hint = el('span.dim');
    this.advice = [
      'Drag to zoom',
      app.run.views('decisions').length && 'click for the decision',
      app.run.views('series').some(view => view.goal) && 'goals are dashed',
    ]
      .filter(Boolean)
      .join(' · ');
    this.strips = el('.strips');
    this.list = el('.charts', {
      onmousemove: event => this.readAll(this.timeAt(event)),
      onmouseleave: () => this.readAll(null),
      onpointerdown: event => (this.pressedAt = event.clientX),
      onclick: event => Math.abs(event.clientX - this.pressedAt) < 3 && this.pick(this.timeAt(event)),
      ondblclick: () => this.zoom(null),
    });
    this.element = el('.tab', el('.tools', this.window, this.group, this.filter, this.hint), this.strips, this.list);
  }

  zoom(span) {
    this.zoomed = span;
    this.app.refresh();
  }

  /** The left edge and the width of the plots, in pixels. */
  get frame() {
    const [names, padding] = [160, 19];
    return [
      this.strips.getBoundingClientRect().left + names + axisWidth,
      Math.max(50, this.strips.clientWidth - names - axisWidth - padding),
    ];
  }

  timeAt(event) {
    const share = (event.clientX - this.frame[0]) / this.frame[1];
    return share < 0 || share > 1 ? null : this.span[0] + share * (this.span[1] - this.span[0]);
  }

  readAll(time) {
    this.hovered = time;
    fill(this.hint, time == null ? this.advice : `At ${this.app.clock(time)}`);
    for (const chart of this.charts.values()) chart.read(time ?? this.app.source.time);
  }

  pick(time) {
    if (time == null) return;
    const records = this.app.run.views('decisions').flatMap(view => within(this.recordsOf(view), this.span));
    const nearest = records.sort((a, b) => Math.abs(a.time - time) - Math.abs(b.time - time))[0];
    if (nearest) this.app.selectRecord(nearest);
    else this.app.seek(time);
  }

  /** Views that group by another field than the chosen group's show all of their records. */
  recordsOf(view) {
    const [field, group] = JSON.parse(this.group.value || '[]');
    return this.app.run.recordsOf(view, view.group === field ? group : this.groups.get(view.group)?.[0]);
  }

  findGroups() {
    const {run} = this.app;
    this.groups = new Map();
    for (const view of TimelineTab.kinds.flatMap(kind => run.views(kind)).filter(each => each.group)) {
      const seen = run.records(view.topic).map(record => show(record[view.group]));
      this.groups.set(view.group, [...new Set([...listIn(this.groups, view.group), ...seen])]);
    }
    const choices = [...this.groups]
      .filter(([, all]) => all.length > 1)
      .flatMap(([field, all]) => all.slice(0, 200).map(each => [field, each]));
    const chosen = this.group.value;
    redraw(this.group, choices, () =>
      choices.map(choice =>
        Object.assign(option(JSON.stringify(choice), choice.join(' ')), {selected: JSON.stringify(choice) === chosen}),
      ),
    );
    this.group.hidden = !choices.length;
  }

  draw() {
    const {run, source} = this.app;
    const first = Math.min(source.start, ...[...run.byTopic.values()].map(records => records[0]?.time ?? Infinity));
    // A window of some minutes ends at the moment that the clock shows.
    const last = Number(this.window.value) === Infinity ? source.end : source.time;
    const from = Math.max(first, last - this.window.value);
    const to = Math.max(last, from + run.description.tick);
    // There is room on the right, for the labels of the newest marks.
    this.span = this.zoomed ?? [from, to + (to - from) * 0.06];
    this.cursor = source.time < source.end ? source.time : null;
    this.drawStrips();
    this.drawCharts();
    this.readAll(this.hovered);
  }

  drawStrips() {
    const {app, span} = this;
    const width = this.frame[1];
    const lane = (view, strip, now) =>
      el('.lane', el('.name.dim', {title: view.help ?? ''}, view.name, now && el('b', ` ${now}`)), strip);
    const present = view => latest(this.recordsOf(view), app.source.time)?.[view.label];
    const bands = app.run.views('bands').map(view => [view, bandsOf(view, this.recordsOf(view), span, app.source.end)]);
    this.bands = bands[0]?.[1] ?? [];
    this.marks = thinOut(
      app.run.views('marks').flatMap(view => within(this.recordsOf(view), span)),
      span,
      width,
      6,
    );
    fill(
      this.strips,
      lane({}, timeStrip(this.app, span, width)),
      bands.map(([view, each]) => lane(view, bandStrip(app, each, span, width), present(view))),
      app.run.views('marks').map(view => lane(view, markStrip(app, view, this.recordsOf(view), span, width))),
      app.run.views('decisions').map(view => lane(view, decisionStrip(app, this.recordsOf(view), span, width))),
    );
  }

  namesOf(view, records) {
    const last = new Map(records.flatMap(record => Object.entries(record[view.values] ?? {})));
    const names = [...last.keys()].filter(name => name.toLowerCase().includes(this.filter.value.toLowerCase()));
    const largest = new Set(
      [...names].sort((a, b) => Math.abs(last.get(b)) - Math.abs(last.get(a))).slice(0, TimelineTab.mostCharts),
    );
    const isCurrent = name => own(records.at(-1)[view.values], name) != null;
    return names.filter(name => largest.has(name)).sort((a, b) => isCurrent(b) - isCurrent(a));
  }

  drawCharts() {
    const goalsFirst = this.app.run.views('series').sort((a, b) => !a.goal - !b.goal);
    const wanted = new Map(
      goalsFirst.flatMap(view => {
        const records = this.recordsOf(view);
        return this.namesOf(view, records).map(name => [`${view.name} ${name}`, {view, name, records}]);
      }),
    );
    for (const [key, chart] of this.charts) {
      if (wanted.has(key)) continue;
      chart.graph?.destroy();
      this.charts.delete(key);
    }
    for (const [key, {view, name}] of wanted)
      if (!this.charts.has(key)) this.charts.set(key, new Chart(this, view, name));
    redraw(this.list, [...wanted.keys()], () =>
      wanted.size
        ? [...wanted].map(([key, {view}], at, all) => [
            view !== all[at - 1]?.[1].view && el('h2', {title: view.help ?? ''}, view.name),
            this.charts.get(key).element,
          ])
        : el('.empty', 'No measurements to show.'),
    );
    for (const [key, {records}] of wanted) this.charts.get(key).draw(records, this.span);
  }
}
