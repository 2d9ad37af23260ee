// The search box: finds a row of any table by its name.

class Finder {
  static mostShown = 12;
  #named = Promise.resolve([]);

  constructor(app) {
    this.app = app;
    const [box, list] = [byId('find'), byId('found')];
    box.onfocus = () => (this.#named = this.#readNames());
    box.oninput = () => this.#search();
    box.onkeydown = async event => {
      if (!['Enter', 'ArrowDown'].includes(event.key)) return;
      event.preventDefault();
      await this.#search();
      list.querySelector('.link')?.[event.key === 'Enter' ? 'click' : 'focus']();
    };
    box.parentElement.addEventListener('focusout', ({relatedTarget}) => {
      if (!box.parentElement.contains(relatedTarget)) list.hidden = true;
    });
  }

  async #readNames() {
    const {run, source} = this.app;
    const onMap = table => run.views('dots').some(view => view.table === table);
    const tables = [...(run?.tables.keys() ?? [])].filter(table => run.column(table, 'name')?.type === 'symbol');
    const lists = tables
      .sort((a, b) => onMap(b) - onMap(a))
      .map(async table => {
        const {ids, columns} = await source.rows(table, ['name'], {limit: MapTab.mostDots}).catch(() => noRows);
        return ids.map((id, row) => ({table, id, name: columns.name[row]}));
      });
    return (await Promise.all(lists)).flat();
  }

  async #search() {
    const [box, list] = [byId('find'), byId('found')];
    const named = await this.#named;
    const sought = box.value.trim().toLowerCase();
    const isExact = row => row.name.toLowerCase() === sought;
    const matches = named
      .filter(row => row.name.toLowerCase().includes(sought))
      .sort((a, b) => isExact(b) - isExact(a));
    const line = ({table, id, name}) => {
      const onclick = () => {
        [box.value, list.hidden] = ['', true];
        box.blur();
        this.app.select({table, id});
      };
      return el('.link', {onclick}, name, el('span.dim', ` ${table}`));
    };
    fill(
      list,
      matches.length ? arrowList(matches.slice(0, Finder.mostShown).map(line)) : el('.dim', 'No row has that name.'),
    );
    list.hidden = !sought;
  }
}
