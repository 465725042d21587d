#!/usr/bin/env python3
"""Compares `assay check` with the TLC command in $TLC on generated models.

The model of each seed stays in FOLDER/SEED with TLC's output, which is used again for as long as
the model is the same. Exits with 1 if the two disagree on any model.
"""

import argparse
import os
import subprocess
import sys
from collections import Counter
from pathlib import Path

from answers import Answer, difference, read_tlc, run_assay, run_tlc
from specs import files_of, has_liveness

TLC_OUTPUT = "tlc.out"


def write_model(seed: int, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for name, text in files_of(seed).items():
        path = folder / name
        if not path.exists() or path.read_text() != text:
            (folder / TLC_OUTPUT).unlink(missing_ok=True)
            path.write_text(text)


def tlc_answer(folder: Path, timeout: float) -> Answer:
    kept = folder / TLC_OUTPUT
    if kept.exists():
        return read_tlc(kept.read_text())
    if "TLC" not in os.environ:
        raise ValueError(f"{kept} is missing; set TLC to the command that starts TLC")
    output = run_tlc(os.environ["TLC"], folder, timeout)
    answer = read_tlc(output)
    kept.write_text(output)
    return answer


def arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="where models and TLC's output are kept")
    parser.add_argument("--first", type=int, default=0, help="the first seed")
    parser.add_argument("--count", type=int, default=100)
    parser.add_argument("--assay", type=Path, default="build/assay")
    parser.add_argument("--timeout", type=float, default=120, help="seconds for one run")
    return parser.parse_args()


def main() -> int:
    options = arguments()
    seeds = range(options.first, options.first + options.count)
    agreed: Counter[str] = Counter()
    for seed in seeds:
        folder = options.folder / str(seed)
        write_model(seed, folder)
        try:
            tlc = tlc_answer(folder, options.timeout)
            assay = run_assay(options.assay.resolve(), folder, options.timeout)
        except (OSError, ValueError, subprocess.TimeoutExpired) as error:
            sys.exit(f"{folder}: {error}")
        if problem := difference(tlc, assay):
            print(f"{folder}: {problem}")
            for name, answer in (("TLC", tlc), ("Assay", assay)):
                if answer.verdict == "error":
                    print(f"  {name}: {' '.join(answer.message.split())[:240]}", flush=True)
        else:
            agreed[tlc.verdict] += 1
    verdicts = ", ".join(f"{count} {verdict}" for verdict, count in agreed.most_common())
    live = sum(map(has_liveness, seeds))
    print(f"{agreed.total()} of {len(seeds)} models agree ({verdicts}); {live} have liveness")
    return 0 if agreed.total() == len(seeds) else 1


if __name__ == "__main__":
    sys.exit(main())
