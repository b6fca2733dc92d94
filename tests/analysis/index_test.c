/* The index against the plain scan, on random profiles under random queries. All that a result can tell is
 * written out as text, once from a new catalog and once from one that has an index and has served other
 * queries. */
#include <inttypes.h>

#include "analysis/engine/engine.h"
#include "analysis/engine/indexing.h"
#include "analysis/index/stack_order.h"
#include "ptui/analysis/engine/causes.h"
#include "ptui/analysis/tree/flame.h"
#include "ptui/analysis/tree/tree.h"
#include "ptui/analysis/views/listing.h"
#include "ptui/analysis/views/top.h"
#include "ptui/profile/truncation.h"
#include "support/shell.h"
#include "support/sketch.h"

enum { ROUNDS = 150, QUERIES = 12, DEEPEST = 9 };

#define ONE_OF(seed, choices) (choices)[random_below(seed, COUNT_OF(choices))]

static void add_random_sample(struct buffer *out, uint64_t *seed, bool has_negatives)
{
    /* main.b is in two files, so that a filter on one of them takes only a part of its row. */
    static const char *const functions[] = {"main.a@/w/a.go",
                                            "main.b@/w/a.go",
                                            "main.b@/w/b.go",
                                            "main.c@/w/b.go",
                                            "runtime.mallocgc@/go/src/runtime/m.go",
                                            "sort.Ints@/go/src/sort/s.go",
                                            "main.a.deferwrap1@/w/a.go"};
    static const char *const labels[] = {"", " # t=x", " # t=y"};
    const uint32_t depth = random_below(seed, DEEPEST);
    buffer_add(out, depth && !random_below(seed, 6) ? "[truncated] "
                    : depth > 2 ? "runtime.main@/go/src/runtime/p.go:1 main.main@/w/a.go:1 "
                                : "");
    for (uint32_t i = 0; i < depth; i++) {
        if (!random_below(seed, 30)) {
            buffer_add(out, "? main.c@/w/b.go:1 ");
            continue;
        }
        const char *inlined = i && !random_below(seed, 4) ? "+" : "", *function = ONE_OF(seed, functions);
        buffer_format(out, "%s%s:%u ", inlined, function, 1 + random_below(seed, 2));
    }
    const uint32_t count = random_below(seed, 3);
    const int value = (int)random_below(seed, 5) - (has_negatives ? 2 : 0);
    buffer_format(out, "= %u %d%s\n", count, value, ONE_OF(seed, labels));
}

static struct profile *random_profile(uint64_t *seed)
{
    struct buffer sketch = {0};
    buffer_add(&sketch, "types samples/count cpu/nanoseconds\n");
    const bool has_negatives = !random_below(seed, 4);
    for (uint32_t count = 1 + random_below(seed, 60); count > 0; count--)
        add_random_sample(&sketch, seed, has_negatives);
    struct profile *profile = sketch_load(buffer_text(&sketch));
    profile_find_truncation(profile);
    buffer_free(&sketch);
    return profile;
}

static const char *rare_pattern(uint64_t *seed, uint32_t rarity)
{
    static const char *const patterns[] = {"main.a$", "main.b", "b.go", "runtime", "main|sort", "^x$", "."};
    return random_below(seed, rarity) ? NULL : ONE_OF(seed, patterns);
}

/* Varies what the index has to serve, and keeps the grouping. */
static struct query random_query(uint64_t *seed, struct query query, bool has_base)
{
    static const struct pick picks[] = {{PICK_FOCUS, "", {.name = "main.b"}},
                                        {PICK_IGNORE, "", {.name = "main.b", .file = "/w/b.go"}},
                                        {PICK_HIDE, "", {.name = "main.a", .line = 2}},
                                        {PICK_FOCUS, "", {.name = TRUNCATED_NAME}},
                                        {PICK_LABEL, "", .label = {CHOICE_TEXT, "t", "x"}}};
    static const struct label_choice x = {CHOICE_TEXT, "t", "x"}, y = {CHOICE_TEXT, "t", "y"};
    struct filters *filters = &query.filters;
    query.metric = random_below(seed, 2) ? "samples" : NULL;
    query.mine = !random_below(seed, 3);
    query.mean = !random_below(seed, 6);
    filters->focus = rare_pattern(seed, 4);
    filters->ignore = rare_pattern(seed, 8);
    filters->hide = rare_pattern(seed, 3);
    filters->show = rare_pattern(seed, 10);
    filters->show_from = rare_pattern(seed, 20);
    filters->prune_from = rare_pattern(seed, 20);
    filters->noinlines = !random_below(seed, 20);
    filters->picks = random_below(seed, 4) ? NULL : &ONE_OF(seed, picks);
    if (!has_base && !random_below(seed, 6))
        filters->label_before = &x, filters->label_after = &y;
    query.normalize = has_base && !random_below(seed, 3);
    return query;
}

