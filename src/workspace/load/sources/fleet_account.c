/* What is said of a sum of sources: which failed, and how long the others took. */
#include "fleet.h"
#include "ptui/base/text.h"
#include "ptui/profile/builder.h"
#include "ptui/workspace/notes/notes.h"

struct span {
    int64_t start, length;
};

static int compare_spans(const void *a, const void *b, void *context)
{
    (void)context;
    return ORDER(((const struct span *)a)->start, ((const struct span *)b)->start);
}

/* Time in which several files were recorded counts once. A file without a time overlaps nothing. */
static int64_t time_of_files(const struct member *members, size_t count, bool of_block)
{
    VEC(struct span) spans = {0};
    for (size_t i = 0; i < count; i++)
        if (!members[i].is_url && members[i].is_block == of_block && members[i].duration_nanos > 0)
            vec_push(&spans, (struct span){members[i].time_nanos, members[i].duration_nanos});
    vec_sort(&spans, compare_spans, NULL);
    int64_t total = 0, reached = 0;
    bool overflows = false;
    for (size_t i = 0; i < spans.count && !overflows; i++) {
        struct span span = spans.items[i];
        int64_t end = 0;
        if (span.start > 0 && !__builtin_add_overflow(span.start, span.length, &end)) {
            span.length = end > reached ? end - (span.start > reached ? span.start : reached) : 0;
            reached = end > reached ? end : reached;
        }
        overflows = __builtin_add_overflow(total, span.length, &total);
    }
    vec_free(&spans);
    return overflows ? 0 : total;
}

/* URLs ran side by side, whatever their hosts' clocks say. Mutex and block profiles cover the same time. */
static int64_t duration_of(const struct member *members, size_t count)
{
    const int64_t of_block = time_of_files(members, count, true),
                  of_rest = time_of_files(members, count, false);
    int64_t longest = 0, total = 0;
    for (size_t i = 0; i < count; i++)
        if (members[i].is_url && members[i].duration_nanos > longest)
            longest = members[i].duration_nanos;
    return __builtin_add_overflow(longest, of_block > of_rest ? of_block : of_rest, &total) ? 0 : total;
}

/* Sources that failed alike share one cause. Returns how many failed. */
static size_t list_failures(struct buffer *out, const struct member *members, size_t count)
{
    struct intern causes = {0};
    struct buffer *names = memory_zeroed(count, sizeof *names);
    size_t failed = 0;
    for (size_t i = 0; i < count; i++)
        if (members[i].failure) {
            buffer_join(&names[intern_add_text(&causes, members[i].failure)], ", ", members[i].label);
            failed++;
        }
    for (uint32_t i = 0; i < intern_count(&causes); i++) {
        const char *cause = intern_text(&causes, i);
        buffer_format(out, " %s: %s%s", buffer_text(&names[i]), cause,
                      text_ends(cause, ".") || text_ends(cause, "?") ? "" : ".");
        buffer_free(&names[i]);
    }
    free(names);
    intern_free(&causes);
    return failed;
}

bool fleet_check(const struct member *members, size_t count, const struct task *task, struct error *error)
{
    if (task_cancelled(task))
        return error_set(error, "reading was cancelled");
    for (size_t i = 0; i < count; i++)
        if (!members[i].failure && !members[i].is_repeat)
            return true;
    const char *first = members[0].failure;
    struct buffer list = {0};
    const size_t failed = list_failures(&list, members, count);
    if (list.length < sizeof error->message / 2)
        error_format(error, false, "every source failed.%s", list.bytes);
    else
        error_format(error, false, "all %zu sources failed. The first, %s: %s", failed, members[0].label,
                     first);
    buffer_free(&list);
    return false;
}

/* A snapshot takes a moment, so only a recording is much later for having waited. */
static void describe_queue(const struct member *members, size_t count, struct profile *sum)
{
    size_t late = 0;
    for (size_t i = 0; i < count; i++)
        if (members[i].was_queued && members[i].duration_nanos > 0)
            late++;
    if (late)
        profile_add_note(sum, NOTE_ID_STAGGERED,
                         "Not every URL could be asked at once, so the recording of %zu began after that of "
                         "others had ended. "
                         "The sum is right if the load was steady. To record one moment, give at most %d "
                         "URLs, and see that ulimit -Hn allows %d open files for each.",
                         late, FLEET_MOST_AT_ONCE, FLEET_FILES_PER_FETCH);
}

void fleet_describe(const struct member *members, size_t count, struct profile *sum)
{
    struct buffer list = {0}, name = {0};
    const size_t failed = list_failures(&list, members, count);
    size_t read = 0;
    for (size_t i = 0; i < count; i++) {
        if (!members[i].name)
            continue;
        if (read == 0)
            buffer_add(&name, members[i].is_url ? members[i].label : members[i].name);
        read++;
    }
    if (read > 1)
        buffer_format(&name, " + %zu more", read - 1);
    free(sum->name);
    sum->name = buffer_take(&name);
    sum->duration_nanos = duration_of(members, count);
    if (failed)
        profile_add_note(sum, NOTE_ID_FAILED_SOURCES,
                         "%zu of %zu sources failed, so the figures are of the other %zu.%s", failed,
                         failed + read, read, list.bytes);
    describe_queue(members, count, sum);
    buffer_free(&list);
}
