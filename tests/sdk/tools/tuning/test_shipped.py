"""Every shipped scenario does what it says under `expect`."""

import re
import subprocess
import sys

from running import PROGRAM, ROOT

scenarios = sorted(path for path in ROOT.glob("scenarios/*/*.yaml") if re.search("^expect:", path.read_text(), re.M))
sys.exit(subprocess.run([PROGRAM, "test", *scenarios]).returncode)
