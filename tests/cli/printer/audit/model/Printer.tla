---- MODULE Printer ----
EXTENDS Naturals
VARIABLES waiting, busy

Init == waiting = 0 /\ busy = FALSE
Submit == busy' = TRUE /\ waiting' = IF busy THEN waiting + 1 ELSE waiting
Finish == busy /\ busy' = (waiting > 0) /\ waiting' = IF waiting > 0 THEN waiting - 1 ELSE 0
Abort == busy /\ busy' = FALSE /\ UNCHANGED waiting
Next == Submit \/ Finish \/ Abort

Served == waiting = 0
====
