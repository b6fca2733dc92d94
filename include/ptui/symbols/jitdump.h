/* The file jit-PID.dump, in which a runtime says what code it compiled, where and when. */
#ifndef PTUI_SYMBOLS_JITDUMP_H
#define PTUI_SYMBOLS_JITDUMP_H

#include "ptui/symbols/binaries.h"

struct jitdump_line {
    uint32_t offset; /* from here on in the code */
    int32_t line;
    const char *file; /* "" for the one that the symbol names */
};

/* A function's code, from when it was compiled or moved. */
struct jitdump_code {
    uint64_t time, start;
    uint32_t size;
    const char *symbol;
    size_t first_line, line_count;
};

/* A zeroed one is empty. */
struct jitdump {
    VEC(struct jitdump_code) codes; /* in the order of the file */
    VEC(struct jitdump_line) lines;
    struct intern texts;
    bool has_own_clock; /* its times are the processor's ticks, not those of CLOCK_MONOTONIC */
    bool is_damaged;    /* it is cut short, or a record makes no sense; the others are kept */
};

/* Returns where the file that a runtime wrote as `file` is now, or NULL. It must be the user's or root's.
 * The path lives as long as `binaries`. */
const char *jitdump_locate(struct binaries *binaries, const char *file, bool is_from_elsewhere);

/* Fills an empty `dump`. The error gives the cause, without the file's name. */
bool jitdump_read(struct jitdump *dump, const char *path, struct error *error);

/* Returns the line at an offset in the code: line 0 of the file "" if it is unknown. */
struct jitdump_line jitdump_line_at(const struct jitdump *dump, const struct jitdump_code *code,
                                    uint32_t offset);

/* Leaves it empty. */
void jitdump_free(struct jitdump *dump);

#endif
