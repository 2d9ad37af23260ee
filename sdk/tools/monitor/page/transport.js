// The header: the run's name and state, its clock, and the controls of time.

class Transport {
  /** Times real time. Zero is as fast as the game can go. */
  static speeds = [0.25, 1, 2, 5, 10, 30, 60, 120, 600, 3600];
  playing = false;

  constructor(app) {
    this.app = app;
    const {source} = app;
    byId('play').onclick = () => this.toggle();
    byId('step').onclick = () => this.step();
    byId('speed').onchange = ({target}) =>
      source.live ? this.send('time.speed', {speed: Number(target.value)}) : (this.speed = Number(target.value));
    addEventListener('keydown', event => {
      if (event.target.closest('input:not([type=range]), select, button')) return;
      const button = {' ': 'play', '.': 'step'}[event.key];
      if (!button) return;
      event.preventDefault();
      byId(button).click();
    });
    if (source.live) return;
    // A replay takes about a minute.
    this.speed =
      Transport.speeds.find(speed => speed >= Math.max(1, (source.end - source.start) / 90)) ?? Transport.speeds.at(-1);
    Object.assign(byId('scrubber'), {
      hidden: false,
      min: source.start,
      max: source.end,
      oninput: ({target}) => app.seek(Number(target.value)),
    });
  }

  send(command, params = {}) {
    return perform(this.app, null, command, params);
  }

  toggle() {
    const {source} = this.app;
    if (source.live) return this.send(source.status.paused ? 'time.resume' : 'time.pause');
    this.playing = !this.playing;
    this.app.seek(this.playing && source.time >= source.end ? source.start : source.time);
  }

  async step() {
    const {source, run} = this.app;
    if (!source.live) return this.app.seek(source.time + run.description.tick);
    if (!source.status.paused) await this.send('time.pause');
    await this.send('step', {ticks: 1, topics: []});
  }

  /** Moves a replay on by that much real time. */
  advance(seconds) {
    const {source} = this.app;
    if (!this.playing) return;
    source.time = Math.min(source.end, source.time + seconds * this.speed);
    this.playing = source.time < source.end;
  }

  draw() {
    const {source, run} = this.app;
    const {status} = source;
    const name = (status.scenario ?? '')
      .split(/[\\/]/)
      .slice(-2)
      .join('/')
      .replace(/\.(ya?ml|json)$/, '');
    document.title = name ? `${name} · Tumult` : 'Tumult';
    redraw(byId('title'), name, () => name);
    const [state, colour] = this.state();
    redraw(byId('state'), state, () => [swatch(colourOf(colour)), state]);
    const notices = this.notices().filter(Boolean).join(' · ');
    redraw(byId('notice'), notices, () => notices);
    fill(byId('clock'), run && this.app.clock(source.time));
    byId('scrubber').value = source.time;

    const running = source.live ? !status.paused : this.playing;
    redraw(byId('play'), running, () => (running ? 'Pause' : 'Play'));
    const speed = source.live ? (status.speed ?? 1) : this.speed;
    const speeds = [...new Set([...Transport.speeds, speed || 1])].sort((a, b) => a - b);
    redraw(byId('speed'), speed, () =>
      [...speeds, ...(source.live ? [0] : [])].map(each =>
        Object.assign(option(each, each ? `${each}×` : 'Flat out'), {selected: each === speed}),
      ),
    );
    const locked = source.live && (!source.mayControl || Boolean(status.ended));
    byId('step').disabled = locked;
    byId('play').disabled = byId('speed').disabled = locked || (source.live && !status.paced);
  }

  state() {
    const {live, status} = this.app.source;
    if (!live) return ['Report', 'blue'];
    if (status.closed) return ['Finished', 'blue'];
    if (!status.connected) return ['Waiting for the game', 'red'];
    if (status.ended) return ['Ended', 'blue'];
    return status.paced && status.paused ? ['Paused', 'amber'] : ['Live', 'green'];
  }

  notices() {
    const {live, status} = this.app.source;
    if (live) {
      if (!status.connected)
        return [
          status.problem ?? `Nothing answers at ${status.endpoint}`,
          this.app.lastSeen != null && `State as last seen, at ${this.app.clock(this.app.lastSeen)}`,
        ];
      return [
        status.ended,
        !status.control && 'Read-only: the game has no --control',
        status.missed > 0 && `${status.missed} or more records missed`,
      ];
    }
    return [
      status.failure,
      status.seed != null && `Seed ${status.seed}`,
      !status.finished && 'The recording was cut short',
      status.thinned.length > 0 && `Thinned out: ${status.thinned.join(', ')}`,
    ];
  }
}
