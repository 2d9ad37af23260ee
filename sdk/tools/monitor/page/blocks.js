// The blocks that a panel's answer is made of, as docs/views.md lists them.

/** A bar that runs from the share `zero` of its track, in either direction. */
function track(share, colour, mark, zero = 0) {
  const length = Math.abs(clamp(share, 0, 1) - zero);
  return el(
    '.track',
    el('i', {style: {left: percent(Math.min(share, zero)), width: percent(length), background: colour}}),
    mark != null && el('u', {style: {left: percent(mark)}}),
  );
}

const cell = value => el(isNumber(value) ? 'td.number' : 'td', value instanceof Node ? value : show(value));
const figure = ([name, value]) => el('span', `${words(name)} `, el('b', show(value)));
const timeOfDay = seconds => `${twoDigits((seconds / 3600) % 24)}:${twoDigits((seconds / 60) % 60)}`;

/** Whether each panel that the viewer has opened or closed is open, and the names of the tables that were unfolded. */
const [toggledPanels, unfoldedTables] = [new Map(), new Set()];
const isOpenPanel = view => toggledPanels.get(view.name) ?? !view.closed;

/** A table of `rows` that shows only the first few until asked, so that what follows it stays in sight. */
function foldedTable(name, header, rows, least = 0) {
  const shown = unfoldedTables.has(name) ? rows.length : Math.max(8, least);
  const table = el('table', header, rows.slice(0, shown));
  const onclick = ({target}) => {
    unfoldedTables.add(name);
    fill(table, header, rows);
    target.remove();
  };
  return [table, rows.length > shown && el('button.unfold', {onclick}, `${rows.length - shown} more`)];
}

const blocks = {
  text: text => el('p', prose(text)),

  facts: facts =>
    el(
      'dl.facts',
      Object.entries(facts).map(([name, value]) => [el('dt', words(name)), el('dd', show(value))]),
    ),

  bars: bars =>
    el(
      '.bars',
      bars.map(({label, value, min = 0, max = 100, mark, colour}) => {
        const share = amount => (amount - min) / (max - min || 1);
        const past = mark != null && value > mark;
        const zero = min < 0 && max > 0 ? share(0) : 0;
        return [
          el('span', {title: label}, label),
          track(share(value), colourOf(colour ?? (past ? 'amber' : 'blue')), mark == null ? null : share(mark), zero),
          el('span.number', brief(value)),
        ];
      }),
    ),

  tree: nodes =>
    el(
      '',
      nodes.map(({label, depth, state, note}) => {
        const known = ['running', 'success', 'failure'].includes(state) ? state : '';
        return el(
          `.node.${known}`,
          {title: note ?? '', style: {paddingLeft: `${depth * 12}px`}},
          label,
          note && el('span.dim', ` ${note}`),
        );
      }),
    ),

  table: ({columns, rows, chosen, dimmed = [], notes = []}, view) => {
    // A wider table would not fit, so the rest of each row goes under it.
    const kept = columns.length > 6 ? 3 : columns.length;
    const kindAt = column => (isNumber(rows[0]?.[column]) ? '.number' : '');
    const line = (row, at) => {
      const rest = row
        .map((value, column) => column >= kept && value && `${columns[column]}\u00a0${show(value)}`)
        .filter(Boolean);
      const below = [rest.join(' · '), notes[at]].filter(Boolean).map(text => el('.note', prose(text)));
      return [
        el(
          `tr.${at === chosen ? 'chosen' : ''}.${dimmed.includes(at) ? 'dim' : ''}.${below.length ? 'noted' : ''}`,
          row.slice(0, kept).map((value, column) => el(`td${kindAt(column)}`, prose(show(value)))),
        ),
        below.length > 0 && el('tr.terms', el('td', {colSpan: kept}, below)),
      ];
    };
    const header = columns.slice(0, kept).map((name, column) => el(`th${kindAt(column)}`, name));
    return foldedTable(view.name, el('tr', header), rows.map(line), (chosen ?? 0) + 1);
  },

  timeline: ({from, to, now, spans}) => {
    const share = time => (time - from) / (to - from || 1);
    const colour = span => colourOf(span.label, 'spans');
    const bands = spans.map(span =>
      el('.band', {
        title: span.label,
        style: {left: percent(share(span.from)), right: percent(1 - share(span.to)), background: `${colour(span)}70`},
      }),
    );
    return el(
      '',
      el('.strip.day', bands, now != null && el('u', {style: {left: percent(share(now))}})),
      spans.map(span =>
        el(
          span.from <= now && now < span.to ? '' : '.dim',
          swatch(colour(span)),
          `${timeOfDay(span.from)}–${timeOfDay(span.to)}  ${span.label}`,
        ),
      ),
    );
  },
};

/** A panel's section, or null if its answer has nothing to show. Its heading closes and opens it. */
function panel(app, view, answer) {
  const parts = Object.entries(isMap(answer) ? answer : {})
    .filter(([key, value]) => own(blocks, key) && value != null && value.length !== 0)
    .map(([key, value]) => el('.block', blocks[key](key === 'facts' ? {...value, ...answer.shown_as} : value, view)));
  if (!parts.length) return null;
  const ontoggle = ({target}) => {
    if (target.open === isOpenPanel(view)) return;
    toggledPanels.set(view.name, target.open);
    app.refresh();
  };
  const summary = el('summary', {title: view.help ?? ''}, el('h2', view.name));
  return el('section', el('details.panel', {open: isOpenPanel(view), ontoggle}, summary, parts));
}
