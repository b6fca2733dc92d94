#include "download_names.h"

#include <inttypes.h>

#include "ptui/base/path.h"
#include "ptui/base/text.h"
#include "ptui/io/url.h"
#include "ptui/profile/builder.h"
#include "ptui/profile/nameless.h"

static int compare_addresses(const void *a, const void *b, void *context)
{
    const struct location *locations = context;
    return ORDER(locations[*(const uint32_t *)a].address, locations[*(const uint32_t *)b].address);
}

/* A binary here is better, as it has lines too. Returns locations, by address. */
static index_vec find_wanted(struct profile *profile, const struct symbolize_options *options,
                             const struct task *task)
{
    index_vec wanted = {0};
    struct binaries *binaries = binaries_create(options);
    binaries_watch(binaries, task);
    for (uint32_t i = 0; i < profile->locations.count; i++) {
        const struct location *location = &profile->locations.items[i];
        if (!location->address || !location_is_nameless(profile, i))
            continue;
        if (location->mapping == NONE ||
            (!profile->mappings.items[location->mapping].has_functions &&
             (options->none || !binaries_for_mapping(binaries, profile, location->mapping)->binary)))
            vec_push(&wanted, i);
    }
    binaries_free(binaries);
    vec_sort(&wanted, compare_addresses, profile->locations.items);
    return wanted;
}

static void add_symbol_url(struct buffer *out, const char *source)
{
    const struct url url = url_split(source);
    struct buffer path = {0};
    buffer_add_bytes(&path, url.path.start, (size_t)url.path.length);
    const char *last = path_base(buffer_text(&path));
    const bool is_known = text_is_one_of(last, "heap growth profile pmuprofile contention");
    buffer_cut(&path, path.length - strlen(last));
    const bool is_symbol =
        strstr(path.bytes, "/debug/pprof/") || (is_known && text_ends(path.bytes, "/pprof/"));
    buffer_add(&path, is_symbol ? "symbol" : "symbolz");
    url_rewrite(out, source, path.bytes, -1);
    buffer_free(&path);
}

