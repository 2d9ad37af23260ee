// The controls of time. They move the game while the page shows its present, and otherwise only what the page shows.

class Transport {
  /** Times real time. Zero is as fast as the game can go. */
  static speeds = [0.25, 1, 2, 5, 10, 30, 60, 120, 600, 3600];
  playing = false;
  #chosenSpeed = null;
  #range = '';

  constructor(app) {
    this.app = app;
    byId('play').onclick = () => this.toggle();
    byId('step').onclick = () => this.step();
    byId('now').onclick = () => app.seek(Infinity);
    byId('scrubber').oninput = ({target}) => app.seek(target.value === target.max ? Infinity : Number(target.value));
    byId('speed').onchange = ({target}) =>
      this.replaying
        ? (this.#chosenSpeed = Number(target.value))
        : this.send('time.speed', {speed: Number(target.value)});
  }

  /** Whether the controls leave the game alone. */
  get replaying() {
    const {source} = this.app;
    return !source.live || source.lookingBack || Boolean(source.status.ended);
  }

  /** Unless the viewer chooses, a replay takes about a minute. */
  get replaySpeed() {
    const {start, end} = this.app.source;
    return (
      this.#chosenSpeed ??
      Transport.speeds.find(speed => speed >= Math.max(1, (end - start) / 90)) ??
      Transport.speeds.at(-1)
    );
  }

  send(command, params = {}) {
    return perform(this.app, null, command, params);
  }

  toggle() {
    const {source} = this.app;
    if (!this.replaying) return this.send(source.status.paused ? 'time.resume' : 'time.pause');
    this.playing = !this.playing;
    this.app.seek(this.playing && source.time >= source.end ? source.start : source.time);
  }

  async step() {
    const {source, run} = this.app;
    if (this.replaying) return this.app.seek(source.time + run.description.tick);
    if (source.status.paced && !source.status.paused) await this.send('time.pause');
    await this.send('step', {ticks: 1, topics: []});
  }

  stepBack() {
    const {source, run} = this.app;
    if (run) this.app.seek(source.time - run.description.tick);
  }

  /** Moves a replay on by that much real time. */
  advance(seconds) {
    const {source} = this.app;
    if (!this.playing) return;
    this.app.seek(source.time + seconds * this.replaySpeed);
    this.playing = source.time < source.end;
  }

  draw() {
    const {source, run} = this.app;
    const {status} = source;
    const {replaying} = this;
    const time = run && this.app.clock(source.time);
    redraw(byId('clock'), time, () => time);
    const scrubber = byId('scrubber');
    const mayGoBack = Boolean(run) && source.start < source.end;
    scrubber.style.visibility = mayGoBack ? 'visible' : 'hidden';
    const range = `${source.start} ${source.end} ${source.time}`;
    // Setting these repaints the slider, which an idle page should not do.
    if (mayGoBack && range !== this.#range) {
      this.#range = range;
      Object.assign(scrubber, {min: source.start, max: source.end, step: run.description.tick});
      scrubber.value = source.time;
    }
    byId('now').hidden = !source.lookingBack || Boolean(status.recording);

    const running = replaying ? this.playing : !status.paused;
    redraw(byId('play'), running, () => (running ? 'Pause' : 'Play'));
    const speed = replaying ? this.replaySpeed : (status.speed ?? 1);
    const speeds = [...new Set([...Transport.speeds, speed || 1])].sort((a, b) => a - b);
    redraw(byId('speed'), [speed, replaying], () =>
      [...speeds, ...(replaying ? [] : [0])].map(each =>
        Object.assign(option(each, each ? `${each}×` : 'Flat out'), {selected: each === speed}),
      ),
    );
    const locked = replaying ? !mayGoBack : !source.mayControl;
    byId('step').disabled = locked;
    byId('play').disabled = byId('speed').disabled = locked || (!replaying && !status.paced);
    byId('until').hidden = !source.live || source.away || !status.paced || !status.control || Boolean(status.ended);
  }
}
