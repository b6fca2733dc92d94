/* The types and services that a server has, and short names for the types. */
#include "parts.h"
#include "ptui/base/text.h"
#include "ptui/base/timestamp.h"
#include "ptui/workspace/load/pyroscope/pyroscope.h"

enum { TYPES_START = 1, TYPES_END };                                 /* ProfileTypesRequest */
enum { VALUES_NAME = 1, VALUES_MATCHERS, VALUES_START, VALUES_END }; /* LabelValuesRequest */

/* Both replies list their items in this field, and a ProfileType has its id there. */
enum { FIELD_ITEM = 1 };

/* An id is name:sample_type:sample_unit:period_type:period_unit. */
enum { ID_COLONS = 4 };

static const struct {
    const char *name, *meant;
} aliases[] = {
    {"heap", "memory:inuse_space"}, {"allocs", "memory:alloc_space"},
    {"mutex", "mutex:delay"},       {"block", "block:delay"},
    {"wall", "wall:wall"},
};

/* `nested` if each item is a message that holds the text. */
static bool collect(struct wire message, bool nested, text_vec *list, struct arena *texts)
{
    for (struct wire_field field; wire_size(message);) {
        if (!wire_next(&message, &field) || (field.number == FIELD_ITEM && field.type != WIRE_BYTES))
            return false;
        if (field.number != FIELD_ITEM)
            continue;
        struct wire text = field.body;
        for (struct wire item = field.body; nested && wire_size(item);) {
            if (!wire_next(&item, &field))
                return false;
            text = field.number == FIELD_ITEM ? field.body : text;
        }
        vec_push(list, arena_copy(texts, text.at, wire_size(text)));
    }
    return true;
}

