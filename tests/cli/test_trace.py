import pytest

TRACES = {
    "accepted": '{"action":"Add","post":{"x":1}}',
    "rejected": '{"action":"Add"}\n\n{"action":"Add","post":{"x":7}}',
    "invariant": '{"action":"Add"}\n{"action":"Add"}',
    "incomplete": '{"assay":1,"silent":{"Add":999}}\n{"post":{"x":-1}}',
    "error": '{"action":"Add"',
}


@pytest.fixture
def spec(model, tmp_path):
    for name, text in TRACES.items():
        (tmp_path / name).write_text(text)
    body = "EXTENDS Naturals\nVARIABLE x\nInit == x = 0\nAdd == x' = x + 1\nSmall == x < 2"
    return model(body, "INIT Init NEXT Add INVARIANT Small")


@pytest.mark.parametrize(("verdict", "status"), list(zip(TRACES, [0, 1, 12, 3, 2], strict=True)))
def test_verdict_sets_the_exit_status(assay, spec, verdict, status):
    result = assay("trace", spec, verdict, "--max-states", 50)
    assert result.status == status
    assert result.out.startswith(f"{verdict}: {verdict}:")


def test_each_trace_gets_its_own_result(assay, spec):
    result = assay("trace", spec, "rejected", "absent", "accepted", "--json")
    keys = ("file", "verdict", "events", "matched", "line")
    assert [tuple(trace[key] for key in keys) for trace in result.json["traces"]] == [
        ("rejected", "rejected", 2, 1, 3),
        ("absent", "error", 0, 0, None),
        ("accepted", "accepted", 1, 1, None),
    ]
    assert result.status == 2


def test_broken_model_is_an_error(assay, spec):
    spec.write_text("---- MODULE Spec ----\nInit ==")
    (trace,) = assay("trace", spec, "accepted", "--json").json["traces"]
    assert trace["verdict"] == "error"
    assert "Spec.tla:2:8" in trace["message"]


def test_no_trace_is_a_usage_error(assay, spec):
    result = assay("trace", spec, "--json")
    assert (result.status, result.json["traces"]) == (2, [])
