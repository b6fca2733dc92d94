/* DHAT's JSON, from Valgrind or Rust's dhat: totals for each stack. */
#include <inttypes.h>

#include "heap.h"
#include "metrics.h"
#include "ptui/base/path.h"
#include "valgrind_frame.h"

enum { VERSION = 2, MOST_METRICS = 8 };

#define DAMAGED "is a damaged DHAT file: "

static const struct metric_kind
    copied[] =
        {
            {"copies", "count", MEANS_OTHER, {"copies", "Calls of memcpy, strcpy and their kin.", "copies"}},
            {"copied_space",
             "bytes",
             MEANS_OTHER,
             {"bytes copied", "What memcpy, strcpy and their kin copied."}},
},
    marked[] =
        {
            {"events",
             "count",
             MEANS_OTHER,
             {"events", "How often the program marked an event of its own.", "events"}},
            {"units",
             "count",
             MEANS_OTHER,
             {"units", "The weights that the program gave to events of its own.", "units"}},
},
    accessed[] = {
        {"read_space",
         "bytes",
         MEANS_OTHER,
         {"bytes read", "What was read from the blocks that were allocated there.", .is_minor = true}},
        {"written_space",
         "bytes",
         MEANS_OTHER,
         {"bytes written", "What was written to the blocks that were allocated there.", .is_minor = true}},
};

/* In the order of the metrics. */
static const char *const keys[MOST_METRICS] = {"tbk", "tb", "gbk", "gb", "ebk", "eb", "rb", "wb"};

bool dhat_is_evident(const struct json_tree *tree, struct json_value root)
{
    return !json_is_null(json_member(tree, root, "dhatFileVersion"));
}

static bool add_metrics(struct profile *profile, const char *mode)
{
    static const enum heap_quantity of_heap[] = {HEAP_BLOCKS, HEAP_BYTES,         HEAP_PEAK_BLOCKS,
                                                 HEAP_PEAK,   HEAP_LEAKED_BLOCKS, HEAP_LEAKED};
    for (size_t i = 0; text_is_one_of(mode, "heap rust-heap") && i < COUNT_OF(of_heap); i++)
        heap_add_metric(profile, of_heap[i]);
    const struct metric_kind *pair = text_equal(mode, "heap")                     ? accessed
                                     : text_equal(mode, "copy")                   ? copied
                                     : text_is_one_of(mode, "ad-hoc rust-ad-hoc") ? marked
                                                                                  : NULL;
    for (size_t i = 0; pair && i < 2; i++)
        profile_add_metric_of(profile, &pair[i]);
    profile->default_type = profile->metrics.count ? profile->metrics.items[1].type : 0;
    return profile->metrics.count > 0;
}

static bool is_profilers_own(const struct profile *profile, struct text_call call)
{
    return text_starts(path_base(profile_text(profile, call.binary)), "vgpreload_") ||
           text_starts(path_base(profile_text(profile, call.file)), "vg_replace_") ||
           text_starts(profile_text(profile, call.name), "<dhat::Alloc as ");
}

static bool add_point(const struct json_tree *tree, struct json_value point,
                      const struct valgrind_frame *frames, size_t frame_count,
                      const struct read_context *context)
{
    struct builder *builder = context->builder;
    const struct json_value indexes = json_member(tree, point, "fs");
    int64_t values[MOST_METRICS];
    for (size_t i = 0; i < builder->profile->metrics.count; i++)
        if ((values[i] = json_whole(json_member(tree, point, keys[i]), -1)) < 0)
            return error_set(context->error, DAMAGED "a stack has no \"%s\"", keys[i]);
    VEC(struct valgrind_frame) stack = {0};
    bool ok = true;
    for (int64_t i = 0; ok && i < (int64_t)json_count(indexes); i++) {
        const int64_t index = json_whole(json_item(tree, indexes, i), -1);
        ok = (uint64_t)index < frame_count ||
             error_set(context->error, DAMAGED "frame %" PRId64 " is missing", index);
        if (ok && (stack.count || !is_profilers_own(builder->profile, frames[index].call)))
            vec_push(&stack, frames[index]);
    }
    const struct builder_sample sample = {stack.count ? valgrind_stack(builder, stack.items, stack.count)
                                                      : builder_take_stack(builder),
                                          values, builder->profile->metrics.count};
    ok = ok && (builder_sum_sample(builder, &sample) != NONE ||
                error_set(context->error, DAMAGED "its sizes add up to more than 64 bits can hold"));
    vec_free(&stack);
    return ok;
}

bool dhat_build(const struct json_tree *tree, struct json_value root, const struct read_context *context)
{
    const struct json_value points = json_member(tree, root, "pps"), table = json_member(tree, root, "ftbl");
    const int64_t version = json_whole(json_member(tree, root, "dhatFileVersion"), 0);
    const char *mode = json_member_string(tree, root, "mode");
    if (version != VERSION)
        return error_set(context->error,
                         "is version %" PRId64
                         " of DHAT's format, and ptui reads version %d, from Valgrind 3.17 on",
                         version, VERSION);
    if (!add_metrics(context->builder->profile, mode))
        return error_set(context->error, "is from DHAT's mode \"%.40s\", which ptui does not know", mode);
    if (points.type != TOKEN_LIST || table.type != TOKEN_LIST)
        return error_set(context->error, DAMAGED "it lacks \"pps\" or \"ftbl\"");
    struct valgrind_frame *frames = memory_zeroed(json_count(table), sizeof *frames);
    for (int64_t i = 0; i < (int64_t)json_count(table); i++)
        frames[i] = valgrind_frame_parse(context->builder, json_string(tree, json_item(tree, table, i)));
    bool ok = true;
    for (int64_t i = 0; ok && i < (int64_t)json_count(points); i++)
        ok = add_point(tree, json_item(tree, points, i), frames, json_count(table), context);
    free(frames);
    return ok;
}
