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
  #stale = true;
  #wake = () => {};

  constructor(source) {
    this.source = source;
    this.transport = new Transport(this);
    addEventListener('resize', () => this.refresh());
    addEventListener('keydown', event => event.key === 'Escape' && this.select(null));
    // A click is lost if its element is replaced between the press and the release.
    addEventListener('pointerdown', event => (this.pressed = !event.target.closest('.stage, input, select')), true);
    for (const type of ['pointerup', 'pointercancel', 'blur'])
      addEventListener(type, () => (this.pressed = false), true);
  }

  clock(seconds) {
    return clock(seconds, this.run.description.tick < 1 ? 1 : 0);
  }

  refresh() {
    this.#stale = true;
    this.#wake();
  }

  select(selection) {
    this.selection = selection;
    byId('detail').scrollTop = 0;
    this.refresh();
  }

  selectRecord(record) {
    this.select({record, ...this.run.decisionBehind(record), origin: record});
    // A report goes to that moment on the charts, while the log keeps its place.
    if (this.tab instanceof TimelineTab) return;
    this.seek(record.time);
  }

  seek(time) {
    if (!this.source.live) this.source.time = clamp(time, this.source.start, this.source.end);
    this.refresh();
  }

  /** Makes the panes for a new run. The viewer stays on the same tab. */
  #build() {
    const run = (this.run = this.source.run);
    this.selection = null;
    for (const chart of this.tabs?.find(tab => tab.charts)?.charts.values() ?? []) chart.graph?.destroy();
    [this.inspector, this.rail, this.log] = [new Inspector(this), new Rail(this), new Log(this)];
    const kinds = [TimelineTab, MapTab].filter(Tab => Tab.kinds.some(kind => run.views(kind).length));
    if (run.views('dots').length && !run.views('series').length) kinds.reverse();
    this.tabs = [...kinds, TablesTab, ...(this.source.live ? [CommandsTab] : [])].map(Tab => new Tab(this));
    const panes = this.tabs.map(tab => tab.element);
    if (kinds.length > 1) this.tabs.splice(2, 0, new BothTab(this.tabs.slice(0, 2)));
    this.buttons = this.tabs.map(tab => el('button', {role: 'tab', onclick: () => this.#open(tab)}, tab.name));
    fill(
      document.querySelector('main'),
      this.rail.status,
      el('nav', {role: 'tablist'}, this.buttons),
      panes,
    );
    this.#open(this.tabs.find(tab => tab.name === this.tab?.name) ?? this.tabs[0]);
  }

  #open(chosen) {
    this.tab = chosen;
    this.tabs.forEach((tab, at) => {
      if (tab.element) tab.element.hidden = !partsOf(chosen).includes(tab);
      this.buttons[at].ariaSelected = tab === chosen;
    });
    this.refresh();
  }

  async #draw() {
    const {source} = this;
    if (source.run !== this.run) this.#build();
    this.transport.draw();
    if (!this.run || this.pressed) return;
    for (const button of document.querySelectorAll('button.control')) button.disabled = !source.mayControl;
    const version = `${source.version} ${this.run.changes}`;
    if (!this.#stale && version === this.version) return;
    [this.#stale, this.version] = [false, version];
    this.log.draw();
    // While the game is away, the panes that would have to ask it keep what they last showed.
    const away = source.live && !source.status.connected;
    if (!away) this.lastSeen = source.time;
    await this.rail.draw(away);
    if (!away || !this.selection?.table) await this.inspector.draw();
    for (const part of partsOf(this.tab)) if (!away || part instanceof TimelineTab) await part.draw();
  }

  async keepDrawing() {
    for (let last = performance.now(); ;) {
      const began = performance.now();
      this.transport.advance((began - last) / 1000);
      last = began;
      await this.source.update();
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

const recording = JSON.parse(byId('recording').textContent);
const app = new App(recording ? new Recorded(recording) : new Live());
app.keepDrawing();
