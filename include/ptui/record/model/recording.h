/* A run that has been recorded and kept. */
#ifndef PTUI_RECORD_MODEL_RECORDING_H
#define PTUI_RECORD_MODEL_RECORDING_H

#include "ptui/base/buffer.h"
#include "ptui/profile/profile.h"
#include "ptui/record/model/options.h"

/* A zeroed one is empty. */
struct recording {
    struct buffer name;         /* of the program */
    struct buffer path;         /* where it is kept */
    struct buffer log;          /* where the results of its benchmarks are; empty if it had none */
    VEC(struct raw_note) notes; /* on the run, which the file may have no room for */
    bool was_interrupted;
};

/* Gives a profile that was read from the recording its name and notes, and the default metric of that kind.
 */
void recording_describe(const struct recording *recording, enum record_kind kind, struct profile *profile);

void recording_free(struct recording *recording);

#endif
