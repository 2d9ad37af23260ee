// The lanes above the charts: the time axis, bands, marks and decisions. `span` is the [from, to] in sight.

const letterWidth = 6.4;
const shareOf = (span, time) => (time - span[0]) / (span[1] - span[0]);
const within = (records, span) => records.slice(countUntil(records, span[0] - 1e-7), countUntil(records, span[1]));

/** At most one record for each `gap` pixels; `better` says which of two that compete stays. */
function thinOut(records, span, width, gap, better = () => false) {
  const slots = new Map();
  for (const record of records) {
    const slot = Math.floor((shareOf(span, record.time) * width) / gap);
    if (!slots.has(slot) || better(record, slots.get(slot))) slots.set(slot, record);
  }
  return [...slots.values()];
}

/** The bands of a view that reach into `span`, each with its `label`, `from`, `to` and `colour`. */
function bandsOf(view, records, span, end) {
  const bands = [];
  for (let at = Math.max(0, countUntil(records, span[0]) - 1); at < countUntil(records, span[1]); ++at) {
    const label = show(records[at][view.label]);
    const [from, to] = [records[at].time, records[at + 1]?.time ?? end];
    if (to > from) bands.push({label, from, to, time: from, colour: colourOf(label, view.topic), record: records[at]});
  }
  return bands;
}

function timeStrip(app, span, width) {
  const steps = [0.1, 0.5, 1, 2, 5, 10, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200, 21600, 43200, 86400];
  const least = ((span[1] - span[0]) * 84) / width;
  const step = steps.find(each => each >= least) ?? Math.ceil(least / 86400) * 86400;
  const labels = [];
  for (let count = Math.ceil(span[0] / step); count * step <= span[1]; ++count) {
    const share = shareOf(span, count * step);
    if (share * width < 20 || (1 - share) * width < 28) continue;
    labels.push(el('span.time', {style: {left: percent(share)}}, app.clock(count * step, step < 1 ? 1 : 0)));
  }
  return el('.strip', labels);
}

function bandStrip(app, bands, span, width) {
  const shown = thinOut(bands, span, width, 1);
  const fits = ({label, from, to}) =>
    (Math.min(1, shareOf(span, to)) - Math.max(0, shareOf(span, from))) * width > label.length * letterWidth + 8;
  const elements = shown.map(band =>
    el(
      '.band.link',
      {
        title: `${band.label}, from ${app.clock(band.from)}`,
        onclick: () => app.selectRecord(band.record),
        style: {
          left: percent(shareOf(span, band.from)),
          right: percent(1 - shareOf(span, band.to)),
          background: `${band.colour}55`,
        },
      },
      fits(band) && band.label,
    ),
  );
  // A band too narrow for its label is named in a key below.
  const unlabelled = new Map(shown.filter(band => !fits(band)).map(band => [band.label, band.colour]));
  const key = [...unlabelled].slice(0, 12).map(([label, colour]) => el('span', swatch(`${colour}99`), label));
  return el('', el('.strip', arrowList(elements)), key.length > 0 && el('.key', key));
}

/** Each mark takes the first line with room for its label. If none has, it is a bare tick on a last line. */
function markStrip(app, view, records, span, width) {
  const [lines, lineHeight] = [6, 16];
  const freeFrom = [];
  const marks = thinOut(within(records, span), span, width, 3).map(record => {
    const label = show(record[view.label]) + (record.forced ? ' (forced)' : '');
    const x = shareOf(span, record.time) * width;
    const full = label.length * letterWidth + 10;
    // A label that would run off the right edge stands to the left of its mark.
    const flipped = x + full > width && x >= full;
    let line = 0;
    while (line < lines && x - (flipped ? full : 0) < freeFrom[line]) ++line;
    const length = line < lines ? full : 0;
    freeFrom[line] = x + (flipped ? 0 : length);
    const side = flipped && length ? {right: `${Math.max(0, width - x - 2)}px`} : {left: `${Math.min(x, width - 6)}px`};
    return el(
      `button.mark.${side.right ? 'flipped' : ''}.${app.selection?.origin === record ? 'selected' : ''}`,
      {
        title: `${label} at ${app.clock(record.time)}`,
        onclick: () => app.selectRecord(record),
        style: {...side, top: `${line * lineHeight + 2}px`},
      },
      length > 0 && label,
    );
  });
  return el('.strip', {style: {height: `${Math.max(1, freeFrom.length) * lineHeight + 4}px`}}, arrowList(marks));
}

function decisionStrip(app, records, span, width) {
  const shown = thinOut(within(records, span), span, width, 4, (record, rival) => record.chosen && !rival.chosen);
  return el(
    '.strip',
    arrowList(
      shown.map(record =>
        el(`button.tick.${record.chosen ? 'acted' : ''}.${app.selection?.record === record ? 'selected' : ''}`, {
          title: `${app.clock(record.time)}: ${record.chosen ?? 'nothing chosen'}`,
          onclick: () => app.selectRecord(record),
          style: {left: `${Math.min(shareOf(span, record.time) * width, width - 3)}px`},
        }),
      ),
    ),
  );
}
