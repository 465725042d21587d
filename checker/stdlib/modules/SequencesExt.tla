---- MODULE SequencesExt ----
EXTENDS Sequences, Naturals, FiniteSets, FiniteSetsExt, Folds, Functions, Bags, TLC

Cons(elt, seq) == <<elt>> \o seq
Snoc(elt, seq) == Append(seq, elt)
Front(s) == SubSeq(s, 1, Len(s) - 1)
Last(s) == s[Len(s)]
Reverse(s) == [i \in 1..Len(s) |-> s[Len(s) + 1 - i]]
\* Like `%`, but from 1 to b.
SeqMod(a, b) == ((a - 1) % b) + 1

\* Folds

FoldSeq(op(_, _), base, seq) == FoldFunction(op, base, seq)
FoldLeft(op(_, _), base, seq) == FoldFunction(LAMBDA x, a : op(a, x), base, seq)
FoldRight(op(_, _), seq, base) == FoldFunction(op, base, Reverse(seq))
FoldLeftDomain(op(_, _), base, seq) == FoldLeft(op, base, [i \in 1..Len(seq) |-> i])
FoldRightDomain(op(_, _), seq, base) == FoldRight(op, [i \in 1..Len(seq) |-> i], base)

\* Between sets and sequences

ToSet(s) == Range(s)
ToBag(s) == [e \in Range(s) |-> Quantify(DOMAIN s, LAMBDA i : s[i] = e)]
SetToSeq(S) == FoldSet(Snoc, <<>>, S)
SetToSortSeq(S, op(_, _)) == SortSeq(SetToSeq(S), op)
SetToSeqs(S) == {[i \in 1..Cardinality(S) |-> p[SetToSeq(S)[i]]] : p \in Permutations(S)}
SetToAllKPermutations(S) == UNION {SetToSeqs(T) : T \in SUBSET S}
TupleOf(set, n) == [1..n -> set]
SeqOf(set, n) == UNION {TupleOf(set, m) : m \in 0..n}
BoundedSeq(S, n) == SeqOf(S, n)

\* Searching. A position is 0 when there is none, and always counts from the sequence's start.

Contains(s, e) == \E i \in DOMAIN s : s[i] = e
IsSorted(s, op(_, _)) == \A j \in 2..Len(s) : \A i \in 1..(j - 1) : op(s[i], s[j])

SelectInSubSeq(seq, from, to, Test(_)) ==
    IF \E i \in from..to : Test(seq[i]) THEN CHOOSE i \in from..to : Test(seq[i]) ELSE 0
SelectLastInSubSeq(seq, from, to, Test(_)) ==
    IF \E i \in 0..(to - from) : Test(seq[to - i])
    THEN to - CHOOSE i \in 0..(to - from) : Test(seq[to - i])
    ELSE 0
SelectInSeq(seq, Test(_)) == SelectInSubSeq(seq, 1, Len(seq), Test)
SelectLastInSeq(seq, Test(_)) == SelectLastInSubSeq(seq, 1, Len(seq), Test)

\* Editing

InsertAt(s, i, e) == Append(SubSeq(s, 1, i - 1), e) \o SubSeq(s, i, Len(s))
ReplaceAt(s, i, e) == [s EXCEPT ![i] = e]
RemoveAt(s, i) == SubSeq(s, 1, i - 1) \o SubSeq(s, i + 1, Len(s))
ReplaceAll(s, old, new) == [i \in DOMAIN s |-> IF s[i] # old THEN s[i] ELSE new]
Remove(s, e) == SelectSeq(s, LAMBDA x : x # e)
RemoveFirstMatch(s, Test(_)) == LET i == SelectInSeq(s, Test) IN IF i = 0 THEN s ELSE RemoveAt(s, i)
RemoveFirst(s, e) == RemoveFirstMatch(s, LAMBDA x : x = e)

\* Combining

FlattenSeq(seqs) == IF Len(seqs) = 0 THEN seqs ELSE FoldLeft(\o, Head(seqs), Tail(seqs))
Zip(s, t) == [i \in 1..Min({Len(s), Len(t)}) |-> <<s[i], t[i]>>]
\* For equal lengths: << <<s[1]>>, <<t[1]>>, <<s[2]>>, ... >>.
Interleave(s, t) ==
    CASE Len(s) = Len(t) ->
        IF Len(s) = 0 THEN << <<>>, <<>> >>
        ELSE FlattenSeq([i \in DOMAIN s |-> << <<s[i]>>, <<t[i]>> >>])

\* Parts of sequences, and of strings

IsPrefix(s, t) == Len(s) <= Len(t) /\ s = SubSeq(t, 1, Len(s))
IsSuffix(s, t) == Len(s) <= Len(t) /\ s = SubSeq(t, Len(t) - Len(s) + 1, Len(t))
IsStrictPrefix(s, t) == Len(s) < Len(t) /\ IsPrefix(s, t)
IsStrictSuffix(s, t) == Len(s) < Len(t) /\ IsSuffix(s, t)
Prefixes(s) == {SubSeq(s, 1, n) : n \in 0..Len(s)}
Suffixes(s) == {SubSeq(s, n + 1, Len(s)) : n \in 0..Len(s)}
CommonPrefixes(S) ==
    IF S = {} THEN {} ELSE {p \in Prefixes(CHOOSE s \in S : TRUE) : \A t \in S : IsPrefix(p, t)}
LongestCommonPrefix(S) ==
    LET P == CommonPrefixes(S) IN CHOOSE p \in P : Len(p) = Cardinality(P) - 1

\* SubSeqs has the unbroken runs of `s`; AllSubSeqs may skip elements.
SubSeqs(s) == UNION {Prefixes(t) : t \in Suffixes(s)}
AllSubSeqs(s) == FoldLeft(LAMBDA S, e : S \cup {Append(t, e) : t \in S}, {<<>>}, s)

LOCAL StartsOf(s, t) == {i \in 1..(Len(t) - Len(s) + 1) : SubSeq(t, i, i + Len(s) - 1) = s}

\* These find `s` in `t`, and put `r` in its place.
IndexFirstSubSeq(s, t) == Min(StartsOf(s, t))
ReplaceSubSeqAt(i, r, s, t) == SubSeq(t, 1, i - 1) \o r \o SubSeq(t, i + Len(s), Len(t))
ReplaceFirstSubSeq(r, s, t) ==
    IF StartsOf(s, t) = {} THEN t ELSE ReplaceSubSeqAt(IndexFirstSubSeq(s, t), r, s, t)
ReplaceAllSubSeqs(r, s, t) ==
    LET RECURSIVE ReplacedIn(_)
        ReplacedIn(u) ==
            IF Len(u) = 0 THEN u
            ELSE IF Len(s) = 0 THEN r \o SubSeq(u, 1, 1) \o ReplacedIn(SubSeq(u, 2, Len(u)))
            ELSE IF StartsOf(s, u) = {} THEN u
            ELSE LET i == IndexFirstSubSeq(s, u)
                 IN  SubSeq(u, 1, i - 1) \o r \o ReplacedIn(SubSeq(u, i + Len(s), Len(u)))
    IN  IF s = t THEN r ELSE ReplacedIn(t)
====
