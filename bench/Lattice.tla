---- MODULE Lattice ----
(* Side^4 states that cost almost nothing to compute, so the time is that of storing them. *)
EXTENDS Naturals
CONSTANT Side
VARIABLES a, b, c, d

Init == a = 1 /\ b = 1 /\ c = 1 /\ d = 1
Up(v, others) == v < Side /\ v' = v + 1 /\ UNCHANGED others
Next == Up(a, <<b, c, d>>) \/ Up(b, <<a, c, d>>) \/ Up(c, <<a, b, d>>) \/ Up(d, <<a, b, c>>)
====
