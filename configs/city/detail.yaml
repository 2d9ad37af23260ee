# Level of detail. A game would move the camera; here it stands in the middle of the first hundred blocks.
plugins:
  tables:
    globals:
      camera: {x: 200, y: 200}
  agents:
    # Every tick within 300 m, and a second longer for each 300 m beyond that, up to 4 s.
    update_every: min(floor(distance(position, vec(camera.x, camera.y)) / 300), 4) * 1s
