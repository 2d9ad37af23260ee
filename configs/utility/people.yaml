# The seven things that people want, how they decay and feed into each other, and the traits that colour them.
# Each is a need: 0 is content and 100 is desperate. Rates are points a second.
plugins:
  needs:
    needs:
      safety: {rate: "excitement < 10 ? 0.2 : -0.15", help: Fear. Too much excitement feeds it}
      food: {rate: "excitement < 10 ? 0.12 : 0.06", help: Hunger. Excitement burns more}
      sleep: {rate: "awake ? 0.05 + (food < 20 ? 0.05 : 0) + (excitement < 10 ? 0.05 : 0) : -0.3", help: Tiredness. A meal adds to it}
      financial: {rate: 0.02, initial: 50, help: The want of money}
      respect: {rate: 0.02, initial: 50, help: The want of standing}
      excitement: {rate: 0.08, initial: 40, help: Boredom}
      sex: {rate: 0.02, initial: 30, help: The want of company}
  senses:
    sleepiness: ramp(sleep, 40, 100)
  utility:
    traits:
      bravery: {mean: 0.5, spread: 0.2}
      intelligence: {mean: 0.5, spread: 0.2}
      greed: {mean: 0.5, spread: 0.2}
    worth:
      safety: (0.5 + safety / 100) * curve(bravery, 0, 3, 0.5, 1, 1, 0.3)
      food: curve(food, 50, 0, 70, 0.15, 100, 0.8)
      sleep: curve(sleep, 30, 0, 75, 0.25, 100, 0.8)
      financial: (0.5 + financial / 100) * (0.4 + 1.2 * greed)
      respect: (0.5 + respect / 100) * (0.5 + intelligence)
      excitement: (0.3 + excitement / 60) * (0.5 + bravery)
      sex: 0.2 + sex / 60
