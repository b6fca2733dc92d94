/* What a recording says about itself: the file's header, and the sections that perf calls features. */
#ifndef PTUI_SRC_FORMATS_PERF_DATA_HEADER_H
#define PTUI_SRC_FORMATS_PERF_DATA_HEADER_H

#include "events.h"
#include "ptui/base/buffer.h"
#include "ptui/base/intern.h"
#include "ptui/io/stream.h"

enum { PERF_BUILD_ID_SIZE = 20 };

struct perf_build_id {
    char hex[2 * PERF_BUILD_ID_SIZE + 1];
};

/* A zeroed one is empty. */
struct perf_header {
    bool is_pipe_form;
    bool is_live;      /* ptui is recording it: binaries are those that run, and no advice is about perf */
    uint64_t data_end; /* UINT64_MAX if the records go on to the end */
    uint64_t features_left; /* a bit for each that is still to be read */
    bool lacks_features;    /* the file ends before they do */
    struct perf_events events;
    struct intern files;
    VEC(struct perf_build_id) build_ids; /* by file */
    struct buffer command, architecture;
    uint32_t online_cpus;           /* 0 if unknown */
    bool is_from_elsewhere;         /* it names another host or kernel than this one */
    uint64_t wall_time, clock_time; /* one moment, since 1970 and on the samples' clock; or 0 */
};

/* Reads up to the first record. Where the stream can seek, it reads the features too. */
bool perf_header_read(struct perf_header *header, struct stream *stream, struct error *error);

/* Reads the features that are left. The stream must not be past the end of the records. */
void perf_header_read_features(struct perf_header *header, struct stream *stream);

/* Takes in one of the records that perf itself writes. False if it shows the recording to be unreadable. */
bool perf_header_take(struct perf_header *header, struct perf_record record, struct error *error);

/* Returns the build id of a mapped file, or "". */
const char *perf_header_build_id(const struct perf_header *header, const char *file);

/* Spells an id in hexadecimal. `size` is at most PERF_BUILD_ID_SIZE. */
struct perf_build_id perf_build_id_of(const uint8_t *bytes, size_t size);

void perf_header_free(struct perf_header *header);

#endif
