/* The engine against a naive reference, on random recursive stacks. A function is one letter, so a
 * stack is a string, and both sides put what they find into an accumulator of named sums. */
#include <inttypes.h>
#include <stdio.h>

#include "ptui/analysis/tree/tree.h"
#include "ptui/analysis/views/graph.h"
#include "ptui/analysis/views/listing.h"
#include "support/shell.h"
#include "support/sketch.h"

enum { DEEPEST = 24 };

struct stack {
    char names[DEEPEST + 1], lines[DEEPEST + 1];
    int64_t value;
};

struct trial {
    VEC(struct stack) stacks;
    struct profile *profile;
    struct result *result;
    struct intern keys;
    VEC(int64_t) balances; /* the reference adds, the engine subtracts */
};

PRINTF_LIKE(3, 4) static void post(struct trial *trial, int64_t value, const char *format, ...)
{
    char key[128];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(key, sizeof key, format, arguments);
    va_end(arguments);
    const uint32_t id = intern_add_text(&trial->keys, key);
    if (id >= trial->balances.count)
        vec_push(&trial->balances, 0);
    trial->balances.items[id] += value;
}

static void assert_balanced(struct trial *trial)
{
    for (uint32_t id = 0; id < trial->balances.count; id++)
        if (trial->balances.items[id])
            fail_msg("%s is off by %" PRId64, intern_text(&trial->keys, id), trial->balances.items[id]);
    assert_true(trial->balances.count > 0);
    trial->balances.count = 0;
    intern_free(&trial->keys);
}

/* Takes a function out of the reference's stack, as --hide does. A stack's first is never hidden. */
static void hide(struct stack *stack, char name)
{
    size_t kept = 0;
    for (size_t i = 0; stack->names[i]; i++) {
        if (stack->names[i] == name)
            continue;
        stack->lines[kept] = stack->lines[i];
        stack->names[kept++] = stack->names[i];
    }
    stack->names[kept] = '\0';
}

/* `hides` asks for a query that hides the function b. */
static struct trial begin_trial(uint64_t seed, size_t count, uint32_t letters, bool hides)
{
    struct trial trial = {0};
    struct buffer sketch = {0};
    seed <<= 32;
    for (size_t i = 0; i < count; i++) {
        struct stack stack = {.value = 1 + random_below(&seed, 9)};
        for (uint32_t depth = 0, end = 1 + random_below(&seed, DEEPEST); depth < end; depth++) {
            stack.names[depth] = (char)('a' + ((i && !hides) || depth ? random_below(&seed, letters) : 0));
            stack.lines[depth] = (char)('1' + random_below(&seed, 3));
            buffer_format(&sketch, "%s%c:%c ", depth && !random_below(&seed, 5) ? "+" : "",
                          stack.names[depth], stack.lines[depth]);
        }
        buffer_format(&sketch, "= %" PRId64 "\n", stack.value);
        if (hides)
            hide(&stack, 'b');
        vec_push(&trial.stacks, stack);
    }
    struct error error;
    struct query query = query_default();
    query.filters.hide = hides ? "^b$" : NULL;
    trial.profile = sketch_load(buffer_text(&sketch));
    struct catalog *catalog = catalog_create(trial.profile, NULL);
    trial.result = result_compute(catalog, &query, NULL, &error);
    catalog_release(catalog);
    require(trial.result);
    buffer_free(&sketch);
    return trial;
}

static void end_trial(struct trial *trial)
{
    result_release(trial->result);
    profile_free(trial->profile);
    vec_free(&trial->stacks);
    vec_free(&trial->balances);
}

static char letter_of(const struct trial *trial, uint32_t node)
{
    return *result_node(trial->result, node)->label;
}

/* Whether no earlier frame has the same name, the same line if asked, and the same callee if asked. */
static bool is_first(const struct stack *stack, size_t at, bool by_line, bool by_callee)
{
    for (size_t i = 0; i < at; i++)
        if (stack->names[i] == stack->names[at] && (!by_line || stack->lines[i] == stack->lines[at]) &&
            (!by_callee || stack->names[i + 1] == stack->names[at + 1]))
            return false;
    return true;
}

