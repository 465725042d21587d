---- MODULE ExpectedSets ----
EXTENDS FiniteSetsExt, Sequences

ASSUME FoldSet(LAMBDA e, s : Append(s, e), <<>>, {3, 1, 2}) = <<1, 2, 3>>
ASSUME ReduceSet(LAMBDA e, s : Append(s, e), {2, 1}, <<0>>) = <<0, 1, 2>>
ASSUME MapThenFoldSet(LAMBDA e, s : Append(s, e), <<>>, LAMBDA e : 2 * e, Min, 1..3) = <<6, 4, 2>>
ASSUME <<SumSet(1..4), ProductSet(1..4), MapThenSumSet(LAMBDA e : e % 2, 1..5)>> = <<10, 24, 3>>
ASSUME FlattenSet({{1}, {2}}) = {1, 2} /\ SymDiff(1..3, 3..4) = {1, 2, 4}
ASSUME Quantify(1..9, LAMBDA e : e > 6) = 3 /\ Max({2, 7}) = 7 /\ Min({2, 7}) = 2
ASSUME \A k \in 0..5 : {s : s \in kSubset(k, 1..4)} = {s \in SUBSET (1..4) : Cardinality(s) = k}
ASSUME Choices({{1, 2}, {2, 3}}) = {{1, 2}, {1, 3}, {2}, {2, 3}} /\ Choices({}) = {{}}
ASSUME ChooseUnique(1..5, LAMBDA e : e * e = 9) = 3
ASSUME Range(<<4, 4, 5>>) = {4, 5} /\ Restrict(<<4, 5>>, {1}) = <<4>>
ASSUME RestrictDomain(<<4, 5>>, LAMBDA e : e < 2) = <<4>>
       /\ RestrictValues(<<4, 5>>, LAMBDA e : e < 5) = <<4>>
ASSUME IsRestriction(<<4>>, <<4, 5>>) /\ ~IsRestriction(<<5>>, <<4, 5>>)
ASSUME Pointwise(<<1, 2>>, <<3, 4>>, +) = <<4, 6>>
ASSUME Inverse(<<2, 1>>, 1..2, 1..3) = <<2, 1, 1>> /\ AntiFunction(<<2, 3, 1>>) = <<3, 1, 2>>
ASSUME IsInjective(<<1, 2>>) /\ ~IsInjective(<<1, 1>>)
ASSUME <<Cardinality(Injection(1..2, 1..3)), Cardinality(Surjection(1..3, 1..2))>> = <<6, 6>>
ASSUME Bijection(1..2, 3..4) = {<<3, 4>>, <<4, 3>>}
ASSUME <<ExistsInjection(1..3, 1..2), ExistsSurjection(1..3, 1..2), ExistsBijection(1..2, 1..3)>>
       = <<FALSE, TRUE, FALSE>>
ASSUME FoldFunction(LAMBDA e, s : Append(s, e), <<>>, <<7, 5, 6>>) = <<7, 5, 6>>
ASSUME FoldFunctionOnSet(LAMBDA e, s : Append(s, e), <<>>, <<7, 5, 6>>, {1, 3}) = <<7, 6>>
ASSUME SumFunction(<<7, 5>>) = 12 /\ SumFunctionOnSet(<<7, 5>>, {2}) = 5
====
