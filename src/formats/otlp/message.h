/* From messages to the profile. */
#ifndef PTUI_SRC_FORMATS_OTLP_MESSAGE_H
#define PTUI_SRC_FORMATS_OTLP_MESSAGE_H

#include "otlp.pb-c.h"
#include "ptui/base/buffer.h"
#include "ptui/formats/common/context.h"

#define OTLP_DAMAGED "is a damaged OpenTelemetry profile: "
#define OTLP_TOO_OLD                                                                                        \
    "is an OpenTelemetry profile without a table of stacks, so it is cut short or from before release 1.8 " \
    "of that protocol, which ptui does not read"

enum sample_layout { LAYOUT_UNKNOWN, LAYOUT_1_8, LAYOUT_1_10 };

struct otlp_series {
    uint32_t type, unit, period_unit; /* text; the last only if a count of samples has a period of CPU time */
};

/* Zeroed but for `context`, it is ready. */
struct otlp {
    const struct read_context *context;
    enum sample_layout layout;
    struct intern series; /* a sample's group is one of these */
    struct time_interval span;
    bool has_instants;
    uint64_t walked; /* frames and labels */

    const Otlp__Dictionary *dictionary; /* of the message at hand */
    index_vec texts, locations;         /* by its tables */
    bool has_bad_index;
};

/* Returns the only layout that fits the message, else the one that earlier messages had. Fails if neither
 * decides. */
bool otlp_find_layout(const Otlp__Data *data, enum sample_layout *layout, struct error *error);

bool otlp_add_message(struct otlp *otlp, const Otlp__Data *data);

/* Gives the profile its metrics, if `ok`, and frees the rest. */
bool otlp_finish(struct otlp *otlp, bool ok);

struct otlp_numbers {
    const int64_t *items;
    size_t count;
};

struct otlp_sample {
    struct otlp_numbers values, attributes, link;
};

static inline struct otlp_sample otlp_sample_as(const Otlp__Sample *sample, enum sample_layout layout)
{
    const struct otlp_numbers second = {sample->attribute_indices, sample->n_attribute_indices},
                              third = {sample->link_index, sample->n_link_index},
                              fourth = {sample->values, sample->n_values};
    return layout == LAYOUT_1_8 ? (struct otlp_sample){second, third, fourth}
                                : (struct otlp_sample){fourth, second, third};
}

/* Calls `visit` for each profile until it fails. */
bool otlp_each_profile(const Otlp__Data *data,
                       bool (*visit)(void *context, const Otlp__Resource *resource,
                                     const Otlp__Profile *profile),
                       void *context);

#endif
