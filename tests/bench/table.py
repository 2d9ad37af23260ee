"""Runs tumult-bench and prints each TOPIC/tumult beside its peers, as the table in docs/performance.md."""

import json
import subprocess
import sys

NANOSECONDS = {"ns": 1, "us": 1e3, "ms": 1e6, "s": 1e9}


def duration(nanoseconds: float) -> str:
    unit, size = next(each for each in reversed(NANOSECONDS.items()) if nanoseconds >= each[1] or each[1] == 1)
    return f"{nanoseconds / size:.3g} {unit.replace('u', 'µ')}"


def measure(program: str, pattern: str) -> dict[str, float]:
    """The median of five short runs, taken in a shuffled order so that a noisy moment falls on all alike."""
    output = subprocess.check_output([
        program, f"--benchmark_filter={pattern}", "--benchmark_format=json", "--benchmark_min_time=0.1",
        "--benchmark_repetitions=5", "--benchmark_enable_random_interleaving=true"])
    runs = json.loads(output)["benchmarks"]
    for run in runs:
        if run.get("error_occurred"):
            sys.exit(f"{run['name']}: {run['error_message']}")
    return {run["run_name"].split("/iterations:")[0].removesuffix("/real_time").removesuffix("/manual_time"):
            run["real_time"] * NANOSECONDS[run["time_unit"]] for run in runs if run.get("aggregate_name") == "median"}


def main(program: str, pattern: str = ".") -> None:
    times = measure(program, pattern)
    print("| Benchmark | Tumult | Beside | Its time | Tumult takes |\n|---|---|---|---|---|")
    for name, ours in sorted(times.items()):
        topic, side, *size = name.split("/")
        if side != "tumult":
            continue
        label = "/".join([topic, *size])
        peers = {other.split("/")[1]: time for other, time in times.items()
                 if other != name and other.split("/")[0] == topic and other.split("/")[2:] == size}
        if not peers:
            print(f"| `{label}` | {duration(ours)} | | | |")
        for peer, theirs in sorted(peers.items()):
            ratio = f"{ours / theirs:.2f}×" if ours * 2 > theirs else f"1/{theirs / ours:,.1f}".removesuffix(".0")
            print(f"| `{label}` | {duration(ours)} | {peer} | {duration(theirs)} | {ratio} |")


if __name__ == "__main__":
    main(*sys.argv[1:])
