---- MODULE Json ----
ToJson(value) == CHOOSE n : FALSE
ToJsonArray(value) == CHOOSE n : FALSE
ToJsonObject(value) == CHOOSE n : FALSE
JsonSerialize(absoluteFilename, value) == CHOOSE n : FALSE
JsonDeserialize(absoluteFilename) == CHOOSE n : FALSE
ndJsonSerialize(absoluteFilename, value) == CHOOSE n : FALSE
ndJsonDeserialize(absoluteFilename) == CHOOSE n : FALSE
====
