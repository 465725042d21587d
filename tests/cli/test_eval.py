def test_expression_alone_sees_the_library(assay):
    result = assay("eval", r"SetToSeq({n * n : n \in -1..2})")
    assert (result.status, result.out) == (0, "<<0, 1, 4>>\n")


def test_value_as_json(assay):
    assert assay("eval", '[a |-> {"x"}]', "--json").json["value"] == {"a": ["x"]}


def test_expression_in_a_model_sees_constants_and_the_initial_state(assay, model):
    body = "EXTENDS Naturals\nCONSTANT N\nVARIABLE x\nInit == x = N\nNext == x' = x\nTwice == 2 * x"
    spec = model(body, "INIT Init NEXT Next CONSTANT N = 4")
    assert assay("eval", "N + 1", "--spec", spec).out == "5\n"
    assert assay("eval", "Twice", "--spec", spec).out == "8\n"


def test_spec_needs_no_config(assay, model):
    assert assay("eval", "Answer", "--spec", model("Answer == 42", None)).out == "42\n"


def test_errors_point_into_the_expression(assay):
    broken = assay("eval", "1 + )", "--json")
    assert broken.status == 150
    assert ":1:5: expected an expression" in broken.json["message"]
    assert assay("eval", "<<1>>[2]").status == 75
