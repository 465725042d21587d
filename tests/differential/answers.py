"""What each checker says of a model, and how two answers differ."""

import json
import re
import shlex
import subprocess
from dataclasses import dataclass
from pathlib import Path

TLC_VERDICTS = {
    r"Assumption .* is false": "assumption",
    r"Error: Invariant .* is violated": "invariant",
    r"Error: Action property .* is violated": "action",
    r"Error: Deadlock reached": "deadlock",
    r"Error: Temporal propert.* violated|Error: Property .* by the initial state": "temporal",
    r"The first argument of Assert evaluated to FALSE": "assert",
    r"Error: |\*\*\* Errors": "error",
    r"No error has been found": "ok",
}


@dataclass(frozen=True)
class Answer:
    verdict: str
    distinct: int = 0
    generated: int = 0
    depth: int = 0
    trace_length: int = 0
    message: str = ""


def run_tlc(command: str, folder: Path, timeout: float) -> str:
    words = [*shlex.split(command), "-workers", "1", "-noGenerateSpecTE", "Spec"]
    done = subprocess.run(words, cwd=folder, capture_output=True, text=True, timeout=timeout)
    return done.stdout + done.stderr


def read_tlc(output: str) -> Answer:
    """The first complaint decides. Raises ValueError if `output` has no verdict."""

    def last_number(pattern: str) -> int:
        return int(["0", *re.findall(pattern, output, re.MULTILINE)][-1].replace(",", ""))

    found = [
        (output.count("\n", 0, match.start()), rank, verdict, match.start())
        for rank, (pattern, verdict) in enumerate(TLC_VERDICTS.items())
        if (match := re.search(pattern, output))
    ]
    if not found:
        raise ValueError(f"TLC gave no verdict:\n{output[-1000:]}")
    _, _, verdict, start = min(found)
    if verdict == "error" and "first argument of Assert" in output:
        verdict = "assert"
    return Answer(
        verdict,
        distinct=last_number(r"([\d,]+) distinct states found"),
        generated=last_number(r"([\d,]+) states generated"),
        depth=last_number(r"state graph search is (\d+)"),
        trace_length=max(1, last_number(r"^State (\d+): ")),
        message=output[start : start + 300],
    )


def run_assay(program: Path, folder: Path, timeout: float) -> Answer:
    words = [str(program), "check", "Spec.tla", "--json", "--workers", "1"]
    try:
        done = subprocess.run(words, cwd=folder, capture_output=True, text=True, timeout=timeout)
    except subprocess.TimeoutExpired:
        return Answer("no answer in time")
    if done.returncode < 0:
        return Answer(f"signal {-done.returncode}", message=done.stderr)
    result = json.loads(done.stdout)
    counts = (result["distinct"], result["generated"], result["depth"], len(result["trace"]))
    return Answer(result["verdict"], *counts, message=result["message"])


def difference(tlc: Answer, assay: Answer) -> str | None:
    """Only what the order of search cannot change is compared, besides the verdict."""
    fields = ["verdict"]
    if tlc.verdict == "ok":
        fields += ["distinct", "generated", "depth"]
    elif tlc.verdict in ("invariant", "deadlock", "action"):
        fields += ["trace_length"]
    for field in fields:
        if getattr(tlc, field) != getattr(assay, field):
            return f"{field}: TLC {getattr(tlc, field)}, Assay {getattr(assay, field)}"
    return None
