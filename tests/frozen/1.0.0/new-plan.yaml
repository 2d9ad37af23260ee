# A person whose plan was changed in play.
include: tumult:scenarios/town/town.yaml
timeline:
  - {at: 10s, do: schedule.plan, with: {person: John, plan: [{at: Tavern, from: 6am, to: 11pm, do: drink}]}}
