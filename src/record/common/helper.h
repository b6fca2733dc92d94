/* Running a profiler's own tool beside the program. What it prints is kept for when it fails. */
#ifndef PTUI_RECORD_COMMON_HELPER_H
#define PTUI_RECORD_COMMON_HELPER_H

#include "take.h"

/* Adds a command to those that the user is told of. */
void helper_show(struct take *take, const char *const *words);

/* Starts a command, which ends in NULL and starts with a path. `input` and `output` are files, or NULL. */
bool helper_start(struct take *take, struct child *helper, const char *const *words, const char *input,
                  const char *output, struct error *error);

/* Returns the last line that the latest helper printed, without a full stop. */
const char *helper_last_words(struct take *take);

/* Starts it and waits. Fails, with its last words, unless it exits with 0. */
bool helper_run(struct take *take, const char *const *words, const char *input, const char *output,
                struct error *error);

#endif
