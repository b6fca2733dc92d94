/* The goroutine dumps of one process, a line at a time. */
#ifndef PTUI_SRC_FORMATS_GO_DUMP_READER_H
#define PTUI_SRC_FORMATS_GO_DUMP_READER_H

#include "goroutine_line.h"
#include "ptui/io/lines.h"

struct goroutine {
    uint64_t line;
    size_t first_call, call_count;
    const char *heading; /* its line */
    uint32_t creator;    /* text */
    bool is_replaced;    /* its own thread printed it again */
};

/* Zeroed but for `lines` and `builder`, it is ready. */
struct dump_reader {
    struct lines *lines;
    struct builder *builder;
    VEC(struct goroutine) goroutines;
    VEC(struct text_call) calls;
    struct arena headings;
    struct idmap latest;  /* by id: the index of a goroutine */
    index_vec dumps;      /* the first goroutine of each */
    uint32_t last_runner; /* or NONE. A dump starts with the goroutine that wrote it. */
    uint32_t reason;      /* text: why the last dump was written */
    size_t elided, schedulers;
    bool tells_truncation; /* it is from Go 1.21 or later, or hides no frames */

    struct buffer prefix; /* of the last heading */
    bool is_open, is_runner, after_blank;
    bool after_text, after_reason, after_rule; /* what stood since the last heading */
    bool by_thread; /* GOTRACEBACK=crash goes on, after a rule, with what each thread runs */

    uint32_t name; /* text: a call that waits for its place */
    uint64_t name_line;
    bool is_creator, has_prefix, lacks_arguments;
};

/* Takes in the current line, which is given trimmed. */
void dump_reader_take(struct dump_reader *reader, struct slice line);

/* Ends the last goroutine. Returns whether that plainly lacks its end. */
bool dump_reader_finish(struct dump_reader *reader);

void dump_reader_free(struct dump_reader *reader);

#endif
