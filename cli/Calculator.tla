---- MODULE Calculator ----
(* What `assay eval` sees when it is given no spec. *)
EXTENDS Integers, Sequences, FiniteSets, Bags, TLC, TLCExt, Randomization, Json, SequencesExt,
        FiniteSetsExt, Functions, BagsExt, Bitwise, IOUtils
====
