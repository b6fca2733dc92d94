/* How much one source may hold. The man page's LIMITS states these figures. */
#ifndef PTUI_IO_LIMITS_H
#define PTUI_IO_LIMITS_H

#include "ptui/base/error.h"
#include "ptui/profile/profile.h"

enum {
    LIMITS_USUAL_SIZE = 1 << 30,
    LIMITS_RECORDING_FACTOR = 16,
    LIMITS_STRING_MIB = 64, /* also a line of text, and a record of a pprof file */
    LIMITS_SAMPLES = 25000000,
    LIMITS_ENTRIES = 10000000, /* of each other table */
    LIMITS_MAPPINGS = 2000000,
    LIMITS_METRICS = 10000,
};

enum size_rule {
    SIZE_FREE,
    SIZE_OF_PROFILE,
    SIZE_OF_RECORDING, /* summed as it is read, so only what decompression adds is held against it */
};

/* All zero limits nothing. */
struct limits {
    enum size_rule rule;
    uint64_t max_size; /* 0 for the usual */
    bool is_unpacked;
    const struct profile *profile; /* that the bytes are becoming; or NULL */
};

struct usage {
    uint64_t read, held;      /* of the stream: in all, and at once */
    uint64_t unpacked_within; /* by the reader itself */
};

/* Returns the bytes that a profile may have. */
uint64_t limits_size(const struct limits *limits);

/* Returns the bytes that may be kept in memory. A small max_size does not lower it. */
uint64_t limits_room(const struct limits *limits);

/* Fails if a limit is passed. It takes constant time, so it can be asked all through the reading. */
bool limits_check(const struct limits *limits, struct usage usage, struct error *error);

/* The same for a profile that has been read to its end, whose uses of names are counted too. */
bool limits_check_whole(const struct limits *limits, struct error *error);

#endif
