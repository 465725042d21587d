"""Plays TLC or Apalache: records its arguments, then acts out the script in engine.json."""

import json
import sys
from pathlib import Path

words = sys.argv[1:]
Path("arguments.json").write_text(json.dumps(words))
script = json.loads(Path("engine.json").read_text())
if script["trace"] is not None:
    if "-dumpTrace" in words:
        target = Path(words[words.index("-dumpTrace") + 2])
    else:
        (folder,) = (word.split("=", 1)[1] for word in words if word.startswith("--run-dir="))
        target = Path(folder, "violation.itf.json")
    target.parent.mkdir(exist_ok=True)
    target.write_text(json.dumps(script["trace"]))
print(script["output"])
sys.exit(script["status"])
