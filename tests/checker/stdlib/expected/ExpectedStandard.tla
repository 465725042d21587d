---- MODULE ExpectedStandard ----
EXTENDS Integers, Sequences, FiniteSets, Bags, TLC, TLCExt

ASSUME <<-7 \div 2, (-7) \div 2, (-7) % 2, 2 ^ 5, 3 - 5>> = <<-3, -4, 1, 32, -2>>
ASSUME <<1 < 2, 2 > 2, 2 <= 2, 1 >= 2>> = <<TRUE, FALSE, TRUE, FALSE>>
ASSUME <<Head(<<4, 5>>), Tail(<<4, 5>>), Append(<<4>>, 5), SubSeq(<<4, 5, 6>>, 2, 3)>>
       = <<4, <<5>>, <<4, 5>>, <<5, 6>>>>
ASSUME SelectSeq(<<1, 2, 3, 4>>, LAMBDA n : n % 2 = 0) = <<2, 4>>
ASSUME IsFiniteSet(1..3) /\ ~IsFiniteSet(Nat) /\ Cardinality(SUBSET (1..3)) = 8
ASSUME (1 :> 5 @@ 1 :> 6 @@ 2 :> 7) = <<5, 7>>
ASSUME Permutations({1, 2}) = {<<1, 2>>, <<2, 1>>}
ASSUME SortSeq(<<31, 12, 30, 11>>, LAMBDA m, n : m \div 10 < n \div 10) = <<12, 11, 31, 30>>
ASSUME IsABag(<<2, 1>>) /\ ~IsABag(<<0>>) /\ EmptyBag = SetToBag({})
ASSUME <<2, 1>> (+) <<1>> = <<3, 1>> /\ <<2, 1>> (-) <<1, 4>> = <<1>>
ASSUME <<BagToSet(<<2, 1>>), BagIn(3, <<2, 1>>), CopiesIn(1, <<2>>), CopiesIn(2, <<2>>)>>
       = <<{1, 2}, FALSE, 2, 0>>
ASSUME BagCardinality(<<2, 3>>) = 5 /\ BagUnion({<<1>>, <<2, 3>>}) = <<3, 3>>
ASSUME <<1>> \sqsubseteq <<2, 1>> /\ ~(<<1, 1>> \sqsubseteq <<2>>)
ASSUME SubBag(<<2>>) = {<<>>, <<1>>, <<2>>}
ASSUME BagOfAll(LAMBDA n : n % 2, <<2, 3, 4>>) = (0 :> 3 @@ 1 :> 6)
ASSUME AssertEq(1, 1) /\ TLCNoOp(3) = 3
====
