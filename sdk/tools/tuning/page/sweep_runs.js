// What the sweep found, and the way from any figure to a run that shows it.

const found = JSON.parse(byId('findings').textContent);
const compared = found.variations.length > 1;
const tintOf = variation => hues[variation % hues.length];
const labelOf = variation => [swatch(tintOf(variation)), found.variations[variation].label || 'all runs'];
const signed = value => `${value > 0 ? '+' : ''}${brief(value)}`;
const withMargin = (text, margin) => [text, margin != null && el('small', ` ± ${brief(margin)}`)];
const counted = (count, noun) => `${count.toLocaleString('en')} ${noun}${count === 1 ? '' : 's'}`;

/** A seed with what it gave, and its command, ready to copy. */
function runLine({seed, note, command}) {
  const box = el('code.command', command);
  const copy = el(
    'button',
    {
      onclick: () => {
        getSelection().selectAllChildren(box);
        fill(copy, document.execCommand('copy') ? 'Copied' : 'Copy');
      },
    },
    'Copy',
  );
  return el('.run', el('span', el('b', `Seed ${seed}`), note && ` · ${note}`), box, copy);
}

const exampleOf =
  (outcome, variation) =>
  ({seed, value}) =>
    runLine({
      seed,
      note: `${outcome.name} ${brief(value)}`,
      command: `${found.variations[variation].command} --seed ${seed}`,
    });

function verdictRows(verdict) {
  const runs = (title, list) => list.length > 0 && [el('h2', title), list.map(runLine)];
  const summary = el(
    'summary',
    el(verdict.held ? 'b.good' : 'b.bad', verdict.held ? 'Holds ' : 'Fails '),
    verdict.name,
    el('span.dim', ` · ${verdict.condition}`, verdict.detail && ` · ${verdict.detail}`),
  );
  return el(
    'details',
    {open: !verdict.held && !compared},
    summary,
    runs('Worst seeds', verdict.worst),
    runs('Best seeds', verdict.best),
  );
}

function rankingCard(variation, place) {
  const {expectations} = found.variations[variation];
  const held = expectations.filter(each => each.held).length;
  return el(
    '.card',
    el(
      'h3',
      compared && `${place + 1}. `,
      labelOf(variation),
      el('span.dim', ` · ${held} of ${expectations.length} hold`),
    ),
    expectations.map(verdictRows),
  );
}
