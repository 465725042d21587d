---- MODULE ExpectedSequences ----
EXTENDS SequencesExt

ASSUME <<Cons(1, <<2>>), Snoc(1, <<2>>), Front(<<1, 2>>), Last(<<1, 2>>)>>
       = <<<<1, 2>>, <<2, 1>>, <<1>>, 2>>
ASSUME Reverse(<<1, 2, 3>>) = <<3, 2, 1>> /\ SeqMod(6, 3) = 3 /\ SeqMod(7, 3) = 1
ASSUME FoldLeft(-, 10, <<1, 2>>) = 7 /\ FoldRight(-, <<1, 2>>, 10) = 9
       /\ FoldSeq(-, 10, <<1, 2>>) = 11
ASSUME FoldLeftDomain(-, 10, <<7, 7>>) = 7 /\ FoldRightDomain(-, <<7, 7>>, 10) = 9
ASSUME ToSet(<<2, 2>>) = {2} /\ ToBag(<<2, 1, 2>>) = <<1, 2>>
ASSUME SetToSeq({3, 1, 2}) = <<1, 2, 3>> /\ SetToSortSeq(1..3, >) = <<3, 2, 1>>
ASSUME SetToSeqs({4, 5}) = {<<4, 5>>, <<5, 4>>} /\ SetToSeqs({}) = {<<>>}
ASSUME Cardinality(SetToAllKPermutations(1..3)) = 16
ASSUME TupleOf({7}, 2) = {<<7, 7>>} /\ SeqOf({7}, 1) = {<<>>, <<7>>} /\ BoundedSeq({7}, 0) = {<<>>}
ASSUME Contains(<<4, 5>>, 5) /\ ~Contains(<<>>, 5) /\ IsSorted(<<1, 2>>, <)
       /\ ~IsSorted(<<1, 1>>, <)
ASSUME LET Is7(e) == e = 7
       IN <<SelectInSeq(<<6, 7, 7>>, Is7), SelectLastInSeq(<<7, 7, 6>>, Is7), SelectInSeq(<<6>>, Is7)>> = <<2, 2, 0>>
ASSUME LET Is7(e) == e = 7
       IN SelectInSubSeq(<<7, 6, 7, 7>>, 2, 4, Is7) = 3 /\ SelectLastInSubSeq(<<7, 7, 6, 7>>, 2, 3, Is7) = 2
ASSUME InsertAt(<<1, 3>>, 2, 9) = <<1, 9, 3>> /\ ReplaceAt(<<1, 3>>, 2, 9) = <<1, 9>>
       /\ RemoveAt(<<1, 3>>, 1) = <<3>>
ASSUME ReplaceAll(<<1, 2, 1>>, 1, 9) = <<9, 2, 9>> /\ Remove(<<1, 2, 1>>, 1) = <<2>>
ASSUME RemoveFirst(<<1, 2, 1>>, 1) = <<2, 1>>
       /\ RemoveFirstMatch(<<1, 2>>, LAMBDA e : e > 5) = <<1, 2>>
ASSUME FlattenSeq(<<<<1>>, <<>>, <<2, 3>>>>) = <<1, 2, 3>> /\ FlattenSeq(<<"a", "b">>) = "ab"
ASSUME Zip(<<1, 2>>, <<3>>) = <<<<1, 3>>>> /\ Interleave(<<1>>, <<3>>) = <<<<1>>, <<3>>>>
ASSUME IsPrefix(<<1>>, <<1, 2>>) /\ ~IsPrefix(<<2>>, <<1, 2>>) /\ ~IsStrictPrefix(<<1>>, <<1>>)
       /\ IsPrefix("ab", "abc")
ASSUME IsSuffix(<<2>>, <<1, 2>>) /\ ~IsSuffix(<<1>>, <<1, 2>>) /\ IsStrictSuffix(<<>>, <<1>>)
ASSUME Prefixes(<<1, 2>>) = {<<>>, <<1>>, <<1, 2>>} /\ Suffixes(<<1, 2>>) = {<<>>, <<2>>, <<1, 2>>}
ASSUME CommonPrefixes({<<1, 2>>, <<1, 3>>}) = {<<>>, <<1>>}
       /\ LongestCommonPrefix({"abc", "abd"}) = "ab"
ASSUME AllSubSeqs(<<1, 2, 3>>) \ SubSeqs(<<1, 2, 3>>) = {<<1, 3>>}
       /\ Cardinality(SubSeqs(<<1, 2, 3>>)) = 7
ASSUME IndexFirstSubSeq(<<2, 3>>, <<2, 2, 3>>) = 2
       /\ ReplaceSubSeqAt(2, <<9>>, <<2, 3>>, <<2, 2, 3>>) = <<2, 9>>
ASSUME ReplaceFirstSubSeq("x", "ab", "abab") = "xab"
       /\ ReplaceFirstSubSeq(<<9>>, <<5>>, <<1>>) = <<1>>
ASSUME ReplaceAllSubSeqs("x", "aa", "aaabaa") = "xabx"
       /\ ReplaceAllSubSeqs(<<9>>, <<>>, <<1, 2>>) = <<9, 1, 9, 2>>
====
