"""Follows a tutorial: a block marked `title="FILE"` is written to that file, and each `sh` block is run.

As a program, it follows the given page in the current folder.
"""

import re
import subprocess
import sys
from pathlib import Path

BLOCK = re.compile(r'^```(\w+)(?: title="([^"]+)")?\n(.*?)^```$', re.MULTILINE | re.DOTALL)


def as_script(tutorial):
    lines = []
    for language, title, body in BLOCK.findall(tutorial):
        if title:
            lines.append(f"cat > '{title}' <<'END_OF_FILE'\n{body}END_OF_FILE")
        elif language == "sh":
            lines.append(body)
    return "\n".join(lines)


def promised_lines(tutorial):
    """What its `text` blocks say that the commands print."""
    shown = [body for language, title, body in BLOCK.findall(tutorial) if language == "text" and not title]
    return [line.strip() for line in "".join(shown).splitlines()]


if __name__ == "__main__":
    page = Path(sys.argv[1]).read_text()
    done = subprocess.run(["bash", "-euo", "pipefail", "-c", as_script(page)], stdout=subprocess.PIPE, text=True)
    print(done.stdout, end="")
    missing = [line for line in promised_lines(page) if line not in done.stdout]
    sys.exit(done.returncode or (f"It did not print {missing}" if missing else 0))