static size_t first_at(const struct profile *profile, const index_vec *wanted, uint64_t address)
{
    size_t low = 0, high = wanted->count;
    while (low < high) {
        const size_t middle = low + (high - low) / 2;
        if (profile->locations.items[wanted->items[middle]].address < address)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* Returns whether the reply named anything. */
static bool take_names(struct profile *profile, const index_vec *wanted, const char *reply)
{
    struct builder builder = {profile};
    struct buffer line = {0};
    bool has_named = false;
    while (text_next_item(&reply, '\n', &line)) {
        buffer_cut(&line, strcspn(line.bytes, "\r"));
        char *end = NULL;
        const uint64_t address = strtoull(line.bytes, &end, 16);
        const char *name = end + strspn(end, " \t");
        if (!text_starts(line.bytes, "0x") || name == end || !*name || text_starts(name, "0x") ||
            text_equal(name, "??"))
            continue;
        for (size_t at = first_at(profile, wanted, address);
             at < wanted->count && profile->locations.items[wanted->items[at]].address == address &&
             location_is_nameless(profile, wanted->items[at]);
             at++) {
            const uint32_t text = profile_intern(profile, name);
            profile->frames.items[profile->frame_starts.items[wanted->items[at]]].function =
                builder_function(&builder, (struct function){text, text});
            has_named = true;
        }
    }
    buffer_free(&line);
    builder_free(&builder);
    return has_named;
}

/* So that no binary is sought for a mapping that the service has named in full. */
static void mark_named_mappings(struct profile *profile, const index_vec *wanted)
{
    for (int pass = 0; pass < 2; pass++)
        for (size_t i = 0; i < wanted->count; i++) {
            const uint32_t mapping = profile->locations.items[wanted->items[i]].mapping;
            if (mapping != NONE && (pass == 0 || location_is_nameless(profile, wanted->items[i])))
                profile->mappings.items[mapping].has_functions = pass == 0;
        }
}

struct inquiry {
    struct profile *profile;
    index_vec wanted;
    struct buffer url;
    const struct http_options *http;
    struct task *task;
    long status; /* of the last reply */
    bool has_named;
};

/* Adds addresses from `*next` on, between plus signs, until the text is `limit` long. */
static void add_addresses(struct buffer *out, const struct inquiry *inquiry, size_t *next, size_t limit)
{
    for (const size_t first = *next; *next < inquiry->wanted.count && out->length < limit; ++*next)
        buffer_format(out, "%s0x%" PRIx64, *next > first ? "+" : "",
                      inquiry->profile->locations.items[inquiry->wanted.items[*next]].address);
}

static bool send_request(struct inquiry *inquiry, const struct http_request *request, struct error *error)
{
    struct http_reply reply;
    const bool ok = http_fetch(request, inquiry->http, &reply, inquiry->task, error);
    inquiry->status = reply.status;
    inquiry->has_named |= ok && take_names(inquiry->profile, &inquiry->wanted, buffer_text(&reply.body));
    buffer_free(&reply.body);
    return ok;
}

static bool ask_by_post(struct inquiry *inquiry, struct error *error)
{
    struct buffer body = {0};
    add_addresses(&body, inquiry, &(size_t){0}, SIZE_MAX);
    const bool ok = send_request(
        inquiry,
        &(struct http_request){inquiry->url.bytes, "application/octet-stream", body.bytes, body.length},
        error);
    buffer_free(&body);
    return ok;
}

/* Go splits the whole query at plus signs, and skips what is no number, such as the user's parameters. */
static bool ask_by_get(struct inquiry *inquiry, struct error *error)
{
    enum { ADDRESS_BYTES = 1800 }; /* some proxies take no URL over 2 KiB */
    struct buffer url = {0};
    bool ok = true;
    for (size_t next = 0; ok && next < inquiry->wanted.count;) {
        buffer_cut(&url, 0);
        buffer_format(&url, "%s%s", inquiry->url.bytes,
                      url_split(inquiry->url.bytes).query.length ? "&+" : "?");
        add_addresses(&url, inquiry, &next, url.length + ADDRESS_BYTES);
        ok = send_request(inquiry, &(struct http_request){url.bytes}, error);
    }
    buffer_free(&url);
    return ok;
}

/* Since 1.22 Go routes only GET. A server in gperftools' manner answers GET with just a count of symbols.
 * The path says which is likelier, but either may stand at the other's. */
static bool ask(struct inquiry *inquiry, struct error *error)
{
    enum { METHOD_NOT_ALLOWED = 405 };
    if (!strstr(inquiry->url.bytes, "/debug/pprof/"))
        return ask_by_post(inquiry, error) ||
               (inquiry->status == METHOD_NOT_ALLOWED && ask_by_get(inquiry, error));
    const bool ok = ask_by_get(inquiry, error);
    if (inquiry->has_named || !inquiry->status)
        return ok;
    struct error ignored;
    return ask_by_post(inquiry, &ignored) || ok;
}

void download_ask_names(const char *source, const struct symbolize_options *options,
                        const struct http_options *http, struct profile *profile, struct task *task)
{
    struct inquiry inquiry = {profile, find_wanted(profile, options, task), .http = http, .task = task};
    if (!inquiry.wanted.count)
        return;
    add_symbol_url(&inquiry.url, source);
    struct error error;
    if (!ask(&inquiry, &error)) {
        struct buffer shown = {0};
        url_shown(&shown, inquiry.url.bytes);
        profile_add_note(profile, "symbols", "Some addresses have no name, and asking %.1023s failed: %s.",
                         buffer_text(&shown), error.message);
        buffer_free(&shown);
    }
    mark_named_mappings(profile, &inquiry.wanted);
    buffer_free(&inquiry.url);
    vec_free(&inquiry.wanted);
}
