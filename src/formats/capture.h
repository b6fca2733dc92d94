/* Taking a profile from a running service. */
#ifndef PTUI_SRC_FORMATS_CAPTURE_H
#define PTUI_SRC_FORMATS_CAPTURE_H

#include "ptui/formats/load.h"

struct fetched {
    struct buffer url; /* with the defaults filled in */
    struct buffer bytes;
    struct buffer path; /* of the saved copy; empty if there is none */
};

/* Fetches and saves. The profile, still empty, gets the slip that says where. */
bool capture_take(struct fetched *capture, const char *source, const struct http_options *options,
                  struct profile *profile, struct task *task, struct error *error);

void capture_save(struct fetched *capture, const struct http_options *options, struct profile *profile);

/* Asks the service to name the addresses for which there is no binary here. A failure is a slip. */
void capture_ask_names(const struct fetched *capture, struct load_binaries binaries, struct profile *profile,
                       struct task *task);

void capture_free(struct fetched *capture);

#endif
