/* The records of a recording, one by one as they were written, with compressed ones unpacked. */
#ifndef PTUI_SRC_FORMATS_PERF_DATA_RECORDS_H
#define PTUI_SRC_FORMATS_PERF_DATA_RECORDS_H

#include "ptui/io/stream.h"
#include "record.h"

/* The types that perf adds to the kernel's. */
enum {
    RECORD_ATTR = 64,
    RECORD_TRACING_DATA = 66,
    RECORD_BUILD_ID = 67,
    RECORD_FINISHED_ROUND = 68,
    RECORD_AUXTRACE_INFO = 70,
    RECORD_AUXTRACE = 71,
    RECORD_STAT_CONFIG = 75,
    RECORD_STAT = 76,
    RECORD_EVENT_UPDATE = 78,
    RECORD_FEATURE = 80,
    RECORD_COMPRESSED = 81,
    RECORD_COMPRESSED2 = 83,
};

enum perf_next {
    PERF_NEXT_RECORD,
    PERF_NEXT_END,
    PERF_NEXT_CUT, /* the stream ends before the records do */
    PERF_NEXT_FAILED,
};

/* Zeroed but for `stream` and `end`, it is ready. */
struct perf_records {
    struct stream *stream;
    uint64_t end;      /* UINT64_MAX for that of the stream */
    uint64_t trailing; /* bytes that belong to the last record, though its size leaves them out */
    void *zstd;
    struct cursor packed;
    bool may_hold_more; /* zstd does, though `packed` is used up */
    uint8_t *room;
    struct cursor unpacked; /* in `room` */
};

/* Gives the next record, which lasts until the next call. */
enum perf_next perf_records_next(struct perf_records *records, struct perf_record *record,
                                 struct error *error);

void perf_records_free(struct perf_records *records);

#endif
