/* What the parts of the Pyroscope client share. */
#ifndef PTUI_SRC_WORKSPACE_LOAD_PYROSCOPE_PARTS_H
#define PTUI_SRC_WORKSPACE_LOAD_PYROSCOPE_PARTS_H

#include "ptui/formats/pprof/wire.h"
#include "ptui/io/stream.h"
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

/* Makes a unary call. On failure `reply` holds the server's own message, if it gave one. */
bool pyroscope_call(const struct pyroscope *server, const char *method, const struct buffer *request,
                    struct buffer *reply, struct error *error);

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