static void expect_tables(struct trial *trial, const struct stack *stack)
{
    for (size_t i = 0; stack->names[i]; i++) {
        const char name = stack->names[i], line = stack->lines[i], callee = stack->names[i + 1];
        const int64_t value = stack->value, flat = callee ? 0 : value;
        for (const char *view = "tl"; *view; view++) {
            post(trial, flat, "%c flat %c", *view, name);
            post(trial, is_first(stack, i, false, false) ? value : 0, "%c cum %c", *view, name);
        }
        post(trial, flat, "flat %c:%c", name, line);
        post(trial, is_first(stack, i, true, false) ? value : 0, "cum %c:%c", name, line);
        if (callee && is_first(stack, i, true, true))
            post(trial, value, "call %c:%c %c", name, line, callee);
        if (callee && callee != name && is_first(stack, i, false, true))
            post(trial, value, "edge %c %c", name, callee);
    }
}

static void take_listing(struct trial *trial, const char *pattern)
{
    struct error error;
    const struct listing_scope scope = {.names = regex_compile(pattern, &error)};
    struct listing listing = listing_build(trial->result, &scope, NULL);
    for (size_t i = 0; i < listing.blocks.count; i++) {
        const struct listed_block *block = &listing.blocks.items[i];
        const char *name = block->routine->name;
        post(trial, -block->figures.flat, "l flat %s", name);
        post(trial, -block->figures.cum, "l cum %s", name);
        for (size_t j = 0; j < block->line_count; j++) {
            const struct listed_line *line = &listing.lines.items[block->first_line + j];
            post(trial, -line->figures.flat, "flat %s:%d", name, line->number);
            post(trial, -line->figures.cum, "cum %s:%d", name, line->number);
            for (size_t k = line->first_call; k < line->first_call + line->call_count; k++)
                post(trial, -listing.calls.items[k].figures.cum, "call %s:%d %s", name, line->number,
                     listing.calls.items[k].callee->name);
        }
    }
    listing_free(&listing);
    regex_free(scope.names);
}

static void check_tables(struct trial *trial)
{
    for (size_t i = 0; i < trial->stacks.count; i++)
        expect_tables(trial, &trial->stacks.items[i]);
    struct top top = top_build(trial->result, (struct top_sort){TOP_CUM}, (struct trim){0});
    struct graph graph = graph_build(trial->result, &top, NULL, 0, false);
    int64_t above = result_summary(trial->result)->total;
    for (size_t i = 0; i < top.rows.count; i++) {
        const uint32_t node = top.rows.items[i].node;
        const struct figures figures = result_figures(trial->result, node);
        assert_true(figures.cum <= above);
        above = figures.cum;
        post(trial, -figures.flat, "t flat %c", letter_of(trial, node));
        post(trial, -figures.cum, "t cum %c", letter_of(trial, node));
        const struct edge_run run = graph_callers(&graph, node);
        for (size_t j = 0; j < run.count; j++)
            post(trial, -run.edges[j].figures.cum, "edge %c %c", letter_of(trial, run.edges[j].caller),
                 letter_of(trial, node));
    }
    assert_int_equal(top.shown_flat, result_summary(trial->result)->total);
    /* Each of these skips samples and frames that the others need. */
    take_listing(trial, "^a");
    take_listing(trial, "^[bc]");
    take_listing(trial, "^[d-z]");
    assert_balanced(trial);
    graph_free(&graph);
    top_free(&top);
}

struct naive_path {
    char nodes[DEEPEST + 2];
    char loops[DEEPEST + 2][4 * DEEPEST]; /* by position: "(via)" for each distinct loop */
};

static struct naive_path collapse(const char *stack, bool unfolded)
{
    struct naive_path path = {0};
    for (size_t newest = 0; *stack; stack++) {
        const size_t length = strlen(path.nodes);
        if (!strchr(path.nodes, *stack))
            newest = length;
        char *again = unfolded ? NULL : strchr(path.nodes + newest, *stack);
        if (!again) {
            path.nodes[length] = *stack;
            path.loops[length][0] = '\0';
            continue;
        }
        char via[DEEPEST + 4], *loops = path.loops[again - path.nodes];
        snprintf(via, sizeof via, "(%s)", again + 1);
        if (!strstr(loops, via))
            memcpy(loops + strlen(loops), via, strlen(via) + 1);
        memset(again + 1, 0, strlen(again + 1));
    }
    return path;
}

