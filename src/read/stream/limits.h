/* What the readers refuse. stochgate-inputs(5) states each of these. */
#ifndef STOCHGATE_READ_STREAM_LIMITS_H
#define STOCHGATE_READ_STREAM_LIMITS_H

enum {
    MEBIBYTE = 1024 * 1024,
    /* A line, a CSV record or an item of a JSON array: room for a long model transcript. */
    LONGEST_RECORD = 64 * MEBIBYTE,
    /* A JSON document that is read whole. At worst it grows 4.5 times, and its offsets have 32
       bits. */
    LARGEST_DOCUMENT = 512 * MEBIBYTE,
    /* Of JSON values, and of directories. */
    DEEPEST_NESTING = 100,
    MOST_COLUMNS = 10000,
    LONGEST_NAME = 1000,
    MOST_SHARDS = 100000,
    /* Gzip may yield this much, and beyond it this many times the bytes that it has consumed.
     * Real samples shrink 5 to 50 times, and a run of one byte 1000 times. */
    FREE_EXPANSION = 64 * MEBIBYTE,
    LARGEST_EXPANSION = 300,
    /* A column that first appears late is filled in for the rows before it. Past this many
     * stored cells, at least one in SPARSEST_TABLE must come from the input. */
    FREE_CELLS = 32 * MEBIBYTE,
    SPARSEST_TABLE = 100,
};

#endif
