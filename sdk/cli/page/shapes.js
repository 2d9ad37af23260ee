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

const legendColour = entry => colourOf(entry.colour ?? entry.label, 'map');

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

function drawLabel(pen, text, x, y, colour, align = 'center') {
  Object.assign(pen, {
    font: '11px Inter, system-ui, sans-serif',
    textAlign: align,
    textBaseline: 'middle',
    lineJoin: 'round',
  });
  Object.assign(pen, {strokeStyle: `${theme.get('page')}c0`, lineWidth: 3}).strokeText(text, x, y);
  Object.assign(pen, {fillStyle: colour}).fillText(text, x, y);
}

function drawShape(pen, camera, {shape, at, size, radius, facing, angle, points, label, colour}) {
  const ink = colourOf(colour ?? 'grey', 'map');
  const [x, y] = camera.toScreen(at ?? points?.[0] ?? [0, 0]);
  const path = new Path2D();
  if (shape === 'box') path.rect(x, y, size[0] * camera.scale, size[1] * camera.scale);
  if (shape === 'circle') path.arc(x, y, radius * camera.scale, 0, 2 * Math.PI);
  if (shape === 'point') path.roundRect(x - 3, y - 3, 6, 6, 1);
  if (shape === 'line') for (const point of points) path.lineTo(...camera.toScreen(point));
  if (shape === 'cone') {
    const [middle, half] = [Math.atan2(facing[1], facing[0]), (angle * Math.PI) / 360];
    path.moveTo(x, y);
    path.arc(x, y, radius * camera.scale, middle - half, middle + half);
    path.closePath();
  }
  if (shape !== 'line') Object.assign(pen, {fillStyle: ink + (shape === 'point' ? 'c0' : '1a')}).fill(path);
  Object.assign(pen, {
    strokeStyle: ink + (shape === 'line' ? 'c0' : '60'),
    lineWidth: shape === 'line' ? 1.5 : 1,
  }).stroke(path);
  if (!label) return;
  if (shape !== 'box') drawLabel(pen, label, x, y - 11, ink);
  else if (size[0] * camera.scale > 30) drawLabel(pen, label, x + 5, y + 10, theme.get('dim'), 'left');
}
