// Explains one decision: what was seen, why the winner won, and why each other candidate lost.

function heading(app, title, note) {
  return el(
    'h1',
    title,
    el('span.dim', note),
    app.selection && el('button', {title: 'Close', onclick: () => app.select(null)}, '×'),
  );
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

function candidatesTable(record, candidates, nameField) {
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
        {onclick: () => more && (more.hidden = !more.hidden)},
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
      [scores[0] < scores.at(-1) ? 'score, low wins' : 'score', ...plainFields].map(field =>
        el('th.number', words(field)),
      ),
    ),
    rows,
  );
}

function explainDecision(app, view, record) {
  const {time, topic, sequence, text, chosen, candidates: all, ...rest} = record;
  const candidates = all ?? [];
  const nameField = view.label ?? (candidates.some(each => 'name' in each) ? 'name' : 'event');
  const scored = candidates.filter(each => !each.refused);
  const refused = candidates.filter(each => each.refused);
  const numbers = Object.entries(rest).filter(([, value]) => holdsNumbers(value) && Object.keys(value).length);
  const facts = Object.entries(rest).filter(([, value]) => value != null && !holdsNumbers(value));
  return [
    el('section', heading(app, chosen ?? 'Nothing chosen', `${view.name} · ${app.clock(time)}`), text && el('p', text)),
    scored.length > 0 && section('Candidates', candidatesTable(record, scored, nameField)),
    refused.length > 0 &&
      section(
        'Refused',
        foldedTable(
          null,
          refused.map(({[nameField]: name, refused: why, ...more}) =>
            el('tr', el('td', name), el('td.dim', why, Object.keys(more).length > 0 && ` (${words(show(more))})`)),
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
    el('section', heading(app, topic, app.clock(time)), text && el('p', text)),
    el('section', blocks.facts(facts)),
  ];
}
