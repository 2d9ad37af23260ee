description: Nobody comes. The guards patrol, eat and doze, and after the shift each goes where their traits take them.
include: [../../configs/compound/compound.yaml]
duration: 20min
plugins:
  tables:
    rules:
      shift_ends: {table: agents, if: time >= 15min, do: on_shift = false}
