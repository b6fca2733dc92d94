/* Reading a sample's labels, and testing them. */
#ifndef PTUI_SRC_ANALYSIS_QUERY_LABEL_TEST_H
#define PTUI_SRC_ANALYSIS_QUERY_LABEL_TEST_H

#include "ptui/analysis/query/label_choice.h"
#include "ptui/base/buffer.h"
#include "ptui/base/regex.h"
#include "ptui/profile/profile.h"

/* A numeric label in the smallest unit of its family, so that labels in different units compare. */
struct quantity {
    int64_t amount;
    struct unit unit;
};

/* Returns a numeric label's value, which stops at the limits of 64 bits. */
struct quantity label_quantity(const struct profile *profile, const struct label *label);

/* Adds a label's value as reports write it. */
void label_describe(struct buffer *out, const struct profile *profile, const struct label *label);

static inline const struct label *labels_begin(const struct profile *profile, uint32_t set)
{
    return profile->labels.items + profile->label_starts.items[set];
}

static inline const struct label *labels_end(const struct profile *profile, uint32_t set)
{
    return labels_begin(profile, set + 1);
}

/* Whether some label of the profile has that key. */
bool has_label_key(const struct profile *profile, const char *name);

/* Whether the set of labels belongs to the choice's row. */
bool label_choice_holds(const struct label_choice *choice, const struct profile *profile, uint32_t set);

/* pprof's tag expression: [key=]range, or [key=]regex,regex... */
struct tag_test {
    char *key; /* NULL for any */
    bool is_range;
    int64_t low, high;
    char unit_name[32]; /* if there is one, the bounds are in the smallest unit of its family */
    VEC(struct regex *) patterns;
    struct intern matched; /* the values that a pattern has matched */
    struct buffer scratch;
};

/* The test must be freed even if parsing fails. */
bool tag_test_parse(struct tag_test *test, const char *expression, struct error *error);

/* Whether the set of labels passes the test. */
bool tag_test_holds(struct tag_test *test, const struct profile *profile, uint32_t set);

/* False if a pattern took too long. */
bool tag_test_check(const struct tag_test *test, struct error *error);

void tag_test_free(struct tag_test *test);

#endif
