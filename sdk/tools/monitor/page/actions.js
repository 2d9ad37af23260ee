// Forms that send commands, built from the parameters that `describe` gives.

/** A choice among a table's rows, which `offerRows` keeps up to date. Where there are too many, one is typed. */
function rowInput(param, table) {
  const {name, help: title, required} = param;
  const box = el('input', {name, title, required, placeholder: 'a name, or #0', size: 6});
  const list = el('select', {name, title, required, hidden: true, disabled: true});
  const input = Object.assign(el('span.row', list, box), {name, table});
  input.offer = choices => {
    if (!box.hidden && box.value) return; // What has been typed is left alone.
    const {value} = list;
    redraw(list, choices, () => choices && [option('', '(choose)'), choices.map(([id, text]) => option(id, text))]);
    list.value = choices?.some(([id]) => String(id) === value) ? value : '';
    list.hidden = list.disabled = !choices;
    box.hidden = box.disabled = Boolean(choices);
  };
  input.read = () => {
    const {value} = list.hidden ? box : list;
    return /^[1-9]\d*$/.test(value) ? Number(value) : value || undefined;
  };
  return input;
}

/** Gives each choice of a row that is in sight the rows that its table has now. */
async function offerRows({run, source}) {
  const most = 200;
  const inputs = new Map();
  for (const input of document.querySelectorAll('form .row'))
    if (input.offsetParent && run.tables.has(input.table)) listIn(inputs, input.table).push(input);
  for (const [table, each] of inputs) {
    const rows = await source.rows(table, run.column(table, 'name') ? ['name'] : [], {limit: most});
    const choices = rows.ids.map((id, row) => [id, rows.columns.name?.[row] || showId(id)]);
    for (const input of each) input.offer(rows.total > most ? null : choices);
  }
}

/** A list as the page shows one, with commas between its items. */
function typedList({form}, text) {
  const items = text.split(',').map(item => item.trim());
  const ofNumbers = ['number', 'integer'].includes(form?.[0].of?.[0].kind);
  return ofNumbers ? items.map(typedNumber) : items;
}

/** What to type, for a parameter that has no default. */
function hintFor({type, required}) {
  const examples = {duration: '30s', 'calendar duration': '2h', 'list of number': '1, 2, 3', 'list of text': 'a, b'};
  const example = Object.entries(examples).find(([kind]) => type.startsWith(kind))?.[1];
  if (example) return `as ${example}`;
  return required ? (type.match(/^(number|integer|text|expression)/)?.[0] ?? '') : 'optional';
}

/** An input for a parameter, with `read()` giving its value, or undefined if it was left empty. */
function inputFor(param) {
  const kind = param.type.split(' ')[0];
  if (kind === 'row' && !param.type.includes(' or ')) return rowInput(param, param.type.slice('row of '.length));
  const hint = param.default == null ? hintFor(param) : show(param.default);
  const choices =
    kind === 'bool'
      ? ['true', 'false']
      : /^(one|name) of /.test(param.type) && param.choices?.length > 0 && param.choices;
  const input = choices
    ? el(
        'select',
        !param.required && option('', `(${hint})`),
        choices.map(name => option(name)),
      )
    : el('input', {placeholder: hint, required: param.required, size: 6});
  const plainText = !param.type.includes(' or ') && ['one', 'name', 'text', 'expression', 'duration'].includes(kind);
  input.read = () => {
    if (input.value === '') return undefined;
    if (plainText) return input.value;
    try {
      const value = parseJson(input.value);
      return kind === 'list' && !Array.isArray(value) && !isMap(value) ? [value] : value;
    } catch {
      // What is not JSON is a text, or a list; the game says if that is wrong.
      return kind === 'list' ? typedList(param, input.value) : input.value;
    }
  };
  return Object.assign(input, {name: param.name, title: param.help});
}

function toast(text, failed = false) {
  const box = Object.assign(fill(byId('toast'), prose(text)), {hidden: false});
  box.classList.toggle('bad', failed);
  clearTimeout(box.timer);
  box.timer = setTimeout(() => (box.hidden = true), failed ? 7000 : 2500 + 40 * text.length);
}

