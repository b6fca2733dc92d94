/* Named settings, described by tables, so that parsing, help and completion cannot drift apart. */
#ifndef PTUI_BASE_OPTION_H
#define PTUI_BASE_OPTION_H

#include "ptui/base/error.h"
#include "ptui/base/vec.h"

typedef VEC(const char *) text_vec;

enum option_type {
    OPTION_SWITCH,    /* bool */
    OPTION_CHOICE,    /* an enum, set to `choice` */
    OPTION_SHORTHAND, /* const char *, set to the option's own name */
    OPTION_OPTIONAL,  /* const char *; "" if the value is left out */
    OPTION_TEXT,      /* const char *; NULL for an empty value */
    OPTION_PATTERN,   /* the same, checked as a regex */
    OPTION_LIST,      /* text_vec, added to */
    OPTION_COUNT,     /* int64_t */
    OPTION_NUMBER,    /* double, not negative */
    OPTION_SIZE,      /* uint64_t, in bytes; typed as 500M or 4GiB */
};

struct option {
    const char *name;
    enum option_type type;
    unsigned choice;
    size_t offset;       /* of its field in the settings */
    const char *value;   /* what the help calls its value */
    const char *help;    /* NULL leaves it out of the help */
    const char *heading; /* of the group that it starts in the help; or NULL */
};

struct option_table {
    const struct option *options;
    size_t count;
};

/* Whether the `length` bytes at `typed` spell `name`, with - and _ taken as the same. */
bool option_is_named(const char *name, const char *typed, size_t length);

const struct option *option_find(struct option_table table, const char *typed, size_t length);

static inline bool option_needs_value(const struct option *option)
{
    return option->type >= OPTION_TEXT;
}

/* Reads true or false as Go's flags do. NULL, for a value left out, is true. */
bool option_parse_switch(const char *name, const char *value, bool *on, struct error *error);

/* Stores `value`, which must outlive `settings`, in the option's field. */
bool option_apply(const struct option *option, void *settings, const char *value, struct error *error);

#endif
