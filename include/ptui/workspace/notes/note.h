/* A note: a few sentences on a profile, with where to see the evidence. */
#ifndef PTUI_WORKSPACE_NOTES_NOTE_H
#define PTUI_WORKSPACE_NOTES_NOTE_H

#include "ptui/analysis/engine/result.h"

/* The ids of the notes on a sum: some sources failed, or were recorded later. */
#define NOTE_ID_FAILED_SOURCES "sources"
#define NOTE_ID_STAGGERED "staggered"

enum note_level {
    NOTE_SUMMARY,
    NOTE_WARNING, /* figures may mislead */
    NOTE_ADVICE,  /* they are right, but easy to misread */
};

enum evidence_view {
    EVIDENCE_NONE,
    EVIDENCE_TOP,
    EVIDENCE_SOURCE,
    EVIDENCE_CALLEES,
    EVIDENCE_CALLERS,
    EVIDENCE_TIME, /* these need no place */
    EVIDENCE_METRIC,
    EVIDENCE_WITHOUT_IDLE,
};

/* Where the screen can show what a note is about. */
struct evidence {
    enum evidence_view view;
    struct place place;
    bool needs_mine;
    const char *metric;         /* a constant, where it is not the query's */
    struct time_interval range; /* for EVIDENCE_TIME */
};

struct note {
    const char *id;
    enum note_level level;
    const char *title, *text;
    int64_t value; /* the part of the total that it concerns, if `has_value` */
    bool has_value;
    bool of_stacks; /* only what depends on stacks is affected, not totals or labels */
    struct evidence evidence;
};

/* Where to start, or why no place can be named. Its parts are apart so that a narrow screen can drop some. */
struct verdict {
    bool is_found, has_place; /* a place that is not found is only the best row to open on */
    struct place place;

    bool names_line;    /* these three are set only if it is found */
    const char *name;   /* the function's, for a sentence */
    const char *caller; /* of which it is only a step; or NULL */

    const char *finding; /* its share and, after a comma, why; or a sentence on why there is no start */
    const char *advice;  /* a further sentence, or "" */
};

struct notes {
    struct verdict verdict; /* where the function that gathered them says so */
    VEC(struct note) list;  /* by level */
    struct intern strings;
};

/* Returns how many notes are of that level. */
size_t notes_count(const struct notes *notes, enum note_level level);

/* Frees the notes and their text. */
void notes_free(struct notes *notes);

#endif
