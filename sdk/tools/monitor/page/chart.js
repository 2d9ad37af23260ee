// One chart of the timeline: a name of a series, against its goal.

const axisWidth = 46;

class Chart {
  constructor(timeline, view, name) {
    Object.assign(this, {timeline, view, name, colour: colourOf(name, view.topic), records: []});
    this.reading = el('');
    this.canvas = el('');
    this.plot = el('.plot', this.canvas);
    this.element = el(
      '.lane',
      el('.name', {title: `${view.name}: ${name}`}, swatch(this.colour), name, this.reading),
      this.plot,
    );
  }

  valueIn(record) {
    return own(record[this.view.values], this.name)?.valueOf() ?? null;
  }
  goalIn(record) {
    return own(record[this.view.goal], this.name);
  }

  draw(records, span) {
    this.records = records.slice(Math.max(0, countUntil(records, span[0]) - 1), countUntil(records, span[1]) + 1);
    const points = this.records.map(record => [record.time, this.valueIn(record)]);
    let [low, high] = [0, 0];
    for (const record of this.records) {
      for (const value of [this.valueIn(record), ...(rangeOf(this.goalIn(record)) ?? [])].filter(Number.isFinite)) {
        [low, high] = [Math.min(low, value), Math.max(high, value)];
      }
    }
    if (low === high) high = 1;
    const margin = (high - low) * 0.14;
    const ticks = [...new Set([low, high].map(end => Number(end.toPrecision(2))))].map(v => ({v, label: brief(v)}));
    const options = {
      file: points.length ? points : [[span[0], null]],
      dateWindow: span,
      drawPoints: points.length === 1,
      drawGapEdgePoints: true,
      axes: {
        x: {drawAxis: false, drawGrid: false},
        y: {valueRange: [low - margin, high + margin], ticker: () => ticks, axisLabelWidth: axisWidth - 6},
      },
    };
    this.graph ??= new Dygraph(this.canvas, options.file, {
      ...options,
      labels: ['time', 'value'], // Dygraph writes labels as markup, so it is never given a name from content.
      legend: 'never',
      color: this.colour,
      strokeWidth: 1.5,
      pointSize: 2,
      fillGraph: true,
      fillAlpha: 0.1,
      highlightCircleSize: 0,
      axisLineColor: 'transparent',
      gridLineColor: theme.get('line'),
      axisLabelFontSize: 10,
      xRangePad: 0,
      underlayCallback: (pen, area, graph) => this.underlay(pen, area, graph),
      zoomCallback: (from, to) => this.timeline.zoom([from, to]),
    });
    this.graph.updateOptions(options);
    const size = [this.canvas.clientWidth, this.canvas.clientHeight];
    if (String(size) !== String(this.size)) this.graph.resize();
    this.size = size;
  }

  underlay(pen, area, graph) {
    const {bands, marks, cursor} = this.timeline;
    const [x, y] = [
      time => graph.toDomXCoord(time),
      value => clamp(graph.toDomYCoord(clamp(value, -1e30, 1e30)), area.y - 2, area.y + area.h + 2),
    ];
    const column = (from, width, colour) =>
      Object.assign(pen, {fillStyle: colour}).fillRect(from, area.y, width, area.h);
    pen.save();
    for (const band of bands) column(x(band.from), x(band.to) - x(band.from), `${band.colour}0e`);
    for (const mark of marks) column(Math.round(x(mark.time)), 1, `${theme.get('amber')}22`);

    const edges = new Path2D();
    const stretches = this.records.filter(
      (record, at) => at === 0 || String(this.goalIn(record)) !== String(this.goalIn(this.records[at - 1])),
    );
    stretches.forEach((record, at) => {
      const goal = rangeOf(this.goalIn(record));
      if (!goal) return;
      const [from, to] = [x(record.time), x(stretches[at + 1]?.time ?? this.timeline.app.source.end)];
      Object.assign(pen, {fillStyle: `${theme.get('text')}12`}).fillRect(
        from,
        y(goal[1]),
        to - from,
        y(goal[0]) - y(goal[1]),
      );
      for (const edge of new Set(goal.filter(Number.isFinite))) {
        edges.moveTo(from, Math.round(y(edge)) + 0.5);
        edges.lineTo(to, Math.round(y(edge)) + 0.5);
      }
    });
    pen.setLineDash([4, 3]);
    Object.assign(pen, {strokeStyle: `${theme.get('text')}b0`, lineWidth: 1}).stroke(edges);
    if (cursor != null) column(Math.round(x(cursor)), 1, theme.get('text'));
    pen.restore();
  }

  read(time) {
    const record = latest(this.records, time);
    const goal = record && this.goalIn(record);
    fill(
      this.reading,
      el('b', brief(record && this.valueIn(record))),
      goal != null && el('small', `goal ${showGoal(goal)}`),
    );
  }
}