/** Sends a command and tells how it went. Gives its result, or undefined if it was refused. */
async function perform(app, name, command, params) {
  try {
    const result = await app.source.send(command, params);
    if (name) toast(result?.text ?? `${name}: done`);
    return result;
  } catch (error) {
    toast(error.message, true);
  } finally {
    app.refresh();
  }
}

/** The form of an `action` view. `fixed` adds to the view's own fixed parameters. */
function actionForm(app, view, fixed = {}, onResult = null) {
  const command = app.run.commands.get(view.command);
  const given = {...view.with, ...fixed};
  const params = command.params.filter(param => !Object.hasOwn(given, param.name));
  const inputs = params.map(inputFor);
  const submit = el(command.changes_state ? 'button.control' : 'button', {title: view.help ?? command.help}, view.name);
  submit.disabled = command.changes_state && !app.source.mayControl;
  const onsubmit = async event => {
    event.preventDefault();
    const typed = Object.fromEntries(inputs.map(input => [input.name, input.read()]));
    const result = await perform(app, !onResult && view.name, view.command, {...typed, ...given});
    if (result !== undefined) onResult?.(result);
  };
  // What has no default and may be left out is seldom wanted, so an action keeps it behind a button.
  const isExtra = param =>
    !onResult && !view.ask && !param.required && (show(param.default) === show(null) || param.type === 'bool');
  const labels = inputs.map((input, at) =>
    el(isExtra(params[at]) ? 'label.extra' : 'label', el('span', words(input.name)), input),
  );
  const toggle = () => {
    form.classList.toggle('open');
    app.refresh();
  };
  const more =
    params.some(isExtra) &&
    el('button.more', {type: 'button', title: 'More options', onclick: toggle}, '…');
  const form = el(onResult ? 'form.open' : 'form', {onsubmit}, labels, submit, more);
  if (!view.ask) return form;
  // An action that asks first shows its choices, and sends nothing until one is made.
  const check = () =>
    form.querySelector('input:enabled, select:enabled')?.setCustomValidity(
      inputs.some(input => input.read() !== undefined) ? '' : 'Choose something first.',
    );
  form.oninput = check;
  check();
  fill(submit, 'Send');
  return el('details.asks', {ontoggle: () => app.refresh()}, el('summary', view.name), form);
}

/** A section for each `group`. An action named after its command, as `ship.buy`, is `buy` in the group `ship`. */
function actionSections(app, views, fixedFor = () => ({})) {
  const groups = new Map();
  for (const view of views) {
    const [, prefix = 'Actions', name = view.name] =
      (view.name === view.command && view.name.match(/(.*)\.(.*)/)) || [];
    listIn(groups, view.group ?? prefix).push(actionForm(app, {...view, name: words(name)}, fixedFor(view)));
  }
  return [...groups].map(([name, forms]) => section(name, el('.actions', forms)));
}

/** The tab that offers every command of the plugins. */
class CommandsTab {
  name = 'Commands';

  constructor(app) {
    const isTheLinks = /^((snapshot|link|history|time)\.|state\.(save|load)$)/;
    const commands = [...app.run.commands.values()].filter(command => !isTheLinks.test(command.name));
    const cards = commands.map(command => {
      const output = el('pre');
      const view = {name: command.changes_state ? 'Send' : 'Ask', command: command.name};
      const form = actionForm(app, view, {}, result => fill(output, JSON.stringify(result, null, 1).slice(0, 20000)));
      return el('.card', el('h1', command.name), el('p.dim', prose(command.help)), form, output);
    });
    const oninput = ({target}) => {
      const sought = target.value.toLowerCase();
      commands.forEach(({name, help}, at) => (cards[at].hidden = !`${name} ${help}`.toLowerCase().includes(sought)));
      app.refresh();
    };
    const filter = el('input', {type: 'search', placeholder: 'Filter commands', ariaLabel: 'Filter commands', oninput});
    const advice = el('span.dim', 'Point at a field for what it means');
    this.element = el('.tab', el('.tools', filter, advice), el('.scroll.commands', cards));
  }

  draw() {}
}
