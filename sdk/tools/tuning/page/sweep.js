// The sweep report. It only draws: the program has already worked out every figure.

const found = JSON.parse(byId('findings').textContent);
const compared = found.variations.length > 1;
const tintOf = variation => hues[variation % hues.length];
const labelOf = variation => [swatch(tintOf(variation)), found.variations[variation].label || 'all runs'];
const signed = value => `${value > 0 ? '+' : ''}${show(value)}`;
const withMargin = (text, margin) => [text, margin != null && el('small', ` ± ${show(margin)}`)];
const counted = (count, noun) => `${count.toLocaleString('en')} ${noun}${count === 1 ? '' : 's'}`;

function histogram(outcome, each, variation) {
  const tallest = Math.max(...each.counts, 1);
  const along = value => (value - outcome.from) / (outcome.width * each.counts.length);
  const [from, to] = [-1, 1].map(side => clamp(along(each.mean + side * (each.margin ?? 0)), 0, 1));
  const bar = (count, bin) => el('i', {
    title: `${counted(count, 'run')} from ${show(outcome.from + bin * outcome.width)} to ${show(outcome.from + (bin + 1) * outcome.width)}`,
    style: {height: percent(count && Math.max(0.04, count / tallest)), background: tintOf(variation)},
  });
  return [
    el('.histogram', each.counts.map(bar)),
    el('.interval', each.mean != null && el('i', {title: 'The mean, with 95% confidence', style: {left: percent(from), width: percent(to - from)}})),
  ];
}

function changeCell(each, variation) {
  if (variation === 0) return el('td.number.dim', 'baseline');
  const clear = each.change_margin != null && Math.abs(each.change) > each.change_margin;
  return el(clear ? 'td.number' : 'td.number.dim', {title: clear ? '' : 'This could be luck'},
            withMargin(el(clear ? 'b' : 'span', signed(each.change)), each.change_margin));
}

function outcomeCard(outcome) {
  const ends = el('.ends', el('span', show(outcome.least)), el('span', show(outcome.most)));
  const row = (each, variation) => el(
      'tr', el('td', {title: found.variations[variation].label}, labelOf(variation)), el('td.spread', histogram(outcome, each, variation)),
      el('td.number', withMargin(el('b', show(each.mean)), each.margin),
         each.left_out > 0 && el('small.note', `no value in ${counted(each.left_out, 'run')}`)),
      el('td.number.dim', `${show(each.quantiles[0])} to ${show(each.quantiles[4])}`), compared && changeCell(each, variation));
  return el('.card', el('h3', outcome.name), el('p.dim', outcome.help),
            el('table', el('tr', el('th'), el('th', ends), el('th.number', 'mean'), el('th.number', '90% of runs'), compared && el('th.number', 'change')),
               outcome.by.map(row)));
}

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
    const step = found.variations[variation].seconds / found.readings;
    const band = (all, low, high) => (all ? [all[low], all[2], all[high]] : null);
    const goalAt = moment => (what === 'miss' ? [0, 0] : moment.goal);
    const extremes = moments.flatMap(moment => [...moment[what] ?? [], ...goalAt(moment) ?? []]).filter(Number.isFinite);
    const [low, high] = [Math.min(...extremes, Infinity), Math.max(...extremes, -Infinity)].map(end => (Number.isFinite(end) ? end : 0));
    const margin = (high - low) * 0.06 || 1;
    this.graph?.destroy();
    this.graph = new Dygraph(this.plot, moments.map((moment, at) => [(at + 1) * step, band(moment[what], 0, 4), band(moment[what], 1, 3)]), {
      labels: ['time', 'most', 'half'],  // Dygraph writes labels as markup, so it is never given a name from content.
      legend: 'never', customBars: true, colors: [tintOf(variation), tintOf(variation)], fillAlpha: 0.22, strokeWidth: 1.4,
      highlightCircleSize: 2, axisLineColor: theme.get('line'), gridLineColor: theme.get('line'), axisLabelFontSize: 10,
      dateWindow: [0, step * found.readings],
      axes: {
        x: {drawGrid: false, ticker: (from, to) => [0, 1, 2].map(third => from + (to - from) * third / 3).map(v => ({v, label: clock(v)}))},
        y: {valueRange: [low - margin, high + margin], axisLabelWidth: 34, pixelsPerLabel: 28, axisLabelFormatter: show},
      },
      underlayCallback: (pen, area, graph) => this.drawGoals(pen, area, graph, moments.map(goalAt), step),
      highlightCallback: (event, time, points, at) => this.read(time, moments[at], what),
      unhighlightCallback: () => fill(this.reading),
    });
  }

  drawGoals(pen, area, graph, goals, step) {
    const y = value => clamp(graph.toDomYCoord(clamp(value, -1e30, 1e30)), area.y, area.y + area.h);
    const edges = new Path2D();
    pen.save();
    pen.fillStyle = `${theme.get('text')}12`;
    goals.forEach((each, at) => {
      const goal = rangeOf(each);
      if (!goal) return;
      const [from, to] = [at + 0.5, at + 1.5].map(place => Math.round(graph.toDomXCoord(place * step)));
      pen.fillRect(from, y(goal[1]), to - from, y(goal[0]) - y(goal[1]));
      for (const edge of goal.filter(Number.isFinite)) edges.rect(from, Math.round(y(edge)), to - from, 1);
    });
    pen.fillStyle = theme.get('text');
    pen.fill(edges);
    pen.restore();
  }

  read(time, moment, what) {
    const all = moment[what];
    fill(this.reading, clock(time), all && ` · ${show(all[2])} (${show(all[0])} to ${show(all[4])})`,
         what === 'level' && moment.goal && ` · goal ${showGoal(moment.goal)}`);
  }
}

