# A security guard: what he stands to gain or lose by each response to each stimulus. A quiet round scores about 6.
# The trees need the places Mess, Town, Home, Bar and Depot, a door Gate, and a route for each guard's `beat`.
include: [../senses/stimuli.yaml, people.yaml]
plugins:
  movement: {}
  trees: {files: [guard.xml]}
  tables:
    globals:
      site: {alarms: 0, alarm_until: 0}
    tables:
      agents: {columns: {archetype: symbol, beat: name of route, on_shift: true, health: 100, fled: false, has_pass: false}}
  utility:
    behaviours:
      Guard:
        activities:
          Patrol: {if: on_shift, gains: {financial: 4, respect: 2}, pays: false}
          Eat: {gains: {food: 60}}
          Doze: {gains: {sleep: 40, respect: -3}}
          # After the shift, the careful go home, the bold go drinking and the greedy take a second job.
          GoHome: {if: not on_shift, gains: {safety: 6, respect: 8, sleep: 10}}
          GoDrinking: {if: not on_shift, gains: {excitement: 7, sex: 2, financial: -2}}
          Moonlight: {if: not on_shift, gains: {financial: 13, sleep: -10}}
        responses:
          Intruder:
            Fight: {if: visible, gains: {respect: 28, financial: 14, excitement: 8, safety: -8}, again: 0s}
            RaiseAlarm: &alarm
              if: age < 10 and time >= site.alarm_until
              gains: {respect: 24, financial: 8, safety: 8}
            Investigate: {if: not visible, gains: {respect: 14, excitement: 10, safety: -6}, again: 5s}
          Body:
            Shout: {gains: {respect: 25, safety: 15}}
            RaiseAlarm: *alarm
            Flee: {if: visible, gains: {safety: 35, respect: -10, financial: -10}}
          Gunshot:
            Ignore: {gains: {sleep: 10, safety: 3}}
            Watch: {if: age < 5, gains: {excitement: 6, safety: 4}}
            Investigate: &look_into
              if: age < 15
              gains: {respect: 14, excitement: 10, safety: -10, sleep: -10}
              scale: curve(distance, 50, 1, 300, 0.2)
            RaiseAlarm: *alarm
            TakeCover: &duck {if: age < 5, gains: {safety: 18, respect: -3}, scale: "curve(distance, 10, 1, 100, 0.3)"}
            Flee: {if: age < 5, gains: {safety: "curve(distance, 10, 40, 100, 15)", respect: -15, financial: -15}}
          Explosion:
            Investigate: *look_into
            RaiseAlarm: *alarm
            TakeCover: *duck
            Flee: {if: age < 5, gains: {safety: "curve(distance, 10, 60, 100, 25)", respect: -15, financial: -15}}
          CarCrash: {Investigate: *look_into, RaiseAlarm: *alarm, TakeCover: *duck}
          GunAimed: &threatened
            TakeCover: {if: age < 5, gains: {safety: 30, respect: -3}}
            Flee: {if: age < 5, gains: {safety: 65, respect: -15, financial: -15}}
          NearMiss: *threatened
          Ricochet: {Watch: &glance {if: age < 5, gains: {excitement: 6, safety: 6}}, TakeCover: *duck}
          Grunt: &faint
            Ignore: {gains: {sleep: 30, safety: 4}}
            Watch: *glance
            Investigate: {if: age < 10, gains: {excitement: 7, respect: 4, sleep: -10}}
          Footfall: *faint
          LightsOut: *faint
          Siren:
            Investigate: {if: age < 10, gains: {respect: 16, financial: 8, safety: -8}}
            TakeCover: *duck
          BodyFound: {Investigate: *look_into, TakeCover: *duck}
          Bribe:
            Ignore: {gains: {respect: 15}}
            AcceptBribe: {gains: {financial: amount / 10, respect: -20, safety: -10}}
            RaiseAlarm: {gains: {respect: 20, safety: -6}}
          Flirt:
            Ignore: {gains: {respect: 5, financial: 5}}
            BeDistracted: {gains: {sex: 18, excitement: 6, respect: -6}, scale: "curve(distance, 10, 1, 40, 0.5)"}
