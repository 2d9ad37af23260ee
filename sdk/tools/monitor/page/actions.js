// Forms that send commands, built from the parameters that `describe` gives.

/** An input for a parameter, with `read()` giving its value, or undefined if it was left empty. */
function inputFor(param) {
  const kind = param.type.split(' ')[0];
  const hint =
    param.default == null ? (kind === 'duration' ? `${param.name}, as 30s` : param.name) : show(param.default);
  const choices =
    kind === 'bool'
      ? ['true', 'false']
      : /^(one|name|row) of /.test(param.type) && param.choices?.length > 0 && param.choices;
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
      return JSON.parse(input.value);
    } catch {
      // What is not JSON is a text, or a list of texts; the game says if that is wrong.
      return kind === 'list' ? input.value.split(',').map(item => item.trim()) : input.value;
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
  const more =
    params.some(isExtra) &&
    el('button.more', {type: 'button', title: 'More options', onclick: () => form.classList.toggle('open')}, '…');
  const form = el(onResult ? 'form.open' : 'form', {onsubmit}, labels, submit, more);
  if (!view.ask) return form;
  // An action that asks first shows its choices, and sends nothing until one is made.
  const check = () => inputs[0]?.setCustomValidity(inputs.some(input => input.value) ? '' : 'Choose something first.');
  form.oninput = check;
  check();
  fill(submit, 'Send');
  return el('details.asks', el('summary', view.name), form);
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
    this.element = el(
      '.tab',
      el(
        '.scroll.commands',
        commands.map(command => {
          const output = el('pre');
          const view = {name: command.changes_state ? 'Send' : 'Ask', command: command.name};
          const form = actionForm(app, view, {}, result =>
            fill(output, JSON.stringify(result, null, 1).slice(0, 20000)),
          );
          return el('.card', el('h1', command.name), el('p.dim', command.help), form, output);
        }),
      ),
    );
  }

  draw() {}
}
