// The map tab: layers, the dots of each table, and the selected row's shapes.

class Camera {
  scale = 1;
  centre = [0, 0];
  size = [1, 1];
  /** Until the viewer pans or zooms, the camera frames everything. */
  moved = false;

  toScreen([x, y]) {
    return [(x - this.centre[0]) * this.scale + this.size[0] / 2, (y - this.centre[1]) * this.scale + this.size[1] / 2];
  }

  frame(corners) {
    if (this.moved || !corners.length) return;
    const ends = axis =>
      corners.reduce(([low, high], at) => [Math.min(low, at[axis]), Math.max(high, at[axis])], [Infinity, -Infinity]);
    const extents = [ends(0), ends(1)];
    this.centre = extents.map(([low, high]) => (low + high) / 2);
    this.scale = Math.min(
      ...extents.map(([low, high], axis) => Math.max(1, this.size[axis] - 48) / Math.max(high - low, 10)),
    );
  }

  pan(dx, dy) {
    this.centre = [this.centre[0] - dx / this.scale, this.centre[1] - dy / this.scale];
    this.moved = true;
  }

  zoom(factor, x, y) {
    const [dx, dy] = [x - this.size[0] / 2, y - this.size[1] / 2];
    this.pan(-dx, -dy);
    this.scale = clamp(this.scale * factor, 1e-3, 400);
    this.pan(dx, dy);
  }
}

/** Colours for a column's cells, and a legend of `[label, colour]`: a ramp for amounts, else a hue for each value. */
function colouring(view, column, cells) {
  if (!cells) return {of: () => colourOf(view.table, 'dots'), legend: [[view.name, colourOf(view.table, 'dots')]]};
  if (column.lanes === 1 && column.type.startsWith('f')) {
    const [low, high] = cells.reduce(([least, most], each) => [Math.min(least, each), Math.max(most, each)], [0, 0]);
    const ramp = ['#5b8fd9', '#4fd1c5', '#c3d86a', '#f0b454', '#f47174'];
    const of = value => ramp[Math.min(ramp.length - 1, Math.floor(((value - low) / (high - low || 1)) * ramp.length))];
    return {of, legend: ramp.map((colour, at) => [`${show(low + ((high - low) * at) / ramp.length)}+`, colour])};
  }
  const counts = new Map();
  const keyOf = column.lanes > 1 ? show : value => value;
  for (const each of cells) counts.set(keyOf(each), (counts.get(keyOf(each)) ?? 0) + 1);
  const colours = new Map([...counts.keys()].map(key => [key, colourOf(show(key), view.table)]));
  const legend = [...counts].slice(0, 12).map(([key, count]) => [`${show(key)} ${count}`, colours.get(key)]);
  return {of: value => colours.get(keyOf(value)), legend};
}

class MapTab {
  static kinds = ['grid', 'dots'];
  static mostDots = 200000;
  /** Past this many in sight, dots lose their labels; past `mostRound`, their shape too. */
  static mostLabels = 40;
  static mostRound = 3000;
  name = 'Map';
  camera = new Camera();
  layers = [];
  crowds = [];
  layersAsked = -Infinity;

  constructor(app) {
    this.app = app;
    const columns = app.run.views('dots').flatMap(view => app.run.tables.get(view.table).columns);
    const names = new Set(columns.filter(column => column.lanes === 1).map(column => column.name));
    this.colourBy = el(
      'select',
      {onchange: () => app.refresh(), ariaLabel: 'Colour by'},
      option('', 'Usual colours'),
      [...names].map(name => option(name, `Colour by ${name}`)),
    );
    const fit = el('button', {onclick: () => this.move(() => (this.camera.moved = false))}, 'Fit');
    this.hint = el('span.dim', 'Drag to pan · scroll to zoom · click to inspect');
    this.canvas = el('canvas', {
      onwheel: event => {
        event.preventDefault();
        this.move(() => this.camera.zoom(Math.exp(-event.deltaY / 500), event.offsetX, event.offsetY));
      },
      onpointerdown: () => (this.dragged = 0),
      onpointermove: event =>
        this.move(() => {
          this.hovered = this.dotAt(event);
          if (event.buttons && (this.dragged += Math.hypot(event.movementX, event.movementY)) > 4) {
            this.camera.pan(event.movementX, event.movementY);
          }
        }),
      onclick: event => this.dragged <= 4 && app.select(this.dotAt(event)),
    });
    this.legend = el('.legend');
    this.element = el('.tab', el('.tools', this.colourBy, fit, this.hint), el('.stage', this.canvas), this.legend);
  }

