"""The comparison itself, with a stand-in for TLC. ASSAY names the program."""

import os
import subprocess
import sys
from pathlib import Path

from answers import Answer, difference, read_tlc, run_assay
from compare import write_model
from specs import files_of

HERE = Path(__file__).resolve().parent
ASSAY = Path(os.environ.get("ASSAY", HERE.parents[1] / "build" / "assay")).resolve()


def test_a_seed_gives_one_model():
    assert files_of(7) == files_of(7)
    assert files_of(7) != files_of(8)


def test_models_are_well_formed_and_end_in_many_ways(tmp_path):
    verdicts = []
    for seed in range(120):
        write_model(seed, tmp_path / str(seed))
        answer = run_assay(ASSAY, tmp_path / str(seed), timeout=120)
        verdicts.append(answer.verdict)

    assert set(verdicts) >= {"ok", "invariant", "action", "temporal", "assert", "error"}
    assert verdicts.count("error") < len(verdicts) / 10


def test_the_first_complaint_of_tlc_is_its_verdict():
    answer = read_tlc(
        "Error: Deadlock reached.\nError: The behavior up to this point is:\n"
        "State 1: <Initial predicate>\nState 2: <Next>\n"
        "1,200 states generated, 30 distinct states found\n"
    )

    assert (answer.verdict, answer.trace_length, answer.generated) == ("deadlock", 2, 1200)


def test_counts_matter_only_for_a_whole_search():
    assert difference(Answer("ok", 3), Answer("ok", 4)) == "distinct: TLC 3, Assay 4"
    assert difference(Answer("temporal", 3), Answer("temporal", 4)) is None


def test_a_disagreement_fails_and_tlc_is_asked_once(tmp_path):
    def compare(tlc):
        words = [sys.executable, "-B", HERE / "compare.py", tmp_path, "--count", "1"]
        return subprocess.run(
            [*words, "--assay", ASSAY], env={"TLC": tlc}, capture_output=True, text=True
        )

    first = compare("/bin/echo Error: Assumption A is false")

    assert first.returncode == 1
    assert "verdict: TLC assumption" in first.stdout
    assert compare("/bin/false").stdout == first.stdout
