---- MODULE IOUtils ----
LOCAL INSTANCE TLC
LOCAL INSTANCE Integers
LOCAL INSTANCE Sequences

IOSerialize(val, absoluteFilename, compress) == CHOOSE n : FALSE
IODeserialize(absoluteFilename, compressed) == CHOOSE n : FALSE
Serialize(value, dest, options) == CHOOSE n : FALSE
Deserialize(src, options) == CHOOSE n : FALSE

IOExec(command) == CHOOSE n : FALSE
IOEnvExec(env, command) == CHOOSE n : FALSE
IOExecTemplate(commandTemplate, parameters) == CHOOSE n : FALSE
IOEnvExecTemplate(env, commandTemplate, parameters) == CHOOSE n : FALSE
IOEnv == CHOOSE n : FALSE

atoi(str) == CHOOSE n : FALSE

zeroPadN(n, width) ==
    LET RECURSIVE Padded(_)
        Padded(s) == IF Len(s) >= width THEN s ELSE Padded("0" \o s)
    IN  Padded(ToString(n))
====
