import subprocess
import time

SQUARE = r"""EXTENDS Naturals
VARIABLES x, y
Init == x = 0 /\ y = {0}
Right == x < 399 /\ x' = x + 1 /\ UNCHANGED y
Down == \E n \in y : n < 399 /\ y' = {n + 1} /\ UNCHANGED x
Next == Right \/ Down"""
BEHAVIOUR = "INIT Init NEXT Next"


def outcome(answer):
    return [answer[key] for key in ("verdict", "distinct", "generated", "depth", "trace")]


def test_killed_search_resumes_to_the_same_result(assay, program, model, tmp_path):
    spec, saved = model(SQUARE, BEHAVIOUR), tmp_path / "saved"
    words = ["check", spec, "--json", "--checkpoint", saved]
    command = [program, *words, "--checkpoint-seconds", "0"]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as search:
        while not saved.exists() and search.poll() is None:
            time.sleep(0.01)
        search.kill()
    assert saved.exists()
    assert outcome(assay(*words).json) == outcome(assay("check", spec, "--json").json)


def test_every_memo_mode_gives_one_answer(assay, model):
    spec = model(SQUARE, BEHAVIOUR)
    answers = [
        outcome(assay("check", spec, "--json", "--max-depth", "50", "--memo", mode).json)
        for mode in ("on", "off", "verify")
    ]
    assert answers[0][:2] == ["incomplete", 1275]
    assert answers[0] == answers[1] == answers[2]


def test_profile_names_actions_and_expressions(assay, model):
    words = ["check", model(SQUARE, BEHAVIOUR), "--profile", "--memo", "off", "--max-depth", "100"]
    parts = assay(*words, "--json").json["profile"]["parts"]
    assert {part["name"]: part["evaluations"] for part in parts} == {"Right": 4950, "Down": 4950}
    assert r"evaluations  \E n \in y" in assay(*words).out
