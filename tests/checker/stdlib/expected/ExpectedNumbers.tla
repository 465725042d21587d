---- MODULE ExpectedNumbers ----
EXTENDS Integers, Sequences, BagsExt, Bitwise, Combinatorics, DyadicRationals, IOUtils

ASSUME BagAdd(<<1>>, 1) = <<2>> /\ BagAdd(<<1>>, 2) = <<1, 1>> /\ BagRemoveAll(<<1, 5>>, 2) = <<1>>
ASSUME BagRemove(<<2, 1>>, 1) = <<1, 1>> /\ BagRemove(<<2, 1>>, 2) = <<2>>
       /\ BagRemove(<<2>>, 3) = <<2>>
ASSUME FoldBag(Append, <<>>, <<2, 1>>) = <<1, 1, 2>> /\ SumBag(<<2, 3>>) = 8
       /\ ProductBag(<<2, 3>>) = 8
ASSUME MapThenFoldBag(+, 0, LAMBDA e : 10 * e, LAMBDA s : CHOOSE e \in s : TRUE, <<2, 3>>) = 80
ASSUME <<12 & 10, 12 | 10, 12 ^^ 10, Not(10), Not(0), shiftR(13, 2), (-2) & 7>>
       = <<8, 14, 6, 5, 0, 3, 6>>
ASSUME <<factorial[0], factorial[5], choose(5, 2), choose(30, 28)>> = <<1, 120, 10, 435>>
ASSUME Add(Half(One), Half(One)) = One /\ Add(Zero, Half(One)) = [num |-> 1, den |-> 2]
ASSUME PrettyPrint(Add(Half(One), Half(Half(One)))) = "3/4" /\ PrettyPrint(Zero) = "0"
ASSUME IsDyadicRational([num |-> 1, den |-> 8]) /\ ~IsDyadicRational([num |-> 1, den |-> 6])
ASSUME zeroPadN(7, 3) = "007" /\ zeroPadN(1234, 3) = "1234" /\ atoi("42") = 42
====
