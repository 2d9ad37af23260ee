// The story so far: the records that have a `text`, newest first.

/** The last `count` records up to `time` that `wanted` accepts, newest first. */
function recent(records, time, count, wanted) {
  const found = [];
  for (let at = countUntil(records, time) - 1; at >= 0 && found.length < count; --at) {
    if (wanted(records[at])) found.push(records[at]);
  }
  return found;
}

function logEntry(app, record, buttons = []) {
  return el(
    '.entry.link',
    {title: record.topic, identity: `${record.time} ${record.text}`, onclick: () => app.selectRecord(record)},
    el('time', app.clock(record.time)),
    swatch(colourOf(record.topic.split('.')[0], 'topics')),
    el('p', prose(app.run.sentence(record))),
    buttons,
  );
}

class Log {
  /** Only this many of a topic's latest records offer its actions. */
  static actionable = 3;

  constructor(app) {
    this.app = app;
    this.filter = el('input', {
      type: 'search',
      placeholder: 'Filter',
      ariaLabel: 'Filter the log',
      oninput: () => this.draw(),
    });
    this.list = el('.scroll');
    fill(byId('journal'), el('.tools', el('h2', 'Log'), this.filter), this.list);
  }

  draw() {
    const {run, source} = this.app;
    const sought = this.filter.value.toLowerCase();
    const records = recent(run.story, source.time, 200, each =>
      `${each.topic} ${each.text}`.toLowerCase().includes(sought),
    );
    redraw(this.list, [records.length, records[0], records.at(-1), sought, source.mayControl], () => {
      if (!records.length) return el('.empty', sought ? 'Nothing matches.' : 'Nothing has happened yet.');
      return arrowList(records.map(record => logEntry(this.app, record, this.buttons(record))));
    });
  }

  buttons(record) {
    const {run, source} = this.app;
    if (!source.mayControl || !run.records(record.topic).slice(-Log.actionable).includes(record)) return [];
    // A later record of the same family about the same `id`, as an event's start after its warning, settles it.
    const family = `${record.topic.split('.')[0]}.`;
    const later = run.story.slice(run.story.lastIndexOf(record) + 1);
    if (record.id != null && later.some(each => each.id === record.id && each.topic.startsWith(family))) return [];
    return run
      .views('action')
      .filter(view => view.topic === record.topic)
      .map(view => {
        const params = run.commands.get(view.command).params.map(({name}) => [name, own(record, name)]);
        const onclick = event => {
          event.stopPropagation();
          perform(this.app, view.name, view.command, {...Object.fromEntries(params), ...view.with});
        };
        return el('button.control', {onclick}, view.name);
      });
  }
}
