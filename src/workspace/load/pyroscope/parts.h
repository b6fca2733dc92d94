/* What the parts of the Pyroscope client share. */
#ifndef PTUI_SRC_WORKSPACE_LOAD_PYROSCOPE_PARTS_H
#define PTUI_SRC_WORKSPACE_LOAD_PYROSCOPE_PARTS_H

#include "ptui/formats/pprof/wire.h"
#include "ptui/io/stream.h"
#include "ptui/profile/profile.h"
#include "ptui/workspace/load/pyroscope/server.h"

struct pyroscope_query {
    struct buffer selector; /* in braces */
    int64_t start, end;     /* milliseconds since 1970 */
};

/* Works out the subject's query or the base's. The caller frees the selector, even on failure. */
bool pyroscope_resolve(const struct pyroscope *server, bool base, struct pyroscope_query *query,
                       struct error *error);

/* Sets `id` to the whole id of the type that the user named. */
bool pyroscope_find_type(const struct pyroscope *server, const struct pyroscope_query *query,
                         struct buffer *id, struct error *error);

void pyroscope_put_number(struct buffer *message, unsigned field, int64_t value);
void pyroscope_put_text(struct buffer *message, unsigned field, const char *text);

/* Makes a unary call. On failure the reply's body is the server's own message, if it gave one.
 * Frees the body that `reply` had. */
bool pyroscope_call(const struct pyroscope *server, const char *method, const struct buffer *request,
                    struct http_reply *reply, struct error *error);

/* Whether the server refused a call in a way that an older or a newer one might. */
bool pyroscope_is_unsupported(const struct http_reply *reply);

/* The merged profiles of one type on one server. */
struct pyroscope_merges {
    const struct pyroscope *server;
    const char *type;
    bool is_old; /* it has turned out to need SelectMergeProfile */
};

/* Sets `profile` to the pprof message, as whole as the server allows; to nothing if it has no samples. */
bool pyroscope_merge(struct pyroscope_merges *merges, const struct pyroscope_query *query,
                     struct buffer *profile, struct error *error);

/* Finds out whether the query has any samples. */
bool pyroscope_probe(struct pyroscope_merges *merges, const struct pyroscope_query *query, bool *has_samples,
                     struct error *error);

/* Returns words to end a failure with, if the range may be too old for the server; else "". */
const char *pyroscope_look_back_hint(const struct pyroscope *server, const struct pyroscope_query *query);

/* Looks for a start of the range that the server leaves out. Moves the query's start past it, or adds a
 * note to `profile`, or fails if that would falsify a comparison with `other`, which may be NULL. */
bool pyroscope_check_coverage(struct pyroscope_merges *merges, struct pyroscope_query *query,
                              const struct pyroscope_query *other, struct profile *profile,
                              struct error *error);

/* Fails, saying that the reply to `method` is not what the API defines. */
bool pyroscope_refuse_reply(const char *method, struct error *error);

static inline struct wire pyroscope_wire(const struct buffer *bytes)
{
    const uint8_t *start = (const uint8_t *)buffer_text(bytes);
    return (struct wire){start, start + bytes->length};
}

/* Puts the server's address, without credentials, before the error. */
void pyroscope_name_in(const struct pyroscope *server, struct error *error);

#endif
