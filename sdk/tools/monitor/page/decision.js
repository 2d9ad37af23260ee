// Explains one decision: what was seen, why the winner won, and why each other candidate lost.

function heading(app, title, note, ...buttons) {
  const close = app.selection && el('button', {title: 'Close', onclick: () => app.select(null)}, '×');
  return el('h1', title, el('span.dim', note), el('span.buttons', buttons, close));
}

/** In a game that is under way, the button that shows the world just after a record. */
function momentButton(app, {time}) {
  const {source, run} = app;
  const onclick = () => app.seek(time + run.description.tick);
  return app.selection && source.live && time >= source.start && el('button', {onclick}, 'Go there');
}

/** Seconds as "45 s", "17 min" or "1 h 30 min". */
function showDuration(seconds) {
  if (seconds < 120) return `${show(seconds)} s`;
  const minutes = Math.round(seconds / 60);
  return minutes < 60 ? `${minutes} min` : `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
}

/** A copy of a record, or of a part of one, in which the fields that the view calls `durations` have their units. */
function withUnits(view, value, field) {
  if (Array.isArray(value)) return value.map(each => withUnits(view, each));
  if (isMap(value))
    return Object.fromEntries(Object.entries(value).map(([name, each]) => [name, withUnits(view, each, name)]));
  return typeof value === 'number' && view.durations?.includes(field) ? showDuration(value) : value;
}

const holdsNumbers = value =>
  isMap(value) && Object.values(value).every(each => typeof each === 'number' || Array.isArray(each));

/** The fields that hold a number for each name, such as `measured` and `goal`, side by side. */
function numbersTable(entries) {
  const names = [...new Set(entries.flatMap(([, numbers]) => Object.keys(numbers)))];
  const row = name => entries.map(([, numbers]) => el('td.number', showGoal(own(numbers, name))));
  return el(
    'table',
    el(
      'tr',
      el('th'),
      entries.map(([field]) => el('th.number', words(field))),
    ),
    names.map(name => el('tr', el('td', name), row(name))),
  );
}

/** A table of `rows` that shows only the first few until asked, so that what follows it stays in sight. */
function foldedTable(header, rows) {
  const shown = 6;
  const table = el('table', header, rows.slice(0, shown));
  const onclick = ({target}) => {
    fill(table, header, rows);
    target.remove();
  };
  return [table, rows.length > shown && el('button.unfold', {onclick}, `${rows.length - shown} more`)];
}

function candidatesTable(view, record, candidates, nameField) {
  const fields = [...new Set(candidates.flatMap(Object.keys))].filter(
    field => ![nameField, 'score', 'refused'].includes(field),
  );
  const [termFields, plainFields] = [true, false].map(wanted =>
    fields.filter(field => candidates.some(each => typeof each[field] === 'object' && each[field]) === wanted),
  );
  const scores = candidates.map(each => each.score ?? 0);
  const [low, high] = [Math.min(0, ...scores), Math.max(...scores)];
  const rows = candidates.map(candidate => {
    const chosen = candidate[nameField] === record.chosen;
    const terms = termFields
      .filter(field => candidate[field] != null)
      .map(field => el('', `${words(field)}: ${show(candidate[field])}`));
    const more =
      terms.length > 0 && el('tr.terms', {hidden: !chosen}, el('td', {colSpan: plainFields.length + 3}, terms));
    const bar = track((candidate.score - low) / (high - low || 1), colourOf(chosen ? 'green' : 'wall'));
    return [
      el(
        `tr.${chosen ? 'chosen' : ''}.${more ? 'link' : ''}`,
        {tabIndex: more ? 0 : -1, onclick: () => more && (more.hidden = !more.hidden)},
        el('td', candidate[nameField] ?? '(nothing)'),
        cell(bar),
        cell(candidate.score),
        plainFields.map(field => cell(candidate[field])),
      ),
      more,
    ];
  });
  return foldedTable(
    el(
      'tr',
      el('th'),
      el('th'),
      [view.best === 'low' ? 'cost' : 'score', ...plainFields].map(field => el('th.number', words(field))),
    ),
    rows,
  );
}

function explainDecision(app, view, record) {
  const {time, topic, sequence, text, why, chosen, candidates: all, ...rest} = withUnits(view, record);
  const candidates = all ?? [];
  const nameField = view.label ?? (candidates.some(each => 'name' in each) ? 'name' : 'event');
  const isChosen = each => chosen != null && each[nameField] === chosen;
  const scored = candidates.filter(each => !each.refused).sort((a, b) => isChosen(b) - isChosen(a));
  const refused = candidates.filter(each => each.refused);
  const numbers = Object.entries(rest).filter(([, value]) => holdsNumbers(value) && Object.keys(value).length);
  const facts = Object.entries(rest).filter(([, value]) => value != null && !holdsNumbers(value));
  return [
    el(
      'section',
      heading(
        app,
        chosen ?? 'Nothing chosen',
        [view.name, record[view.group], app.clock(time)].filter(Boolean).join(' · '),
        momentButton(app, record),
      ),
      text && el('p', text),
      why && !text?.includes(why) && el('p', why),
    ),
    scored.length > 0 && section('Candidates', candidatesTable(view, record, scored, nameField)),
    refused.length > 0 &&
      section(
        'Refused',
        foldedTable(
          null,
          refused.map(({[nameField]: name, refused: sentence, reason, ...more}) =>
            el('tr', el('td', name), el('td.dim', sentence, Object.keys(more).length > 0 && ` (${words(show(more))})`)),
          ),
        ),
      ),
    numbers.length > 0 && section('Situation', numbersTable(numbers)),
    facts.length > 0 && section('Details', blocks.facts(Object.fromEntries(facts))),
  ];
}

/** Any other record, field by field. */
function explainRecord(app, record) {
  const {time, topic, sequence, text, ...facts} = record;
  return [
    el('section', heading(app, topic, app.clock(time), momentButton(app, record)), el('p', app.run.sentence(record))),
    el('section', blocks.facts(facts)),
  ];
}
