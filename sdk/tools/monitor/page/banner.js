// What must not be missed, above the tabs: a prompt that waits for an answer, and the verdict at the end.

class Banner {
  element = el('.banner', {role: 'status'});
  #lastPrompt = null;
  #pausedForPrompt = false;

  constructor(app) {
    this.app = app;
  }

  async draw(outcomes) {
    const {run, source} = this.app;
    const [verdict] = run.views('verdict');
    if (verdict && source.ending && source.time >= source.end) {
      return redraw(this.element, [source.ending, outcomes], () => this.#verdict(verdict, source.ending, outcomes));
    }
    const views = source.live && !source.away ? run.views('prompt') : [];
    const answers = await Promise.all(views.map(view => source.ask(view)));
    const at = answers.findIndex(answer => answer?.choices?.length);
    redraw(this.element, [answers[at], source.mayControl], () => at >= 0 && this.#prompt(views[at], answers[at]));
    if (source.mayControl) await this.#holdTime(JSON.stringify(answers[at]) ?? null);
  }

  /** Pauses the game for a new prompt, and lets it go on once there is none. */
  async #holdTime(prompt) {
    const {source, transport} = this.app;
    const fresh = prompt && !this.#lastPrompt;
    this.#lastPrompt = prompt;
    if (fresh && source.status.paced && !source.status.paused) {
      this.#pausedForPrompt = true;
      await transport.send('time.pause');
    } else if (!prompt && this.#pausedForPrompt) {
      this.#pausedForPrompt = false;
      if (source.status.paused) await transport.send('time.resume');
    }
  }

  #prompt(view, {text, choices}) {
    const button = ({label, note, command, with: params}) =>
      el(
        'button.control',
        {disabled: !this.app.source.mayControl, onclick: () => perform(this.app, label, command, params)},
        label,
        note && el('small.dim', note),
      );
    return el('.prompt', el('h1', view.name), text && el('p', text), el('.choices', choices.map(button)));
  }

  #verdict(view, ending, outcomes) {
    const result = ['won', 'lost'].find(key => [view[key]].flat().includes(ending));
    const shown = (view.outcomes ?? Object.keys(outcomes ?? {})).map(name => [name, own(outcomes, name)]);
    return el(
      `.verdict.${result ?? ''}`,
      el('h1', {won: 'You won', lost: 'You lost'}[result] ?? 'The game is over'),
      el('p', ending),
      el('.figures', shown.map(figure)),
    );
  }
}