static void expect_tree(struct trial *trial, const struct stack *stack, struct tree_shape shape)
{
    const char root = letter_of(trial, shape.root);
    const size_t depth = strlen(stack->names);
    char ordered[DEEPEST + 2] = "[";
    for (size_t i = 0; i < depth; i++)
        ordered[i + 1] = stack->names[shape.callers ? depth - 1 - i : i];
    const char *start = strchr(ordered, root);
    if (!start)
        return;
    const struct naive_path path = collapse(start, shape.unfolded);
    for (int i = 0; path.nodes[i]; i++) {
        const bool is_flat =
            shape.callers ? start <= ordered + 1 && path.nodes[i] != '[' : !path.nodes[i + 1];
        post(trial, stack->value, "cum %.*s", i + 1, path.nodes);
        post(trial, is_flat ? stack->value : 0, "flat %.*s", i + 1, path.nodes);
        for (const char *loop = path.loops[i]; *loop; loop = strchr(loop, ')') + 1)
            post(trial, stack->value, "loop %.*s%.*s)", i + 1, path.nodes, (int)strcspn(loop, ")"), loop);
    }
}

struct walker {
    struct trial *trial;
    char path[DEEPEST + 2];
    int64_t last_cum[DEEPEST + 2];
};

static enum tree_step take_branch(void *context, const struct tree_visit *visit)
{
    struct walker *walker = context;
    const char letter = letter_of(walker->trial, visit->node);
    walker->path[visit->depth] = '\0';
    assert_int_equal(visit->repeats, strchr(walker->path, letter) != NULL);
    assert_true(visit->first_child || visit->figures.cum <= walker->last_cum[visit->depth]);
    walker->last_cum[visit->depth] = visit->figures.cum;
    walker->path[visit->depth] = letter;
    walker->path[visit->depth + 1] = '\0';
    post(walker->trial, -visit->figures.cum, "cum %s", walker->path);
    post(walker->trial, -visit->figures.flat, "flat %s", walker->path);
    for (size_t i = 0; i < visit->loop_count; i++) {
        char via[DEEPEST + 1] = {0};
        for (size_t j = 0; j < visit->loops[i].via_count; j++)
            via[j] = letter_of(walker->trial, visit->loops[i].via[j]);
        post(walker->trial, -visit->loops[i].figures.cum, "loop %s(%s)", walker->path, via);
    }
    return TREE_DESCEND;
}

static void check_tree(struct trial *trial, struct tree_shape shape)
{
    for (size_t i = 0; i < trial->stacks.count; i++)
        expect_tree(trial, &trial->stacks.items[i], shape);
    struct tree *tree = tree_create(trial->result, shape, NULL);
    tree_walk(tree, (struct tree_visitor){take_branch, NULL, &(struct walker){.trial = trial}}, NULL);
    tree_free(tree);
    assert_balanced(trial);
}

TEST(small_profiles_match_the_reference)
{
    for (uint32_t seed = 1; seed <= 120; seed++) {
        struct trial trial = begin_trial(seed, 1 + seed % 40, 2 + seed % 7, seed % 3 == 0);
        struct error error;
        uint32_t first = NONE;
        require(result_find_named(trial.result, "a", &first, &error));
        check_tables(&trial);
        for (unsigned form = 0; form < 8; form++)
            check_tree(&trial, (struct tree_shape){form & 1 ? first : result_all_node(trial.result), form & 2,
                                                   form & 4});
        end_trial(&trial);
    }
}

/* Large enough for several threads, and for a tree that is settled in many passes. */
TEST(a_large_profile_matches_the_reference)
{
    struct trial trial = begin_trial(1000, 56000, 5, false);
    check_tables(&trial);
    check_tree(&trial, (struct tree_shape){result_all_node(trial.result), false, false});
    end_trial(&trial);
}

TEST(the_reference_collapses_the_documented_stacks)
{
    assert_string_equal(collapse("mdddv", false).nodes, "mdv");
    assert_string_equal(collapse("metfetfetfn", false).nodes, "metfn");
    assert_string_equal(collapse("metfetfe", false).nodes, "metfe");
    assert_string_equal(collapse("msaslsh", false).nodes, "msaslsh");
}

TEST(cancelled_work_returns_nothing)
{
    struct trial trial = begin_trial(1, 10, 3, false);
    const struct task task = {.cancelled = true};
    struct error error;
    assert_null(
        result_compute(result_catalog(trial.result), &result_summary(trial.result)->query, &task, &error));
    assert_null(tree_create(trial.result, (struct tree_shape){0}, &task));
    end_trial(&trial);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(small_profiles_match_the_reference),
        cmocka_unit_test(a_large_profile_matches_the_reference),
        cmocka_unit_test(the_reference_collapses_the_documented_stacks),
        cmocka_unit_test(cancelled_work_returns_nothing),
    };
    return cmocka_run_group_tests(tests, scratch_setup, scratch_teardown);
}
