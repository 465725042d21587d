---- MODULE Toolbox ----
LOCAL INSTANCE Naturals
LOCAL INSTANCE Sequences
LOCAL INSTANCE TLC

\* A generated trace spec replaces this with its sequence of states.
_TETrace == CHOOSE states : FALSE

\* The current level, held within the indexes of that sequence.
_TEPosition ==
    LET level == IF TLCGet("level") < 1 THEN 1 ELSE TLCGet("level")
    IN  IF level > Len(_TETrace) THEN Len(_TETrace) ELSE level
====
