// The form that has the game pause itself, on a condition or on a record.

function pauseWhenForm(app) {
  const {run, transport} = app;
  const submit = params => async event => {
    event.preventDefault();
    if ((await transport.send('time.pause_when', params())) !== undefined) byId('until').open = false;
  };
  const condition = el('input', {placeholder: 'any(agents, hunger > 90)', ariaLabel: 'Condition', required: true});
  const topics = run.description.topics.map(({name}) => name).sort();
  const topic = el(
    'select',
    {ariaLabel: 'Topic'},
    option('', 'Any record'),
    topics.map(name => option(name)),
  );
  const contains = el('input', {placeholder: 'that mentions…', ariaLabel: 'Mentions'});
  const onCondition = () => ({
    query: 'expressions.evaluate',
    with: {expression: condition.value},
    label: condition.value,
  });
  const onRecord = () => ({
    topic: topic.value,
    contains: contains.value,
    label: [topic.value || 'a record', contains.value && `mentions ${contains.value}`].filter(Boolean).join(' '),
  });
  return [
    run.commands.has('expressions.evaluate') &&
      el(
        'form',
        {onsubmit: submit(onCondition)},
        el('h2', 'A condition holds'),
        condition,
        el('button.control', 'Set'),
      ),
    el(
      'form',
      {onsubmit: submit(onRecord)},
      el('h2', 'A record is published'),
      topic,
      contains,
      el('button.control', 'Set'),
    ),
    el('button.control', {onclick: submit(() => ({}))}, 'Never'),
  ];
}
