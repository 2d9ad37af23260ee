// Ties the panes to a source, and keeps them up to date.

/** The timeline and the map, one over the other. It has no element of its own: its two parts share the room. */
class BothTab {
  name = 'Both';

  constructor(parts) {
    this.parts = parts;
  }
}

const partsOf = tab => tab.parts ?? [tab];

class App {
  run = null;
  /** A row `{table, id}`, a decision `{view, record}`, a plain `{record}`, or null. */
  selection = null;
  /** Whether the map keeps the selected row in sight. */
  following = false;
  showsPrivate = false;
  #stale = true;
  #wake = () => {};
  #lastActive = 0;

  constructor(source) {
    this.source = source;
    this.transport = new Transport(this);
    addEventListener('resize', () => this.refresh());
    this.finder = new Finder(this);
    listenToKeys(this);
    // A click is lost if its element is replaced between the press and the release.
    addEventListener('pointerdown', event => (this.pressed = !event.target.closest('.stage, input, select')), true);
    for (const type of ['pointerup', 'pointercancel', 'blur'])
      addEventListener(type, () => (this.pressed = false), true);
  }

  /** The time since the start. Beside a calendar it has units, so that it is not taken for a time of day. */
  clock(seconds, decimals = this.run.description.tick < 1 ? 1 : 0) {
    const text = clock(seconds, decimals);
    if (this.run.description.game_rate == null) return text;
    const units = seconds + 1e-7 < 3600 ? ['m', 's'] : ['h', 'm', 's'];
    return text
      .split(':')
      .map((part, at) => part + units[at])
      .join('\u00a0');
  }

  /** A plugin's private columns are shown only when asked for. */
  shows(column) {
    return this.showsPrivate || !column.private;
  }

  refresh() {
    this.#stale = true;
    this.#wake();
  }

  select(selection) {
    this.selection = selection;
    this.following = Boolean(selection?.table);
    byId('detail').scrollTop = 0;
    this.refresh();
  }

  follow(wanted) {
    this.following = wanted && Boolean(this.selection?.table);
    this.refresh();
  }

  selectRecord(record) {
    const {source} = this;
    this.select({record, ...this.run.decisionBehind(record), origin: record});
    // A game that is under way stays in the present, where it can be given orders.
    if (!source.live || source.lookingBack || source.status.ended) this.seek(record.time);
  }

  seek(time) {
    this.source.seek(time);
    this.transport.draw();
    this.refresh();
  }

  /** A view's records, of the director or other group that the timeline shows. */
  recordsOf(view) {
    return this.timeline?.recordsOf(view) ?? this.run.records(view.topic);
  }

  /** Makes the panes for a new run. The viewer stays on the same tab. */
  #build() {
    const run = (this.run = this.source.run);
    this.selection = null;
    for (const chart of this.timeline?.charts.values() ?? []) chart.graph?.destroy();
    [this.inspector, this.rail, this.log] = [new Inspector(this), new Rail(this), new Log(this)];
    this.banner = new Banner(this);
    fill(byId('until').lastElementChild, pauseWhenForm(this));
    const kinds = [TimelineTab, MapTab].filter(Tab => Tab.kinds.some(kind => run.views(kind).length));
    if (run.views('dots').length && (!run.views('series').length || run.views('prompt').length)) kinds.reverse();
    this.tabs = [...kinds, TablesTab, ...(this.source.live ? [CommandsTab] : [])].map(Tab => new Tab(this));
    this.timeline = this.tabs.find(tab => tab instanceof TimelineTab);
    const panes = this.tabs.map(tab => tab.element);
    if (kinds.length > 1) this.tabs.splice(2, 0, new BothTab(this.tabs.slice(0, 2)));
    this.buttons = this.tabs.map(tab => el('button', {role: 'tab', onclick: () => this.#open(tab)}, tab.name));
    fill(
      document.querySelector('main'),
      this.banner.element,
      this.rail.status,
      el('nav', {role: 'tablist'}, this.buttons),
      panes,
    );
    this.#open(this.tabs.find(tab => tab.name === this.tab?.name) ?? this.tabs[0]);
  }

  #open(chosen) {
    this.tab = chosen;
    document.querySelector('main').classList.toggle('both', Boolean(chosen.parts));
    this.tabs.forEach((tab, at) => {
      if (tab.element) tab.element.hidden = !partsOf(chosen).includes(tab);
      this.buttons[at].ariaSelected = tab === chosen;
    });
    this.refresh();
  }

  async #draw() {
    const {source} = this;
    if (source.run !== this.run) this.#build();
    if (!this.run || this.pressed) return;
    const version = `${source.version} ${this.run.changes}`;
    if (!this.#stale && version === this.version) return;
    [this.#stale, this.version, this.#lastActive] = [false, version, performance.now()];
    this.timeline?.findGroups();
    this.log.draw();
    // While the game is away, the panes that would have to ask it keep what they last showed.
    const {away, time} = source;
    await this.banner.draw(await this.rail.draw());
    await this.inspector.draw();
    for (const part of partsOf(this.tab)) await part.draw();
    if (!source.away) await offerRows(this);
    if (!away && !source.away) this.lastSeen = time;
  }

  /** The header has a loop of its own, so that a pane that waits for a stalled game cannot hold the truth back. */
  async keepUpdating() {
    for (let last = performance.now(); ;) {
      await this.source.update();
      const now = performance.now();
      this.transport.advance((now - last) / 1000);
      last = now;
      if (this.source.run === this.run) this.transport.draw();
      drawHeader(this);
      for (const button of document.querySelectorAll('button.control')) button.disabled = !this.source.mayControl;
      // A page on which nothing has changed for a second asks less often.
      const idle = now - this.#lastActive > 1000 && !this.transport.playing;
      await new Promise(wake => setTimeout(wake, idle ? 250 : this.source.live ? 80 : 30));
    }
  }

  async keepDrawing() {
    for (;;) {
      const began = performance.now();
      try {
        if (!document.hidden) await this.#draw();
      } catch (error) {
        console.error(error);
        this.#stale = this.source.live;
      }
      // Resting twice as long as the work took keeps a large world from being slowed by its monitor.
      const rest = Math.max(this.source.live ? 100 : 30, 2 * (performance.now() - began));
      await new Promise(wake => setTimeout((this.#wake = wake), rest));
    }
  }
}

const recording = parseJson(byId('recording').textContent);
const app = new App(recording ? new Recorded(recording) : new Live());
app.keepUpdating();
app.keepDrawing();