function seriesSection() {
  const grouped = new Set(found.series.map(series => series.group)).size > 1;
  const charts = found.series.map(series => new SeriesChart(series, grouped));
  const draw = () => charts.forEach(chart => chart.draw(Number(variation.value), what.value));
  const variation = el('select', {onchange: draw, hidden: !compared, ariaLabel: 'Variation'},
                       found.series[0].by.map((_, index) => option(index, found.variations[index].label)));
  const aimed = found.series.some(series => series.by.flat().some(moment => moment.miss));
  const what = el('select', {onchange: draw, hidden: !aimed, ariaLabel: 'What to draw'},
                  option('level', 'Level, against the median goal'), option('miss', "Distance from each run's own goal"));
  const legend = `The median, the middle half and 90% of ${found.seeds > found.charted ? `the first ${found.charted} seeds` : 'runs'}`;
  addEventListener('load', draw);
  return section('Over time', el('.controls', variation, what, el('span.dim', legend, aimed && '. Goals are white.')),
                 el('.cards.series', charts.map(chart => chart.element)));
}

function shareCell(reach, variation) {
  if (!reach) return el('td.dim', 'absent');
  const runs = found.variations[variation].finished;
  const share = runs && reach.runs / runs;
  return el('td', {title: `In ${reach.runs} of ${counted(runs, 'run')}; ${show(runs && reach.times / runs)} times a run`},
            el('.share', el('.track', el('i', {style: {width: percent(share), background: tintOf(variation)}})),
               reach.runs ? el('span.number', share < 0.01 ? '<1%' : `${Math.round(share * 100)}%`) : el('span.number.bad', 'never')));
}

function coverageCard(view) {
  const total = each => each.by.reduce((sum, reach) => sum + (reach?.runs ?? 0), 0);
  const rows = found.coverage.filter(each => each.view === view).sort((one, other) => total(one) - total(other));
  const never = rows.filter(each => total(each) === 0).map(each => each.name);
  return el('.card', {style: {flexGrow: rows.length}}, el('h3', view),
            never.length ? el('p.bad', `Never reached: ${never.join(', ')}`) : el('p.good', `All ${rows.length} were reached`),
            el('table', el('tr', el('th'), found.variations.map((_, variation) => el('th', compared ? labelOf(variation) : 'share of runs'))),
               rows.map(each => el('tr', el('td', each.name), each.by.map(shareCell)))));
}

function failureCard() {
  const row = failure => el('tr', el('td.number', failure.seed), compared && el('td', failure.label), el('td.bad', failure.reason));
  return el('.card', el('p.dim', 'These are left out of every figure below. runs.csv lists them all.'),
            el('table', el('tr', el('th.number', 'seed'), compared && el('th', 'variation'), el('th', 'reason')), found.failures.map(row)));
}

const failed = found.variations.reduce((sum, variation) => sum + found.seeds - variation.finished, 0);
document.title = `${found.title} · Tumult sweep`;
fill(document.querySelector('header'), el('span.brand', 'TUMULT'), el('h1', `Sweep of ${found.title}`),
     el('span.chip', counted(found.seeds, 'seed')), compared && el('span.chip', counted(found.variations.length, 'variation')),
     failed > 0 && el('span.chip.bad', `${counted(failed, 'run')} failed`));
fill(document.querySelector('main'),
     found.notices.map(notice => el('.card.notice', el('b', notice.name), notice.help)),
     failed > 0 && section('Failed runs', failureCard()),
     section('Outcomes',
             el('p.dim', found.outcomes.length ? '± is a 95% confidence interval.' : 'No run gave an outcome.',
                compared && ' A change is measured seed by seed against the first variation, and is bold where it is beyond luck.'),
             el('.cards.outcomes', found.outcomes.map(outcomeCard))),
     found.series.length > 0 && seriesSection(),
     found.coverage.length > 0 && section('What was reached', el('.cards.coverage', [...new Set(found.coverage.map(each => each.view))].map(coverageCard))));
