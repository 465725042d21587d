---- MODULE Combinatorics ----
EXTENDS Naturals

factorial[n \in Nat] == IF n < 2 THEN 1 ELSE factorial[n - 1] * n

choose(n, k) ==
    LET RECURSIVE Ways(_)
        Ways(i) == IF i = 0 THEN 1 ELSE (Ways(i - 1) * (n + 1 - i)) \div i
    IN  IF k \notin 0..n THEN 0 ELSE Ways(IF 2 * k > n THEN n - k ELSE k)
====
