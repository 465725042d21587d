---- MODULE CSV ----
CSVWrite(template, val, file) == CHOOSE n : FALSE
CSVWriteRecord(record, delim, headers, file) == CHOOSE n : FALSE
CSVRead(columns, delimiter, file) == CHOOSE n : FALSE
CSVRecords(file) == CHOOSE n : FALSE
====
