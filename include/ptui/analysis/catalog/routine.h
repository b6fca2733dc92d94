/* The entries of a catalog: functions, the rows that they are grouped into, and kinds of work. */
#ifndef PTUI_ANALYSIS_CATALOG_ROUTINE_H
#define PTUI_ANALYSIS_CATALOG_ROUTINE_H

#include "ptui/analysis/query/query.h"
#include "ptui/base/text.h"
#include "ptui/runtimes/brief_name.h"
#include "ptui/runtimes/origins.h"

/* The row of code whose binary the profile does not name. */
#define UNKNOWN_BINARY "[unknown binary]"

/* A function as the profile records it. */
struct routine {
    const char *name;          /* for one without a name, its binary in brackets, or "libfoo.so+0x1a40" */
    const char *short_name;    /* the same at the least detail */
    const char *symbol;        /* what more detail comes from; or NULL */
    const char *file;          /* trimmed and tidied, or "" */
    const char *recorded_file; /* as the profile has it */
    const char *own_file;      /* if `file` is that of code which was inlined into it; else NULL */
    const char *package;
    const char *binary; /* the row of its first frame's; NULL if it is no code */
    /* Which of its name it is, where several have that name: the binary of one without a name, and else a
     * key that says where it is defined. NULL if the name is enough. */
    const char *home;
    const char *distinction; /* as much of that as a reader needs, such as "reader.py"; or NULL */
    int32_t start_line;
    bool unnamed, synthetic;
    bool is_delimited; /* though unnamed, it is one function, known by where it starts */
    bool shares_file;  /* with another function of its name */
    bool from_label;   /* made by tagroot or tagleaf; its file is the key */
    bool is_cause;     /* no function, but a kind of work that --mine charged to its caller */
    enum owner owner;
};

/* What tells a routine from the others of its catalog, for where there is little room. */
struct brief_routine {
    struct brief_name name;
    char *distinction; /* or "" */
};

/* Whether the routine's file is a file's name, and not nothing or a stand-in such as "??". */
static inline bool routine_names_file(const struct routine *routine)
{
    return !routine->from_label && *routine->file && *routine->file != '<' &&
           !text_is_one_of(routine->file, "?? unknown");
}

/* Whether the routine's row needs its distinction. One that shows a file may not. */
static inline bool routine_is_distinguished(const struct routine *routine, enum granularity granularity)
{
    return routine->distinction &&
           (granularity == BY_FUNCTION || (granularity == BY_FILE_FUNCTION && routine->shares_file) ||
            (granularity == BY_LINE && routine->shares_file && routine->symbol));
}

/* Adds to a name what tells its routine from others of that name, if there are any. */
static inline void routine_add_distinction(struct buffer *name, const struct routine *routine)
{
    if (routine->distinction)
        buffer_format(name, " (%s)", routine->distinction);
}

/* What the query's granularity makes one row of: a function, a file, a line... */
struct node {
    const char *label;       /* with its routine's distinction; equal labels are one pointer */
    const char *pprof_label; /* without */
    uint64_t address;
    int32_t line, column;
    uint32_t routine; /* of one of its frames */
    uint32_t alias;   /* the first node with this label */
    bool synthetic;   /* made by ptui, such as [no stack] */
    bool unnamed;
    bool is_deleted;  /* a line that only the base's source has; `line` is the negative of its number there */
    bool lines_moved; /* a line of a function whose two sides cannot be shown to line up */
    bool only_seems_to_recurse; /* it stands for several functions, of which none is seen to recurse */
    bool can_recurse;           /* it is one function, so that its repeating in a stack is recursion */
    /* The summary counts that. Interpreters and wrappers repeat in code that never recurses, so only the
     * user's functions count, if any are known. */
    bool recursion_counts;
};

/* What a cost was for. */
struct category {
    const char *noun;   /* "allocation", "encoding/json", "channel send" */
    const char *phrase; /* to follow "waited": "to send to a channel"; NULL for what is no wait */
    uint32_t routine;   /* that stands for it under a line; NONE for the function's own code */
};

#endif
