// The source of a live page: a game, reached through `tumult monitor`. Recorded has the same members.

class Live {
  live = true;
  run = null;
  status = {time: 0};
  /** The moment of the past that is shown, or null for the present. */
  #viewed = null;
  #cursor = {};
  /** Counts attachments and loads, so that an answer from before one can be passed over. */
  #starts = 0;
  /** The texts of symbols that were read lately. */
  #texts = new Map();

  get time() {
    return this.#viewed ?? this.end;
  }
  /** The earliest moment that the game can go back to. */
  get start() {
    return (this.away ? null : this.status.history_from) ?? this.end;
  }
  get end() {
    return this.status.time;
  }
  get away() {
    return !this.status.connected;
  }
  get lookingBack() {
    return this.#viewed != null;
  }
  /** Why the run is over, if it is. */
  get ending() {
    return this.status.closed?.ended ?? this.status.ended;
  }
  get mayControl() {
    return Boolean(!this.away && this.status.control && !this.status.ended && !this.lookingBack);
  }
  /** Differs whenever the world may. */
  get version() {
    return `${this.time} ${this.lookingBack || this.status.changes} ${this.away} ${this.mayControl} ${this.ending}`;
  }

  seek(time) {
    const moment = Math.max(time, this.start);
    this.#viewed = moment < this.end - 1e-7 ? moment : null;
  }

  async #post(path, body, signal) {
    const response = await fetch(path, {
      method: 'POST',
      headers: {'X-Tumult-Token': location.hash.slice(1)},
      body: JSON.stringify(body),
      signal,
    });
    if (!response.ok) throw new Error(await response.text());
    return response;
  }

  async update() {
    let feed;
    try {
      feed = parseJson(await (await this.#post('feed', this.#cursor, AbortSignal.timeout(1500))).text());
    } catch (error) {
      const problem = error.name === 'Error' ? error.message : 'tumult monitor does not answer.';
      this.status = {...this.status, connected: false, problem};
      return;
    }
    if (feed.describe) [this.run, this.#viewed] = [new Run(feed.describe), null];
    this.#cursor = {run: feed.run, next: feed.next};
    const {connected, missed, endpoint, recording} = feed;
    this.status = {time: 0, ...feed.status, connected, missed, endpoint, recording};
    const load = feed.records.findLast(record => record.topic === 'link.loaded');
    for (const record of feed.records) {
      if (record.topic === 'link.loaded') this.run.rewind(record.time);
      else this.run.add(record);
    }
    if (load) this.#resumeBands(load.time);
    else if (feed.describe) this.#resumeBands(Math.max(this.start, Math.min(feed.records[0]?.time ?? 0, this.end)));
    const closed = this.run?.records('link.closed')[0];
    if (closed) Object.assign(this.status, {closed, time: closed.time});
    if (this.lookingBack) this.seek(this.#viewed);
  }

  /** Asks which bands were under way at `from`. A game that keeps no past can only say which are now. */
  async #resumeBands(from) {
    const start = ++this.#starts;
    for (const {view, table, columns} of this.run.bandColumns()) {
      const read = time => this.rows(table, columns, {}, time).catch(() => null);
      const past = await read(from);
      const rows = past ?? (await read(null));
      if (rows && start === this.#starts) this.run.resumeBands(view, from, rows, past ? from : Infinity);
    }
  }

  /** The result and the raw frames of a command. The body is frames, each after its 32-bit length. */
  async #exchange(method, params, time = this.#viewed) {
    const past = {method: 'history.call', params: {time, method, params}};
    const call = time != null && !method.startsWith('time.') ? past : {method, params};
    const body = await (await this.#post('call', call)).arrayBuffer();
    const frames = [];
    for (let at = 0; at < body.byteLength; at += 4 + frames.at(-1).byteLength) {
      frames.push(body.slice(at + 4, at + 4 + new DataView(body).getUint32(at, true)));
    }
    const reply = parseJson(new TextDecoder().decode(frames.shift()));
    if (reply.error) throw new Error(reply.error.message);
    return [reply.result, frames];
  }

  async send(method, params = {}) {
    return (await this.#exchange(method, params))[0];
  }

  /** A view's answer, or null if there is none, as for a row that has gone. If only the present has one, it says so. */
  ask(view, id) {
    return this.send(view.command, {...view.with, id}).catch(({message}) =>
      message.endsWith('only for the present') ? {text: `Not known: ${message}.`} : null,
    );
  }

  async rows(table, names, range = {}, time = this.#viewed) {
    const columns = names.map(name => `${table}.${name}`);
    const params = {columns: [`${table}.#id`, ...columns], ...range};
    const [header, frames] = await this.#exchange('snapshot.read', params, time);
    const [ids, ...cells] = await Promise.all(header.columns.map((column, at) => this.#decode(column, frames[at])));
    const entries = cells.map((each, at) => [header.columns[at + 1].name, each]);
    return {ids, columns: Object.fromEntries(entries), total: header.columns[0].total};
  }

  async #decode({type, lanes, rows, meaning}, frame) {
    const Cells = {
      u8: Uint8Array,
      u16: Uint16Array,
      u32: Uint32Array,
      u64: BigUint64Array,
      i32: Int32Array,
      i64: BigInt64Array,
      f32: Float32Array,
      f64: Float64Array,
    }[type];
    const raw = new Cells(frame);
    const texts = meaning === 'symbol' && (await this.#textsOf(raw));
    const number = /^[ui]64$/.test(type) ? exactNumber : Number;
    const convert = {symbol: symbol => (symbol ? texts.get(symbol) : ''), bool: Boolean}[meaning] ?? number;
    const cells = Array.from(raw, convert);
    if (lanes === 1) return cells;
    return Array.from({length: rows}, (_, row) => cells.slice(row * lanes, (row + 1) * lanes));
  }

  /** A map that has the text of each of these symbols. A full one is replaced, not emptied, as others may hold it. */
  async #textsOf(symbols) {
    if (this.#texts.size > 2 * MapTab.mostDots) this.#texts = new Map();
    const known = this.#texts;
    const unknown = [...new Set(symbols)].filter(symbol => symbol && !known.has(symbol));
    for (let at = 0; at < unknown.length; at += 10000) {
      const some = unknown.slice(at, at + 10000);
      const texts = await this.send('snapshot.texts', {symbols: some.map(String)});
      some.forEach((symbol, index) => known.set(symbol, texts[index]));
    }
    return known;
  }
}
