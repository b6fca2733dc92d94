/* Asking for a merged profile, by whichever method the server has. */
#include "parts.h"

/* The fields of both methods' requests. Only the newer has a format. */
enum { FIELD_TYPE = 1, FIELD_SELECTOR, FIELD_START, FIELD_END, FIELD_MAX_NODES, FIELD_FORMAT };
enum { FORMAT_PPROF = 4 };

/* Of SelectMergeStacktracesResponse, of the PprofProfile in it, and of the profile in that. */
enum { FIELD_PPROF = 5, FIELD_PROFILE = 1, FIELD_SAMPLE = 2 };

/* max_nodes. Zero asks for the server's default, which may trim the profile. */
enum { ALL_NODES = -1, DEFAULT_NODES = 0, FEW_NODES = 16 };

static const char new_method[] = "SelectMergeStacktraces", old_method[] = "SelectMergeProfile";

/* Sets `body` to the first field of that number, if there is one. False if the message is malformed. */
static bool find_field(struct wire message, unsigned number, struct wire *body)
{
    *body = (struct wire){0};
    for (struct wire_field field; message.at && !body->at && wire_size(message);) {
        if (!wire_next(&message, &field) || (field.number == number && field.type != WIRE_BYTES))
            return false;
        if (field.number == number)
            *body = field.body;
    }
    return true;
}

struct question {
    const struct pyroscope_query *query;
    int64_t nodes;
    struct http_reply reply;
    struct wire profile; /* within the reply; empty if it has no samples */
    bool has_pprof;      /* a server that does not know the format sends a flame graph instead */
};

static bool call(const struct pyroscope_merges *merges, const char *method, struct question *question,
                 struct error *error)
{
    struct buffer request = {0};
    pyroscope_put_text(&request, FIELD_TYPE, merges->type);
    pyroscope_put_text(&request, FIELD_SELECTOR, question->query->selector.bytes);
    pyroscope_put_number(&request, FIELD_START, question->query->start);
    pyroscope_put_number(&request, FIELD_END, question->query->end);
    if (question->nodes != DEFAULT_NODES)
        pyroscope_put_number(&request, FIELD_MAX_NODES, question->nodes);
    if (method == new_method)
        pyroscope_put_number(&request, FIELD_FORMAT, FORMAT_PPROF);
    const bool ok = pyroscope_call(merges->server, method, &request, &question->reply, error);
    buffer_free(&request);
    question->profile = (struct wire){0};
    if (!ok)
        return false;
    struct wire profile = pyroscope_wire(&question->reply.body), pprof = profile, sample;
    if ((method == new_method &&
         (!find_field(profile, FIELD_PPROF, &pprof) || !find_field(pprof, FIELD_PROFILE, &profile))) ||
        !find_field(profile, FIELD_SAMPLE, &sample))
        return pyroscope_refuse_reply(method, error);
    question->has_pprof = pprof.at != NULL;
    if (sample.at) /* an empty result need not be a valid profile: it may have no fields at all */
        question->profile = profile;
    return true;
}

/* SelectMergeProfile is deprecated, but only recent servers give pprof by the other method. */
static bool ask(struct pyroscope_merges *merges, struct question *question, struct error *error)
{
    if (merges->is_old)
        return call(merges, old_method, question, error);
    const bool ok = call(merges, new_method, question, error);
    if (ok ? question->has_pprof : !pyroscope_is_unsupported(&question->reply))
        return ok;
    struct question again = {question->query, question->nodes};
    struct error cause;
    merges->is_old = call(merges, old_method, &again, &cause);
    /* Where the old method is gone, a refusal or an empty reply from the new one is the answer. */
    const bool is_gone = again.reply.status == 404 || again.reply.status == 501;
    const bool stands = is_gone && (!ok || !question->reply.body.length);
    if (!stands)
        SWAP(struct question, *question, again);
    if (!stands && !merges->is_old)
        *error = cause;
    buffer_free(&again.reply.body);
    return stands ? ok : merges->is_old;
}

/* A server with a ceiling on nodes refuses a request for more, and names the ceiling. */
static bool ask_within_ceiling(struct pyroscope_merges *merges, struct question *question,
                               struct error *error)
{
    static const char lead[] = "allowed ";
    if (ask(merges, question, error))
        return true;
    const char *message = buffer_text(&question->reply.body), *at = strstr(message, lead);
    if (question->reply.status < 400 || !strcasestr(message, "nodes"))
        return false;
    const int64_t ceiling = at ? strtoll(at + strlen(lead), NULL, 10) : DEFAULT_NODES;
    question->nodes = ceiling > 0 ? ceiling : DEFAULT_NODES;
    return ask(merges, question, error);
}

bool pyroscope_merge(struct pyroscope_merges *merges, const struct pyroscope_query *query,
                     struct buffer *profile, struct error *error)
{
    struct question question = {query, ALL_NODES};
    const bool ok = ask_within_ceiling(merges, &question, error);
    if (ok && question.profile.at)
        buffer_add_bytes(profile, question.profile.at, wire_size(question.profile));
    buffer_free(&question.reply.body);
    return ok;
}

bool pyroscope_probe(struct pyroscope_merges *merges, const struct pyroscope_query *query, bool *has_samples,
                     struct error *error)
{
    struct question question = {query, FEW_NODES};
    const bool ok = ask_within_ceiling(merges, &question, error);
    *has_samples = question.profile.at != NULL;
    buffer_free(&question.reply.body);
    return ok;
}