  move(change) {
    change();
    this.paint();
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
    if (!source.live || source.status.paused || performance.now() - this.layersAsked > 1000) {
      this.layersAsked = performance.now();
      const answers = await Promise.all(run.views('grid').map(view => source.ask(view.command)));
      this.layers = answers.filter(Boolean).map((answer, at) => ({
        answer,
        picture: this.layers[at]?.answer === answer ? this.layers[at].picture : pictureOf(answer),
      }));
    }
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
    return {view, ids, total, positions, tints, names, facings, shown, colours: colouring(view, has(colour), tints)};
  }

  paint() {
    const {canvas, camera} = this;
    camera.size = [canvas.clientWidth, canvas.clientHeight];
    [canvas.width, canvas.height] = camera.size.map(length => length * devicePixelRatio);
    const pen = canvas.getContext('2d');
    pen.scale(devicePixelRatio, devicePixelRatio);
    const corners = this.layers.flatMap(({answer, picture}) => cornersOf(answer, picture));
    camera.frame(corners.length ? corners : this.crowds.flatMap(crowd => crowd.positions));
    const labels = new Labels();
    for (const {answer, picture} of this.layers) {
      if (picture) drawPicture(pen, camera, answer, picture);
      for (const shape of answer.shapes ?? []) drawShape(pen, camera, labels, 'place', shape);
    }
    for (const shape of this.app.inspector.shapes) drawShape(pen, camera, labels, 'inspected', shape);
    for (const crowd of this.crowds) this.paintCrowd(pen, labels, crowd);
    labels.draw(pen, camera.size);
  }

  paintCrowd(pen, labels, {view, ids, positions, tints, names, facings, shown, colours}) {
    const {camera} = this;
    const inSight = [];
    positions.forEach((position, row) => {
      const [x, y] = camera.toScreen(position);
      if (x > -20 && y > -20 && x < camera.size[0] + 20 && y < camera.size[1] + 20) inSight.push([x, y, row]);
    });
    const radius = clamp(
      camera.scale * 0.36,
      inSight.length > MapTab.mostRound ? 1 : inSight.length > 300 ? 2.5 : 4.5,
      9,
    );
    const circle = (x, y, size) => {
      pen.beginPath();
      pen.arc(x, y, size, 0, 2 * Math.PI);
    };
    let ink;
    for (const [x, y, row] of inSight) {
      pen.globalAlpha = (shown && !shown[row] ? 0.3 : 1) * (view.fixture ? 0.45 : 1);
      // Setting a colour parses it, which would be most of the work in a crowd.
      if (ink !== colours.of(tints?.[row])) pen.fillStyle = ink = colours.of(tints?.[row]);
      if (view.fixture || inSight.length > MapTab.mostRound) {
        pen.fillRect(x - radius, y - radius, 2 * radius, 2 * radius);
        continue;
      }
      const [dx, dy] = facings?.[row] ?? [0, 0];
      circle(x, y, radius);
      if (dx || dy) {
        // A drop whose tip is the way that it faces.
        pen.beginPath();
        pen.arc(x, y, radius, Math.atan2(dy, dx) + 0.9, Math.atan2(dy, dx) - 0.9);
        pen.lineTo(x + dx * radius * 1.6, y + dy * radius * 1.6);
        pen.closePath();
      }
      Object.assign(pen, {strokeStyle: theme.get('page'), lineWidth: 2}).stroke();
      pen.fill();
    }
    pen.globalAlpha = 1;
    for (const [x, y, row] of inSight) {
      const marked = [this.app.selection, this.hovered].some(
        each => each?.table === view.table && each.id === ids[row],
      );
      if (marked) {
        circle(x, y, radius + 4);
        Object.assign(pen, {strokeStyle: theme.get('text'), lineWidth: 1.5}).stroke();
      }
      if (!names?.[row] || !(marked || inSight.length <= MapTab.mostLabels)) continue;
      labels.add(
        marked ? 'selected' : 'dot',
        show(names[row]),
        x,
        y + radius + (marked ? 13 : 9),
        theme.get('text') + (marked ? '' : 'b0'),
      );
    }
  }
}
