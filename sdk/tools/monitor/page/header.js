// What the header says: the run's name, and the true state of the game.

/** The name of the state, and its colour. */
function stateOf({live, status, run}) {
  if (!live) return ['Report', 'blue'];
  if (status.closed) return status.closed.ended ? ['Ended', 'blue'] : ['Stopped before the end', 'amber'];
  if (!status.connected) return run ? ['Connection lost', 'red'] : ['Waiting for the game', 'red'];
  if (status.recording) return ['Recording', 'blue'];
  if (status.failed) return ['Failed', 'red'];
  if (status.ended) return ['Ended', 'blue'];
  return status.paced && status.paused ? ['Paused', 'amber'] : ['Live', 'green'];
}

function noticesOf(app) {
  const {live, status, away, lookingBack, end} = app.source;
  if (!live) {
    return [
      status.failure,
      status.seed != null && `Seed ${status.seed}`,
      !status.finished && 'The recording was cut short',
      status.thinned.length > 0 && `Thinned out: ${status.thinned.join(', ')}`,
    ];
  }
  if (away) {
    return [
      status.closed ? status.closed.ended : (status.problem ?? `Nothing answers at ${status.endpoint}`),
      app.lastSeen != null && `State as last seen, at ${app.clock(app.lastSeen)}`,
    ];
  }
  return [
    status.ended && (lookingBack ? `At ${app.clock(end)}: ${status.ended}` : status.ended),
    !status.control && !status.ended && 'Read-only: the game has no --control',
    status.history_problem?.replaceAll('`', ''),
    status.pause_when && `Will pause when ${status.pause_when}`,
    status.paused_by && `Paused by: ${status.paused_by}`,
    status.missed > 0 && `${status.missed} or more records missed`,
  ];
}

function drawHeader(app) {
  const {source} = app;
  const name = (source.status.scenario ?? '')
    .split(/[\\/]/)
    .slice(-2)
    .join('/')
    .replace(/\.(ya?ml|json)$/, '');
  document.title = name ? `${name} · Tumult` : 'Tumult';
  redraw(byId('title'), name, () => name);
  const chips = [stateOf(source), ...(app.rail?.flags ?? []).map(flag => [flag, 'amber'])];
  if (source.lookingBack && !source.status.recording) chips.push(['Looking back', 'violet']);
  redraw(byId('state'), chips, () => chips.map(([text, colour]) => el('span.chip', swatch(colourOf(colour)), text)));
  const notices = noticesOf(app).filter(Boolean).join(' · ');
  redraw(byId('notice'), notices, () => notices);
  document.body.classList.toggle('away', Boolean(source.away));
}
