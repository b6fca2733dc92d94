/* Taking one line of perf script's text apart. A line ends at a zero byte, CR or LF. */
#ifndef PTUI_SRC_FORMATS_PERF_SCRIPT_LINE_H
#define PTUI_SRC_FORMATS_PERF_SCRIPT_LINE_H

#include "formats/common/slice.h"

/* The columns that perf pads a command and an address to. */
enum { SCRIPT_COMMAND_WIDTH = 16, SCRIPT_ADDRESS_WIDTH = 16 };

static inline bool script_ends_line(char letter)
{
    return !letter || letter == '\n' || letter == '\r';
}

/* The line that starts a sample. Any field may be absent: texts are then empty, and ids negative. */
struct script_heading {
    struct slice command, event;
    int64_t pid, tid, cpu;
    uint64_t time, period;
    const char *frame;  /* where the sampled address starts, or NULL */
    const char *record; /* where "PERF_RECORD_" starts, if the line is no sample; or NULL */
    bool has_time;
    bool has_exact_time; /* with all the decimals that perf prints */
    bool pads_frame;     /* as perf does it */
    bool is_certain;     /* it has a time, or a number and an event, as no frame has */
};

/* The last field of a frame. From one to the next they are harder to take for other text. */
enum script_ending {
    ENDS_IN_SYMBOL,
    ENDS_IN_OFFSET,
    ENDS_IN_BINARY, /* or in "(inlined)" */
};

struct script_frame {
    uint64_t address;
    struct slice symbol, binary; /* empty if unknown */
    bool is_inlined;
    enum script_ending ending;
    bool is_aligned; /* its address is padded as perf does it */
};

/* What -F +srcline puts below a frame. */
struct script_source {
    struct slice file; /* empty if unknown */
    int32_t line;
    bool is_inlined;
};

/* Returns the heading of a line that has no field at all. */
struct script_heading script_empty_heading(void);

/* Takes a heading apart. Any text can be a command's name, so this cannot fail. */
struct script_heading script_parse_heading(const char *line);

/* Returns a bit for each field that the heading has. */
unsigned script_heading_fields(const struct script_heading *heading);

/* Whether the line is a comment, and not a thread whose name starts as one does. */
bool script_is_comment(const char *line);

/* Whether the line has the source code, registers or instruction bytes that -F can put on lines of their own.
 */
bool script_is_other_field(const char *line);

/* Takes a frame apart; false if it is none. `in_heading` allows for registers and instruction bytes after it.
 */
bool script_parse_frame(const char *text, bool in_heading, struct script_frame *frame);

/* Takes a frame's source apart; false for any other line. */
bool script_parse_source(const char *line, struct script_source *source);

#endif
