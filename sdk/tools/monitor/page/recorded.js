// The source of a report: a recording's lines, seen at a time that the viewer moves. Live has the same members.

const questionOf = (view, id) => JSON.stringify([view.command, view.with, id]);

class Recorded {
  live = false;
  mayControl = false;
  away = false;
  lookingBack = false;
  #tables = new Map();
  #answers = new Map();
  /** The bands that wait for a first sample of their column, since the start or a load at `from`. */
  #unsampled = [];

  constructor({lines, thinned}) {
    const [header, ...records] = lines;
    this.run = new Run(header.describe);
    this.status = {scenario: header.scenario, seed: header.seed, thinned, finished: false};
    this.start = header.describe.time;
    this.end = this.start;
    this.#awaitBands(this.start);
    for (const record of records) this.#take(record);
    this.time = this.end;
  }

  #take(record) {
    if (record.topic === 'recording.load') this.#rewind(record.time);
    this.end = record.time;
    if (record.topic === 'recording.end') Object.assign(this.status, {...record, finished: true});
    else if (record.topic !== 'recording.sample') this.run.add(record);
    else if (record.table) this.#takeSample(record);
    else listIn(this.#answers, questionOf(record, record.id)).push(record);
  }

  #takeSample({time, table, answer}) {
    listIn(this.#tables, table).push({time, ...answer});
    const isSampled = band => band.table === table && band.columns.every(name => own(answer?.columns, name));
    for (const {view, from} of this.#unsampled.filter(isSampled)) this.run.resumeBands(view, from, answer, time);
    this.#unsampled = this.#unsampled.filter(band => !isSampled(band));
  }

  #awaitBands(from) {
    this.#unsampled = this.run.bandColumns().map(band => ({...band, from}));
  }

  /** After a save was loaded, the report shows the history that stood. */
  #rewind(time) {
    this.run.rewind(time);
    for (const list of [...this.#tables.values(), ...this.#answers.values()]) list.length = countUntil(list, time);
    this.start = Math.min(this.start, time);
    this.#awaitBands(time);
  }

  get version() {
    return this.time;
  }
  get ending() {
    return this.run.records('scenario.end').at(-1)?.text;
  }
  async update() {}

  seek(time) {
    this.time = clamp(time, this.start, this.end);
  }

  async ask(view, id) {
    if (view.command === 'outcomes') return this.status.outcomes;
    const sample = latest(this.#answers.get(questionOf(view, id)) ?? [], this.time);
    return sample?.answer ?? null;
  }

  async rows(table, names, {ids, offset = 0, limit = Infinity} = {}) {
    const samples = this.#tables.get(table) ?? [];
    const count = countUntil(samples, this.time);
    let at = count - 1;
    while (at >= 0 && !names.every(name => Object.hasOwn(samples[at].columns, name))) --at;
    if (at < 0) return noRows;
    const sample = samples[at];
    const rows = [...sample.ids.keys()]
      .filter(row => !ids || ids.includes(sample.ids[row]))
      .slice(offset, offset + limit);
    const pick = cells => rows.map(row => cells[row]);
    return {
      ids: pick(sample.ids),
      columns: Object.fromEntries(names.map(name => [name, pick(sample.columns[name])])),
      total: sample.rows,
      kept: sample.ids.length,
      time: sample.time,
    };
  }
}
