/* The field in which a pprof file keeps a recording's times, and what else the format has no room for. */
#ifndef PTUI_FORMATS_PPROF_RECORDING_H
#define PTUI_FORMATS_PPROF_RECORDING_H

#include "profile.pb-c.h"
#include "ptui/base/error.h"
#include "ptui/profile/profile.h"

enum { PPROF_RECORDING_FIELD = 20564 };

typedef void recording_emitter(void *context, Pprof__Recording *part);

/* Passes on each part of that field. */
void pprof_recording_split(const struct profile *profile, recording_emitter *emit, void *context);

/* A zeroed one has seen no part. */
struct pprof_recording {
    Pprof__Recording *described; /* the part with the facts, which wait for the metrics */
};

/* False if the part is malformed. */
bool pprof_recording_take(struct pprof_recording *recording, const uint8_t *bytes, size_t size,
                          struct profile *profile);

/* Gives the facts to the profile, once that is whole. */
bool pprof_recording_apply(const struct pprof_recording *recording, struct profile *profile,
                           struct error *error);

void pprof_recording_free(struct pprof_recording *recording);

#endif
