# What no shipped scenario has at a round number of minutes: rocks in flight, an edited meme and a meme plugin.
include: tumult:scenarios/station/combat.yaml
plugins:
  variety: {}
  memes: {things: {cannon: {fire: 4, noise: 1}}, profiles: [ann]}
timeline:
  - {at: 10s, do: memes.choose, with: {profile: ann, choice: cannon}}
  - {at: 20s, do: memes.edit, with: {profile: ann, thing: cannon, meme: noise, value: 2}}
  - {at: 30s, do: director.force, with: {event: MeteorSwarm}}
