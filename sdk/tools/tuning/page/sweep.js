// The sweep report. It only draws: the program has already worked out every figure.

function histogram(outcome, each, variation, shown) {
  const tallest = Math.max(...each.counts, 1);
  const along = value => (value - outcome.from) / (outcome.width * each.counts.length);
  const [from, to] = [-1, 1].map(side => clamp(along(each.mean + side * (each.margin ?? 0)), 0, 1));
  const edge = bin => brief(outcome.from + bin * outcome.width);
  const bar = (count, bin) =>
    el(
      'button',
      {
        title: `${counted(count, 'run')} from ${edge(bin)} to ${edge(bin + 1)}`,
        disabled: !count,
        onclick: () => fill(shown, each.examples.filter(run => run.bin === bin).map(exampleOf(outcome, variation))),
      },
      el('i', {style: {height: percent(count && Math.max(0.08, count / tallest)), background: tintOf(variation)}}),
    );
  return [
    el('.histogram', each.counts.map(bar)),
    el(
      '.interval',
      each.mean != null &&
        el('i', {title: 'The mean, with 95% confidence', style: {left: percent(from), width: percent(to - from)}}),
    ),
  ];
}

function changeCell(each, variation) {
  if (variation === 0) return el('td.number.dim', 'baseline');
  const clear = each.change_margin != null && Math.abs(each.change) > each.change_margin;
  return el(
    clear ? 'td.number' : 'td.number.dim',
    {title: clear ? '' : 'This could be luck'},
    withMargin(el(clear ? 'b' : 'span', signed(each.change)), each.change_margin),
  );
}

function outcomeCard(outcome) {
  const ends = el('.ends', el('span', brief(outcome.least)), el('span', brief(outcome.most)));
  const shown = el('.examples');
  const row = (each, variation) =>
    el(
      'tr',
      el('td', {title: found.variations[variation].label}, labelOf(variation)),
      el('td.spread', histogram(outcome, each, variation, shown)),
      el(
        'td.number',
        withMargin(el('b', brief(each.mean)), each.margin),
        each.left_out > 0 && el('small.note', `no value in ${counted(each.left_out, 'run')}`),
      ),
      el('td.number.dim', `${brief(each.quantiles[0])} to ${brief(each.quantiles[4])}`),
      compared && changeCell(each, variation),
    );
  return el(
    '.card',
    el('h3', outcome.name),
    el('p.dim', outcome.help),
    el(
      'table',
      el(
        'tr',
        el('th'),
        el('th', ends),
        el('th.number', 'mean'),
        el('th.number', '90% of runs'),
        compared && el('th.number', 'change'),
      ),
      outcome.by.map(row),
    ),
    shown,
  );
}

function shareCell(reach, variation) {
  if (!reach) return el('td.dim', 'absent');
  const runs = found.variations[variation].finished;
  const share = runs && reach.runs / runs;
  return el(
    'td',
    {title: `In ${reach.runs} of ${counted(runs, 'run')}; ${brief(runs && reach.times / runs)} times a run`},
    el(
      '.share',
      el('.track', el('i', {style: {width: percent(share), background: tintOf(variation)}})),
      reach.runs
        ? el('span.number', share < 0.01 ? '<1%' : `${Math.round(share * 100)}%`)
        : el('span.number.bad', 'never'),
    ),
  );
}

function coverageCard(view) {
  const total = each => each.by.reduce((sum, reach) => sum + (reach?.runs ?? 0), 0);
  const rows = found.coverage.filter(each => each.view === view).sort((one, other) => total(one) - total(other));
  const never = rows.filter(each => total(each) === 0).map(each => each.name);
  const gaps = found.variations.flatMap(({label}, variation) => {
    const missed = rows.filter(each => total(each) > 0 && each.by[variation]?.runs === 0).map(each => each.name);
    return missed.length ? [el('p.bad', `Never reached with ${label}: ${missed.join(', ')}`)] : [];
  });
  return el(
    '.card',
    {style: {flexGrow: rows.length}},
    el('h3', view),
    never.length > 0 && el('p.bad', `Never reached: ${never.join(', ')}`),
    gaps,
    never.length + gaps.length === 0 && el('p.good', `All ${rows.length} were reached`),
    el(
      'table',
      el(
        'tr',
        el('th'),
        found.variations.map((_, variation) => el('th', compared ? labelOf(variation) : 'share of runs')),
      ),
      rows.map(each => el('tr', el('td', each.name), each.by.map(shareCell))),
    ),
  );
}

function failureCard() {
  const row = failure =>
    el('tr', compared && el('td', failure.label), el('td', el('p.bad', failure.reason), runLine(failure)));
  return el(
    '.card',
    el('p.dim', 'These are left out of every figure below. runs.csv lists them all.'),
    el('table', el('tr', compared && el('th', 'variation'), el('th', 'reason')), found.failures.map(row)),
  );
}

const failed = found.variations.reduce((sum, variation) => sum + found.seeds - variation.finished, 0);
document.title = `${found.title} · Tumult sweep`;
fill(
  document.querySelector('header'),
  el('span.brand', 'TUMULT'),
  el('h1', `Sweep of ${found.title}`),
  el('span.chip', counted(found.seeds, 'seed')),
  compared && el('span.chip', counted(found.variations.length, 'variation')),
  failed > 0 && el('span.chip.bad', `${counted(failed, 'run')} failed`),
);
fill(
  document.querySelector('main'),
  found.notices.map(notice => el('.card.notice', el('b', notice.name), notice.help)),
  failed > 0 && section('Failed runs', failureCard()),
  found.variations.some(each => each.expectations.length) &&
    section(
      compared ? 'Expectations, best variation first' : 'Expectations',
      el('.ranking', found.ranking.map(rankingCard)),
    ),
  section(
    'Outcomes',
    el(
      'p.dim',
      found.outcomes.length ? '± is a 95% confidence interval. Click a bar for its seeds.' : 'No run gave an outcome.',
      compared &&
        ' A change is measured seed by seed against the first variation, and is bold where it is beyond luck.',
    ),
    el('.cards.outcomes', found.outcomes.map(outcomeCard)),
  ),
  found.series.length > 0 && seriesSection(),
  found.coverage.length > 0 &&
    section(
      'What was reached',
      el('.cards.coverage', [...new Set(found.coverage.map(each => each.view))].map(coverageCard)),
    ),
);
