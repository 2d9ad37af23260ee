# Level of detail. A game would move the camera; here it stands in the middle of the first hundred blocks.
plugins:
  tables:
    globals:
      camera: {position: [200, 200, 0]}
  agents:
    update_every: "distance(position, camera.position) < 300 ? 0s : distance(position, camera.position) < 600 ? 500ms : 2s"
