// Draws grids and shapes on the map. A `camera` turns metres into pixels: `scale`, and `toScreen([x, y])`.

/** A grid's cells as a picture with a pixel for each, which is quick to draw at any size. */
function pictureOf({rows, legend}) {
  if (!rows?.length) return null;
  const letters = rows.map(row => [...row]);
  const picture = el('canvas', {width: Math.max(1, ...letters.map(row => row.length)), height: rows.length});
  const pen = picture.getContext('2d');
  letters.forEach((row, y) => {
    for (let from = 0, to = 0; from < row.length; from = to) {
      while (row[to] === row[from]) ++to;
      const entry = own(legend, row[from]);
      if (entry) Object.assign(pen, {fillStyle: legendColour(entry)}).fillRect(from, y, to - from, 1);
    }
  });
  return picture;
}

/** Hues are dimmed in a grid, so that the dots on it stand out. */
const legendColour = ({colour, label}) =>
  colourOf(colour ?? label, 'map') + (['wall', 'floor'].includes(colour) ? '' : '66');

/** The entries of a layer's legend that its rows use. */
const legendOf = ({rows = [], legend = {}}) =>
  Object.entries(legend)
    .filter(([letter, {label}]) => label && rows.some(row => row.includes(letter)))
    .map(([, entry]) => [entry.label, legendColour(entry)]);

/** The corners of all that a layer covers. */
function cornersOf({origin = [0, 0], cell = 1, shapes = []}, picture) {
  const corners = shapes.flatMap(
    ({at, size, points}) => points ?? (size ? [at, [at[0] + size[0], at[1] + size[1]]] : [at]),
  );
  if (picture) corners.push(origin, [origin[0] + picture.width * cell, origin[1] + picture.height * cell]);
  return corners;
}

function drawPicture(pen, camera, {origin = [0, 0], cell = 1}, picture) {
  pen.imageSmoothingEnabled = cell * camera.scale < 1;
  pen.drawImage(
    picture,
    ...camera.toScreen(origin),
    picture.width * cell * camera.scale,
    picture.height * cell * camera.scale,
  );
}

/** Gathers the map's labels, and draws those that find room, the most wanted first. */
class Labels {
  static rank = {selected: 0, inspected: 1, area: 2, dot: 3, place: 4};
  #all = [];
  #taken = [];

  keepClear(x, y, radius) {
    this.#taken.push({left: x - radius, right: x + radius, y});
  }

  add(rank, text, x, y, colour, centred = true) {
    this.#all.push({rank: Labels.rank[rank], text, x, y, colour, centred});
  }

  draw(pen, [width, height]) {
    const [lineHeight, most] = [12, 300];
    Object.assign(pen, {font: '11px Inter, system-ui, sans-serif', textBaseline: 'middle', lineJoin: 'round'});
    Object.assign(pen, {strokeStyle: `${theme.get('page')}c0`, lineWidth: 3});
    const inSight = this.#all.filter(({x, y}) => x > -100 && y > 0 && x < width + 100 && y < height);
    const taken = this.#taken;
    for (const {text, x, y, colour, centred} of inSight.sort((a, b) => a.rank - b.rank).slice(0, most)) {
      const length = pen.measureText(text).width;
      const wanted = centred ? x - length / 2 : x;
      const left = x > 0 && x < width ? clamp(wanted, 2, width - length - 2) : wanted;
      if (taken.some(box => left < box.right + 3 && box.left < left + length + 3 && Math.abs(box.y - y) < lineHeight))
        continue;
      taken.push({left, right: left + length, y});
      pen.strokeText(text, left, y);
      Object.assign(pen, {fillStyle: colour}).fillText(text, left, y);
    }
  }
}

/** `rank` is that of its label; see Labels. */
function drawShape(pen, camera, labels, rank, {shape, at, size, radius, facing, angle, points, label, colour}) {
  const ink = colourOf(colour ?? 'grey', 'map');
  const [x, y] = camera.toScreen(at ?? points?.[0] ?? [0, 0]);
  const path = new Path2D();
  if (shape === 'box') path.rect(x, y, size[0] * camera.scale, size[1] * camera.scale);
  if (shape === 'circle') path.arc(x, y, radius * camera.scale, 0, 2 * Math.PI);
  if (shape === 'point') path.roundRect(x - 3, y - 3, 6, 6, 1);
  for (const point of points ?? []) path.lineTo(...camera.toScreen(point));
  if (points && shape !== 'line') path.closePath();
  if (shape === 'cone' && !points) {
    const [middle, half] = [Math.atan2(facing[1], facing[0]), (angle * Math.PI) / 360];
    path.moveTo(x, y);
    path.arc(x, y, radius * camera.scale, middle - half, middle + half);
    path.closePath();
  }
  const isGround = shape === 'polygon' && rank === 'place';
  const fillStyle = isGround
    ? legendColour({colour: colour ?? 'floor'})
    : ink + ({point: 'c0', box: '0d'}[shape] ?? '1a');
  if (shape !== 'line') Object.assign(pen, {fillStyle}).fill(path);
  Object.assign(pen, {
    strokeStyle: isGround ? theme.get('wall') : ink + (shape === 'line' ? 'c0' : '60'),
    lineWidth: shape === 'line' ? 1.5 : 1,
  }).stroke(path);
  if (!label) return;
  if (shape !== 'box') labels.add(rank, label, x, y - 11, ink);
  else if (size[0] * camera.scale > 30 && size[1] * camera.scale > 22)
    labels.add('area', label, x + 5, y + 10, theme.get('dim'), false);
}
