// The map tab: layers, the dots of each table, and the selected row's shapes.

class MapTab {
  static kinds = ['grid', 'dots'];
  static mostDots = 200000;
  name = 'Map';
  camera = new Camera();
  layers = [];
  crowds = [];
  layersAsked = -Infinity;

  constructor(app) {
    this.app = app;
    const columns = app.run.views('dots').flatMap(view => app.run.tables.get(view.table).columns);
    const names = new Set(columns.filter(column => column.lanes === 1 && !column.private).map(column => column.name));
    this.colourBy = el(
      'select',
      {onchange: () => app.refresh(), ariaLabel: 'Colour by'},
      option('', 'Usual colours'),
      [...names].map(name => option(name, `Colour by ${name}`)),
    );
    const fit = el('button', {onclick: () => this.move(() => (this.camera.moved = false))}, 'Fit');
    this.hint = el('span.dim', 'Drag to pan · scroll to zoom · click to inspect');
    this.canvas = el('canvas', {
      tabIndex: 0,
      ariaLabel: 'The map. Arrow keys pan, and + and - zoom.',
      onkeydown: event => this.onKey(event),
      onwheel: event => {
        event.preventDefault();
        this.move(() => this.camera.zoom(Math.exp(-event.deltaY / 500), event.offsetX, event.offsetY));
      },
      onpointerdown: () => (this.dragged = 0),
      onpointermove: event =>
        this.move(() => {
          this.hovered = this.dotAt(event);
          if (event.buttons && (this.dragged += Math.hypot(event.movementX, event.movementY)) > 4) {
            this.pan(event.movementX, event.movementY);
          }
        }),
      onclick: event => this.dragged <= 4 && app.select(this.dotAt(event)),
    });
    this.legend = el('.legend');
    this.storey = el('select', {
      ariaLabel: 'Storey',
      hidden: true,
      onchange: () => {
        this.layersAsked = -Infinity;
        app.refresh();
      },
    });
    this.element = el(
      '.tab',
      el('.tools', this.colourBy, this.storey, fit, this.hint),
      el('.stage', this.canvas),
      this.legend,
    );
  }

  move(change) {
    change();
    this.paint();
  }

  /** Moving the map by hand ends following. */
  pan(dx, dy) {
    this.camera.pan(dx, dy);
    if (this.app.following) this.app.follow(false);
  }

