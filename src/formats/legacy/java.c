/* Java's heap and contention profiles, whose stacks are ids that a table at the end gives names. */
#include "reader.h"

enum { HEAP_SAMPLING_RATE = 512 * 1024 };

static bool is_heap(const char *line)
{
    return field_match(&line, "--- heapz 1 ---", NULL);
}

bool legacy_java_probe(struct source_head *head)
{
    const char *line = head->line, *following = head->following;
    if (is_heap(line))
        return true;
    if (!field_match(&line, "--- contentionz 1 ---", NULL))
        return false;
    const size_t settings = strcspn(following, "@");
    return memmem(following, settings, "java", strlen("java")) ||
           memmem(following, settings, "resolution", strlen("resolution"));
}

/* Reads "name (File.java:12)", "name (/path/libjvm.so)" or a bare name. */
static void name_location(struct legacy *legacy, struct idmap *files, uint32_t location, const char *text)
{
    struct profile *profile = legacy->profile;
    const char *end = field_trim_end(text, text + strlen(text)), *file = end, *name_end = end;
    int64_t line = 0;
    for (const char *at = text + 1; at < end && end[-1] == ')'; at++)
        if (*at == '(' && field_is_blank(at[-1]))
            file = at + 1;
    if (file != end) {
        name_end = field_trim_end(text, file - 1);
        const char *colon = strrchr(file, ':'), *slash = strrchr(file, '/');
        const bool has_line = colon && field_match(&(const char *){colon}, ":#)", &line);
        end = has_line ? colon : end - 1;
        file = !has_line && slash ? slash + 1 : file;
    }
    const uint32_t name = name_end == end && strstr(text, "generated stub/JIT")
                              ? profile_intern(profile, "STUB")
                              : intern_add(&profile->strings, text, (size_t)(name_end - text));
    /* A name is one function, in the first file given for it. */
    const uint32_t file_id =
        idmap_add(files, name, intern_add(&profile->strings, file, (size_t)(end - file)));
    legacy_name_location(legacy, location, name, file_id, line);
}

void legacy_read_java_names(struct legacy *legacy)
{
    struct profile *profile = legacy->profile;
    profile->runtime = PROFILE_RUNTIME_JVM;
    struct idmap files = {0};
    while (lines_next(legacy->lines)) {
        const char *at = legacy->lines->text;
        uint64_t id = 0;
        if (!field_address(&at, &id) || !field_is_blank(*at) || field_none_left(at)) {
            lines_skip(legacy->lines);
            continue;
        }
        const uint32_t location = builder_find_address(legacy->builder, NONE, id, PROVISIONAL_NONE);
        if (location != NONE)
            name_location(legacy, &files, location, field_start(at));
    }
    idmap_free(&files);
    lines_note_ending(legacy->lines, legacy->profile);
    size_t unnamed = 0;
    for (size_t i = 0; i < profile->locations.count; i++) {
        profile->locations.items[i].address = 0;
        unnamed += profile->frames.items[i].function == NONE;
    }
    if (unnamed)
        profile_add_note(profile, "format",
                         "%s may be cut short: the table at its end has no name for %zu of its frames.",
                         profile->name, unnamed);
}

static bool push_waits(struct legacy *legacy, int64_t count, int64_t delay)
{
    struct profile *profile = legacy->profile;
    const int64_t factor = profile->period ? profile->period : 1;
    if (__builtin_mul_overflow(count, factor, &count) || __builtin_mul_overflow(delay, factor, &delay))
        return legacy_refuse(legacy, "stands for more than 64 bits can hold");
    legacy_push_values(legacy, count, delay);
    return true;
}

static bool read_rows(struct legacy *legacy, bool heap)
{
    while (lines_next(legacy->lines)) {
        const char *at = field_start(legacy->lines->text);
        int64_t numbers[2];
        if (text_starts(at, "0x")) {
            lines_put_back(legacy->lines);
            break;
        }
        if (!*at)
            continue;
        if (!field_match(&at, "# # @", numbers) || numbers[0] < 0 || numbers[1] < 0)
            return legacy_refuse(legacy, "is not of the form \"amount count @ ids\"");
        const int64_t amount = numbers[0], count = numbers[1];
        if (!(heap ? legacy_push_allocations(legacy, count, amount, HEAP_SAMPLING_RATE)
                   : push_waits(legacy, count, amount)) ||
            !legacy_push_stack(legacy, at, RETURNS_NONE))
            return false;
        legacy_end_sample(legacy, heap ? legacy_size_label(legacy, count, amount) : 0);
    }
    return true;
}

bool legacy_java_read(const struct read_context *context)
{
    struct lines *lines = context->lines;
    struct profile *profile = context->builder->profile;
    struct error *error = context->error;
    if (!lines_next(lines))
        return false;
    const bool heap = is_heap(lines->text);
    struct legacy legacy = legacy_begin(context);
    struct legacy_settings settings = {0};
    if (!legacy_read_settings(&legacy, &settings))
        return false;
    if (!settings.resolution)
        return error_set(error, "lacks the line \"resolution = ...\" that gives the unit of its figures");
    const enum meaning meaning = heap ? MEANS_IN_USE : MEANS_CONTENTION;
    profile_add_known_metric(profile, heap ? "inuse_objects" : "contentions", "count", meaning);
    profile_add_known_metric(profile, heap ? "inuse_space" : "delay",
                             profile_text(profile, settings.resolution), meaning);
    if (!heap && settings.period)
        profile_set_period(profile, "contentions", "count", settings.period);
    legacy_set_drops(profile, heap ? DROP_ALLOCATOR : DROP_LOCKS);
    const bool ok = read_rows(&legacy, heap);
    if (ok)
        legacy_read_java_names(&legacy);
    legacy_free(&legacy);
    return ok;
}
