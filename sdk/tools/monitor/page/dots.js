// Colours and draws the rows of one table on the map.

/** Colours for a column's cells, and a legend of `[label, colour]`: a ramp for amounts, else a hue for each value. */
function colouring(view, column, cells, shown) {
  if (!cells) return {of: () => colourOf(view.table, 'dots'), legend: [[view.name, colourOf(view.table, 'dots')]]};
  if (column.lanes === 1 && column.type.startsWith('f')) {
    const [low, high] = cells.reduce(([least, most], each) => [Math.min(least, each), Math.max(most, each)], [0, 0]);
    const ramp = ['#5b8fd9', '#4fd1c5', '#c3d86a', '#f0b454', '#f47174'];
    const of = value => ramp[Math.min(ramp.length - 1, Math.floor(((value - low) / (high - low || 1)) * ramp.length))];
    return {of, legend: ramp.map((colour, at) => [`${brief(low + ((high - low) * at) / ramp.length)}+`, colour])};
  }
  const counts = new Map();
  const keyOf = column.lanes > 1 ? show : value => value;
  // What is drawn faded, such as a corpse or a bed that is not there yet, is not counted.
  cells.forEach((each, row) =>
    counts.set(keyOf(each), (counts.get(keyOf(each)) ?? 0) + (shown && !shown[row] ? 0 : 1)),
  );
  const palette = view.fixture ? 'fixtures' : view.table;
  const colours = new Map([...counts.keys()].map(key => [key, colourOf(show(key), palette, view.fixture)]));
  const legend = [...counts]
    .filter(([, count]) => count > 0)
    .slice(0, 12)
    .map(([key, count]) => [`${count} × ${show(key)}`, colours.get(key)]);
  return {of: value => colours.get(keyOf(value)), legend};
}

/** `marked` are the `{table, id}` to ring. Labels keep clear of them. */
function paintCrowd(pen, camera, labels, marked, {view, ids, positions, tints, names, facings, shown, colours}) {
  // Past `mostLabels` in sight, dots lose their labels; past `mostRound`, their shape too.
  const [mostLabels, mostRound] = [40, 3000];
  const inSight = [];
  positions.forEach((position, row) => {
    const [x, y] = camera.toScreen(position);
    if (x > -20 && y > -20 && x < camera.size[0] + 20 && y < camera.size[1] + 20) inSight.push([x, y, row]);
  });
  const radius = clamp(camera.scale * 0.36, inSight.length > mostRound ? 1 : inSight.length > 300 ? 2.5 : 4.5, 9);
  const circle = (x, y, size) => {
    pen.beginPath();
    pen.arc(x, y, size, 0, 2 * Math.PI);
  };
  let ink;
  for (const [x, y, row] of inSight) {
    pen.globalAlpha = (shown && !shown[row] ? 0.3 : 1) * (view.fixture ? 0.45 : 1);
    // Setting a colour parses it, which would be most of the work in a crowd.
    if (ink !== colours.of(tints?.[row])) pen.fillStyle = ink = colours.of(tints?.[row]);
    if (view.fixture || inSight.length > mostRound) {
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
    const ringed = marked.some(each => each?.table === view.table && each.id === ids[row]);
    if (ringed) {
      labels.keepClear(x, y, radius + 4);
      circle(x, y, radius + 4);
      Object.assign(pen, {strokeStyle: theme.get('text'), lineWidth: 1.5}).stroke();
    }
    if (!names?.[row] || !(ringed || inSight.length <= mostLabels)) continue;
    labels.add(
      ringed ? 'selected' : 'dot',
      show(names[row]),
      x,
      y + radius + (ringed ? 13 : 9),
      theme.get('text') + (ringed ? '' : 'b0'),
    );
  }
}