  onKey(event) {
    const step = own({ArrowLeft: [60, 0], ArrowRight: [-60, 0], ArrowUp: [0, 60], ArrowDown: [0, -60]}, event.key);
    const factor = own({'+': 1.4, '=': 1.4, '-': 1 / 1.4}, event.key);
    if ((!step && !factor) || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    this.move(() =>
      step ? this.pan(...step) : this.camera.zoom(factor, ...this.camera.size.map(length => length / 2)),
    );
  }

  /** The dot of the selected row. A row that has none, such as a person, is stood for by the dot of the same name. */
  get selectedDot() {
    const {selection, run} = this.app;
    if (!selection?.table || this.crowds.some(crowd => crowd.view.table === selection.table)) return selection;
    const name = run.names.get(`${selection.table} ${selection.id}`);
    const crowd = name && this.crowds.find(each => each.names?.includes(name));
    return crowd ? {table: crowd.view.table, id: crowd.ids[crowd.names.indexOf(name)]} : null;
  }

  /** Once the viewer has zoomed, the row that is followed stays in the middle. */
  centreOnFollowed() {
    const selection = this.selectedDot;
    if (!selection || !this.app.following || !this.camera.moved) return;
    const crowd = this.crowds.find(each => each.view.table === selection.table);
    const position = crowd?.positions[crowd.ids.indexOf(selection.id)];
    if (position) this.camera.centre = position.slice(0, 2);
  }

  dotAt({offsetX, offsetY}) {
    let [nearest, reach] = [null, 14];
    for (const {view, ids, positions} of this.crowds) {
      positions.forEach((position, row) => {
        const [x, y] = this.camera.toScreen(position);
        const distance = Math.hypot(x - offsetX, y - offsetY);
        if (distance <= reach) [nearest, reach] = [{table: view.table, id: ids[row]}, distance];
      });
    }
    return nearest;
  }

  async draw() {
    const {run, source} = this.app;
    if (source.away) return this.paint();
    if (this.app.transport.replaying || source.status.paused || performance.now() - this.layersAsked > 1000) {
      this.layersAsked = performance.now();
      const answers = await Promise.all(run.views('grid').map(view => this.askLayer(view)));
      this.layers = answers.filter(Boolean).map((answer, at) => ({
        answer,
        picture: this.layers[at]?.answer === answer ? this.layers[at].picture : pictureOf(answer),
      }));
    }
    this.drawStoreys();
    // Fixtures lie under characters.
    const views = run.views('dots').sort((a, b) => Boolean(b.fixture) - Boolean(a.fixture));
    this.crowds = await Promise.all(views.map(view => this.crowdOf(view)));
    const legend = [
      ...this.crowds
        .filter(crowd => crowd.ids.length)
        .flatMap(({view, colours}) => colours.legend.map(entry => [...entry, !view.fixture])),
      ...new Map(this.layers.flatMap(({answer}) => legendOf(answer))),
    ];
    const cut = this.crowds
      .filter(crowd => crowd.ids.length < crowd.total)
      .map(crowd => `${crowd.view.name}: the first ${crowd.ids.length} of ${crowd.total}`);
    redraw(this.legend, [legend, cut], () => [
      legend.map(([label, colour, round]) => el(round ? 'span.round' : 'span', swatch(colour), label)),
      cut.map(text => el('span.dim', text)),
    ]);
    this.paint();
  }

  askLayer(view) {
    const {run, source} = this.app;
    const hasStoreys = run.commands.get(view.command).params.some(({name}) => name === 'storey');
    // A report holds only the answer to the view's own question.
    const chosen = hasStoreys && source.live && this.storey.value !== '';
    return source.ask(chosen ? {...view, with: {...view.with, storey: Number(this.storey.value)}} : view);
  }

  drawStoreys() {
    const {storeys = [], storey, heights} = this.layers.find(({answer}) => answer.storeys)?.answer ?? {};
    this.heights = heights;
    this.storey.hidden = storeys.length < 2 || !this.app.source.live;
    redraw(this.storey, storeys, () =>
      storeys.map((height, at) => Object.assign(option(at, `Storey at ${show(height)} m`), {selected: at === storey})),
    );
  }

  /** Puts a crowd's ground coordinates first, and fades those who are on another storey. */
  seenFromAbove(crowd) {
    if (this.app.run.views('dots').some(view => view.up === 'y')) {
      const swapped = lanes => (lanes.length === 3 ? [lanes[0], lanes[2], lanes[1]] : lanes);
      [crowd.positions, crowd.facings] = [crowd.positions.map(swapped), crowd.facings?.map(swapped)];
    }
    if (this.heights) {
      const onStorey = ([, , height]) => !(height < this.heights[0] || height >= this.heights[1]);
      crowd.shown = crowd.positions.map((position, row) => onStorey(position) && (crowd.shown?.[row] ?? true));
    }
    return crowd;
  }

  async crowdOf(view) {
    const {run, source} = this.app;
    const has = name => run.column(view.table, name);
    const colour = has(this.colourBy.value) ? this.colourBy.value : view.colour;
    const wanted = [...new Set([view.position, colour, view.label, view.facing, view.shown].filter(has))];
    const {ids, columns, total} = await source.rows(view.table, wanted, {limit: MapTab.mostDots});
    const [positions = [], tints, names, facings, shown] = [
      view.position,
      colour,
      view.label,
      view.facing,
      view.shown,
    ].map(name => own(columns, name));
    const crowd = this.seenFromAbove({view, ids, total, positions, tints, names, facings, shown});
    return {...crowd, colours: colouring(view, has(colour), tints, crowd.shown)};
  }

  paint() {
    const {canvas, camera} = this;
    camera.size = [canvas.clientWidth, canvas.clientHeight];
    [canvas.width, canvas.height] = camera.size.map(length => length * devicePixelRatio);
    const pen = canvas.getContext('2d');
    pen.scale(devicePixelRatio, devicePixelRatio);
    const corners = this.layers.flatMap(({answer, picture}) => cornersOf(answer, picture));
    camera.frame(corners.length ? corners : this.crowds.flatMap(crowd => crowd.positions));
    this.centreOnFollowed();
    const labels = new Labels();
    for (const {answer, picture} of this.layers) {
      if (picture) drawPicture(pen, camera, answer, picture);
      for (const shape of answer.shapes ?? []) drawShape(pen, camera, labels, 'place', shape);
    }
    for (const shape of this.app.inspector.shapes) drawShape(pen, camera, labels, 'inspected', shape);
    for (const crowd of this.crowds) paintCrowd(pen, camera, labels, [this.selectedDot, this.hovered], crowd);
    labels.draw(pen, camera.size);
  }
}
