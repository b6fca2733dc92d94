/* Writing notes. */
#ifndef PTUI_SRC_WORKSPACE_NOTES_WRITER_H
#define PTUI_SRC_WORKSPACE_NOTES_WRITER_H

#include "ptui/analysis/views/start.h"
#include "ptui/workspace/notes/note.h"

/* Shares of the total from which something is worth a note, and then a warning. */
static const double worth_a_note = 0.005, worth_warning = 0.02;

/* A note while it is being written. */
struct note_writer {
    struct notes *notes;
    const struct result *result;
    const struct summary *summary;
    struct buffer text;
};

/* Adds the note, with the text that has been written, and returns it until the next. */
struct note *note_add(struct note_writer *writer, const char *id, enum note_level level, const char *title);

/* Adds a note about a part of the total, which `view` shows at the finding's node. */
struct note *note_add_finding(struct note_writer *writer, const char *id, enum note_level level,
                              const char *title, struct finding finding, enum evidence_view view);

/* Returns the place with its text in the notes' strings. */
struct place note_keep_place(struct note_writer *writer, struct place place);

/* Returns "2.06s (69.6%)" or "7 goroutines (63.6%)". */
struct numeral note_part(const struct note_writer *writer, int64_t value);

/* Returns "+640ms (+23.9%)": a change is a share of the total before, as in every pane. */
struct numeral note_change(const struct note_writer *writer, int64_t value);

/* Adds ", mostly for maps" or the like, if the start has such a cause, and returns whether it has. */
bool note_add_cause(struct note_writer *writer, const struct start *start);

/* Returns a node's name without its path. */
const char *note_name(const struct note_writer *writer, uint32_t node);

/* Whether the values are of waiting alone, in which the runtime's frames are only the means. */
bool note_is_of_waits(const struct note_writer *writer);

#endif
