"""A tiny game, a village beset by wolves, that a director steers. The game measures; Tumult says what to start.

    tumult drive village.yaml --listen local://village --control &
    python3 game.py local://village
"""

import argparse
import random
from dataclasses import dataclass

from tumult_client import Client


@dataclass
class Village:
    wolves: int = 0
    wounded: int = 0

    def live(self, dice: random.Random) -> None:
        """Half a minute: wolves bite and are driven off, and the wounded mend."""
        self.wounded += sum(dice.random() < 0.15 for _ in range(self.wolves))
        self.wolves -= sum(dice.random() < 0.08 for _ in range(self.wolves))
        self.wounded -= sum(dice.random() < 0.1 for _ in range(self.wounded))

    def start(self, event: str) -> None:
        match event:
            case "LoneWolf":
                self.wolves += 1
            case "WolfPack":
                self.wolves += 5
            case "Hunters":
                self.wolves = max(0, self.wolves - 4)
            case "Healer":
                self.wounded = max(0, self.wounded - 5)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("endpoint")
    village, dice = Village(), random.Random(1)

    with Client(parser.parse_args().endpoint) as director:
        for _ in range(120):
            village.live(dice)
            director.call("director.measure", chaos={"Wolves": village.wolves, "Wounded": village.wounded})
            for record in director.step("30s", topics=["event.start", "story.beat"]):
                if record["topic"] == "story.beat":
                    print(f"{record['beat']}, with {village.wolves} wolves and {village.wounded} wounded")
                else:
                    village.start(record["event"])
                    print(f"  {record['event']}")


if __name__ == "__main__":
    main()
