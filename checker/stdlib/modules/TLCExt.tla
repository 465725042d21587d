---- MODULE TLCExt ----
LOCAL INSTANCE TLC
LOCAL INSTANCE Integers

AssertEq(a, b) == IF a = b THEN TRUE ELSE Print(<<"AssertEq failed", a, b>>, FALSE)
AssertError(err, exp) == CHOOSE n : FALSE

TLCGetOrDefault(key, defaultVal) == CHOOSE n : FALSE
TLCGetAndSet(key, Op(_, _), val, defaultVal) ==
    CHOOSE v \in {TLCGetOrDefault(key, defaultVal)} : TLCSet(key, Op(v, val))

Trace == CHOOSE n : FALSE
CounterExample == CHOOSE n : FALSE
\* `CE.state` is a set of pairs of a position and a state.
ToTrace(CE) == [i \in {p[1] : p \in CE.state} |-> (CHOOSE p \in CE.state : p[1] = i)[2]]

TLCModelValue(str) == CHOOSE n : FALSE
TLCFP(var) == CHOOSE n : FALSE
TLCEvalDefinition(definitionName) == CHOOSE n : FALSE
TLCDefer(expression) == TRUE
TLCNoOp(val) == val
TLCCache(expression, closure) == expression
\* TLC asks its user whether to follow a step for which `exp` is false. Here all are followed.
PickSuccessor(exp) == TRUE
====
