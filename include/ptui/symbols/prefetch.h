/* Reading the tables that naming will need on a second thread, while a long recording is still being read. */
#ifndef PTUI_SYMBOLS_PREFETCH_H
#define PTUI_SYMBOLS_PREFETCH_H

#include "ptui/symbols/symbolize.h"

/* Nobody else may use `binaries` until warmer_finish. Returns NULL, which the others accept, if that is NULL
 * or gives no names. */
struct warmer *warmer_start(struct binaries *binaries, const struct task *task);

/* Hands over the mappings that the profile has gained since the last call. */
void warmer_follow(struct warmer *warmer, const struct profile *profile);

/* Waits for the binary that is being read, leaves the others, and frees the warmer. */
void warmer_finish(struct warmer *warmer);

#endif
