/* Reading the tables that naming will need on a second thread, while a long recording is still being read. */
#ifndef PTUI_SYMBOLS_PREFETCH_H
#define PTUI_SYMBOLS_PREFETCH_H

#include "ptui/symbols/symbolize.h"

/* Nobody else may use `binaries` until prefetcher_finish. Returns NULL, which the others accept, if that is
 * NULL or gives no names. */
struct prefetcher *prefetcher_start(struct binaries *binaries, const struct task *task);

/* Hands over the mappings that the profile has gained since the last call. */
void prefetcher_follow(struct prefetcher *prefetcher, const struct profile *profile);

/* Waits for the binary that is being read, leaves the others, and frees the prefetcher. */
void prefetcher_finish(struct prefetcher *prefetcher);

#endif