static int compare_texts(const void *a, const void *b, void *context)
{
    (void)context;
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

static bool is_id(const char *name)
{
    size_t colons = 0;
    for (const char *at = name; *at; at++)
        colons += *at == ':';
    return colons >= ID_COLONS;
}

struct listing {
    const struct pyroscope *server;
    const struct pyroscope_query *query;
    struct arena *texts;
    bool is_unsupported; /* the last call was */
};

/* Frees the request. */
static bool fetch_list(struct listing *listing, const char *method, struct buffer *request, text_vec *list,
                       struct error *error)
{
    struct http_reply reply = {0};
    const bool ok =
        pyroscope_call(listing->server, method, request, &reply, error) &&
        (collect(pyroscope_wire(&reply.body), text_equal(method, "ProfileTypes"), list, listing->texts) ||
         pyroscope_refuse_reply(method, error));
    listing->is_unsupported = pyroscope_is_unsupported(&reply);
    vec_sort(list, compare_texts, NULL);
    buffer_free(&reply.body);
    buffer_free(request);
    return ok;
}

static bool selects_all(const struct pyroscope_query *query)
{
    return text_equal(query->selector.bytes, "{}");
}

static bool fetch_values(struct listing *listing, const char *label, text_vec *values, struct error *error)
{
    struct buffer request = {0};
    pyroscope_put_text(&request, VALUES_NAME, label);
    if (!selects_all(listing->query))
        pyroscope_put_text(&request, VALUES_MATCHERS, listing->query->selector.bytes);
    pyroscope_put_number(&request, VALUES_START, listing->query->start);
    pyroscope_put_number(&request, VALUES_END, listing->query->end);
    return fetch_list(listing, "LabelValues", &request, values, error);
}

/* Services in different languages give one short name to different types, and ProfileTypes takes no
 * selector. It serves where the selector has no types, so that the failure that follows is the telling one.
 */
static bool fetch_types(struct listing *listing, text_vec *types, struct error *error)
{
    if (!selects_all(listing->query) && !fetch_values(listing, "__profile_type__", types, error) &&
        !listing->is_unsupported)
        return false;
    if (types->count && is_id(types->items[0]))
        return true;
    types->count = 0;
    struct buffer request = {0};
    pyroscope_put_number(&request, TYPES_START, listing->query->start);
    pyroscope_put_number(&request, TYPES_END, listing->query->end);
    return fetch_list(listing, "ProfileTypes", &request, types, error);
}

bool pyroscope_list(const struct pyroscope *server, struct pyroscope_catalog *catalog, struct error *error)
{
    struct pyroscope_query query;
    struct listing listing = {server, &query, &catalog->texts};
    const bool ok = pyroscope_resolve(server, false, &query, error) &&
                    fetch_types(&listing, &catalog->types, error) &&
                    fetch_values(&listing, "service_name", &catalog->services, error);
    if (!ok)
        pyroscope_name_in(server, error);
    catalog->start = query.start;
    catalog->end = query.end;
    buffer_free(&query.selector);
    return ok;
}

void pyroscope_catalog_free(struct pyroscope_catalog *catalog)
{
    vec_free(&catalog->types);
    vec_free(&catalog->services);
    arena_free(&catalog->texts);
}

static bool starts_with_parts(const char *id, const char *parts)
{
    return text_starts(id, parts) && (id[strlen(parts)] == ':' || !id[strlen(parts)]);
}

static const char *after_name(const char *id)
{
    const char *colon = strchr(id, ':');
    return colon ? colon + 1 : id;
}

/* Higher is better, and 0 is no match. */
static int rank(const char *id, const char *name)
{
    for (size_t i = 0; i < COUNT_OF(aliases); i++)
        if (text_equal(name, aliases[i].name) && starts_with_parts(id, aliases[i].meant))
            return 3;
    return starts_with_parts(after_name(id), name) ? 2 : starts_with_parts(id, name);
}

/* Returns the types that `name` fits best. */
static text_vec match(const struct pyroscope_catalog *catalog, const char *name)
{
    text_vec best = {0};
    int best_rank = 1;
    for (size_t i = 0; i < catalog->types.count; i++) {
        const int own = rank(catalog->types.items[i], name);
        if (own > best_rank)
            best.count = 0, best_rank = own;
        if (own == best_rank)
            vec_push(&best, catalog->types.items[i]);
    }
    return best;
}

char *pyroscope_short_name(const struct pyroscope_catalog *catalog, const char *type)
{
    const char *sample_type = after_name(type), *end = strchrnul(sample_type, ':');
    const char *const starts[] = {sample_type, type};
    struct buffer name = {0};
    for (size_t i = 0; i < COUNT_OF(starts); i++) {
        buffer_add_bytes(&name, starts[i], (size_t)(end - starts[i]));
        text_vec found = match(catalog, buffer_text(&name));
        const bool selects = found.count == 1 && text_equal(found.items[0], type);
        vec_free(&found);
        if (selects)
            return buffer_take(&name);
        buffer_free(&name);
    }
    return memory_copy_text(type);
}

static bool choose(const struct pyroscope *server, const struct pyroscope_catalog *catalog, const char *name,
                   const struct pyroscope_query *query, struct buffer *id, struct error *error)
{
    if (!catalog->types.count)
        return error_set(error, "has no profiles from %s to %s: widen the range, or check --tenant%s",
                         timestamp_text(query->start).text, timestamp_text(query->end).text,
                         pyroscope_look_back_hint(server, query));
    text_vec found = match(catalog, name);
    const text_vec *choices = found.count ? &found : &catalog->types;
    for (size_t i = 0; i < choices->count; i++)
        buffer_join(id, ", ", choices->items[i]);
    const size_t count = found.count;
    vec_free(&found);
    return count == 1 ||
           error_set(error, "has %s called \"%s\" from %s to %s: choose from %s",
                     count ? "several profile types" : "no profile type", name,
                     timestamp_text(query->start).text, timestamp_text(query->end).text, buffer_text(id));
}

bool pyroscope_find_type(const struct pyroscope *server, const struct pyroscope_query *query,
                         struct buffer *id, struct error *error)
{
    const char *name = server->options->type;
    if (is_id(name)) {
        buffer_add(id, name);
        return true;
    }
    struct pyroscope_catalog catalog = {0};
    const bool ok = fetch_types(&(struct listing){server, query, &catalog.texts}, &catalog.types, error) &&
                    choose(server, &catalog, name, query, id, error);
    pyroscope_catalog_free(&catalog);
    return ok;
}
