/* The groups of notes, each written by the file of its name. */
#ifndef PTUI_SRC_WORKSPACE_NOTES_TOPICS_H
#define PTUI_SRC_WORKSPACE_NOTES_TOPICS_H

#include "ptui/source/finder.h"
#include "writer.h"

/* Notes each binary whose names are missing or suspect and, `with_summary`, the sound ones too. */
void binaries_write(struct note_writer *writer, bool with_summary, const struct task *task);

/* Adds the warnings and the advice on the profile and the query. */
void warnings_write(struct note_writer *writer, const struct findings *findings);

/* Notes a CPU profile of a program that mostly waited, and the idle threads in a profile of waiting. */
void waiting_write(struct note_writer *writer);

/* Returns the metric that shows why the program waited, or NULL. */
const char *waiting_metric(const struct profile *profile);

/* Adds a sentence on how to record that. */
void waiting_advise(struct buffer *out, const struct profile *profile);

/* Tells the verdict, which must be written, of a pause or a burst; and `with_notes`, notes every episode. */
void episodes_write(struct notes *notes, const struct result *result, bool with_notes,
                    const struct task *task);

/* Warns if there are too few runs to show their spread. */
void runs_warn(struct note_writer *writer);

/* Adds to the summary how many runs there are, and how far they differ. */
void runs_write(struct note_writer *writer);

/* Adds a warning if lines have moved since the base, and one if the base's source cannot mend that. */
void edits_write_lines(struct note_writer *writer, const struct task *task);

/* Adds a note on each function that was probably renamed or inlined. */
void edits_write_twins(struct note_writer *writer);

/* Adds the start of the summary: what is measured, and how precisely. */
void measure_write(struct note_writer *writer, const struct findings *findings, const struct task *task);

/* Puts the start, which was chosen from `own`, into the words of the notes' verdict. `of_sums` says that the
 * query shows means, which `own` does not. */
void verdict_write(struct notes *notes, const struct result *own, const struct start *start, bool of_sums);

/* Adds the summary, which needs the verdict written, and a warning if the user's source has changed. */
void overview_write(struct note_writer *writer, const struct findings *findings, struct result *own,
                    const struct start *start, struct source_finder *finder, const struct task *task);

#endif
