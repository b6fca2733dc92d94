#include "source_labels.h"

#include "ptui/base/path.h"
#include "ptui/base/text.h"
#include "ptui/io/url.h"
#include "ptui/profile/builder.h"
#include "ptui/profile/edit.h"
#include "ptui/workspace/load/load.h"

static const char usual_key[] = "source", unsettled_key[] = "ptui::source";

/* From the shortest to the longest. */
enum form { FORM_HOST_OR_BASE, FORM_PATH, FORM_NUMBERED };

/* Returns the length of the directories that all the files start with. */
static size_t shared_directories(const char *const *sources, size_t count)
{
    const char *first = NULL;
    size_t length = 0;
    for (size_t i = 0; i < count; i++) {
        if (url_is_source(sources[i]))
            continue;
        if (!first) {
            first = sources[i];
            length = strlen(first);
        }
        while (length && (first[length - 1] != '/' || strncmp(first, sources[i], length) != 0))
            length--;
    }
    return length;
}

/* Neither the user and password nor the query, which may hold a token, is ever part of it. */
static void describe_url(struct buffer *out, const char *url, enum form form)
{
    const struct url parts = url_split(url);
    buffer_format(out, "%.*s%.*s", parts.host.length, parts.host.start,
                  form == FORM_HOST_OR_BASE ? 0 : parts.path.length, parts.path.start);
}

static void describe(struct buffer *out, const char *source, enum form form, size_t shared)
{
    buffer_cut(out, 0);
    if (url_is_source(source))
        describe_url(out, source, form);
    else
        buffer_add(out, form == FORM_HOST_OR_BASE ? path_base(load_shown_name(source).text)
                                                  : load_shown_name(source).text + shared);
}

/* Returns false, unless they are numbered, if two sources get one value. */
static bool try_form(const char *const *sources, size_t count, enum form form, const char **values,
                     struct arena *texts)
{
    const size_t shared = shared_directories(sources, count);
    struct intern distinct = {0}, taken = {0};
    struct buffer value = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++) {
        const uint32_t id = intern_add_text(&distinct, sources[i]);
        if (id >= taken.entries.count || !taken.entries.items) {
            describe(&value, sources[i], form, shared);
            ok = form == FORM_NUMBERED || intern_find_text(&taken, buffer_text(&value)) == NONE;
            while (intern_find_text(&taken, buffer_text(&value)) != NONE)
                buffer_format(&value, " (%zu)", i + 1);
            intern_add_text(&taken, buffer_text(&value));
        }
        values[i] = arena_text(texts, intern_text(&taken, id));
    }
    buffer_free(&value);
    intern_free(&distinct);
    intern_free(&taken);
    return ok;
}

const char **source_labels_choose(const char *const *sources, size_t count, struct arena *texts)
{
    const char **values = memory_zeroed(count, sizeof *values);
    enum form form = FORM_HOST_OR_BASE;
    while (!try_form(sources, count, form, values, texts))
        form++;
    return values;
}

void source_labels_add(struct profile *profile, const char *value)
{
    const struct label added = {.key = profile_intern(profile, unsettled_key),
                                .text = profile_intern(profile, value)};
    profile_label_all(profile, added);
}

static bool has_key(const struct profile *profile, uint32_t key)
{
    for (size_t i = 0; i < profile->labels.count; i++)
        if (profile->labels.items[i].key == key)
            return true;
    return false;
}

static void exchange_keys(struct profile *profile, uint32_t one, uint32_t other)
{
    for (size_t i = 0; i < profile->labels.count; i++) {
        struct label *label = &profile->labels.items[i];
        if (label->key == one)
            label->key = other;
        else if (label->key == other)
            label->key = one;
    }
}

const char *source_labels_settle(struct profile *sum)
{
    const uint32_t unsettled = intern_find_text(&sum->strings, unsettled_key);
    if (unsettled == NONE)
        return NULL;
    struct buffer name = {0};
    uint32_t key = profile_intern(sum, usual_key);
    for (unsigned number = 2; has_key(sum, key); number++) {
        buffer_cut(&name, 0);
        buffer_format(&name, "%s_%u", usual_key, number);
        key = profile_intern(sum, name.bytes);
    }
    buffer_free(&name);
    exchange_keys(sum, unsettled, key);
    return profile_text(sum, key);
}

void source_labels_swap(struct profile *profile, const char *key)
{
    if (key && !text_equal(key, usual_key))
        exchange_keys(profile, profile_intern(profile, usual_key), profile_intern(profile, key));
}
