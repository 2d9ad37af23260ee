// How each series went over time, across the runs.

class SeriesChart {
  constructor(series, grouped) {
    this.series = series;
    this.plot = el('.plot');
    this.reading = el('span.dim');
    const title = grouped && series.group ? `${series.name} · ${series.group}` : series.name;
    this.element = el('.card', el('.ends', el('h3', {title: series.view}, title), this.reading), this.plot);
  }

  /** `what` is "level" or "miss". */
  draw(variation, what) {
    const moments = this.series.by[variation];
    const {start, seconds} = found.variations[variation];
    const step = (seconds - start) / found.readings;
    const band = (all, low, high) => (all ? [all[low], all[2], all[high]] : null);
    const goalAt = moment => (what === 'miss' ? [0, 0] : moment.goal);
    const extremes = moments
      .flatMap(moment => [...(moment[what] ?? []), ...(goalAt(moment) ?? [])])
      .filter(Number.isFinite);
    const [low, high] = [Math.min(...extremes, Infinity), Math.max(...extremes, -Infinity)].map(end =>
      Number.isFinite(end) ? end : 0,
    );
    const margin = (high - low) * 0.06 || 1;
    this.graph?.destroy();
    this.graph = new Dygraph(
      this.plot,
      moments.map((moment, at) => [start + (at + 1) * step, band(moment[what], 0, 4), band(moment[what], 1, 3)]),
      {
        labels: ['time', 'most', 'half'], // Dygraph writes labels as markup, so it is never given a name from content.
        legend: 'never',
        customBars: true,
        colors: [tintOf(variation), tintOf(variation)],
        fillAlpha: 0.22,
        strokeWidth: 1.4,
        highlightCircleSize: 2,
        axisLineColor: theme.get('line'),
        gridLineColor: theme.get('line'),
        axisLabelFontSize: 10,
        dateWindow: [start, seconds],
        axes: {
          x: {
            drawGrid: false,
            ticker: (from, to) =>
              [0, 1, 2].map(third => from + ((to - from) * third) / 3).map(v => ({v, label: clock(v)})),
          },
          y: {
            valueRange: [low - margin, high + margin],
            axisLabelWidth: 34,
            pixelsPerLabel: 28,
            axisLabelFormatter: brief,
          },
        },
        underlayCallback: (pen, area, graph) => this.drawGoals(pen, area, graph, moments.map(goalAt), start, step),
        highlightCallback: (event, time, points, at) => this.read(time, moments[at], what),
        unhighlightCallback: () => fill(this.reading),
      },
    );
  }

  drawGoals(pen, area, graph, goals, start, step) {
    const y = value => clamp(graph.toDomYCoord(clamp(value, -1e30, 1e30)), area.y, area.y + area.h);
    const edges = new Path2D();
    pen.save();
    pen.fillStyle = `${theme.get('text')}12`;
    goals.forEach((each, at) => {
      const goal = rangeOf(each);
      if (!goal) return;
      const [from, to] = [at + 0.5, at + 1.5].map(place => Math.round(graph.toDomXCoord(start + place * step)));
      pen.fillRect(from, y(goal[1]), to - from, y(goal[0]) - y(goal[1]));
      for (const edge of goal.filter(Number.isFinite)) edges.rect(from, Math.round(y(edge)), to - from, 1);
    });
    pen.fillStyle = theme.get('text');
    pen.fill(edges);
    pen.restore();
  }

  read(time, moment, what) {
    const all = moment[what];
    fill(
      this.reading,
      clock(time),
      all && ` · ${brief(all[2])} (${brief(all[0])} to ${brief(all[4])})`,
      what === 'level' && moment.goal && ` · goal ${showGoal(moment.goal)}`,
    );
  }
}

function seriesSection() {
  const grouped = new Set(found.series.map(series => series.group)).size > 1;
  const charts = found.series.map(series => new SeriesChart(series, grouped));
  const draw = () => charts.forEach(chart => chart.draw(Number(variation.value), what.value));
  const variation = el(
    'select',
    {onchange: draw, hidden: !compared, ariaLabel: 'Variation'},
    found.series[0].by.map((_, index) => option(index, found.variations[index].label)),
  );
  const aimed = found.series.some(series => series.by.flat().some(moment => moment.miss));
  const what = el(
    'select',
    {onchange: draw, hidden: !aimed, ariaLabel: 'What to draw'},
    option('level', 'Level, against the median goal'),
    option('miss', "Distance from each run's own goal"),
  );
  const charted = found.seeds > found.charted ? `the first ${found.charted} seeds` : 'runs';
  const legend = `The median, the middle half and 90% of ${charted}`;
  addEventListener('load', draw);
  return section(
    'Over time',
    el('.controls', variation, what, el('span.dim', legend, aimed && '. Goals are white.')),
    el(
      '.cards.series',
      charts.map(chart => chart.element),
    ),
  );
}
