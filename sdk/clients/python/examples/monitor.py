"""Prints a running world's story as it happens, and changes nothing.

    tumult run station/combat --listen local://station --speed 60 &
    python3 monitor.py local://station
"""

import argparse
import itertools

from tumult_client import Client


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("endpoint")
    parser.add_argument("--lines", type=int, help="stop after this many")
    arguments = parser.parse_args()

    with Client(arguments.endpoint) as world, world.records() as records:
        description = world.describe()
        print("Tables:", ", ".join(f"{table['name']} ({table['rows']})" for table in description["tables"]))
        details = {view["topic"] for view in description["views"] if view["kind"] == "detail"}
        story = (each for each in records if "text" in each and each["topic"] not in details and "detail" not in each)
        for record in itertools.islice(story, arguments.lines):
            minutes, seconds = divmod(int(record["time"]), 60)
            print(f"{minutes:4}:{seconds:02}  {record['text']}", flush=True)


if __name__ == "__main__":
    main()
