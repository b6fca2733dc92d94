/* One attempt to record with one profiler: what a recorder is given, and what it leaves. */
#ifndef PTUI_RECORD_COMMON_TAKE_H
#define PTUI_RECORD_COMMON_TAKE_H

#include "ptui/profile/builder.h"
#include "ptui/profile/recorded.h"
#include "record/process/child.h"
#include "record/process/program.h"
#include "record/process/watch.h"

enum take_outcome {
    TAKE_DONE,
    TAKE_FAILED,
    TAKE_UNAVAILABLE, /* nothing was run, so another recorder may try. The error says why, in whole sentences.
                       */
};

struct take {
    const struct record_options *options;
    const struct program *program;
    const char *profiler; /* its name in a sentence */
    struct task *task;    /* or NULL */
    struct arena texts;
    const char *scratch; /* NULL until it is needed */

    struct launch launch;  /* of the user's command, which the recorder may add to */
    struct buffer command; /* what was run, as a shell would take it */
    struct ending ending;
    struct profile *notes; /* holds nothing else */
    bool marks_interrupt;  /* the file `interrupted` in the scratch directory appears at Ctrl-C */

    /* The result is a profile or, where the profiler's own file opens anywhere, that. */
    struct profile *profile;
    const char *file, *extension;
    const char *log; /* gets a copy of the program's output; or NULL */
    int log_pipe;
};

typedef enum take_outcome recorder_run(struct take *take, struct error *error);

/* What the arguments point to must outlive the take. */
struct take take_create(const struct record_options *options, const struct program *program,
                        struct task *task);

/* Returns text that lasts as long as the take. */
PRINTF_LIKE(2, 3) const char *take_text(struct take *take, const char *format, ...);

/* Makes the scratch directory, which only the user can enter, and which goes with the take. */
bool take_make_scratch(struct take *take, struct error *error);

/* Writes a file in it. */
bool take_write(struct take *take, const char *name, const uint8_t *bytes, size_t size, struct error *error);

/* Puts `value` before what the user's environment has under `name`. */
void take_prepend(struct take *take, const char *name, const char *value, const char *separator);

/* Puts a word into the command, before the one that has that index. */
void take_insert(struct take *take, size_t index, const char *word);

/* Adds a launch to the take's `command`. */
void take_add_command(struct take *take, const struct launch *launch);

/* Tells the user what is about to be recorded, and how. */
void take_announce(const struct take *take);

/* Forks the user's command, which waits for take_release. */
bool take_start(struct take *take, struct child *child, struct error *error);

/* Announces the command and lets it run. */
bool take_release(struct take *take, struct child *child, struct error *error);

/* Waits for its end. */
void take_wait(struct take *take, const struct child *child);

/* All three. */
bool take_run(struct take *take, struct error *error);

/* Announces the recording of the options' process, and waits until it is over. */
void take_watch_process(struct take *take);

void take_free(struct take *take);

#endif
