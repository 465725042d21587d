---- MODULE Sequences ----
LOCAL INSTANCE Naturals

Seq(S) == CHOOSE n : FALSE
Len(s) == CHOOSE n : FALSE
s \o t == CHOOSE i : FALSE
Append(s, e) == s \o <<e>>
Head(s) == s[1]
Tail(s) == CHOOSE n : FALSE
SubSeq(s, m, n) == CHOOSE i : FALSE

SelectSeq(s, Test(_)) ==
    LET RECURSIVE F(_)
        F(i) == IF i > Len(s) THEN <<>> ELSE (IF Test(s[i]) THEN <<s[i]>> ELSE <<>>) \o F(i + 1)
    IN  F(1)
====
