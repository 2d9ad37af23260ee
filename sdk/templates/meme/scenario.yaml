description: A profile learns in your way.
tick: 1s
duration: 5s
plugins:
  my_plugin: {settles_at: 4}
  memes:
    profiles: [player]
    things:
      cannon: {fire: 4, stealth: -2}
timeline:
  - {at: 1s, do: memes.choose, with: {profile: player, choice: cannon}}
  - {at: 2s, do: memes.choose, with: {profile: player, choice: cannon}}