static void add_figures(struct buffer *out, const char *name, struct figures figures)
{
    buffer_format(out, "%s %" PRId64 " %" PRId64 " %" PRId64 " %" PRId64 " %" PRId64 " %" PRId64 " %d %d\n",
                  name, figures.before.flat, figures.before.cum, figures.after.flat, figures.after.cum,
                  figures.samples.flat, figures.samples.cum, figures.flat_significant,
                  figures.cum_significant);
}

static enum tree_step add_visit(void *out, const struct tree_visit *visit)
{
    buffer_format(out, "%u %u %d %d", visit->depth, visit->node, visit->repeats, visit->has_children);
    add_figures(out, " branch", visit->figures);
    for (size_t i = 0; i < visit->loop_count; i++) {
        buffer_format(out, "%zu %u", visit->loops[i].via_count, visit->loops[i].depth);
        add_figures(out, " loop", visit->loops[i].figures);
    }
    return TREE_DESCEND;
}

static void add_views(struct buffer *out, struct result *result, struct tree_shape shape)
{
    struct tree *tree = tree_create(result, shape, NULL);
    tree_walk(tree, (struct tree_visitor){add_visit, NULL, out}, NULL);
    tree_free(tree);

    struct flame *flame = flame_create(result, shape, NULL);
    flame_boxes boxes = flame_lay_out(flame, (struct flame_span){FLAME_ROOT}, 40);
    struct flame_matches matches = flame_search(flame, "main.c", NULL, NULL);
    for (const struct flame_box *box = boxes.items; box < boxes.items + boxes.count; box++) {
        buffer_format(out, "%u %d %d %d", box->node, box->left, box->width,
                      flame_box_matches(flame, &matches, box));
        add_figures(out, " box", box->figures);
        add_figures(out, "found",
                    flame_figures(flame, flame_find(flame, FLAME_ROOT, box->node, &(index_vec){0})));
    }
    add_figures(out, "matches", matches.figures);
    flame_matches_free(&matches);
    vec_free(&boxes);
    flame_free(flame);

    struct listing listing =
        listing_build(result, &(struct listing_scope){.place = result_place(result, shape.root)}, NULL);
    for (size_t i = 0; i < listing.lines.count; i++)
        add_figures(out, "line", listing.lines.items[i].figures);
    for (size_t i = 0; i < listing.calls.count; i++)
        add_figures(out, listing.calls.items[i].callee->name, listing.calls.items[i].figures);
    listing_free(&listing);
}

static struct buffer describe(struct catalog *catalog, const struct query *query, uint64_t seed)
{
    struct error error;
    struct result *result = result_compute(catalog, query, NULL, &error);
    require(result);
    const struct summary *summary = result_summary(result);
    struct buffer out = {0};
    buffer_format(&out, "%" PRId64 " %" PRId64 " %" PRId64 " %" PRId64 " %" PRId64 " %d %g\n", summary->total,
                  summary->before, summary->samples, summary->cut, summary->recursive, summary->has_negatives,
                  summary->share_left);
    for (uint32_t node = 0; node < result_node_count(result); node++) {
        const struct node_marks marks = result_marks(result, node);
        const struct cause_run causes = result_causes(result, node);
        buffer_format(&out, "%d%d%d%d ", marks.cum_low, marks.recursive, marks.inlined, marks.called_plainly);
        add_figures(&out, result_node(result, node)->label, result_figures(result, node));
        for (size_t i = 0; i < causes.count; i++)
            add_figures(&out, causes.rows[i].category->noun, causes.rows[i].figures);
    }
    struct top top = top_build(result, (struct top_sort){seed % 3, seed / 3 % 2}, (struct trim){0});
    for (size_t i = 0; i < top.rows.count; i++)
        buffer_format(&out, "%u ", top.rows.items[i].node);
    add_views(&out, result, (struct tree_shape){result_all_node(result), false, seed % 5 == 0});
    if (top.rows.count)
        add_views(&out, result,
                  (struct tree_shape){top.rows.items[seed % top.rows.count].node, seed / 7 % 2});
    top_free(&top);
    result_release(result);
    return out;
}

