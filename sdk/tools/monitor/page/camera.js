// Turns the map's metres into pixels.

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
      ...extents.map(([low, high], axis) => Math.max(1, this.size[axis] - (axis ? 24 : 48)) / Math.max(high - low, 10)),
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
