// What is known of one run: its description, and its records in order of time.

/** How many of `records` happened at or before `time`. */
function countUntil(records, time) {
  let [low, high] = [0, records.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (records[middle].time <= time) low = middle + 1;
    else high = middle;
  }
  return low;
}

const latest = (records, time) => records[countUntil(records, time) - 1];

function listIn(map, key) {
  if (!map.has(key)) map.set(key, []);
  return map.get(key);
}

/** Whether a scenario's own view shows what a plugin's does, and so takes its place. */
function replaces(mine, other) {
  if (mine.kind !== other.kind || mine.table !== other.table) return false;
  if (mine.kind === 'status') return mine.label === other.label;
  return mine.kind === 'action' && mine.command === other.command && mine.topic === other.topic && !mine.with;
}

class Run {
  /** Each list keeps this many records, so that a page can stay open all day. */
  static kept = 50000;

  constructor(description) {
    this.description = description;
    this.tables = new Map(description.tables.map(table => [table.name, table]));
    this.commands = new Map(description.commands.map(command => [command.name, command]));
    this.byTopic = new Map();
    this.story = [];
    /** The last name seen for each `${table} ${id}`, by which a row is known once it has gone. */
    this.names = new Map();
    this.changes = 0;
    const topics = new Set(description.topics.map(topic => topic.name));
    const exists = (name, known) => name == null || known.has(name);
    // Each plugin that moves a table's rows declares their dots, and a table has one set.
    const identity = ({plugin, setting, ...view}) =>
      JSON.stringify(view.kind === 'dots' ? [view.table, view.position] : view);
    const distinct = new Map(description.views.map(view => [identity(view), view]));
    const usable = [...distinct.values()].filter(
      view => exists(view.topic, topics) && exists(view.table, this.tables) && exists(view.command, this.commands),
    );
    const declared = usable.filter(view => view.setting);
    this.allViews = usable.filter(view => view.setting || !declared.some(mine => replaces(mine, view)));
    this.details = new Set(this.views('detail').map(view => view.topic));
  }

  views(kind) {
    return this.allViews.filter(view => view.kind === kind);
  }
  records(topic) {
    return listIn(this.byTopic, topic);
  }
  column(table, name) {
    return this.tables.get(table)?.columns.find(column => column.name === name);
  }

  /** A view's records, of one group if it has groups. */
  recordsOf(view, group) {
    const all = this.records(view.topic);
    return view.group && group != null ? all.filter(record => show(record[view.group]) === group) : all;
  }

  add(record) {
    this.append(this.records(record.topic), record);
    if (record.text && !record.detail && !this.details.has(record.topic)) this.append(this.story, record);
  }

  append(list, record) {
    list.push(record);
    if (list.length > Run.kept * 1.1) list.splice(0, list.length - Run.kept);
    ++this.changes;
  }

  /** Each `bands` view whose present label is in a column too, with that `table` and the `columns` to read. */
  bandColumns() {
    return this.views('bands').flatMap(view => {
      const {fields = []} = this.description.topics.find(topic => topic.name === view.topic);
      const typeOf = name => fields.find(field => field.name === name)?.type;
      const holdsIt = table =>
        typeOf(view.label) === `name of ${this.column(table, view.label)?.names}` &&
        (!view.group || (typeOf(view.group) === 'text' && this.column(table, 'name')));
      const table = [...this.tables.keys()].find(holdsIt);
      return table ? [{view, table, columns: view.group ? [view.label, 'name'] : [view.label]}] : [];
    });
  }

  /** Adds the bands that were under way at `from`, whose records came earlier. The rows are as they were at `seen`. */
  resumeBands(view, from, {ids, columns}, seen) {
    if (!view.group && ids.length !== 1) return;
    const records = this.records(view.topic);
    columns[view.label].forEach((label, row) => {
      const group = view.group ? columns.name[row] : null;
      const last = latest(this.recordsOf(view, group), seen);
      if (!label || last?.time >= from || last?.[view.label] === label) return;
      const record = {time: from, topic: view.topic, [view.label]: label, text: `${label} is already under way.`};
      if (view.group) record[view.group] = group;
      records.splice(countUntil(records, from), 0, record);
      ++this.changes;
    });
  }

  /** Forgets what happened from `time` on, as when a save is loaded. */
  rewind(time) {
    for (const list of [this.story, ...this.byTopic.values()]) list.length = countUntil(list, time - 1e-7);
    ++this.changes;
  }

  /** A record's own text, or else what its topic means, with those of its fields that a reader can make sense of. */
  sentence(record) {
    const {time, topic, text, ...fields} = record;
    if (text) return text;
    const help = this.description.topics.find(each => each.name === topic)?.help ?? topic;
    const named = Object.entries(fields).filter(([, value]) => typeof value === 'string' && value);
    return named.length ? `${help} (${named.map(([name, value]) => `${words(name)}: ${value}`).join(', ')})` : help;
  }

  /** The decision that a record is, or that chose what it names: `{view, record}`, or undefined. */
  decisionBehind(record) {
    if (record.forced) return undefined;
    const marks = this.views('marks').filter(view => view.topic === record.topic);
    for (const view of this.views('decisions')) {
      if (view.topic === record.topic) return {view, record};
      for (const mark of marks) {
        const sameGroup = mark.group && view.group ? show(record[mark.group]) : null;
        const label = record[mark.label];
        const marked = this.recordsOf(mark, sameGroup);
        // A decision from before the previous such mark led to that one.
        const since = marked.findLast(each => each.time < record.time && each[mark.label] === label)?.time ?? -1;
        const cause = this.recordsOf(view, sameGroup).findLast(
          each => each.time <= record.time && each.chosen === label,
        );
        if (cause?.time > since) return {view, record: cause};
      }
    }
  }
}

/** Some rows of a table: `ids`, a list of cells for each of `columns`, and the table's `total` number of rows. */
const noRows = Object.freeze({ids: [], columns: {}, total: 0});