static struct catalog *indexed_catalog(struct profile *subject, struct profile *base,
                                       const struct query *query, uint32_t block_size)
{
    struct catalog *catalog = catalog_create(subject, base);
    struct error error;
    struct result *result = result_compute(catalog, query, NULL, &error);
    require(result);
    indexing_run(result, block_size, &(struct task){.cancelled = true});
    assert_null(result->grouping->index);
    indexing_run(result, block_size, NULL);
    require(result->grouping->index != NULL);
    result_release(result);
    return catalog;
}

TEST(the_index_gives_what_the_scan_gives)
{
    uint64_t seed = 1;
    for (uint32_t round = 0; round < ROUNDS; round++) {
        struct profile *subject = random_profile(&seed), *base = round % 4 ? NULL : random_profile(&seed);
        struct query grouping = query_default();
        grouping.granularity = round % 2 ? random_below(&seed, GRANULARITY_COUNT) : BY_FUNCTION;
        grouping.reattach = !random_below(&seed, 3);
        grouping.filters.tagroot = random_below(&seed, 6) ? NULL : "t";
        grouping.filters.tagleaf = random_below(&seed, 6) ? NULL : "t";
        /* The index must not depend on the filters of the result that it was built from. */
        const struct query first = random_query(&seed, grouping, base);
        struct catalog *indexed = indexed_catalog(subject, base, &first, 1 + random_below(&seed, 70));
        for (uint32_t i = 0; i < QUERIES; i++) {
            const struct query query = random_query(&seed, grouping, base);
            const uint32_t choice = random_below(&seed, UINT16_MAX);
            struct catalog *plain = catalog_create(subject, base);
            struct buffer expected = describe(plain, &query, choice),
                          actual = describe(indexed, &query, choice);
            assert_string_equal(buffer_text(&actual), buffer_text(&expected));
            buffer_free(&actual);
            buffer_free(&expected);
            catalog_release(plain);
        }
        catalog_release(indexed);
        profile_free(base);
        profile_free(subject);
    }
}

static int compare_stacks(const struct profile *profile, uint32_t first, uint32_t second, enum stack_end end)
{
    const struct index_run a = stack_of(profile, first), b = stack_of(profile, second);
    int order = 0;
    for (size_t i = 0; !order && i < a.count && i < b.count; i++)
        order = end == FROM_LEAF ? ORDER(a.items[i], b.items[i])
                                 : ORDER(a.items[a.count - 1 - i], b.items[b.count - 1 - i]);
    return order ? order : ORDER(a.count, b.count);
}

TEST(sorting_by_stack_keeps_every_sample_and_orders_them)
{
    enum { OFFSET = 1000 };
    uint64_t seed = 2;
    for (uint32_t round = 0; round < ROUNDS; round++) {
        struct profile *profile = random_profile(&seed);
        const uint32_t count = profile_sample_count(profile);
        const enum stack_end end = round % 2 ? FROM_LEAF : FROM_ROOT;
        uint32_t *samples = memory_indexes(count);
        for (uint32_t i = 0; i < count; i++)
            samples[i] = OFFSET + i;
        stack_order_sort(samples, count, OFFSET, profile, end, NULL);
        uint64_t seen = 0;
        for (uint32_t i = 0; i < count; i++) {
            seen |= (uint64_t)1 << (samples[i] - OFFSET);
            require(!i || compare_stacks(profile, samples[i - 1] - OFFSET, samples[i] - OFFSET, end) <= 0);
        }
        assert_int_equal(__builtin_popcountll(seen), count);
        free(samples);
        profile_free(profile);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_index_gives_what_the_scan_gives),
        cmocka_unit_test(sorting_by_stack_keeps_every_sample_and_orders_them),
    };
    return cmocka_run_group_tests(tests, scratch_setup, scratch_teardown);
}
