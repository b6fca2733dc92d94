/* What the user should know before trusting the figures. */
#ifndef PTUI_WORKSPACE_NOTES_H
#define PTUI_WORKSPACE_NOTES_H

#include "ptui/analysis/analysis.h"

struct note {
    const char *id;
    char *text;
};

typedef VEC(struct note) note_list;

note_list notes_gather(const struct analysis *analysis);
void notes_free(note_list *notes);

#endif
