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
  if (seconds < 120) return `${brief(seconds)}\u00a0s`;
  const minutes = Math.round(seconds / 60);
  return minutes < 60 ? `${minutes}\u00a0min` : `${Math.floor(minutes / 60)}\u00a0h ${minutes % 60}\u00a0min`;
}

/** A copy of a record, or of a part of one, in which the fields that the view calls `durations` have their units. */
function withUnits(view, value, field) {
  if (Array.isArray(value)) return value.map(each => withUnits(view, each));
  if (isMap(value))
    return Object.fromEntries(Object.entries(value).map(([name, each]) => [name, withUnits(view, each, name)]));
  return typeof value === 'number' && view.durations?.includes(field) ? showDuration(value) : value;
}

const holdsNumbers = value =>
  isMap(value) && Object.values(value).every(each => isNumber(each) || Array.isArray(each));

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
    const chosen = candidate[nameField] === (record.chosen ?? null);
    const terms = termFields
      .filter(field => candidate[field] != null)
      .map(field => el('', `${words(field)}: ${brief(candidate[field])}`));
    const more =
      terms.length > 0 && el('tr.terms', {hidden: !chosen}, el('td', {colSpan: plainFields.length + 3}, terms));
    const bar = track((candidate.score - low) / (high - low || 1), colourOf(chosen ? 'green' : 'wall'));
    return [
      el(
        `tr.${chosen ? 'chosen' : ''}.${more ? 'link' : ''}`,
        {tabIndex: more ? 0 : -1, onclick: () => more && (more.hidden = !more.hidden)},
        el('td', candidate[nameField] ?? '(wait)'),
        cell(bar),
        cell(candidate.score),
        plainFields.map(field => cell(candidate[field])),
      ),
      more,
    ];
  });
  const scoreIs = record.score_is ?? (view.best === 'low' ? 'cost' : 'score');
  return foldedTable(
    'Candidates',
    el(
      'tr',
      el('th', {colSpan: 2}, scoreIs === 'cost' && 'A lower cost is better'),
      [scoreIs, ...plainFields].map(field => el('th.number', words(field))),
    ),
    rows,
  );
}

function explainDecision(app, view, record) {
  const {time, topic, sequence, text, detail, ...fields} = withUnits(view, record);
  const {why, chosen, candidates: all, score_is, idle_score: idle, ...rest} = fields;
  const candidates = all ?? [];
  const nameField = view.label ?? (candidates.some(each => 'name' in each) ? 'name' : 'event');
  const isChosen = each => chosen != null && each[nameField] === chosen;
  const scored = candidates.filter(each => !each.refused).sort((a, b) => isChosen(b) - isChosen(a));
  // Doing nothing is a candidate too. It comes first if it won, and otherwise at its rank behind the winner.
  if (idle != null && scored.length) {
    const beaten = scored.findIndex(each => !isChosen(each) && (each.score > idle) === (view.best === 'low'));
    const place = chosen == null ? 0 : beaten < 0 ? scored.length : beaten;
    scored.splice(place, 0, {[nameField]: null, score: idle});
  }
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
      text && el('p', prose(text)),
      why && !text?.includes(why) && el('p', prose(why)),
    ),
    scored.length > 0 && section('Candidates', candidatesTable(view, record, scored, nameField)),
    refused.length > 0 &&
      section(
        'Refused',
        foldedTable(
          'Refused',
          null,
          refused.map(({[nameField]: name, refused: sentence, reason, ...more}) =>
            el(
              'tr',
              el('td', name),
              el('td.dim', prose(sentence), Object.keys(more).length > 0 && ` (${words(brief(more))})`),
            ),
          ),
        ),
      ),
    numbers.length > 0 && section('Situation', numbersTable(numbers)),
    facts.length > 0 && section('Details', blocks.facts(Object.fromEntries(facts))),
  ];
}

/** Any other record, field by field. */
function explainRecord(app, record) {
  const {time, topic, sequence, text, detail, ...facts} = record;
  return [
    el(
      'section',
      heading(app, topic, app.clock(time), momentButton(app, record)),
      el('p', prose(app.run.sentence(record))),
    ),
    el('section', blocks.facts(facts)),
  ];
}
