#include <math.h>

#include "ptui/analysis/tree/flame.h"
#include "ptui/base/text.h"
#include "support/driver.h"
#include "support/sketch.h"

#define ESC "\x1b"

enum { STACKS = 60, DEEPEST = 7, ROUNDS = 60 };

/* Each function is one letter, so a path is a string. */
struct reference {
    char paths[STACKS][DEEPEST + 1];
    int64_t values[STACKS];
};

static struct profile *random_profile(struct reference *reference, uint64_t *seed, bool inverted, bool signs)
{
    struct buffer sketch = {0};
    const uint32_t letters = 2 + random_below(seed, 20);
    *reference = (struct reference){0};
    for (size_t i = 0; i < STACKS; i++) {
        const uint32_t depth = 1 + random_below(seed, DEEPEST);
        for (uint32_t at = 0; at < depth; at++) {
            const char letter = (char)('a' + random_below(seed, 1 + random_below(seed, letters)));
            reference->paths[i][inverted ? depth - 1 - at : at] = letter;
            buffer_format(&sketch, "%c ", letter);
        }
        const int64_t value = 1 + (int64_t)random_below(seed, 1U << random_below(seed, 14));
        reference->values[i] = signs && i % 3 == 0 ? -value : value;
        /* The label keeps equal stacks from cancelling out. */
        buffer_format(&sketch, "= %lld # n=%zu\n", (long long)reference->values[i], i);
    }
    struct profile *profile = sketch_load(sketch.bytes);
    buffer_free(&sketch);
    return profile;
}

struct expected {
    uint64_t size, own;
    int64_t cum;
};

static struct expected expect(const struct reference *reference, const struct result *result,
                              const struct flame *flame, struct flame_span span)
{
    struct expected sum = {0};
    for (uint32_t member = 0; member < (span.run ? span.run : 1); member++) {
        char text[DEEPEST + 1] = "", *path = text + DEEPEST;
        for (uint32_t frame = span.frame + member; frame != FLAME_ROOT; frame = flame_parent(flame, frame))
            *--path = *result_node(result, flame_node(flame, frame))->label;
        for (size_t i = 0; i < STACKS; i++) {
            if (text_starts(reference->paths[i], path)) {
                sum.size += magnitude(reference->values[i]);
                sum.own += text_equal(reference->paths[i], path) ? magnitude(reference->values[i]) : 0;
                sum.cum += reference->values[i];
            }
        }
    }
    return sum;
}

static void check_layout(const struct reference *reference, const struct result *result, struct flame *flame,
                         struct flame_span *zoom, int width, uint64_t *seed)
{
    flame_boxes boxes = flame_lay_out(flame, *zoom, width);
    const uint64_t whole = expect(reference, result, flame, *zoom).size;
    uint64_t accounted = 0;
    require(boxes.count > 0);
    for (uint32_t i = 0; i < boxes.count; i++) {
        const struct flame_box *box = &boxes.items[i];
        const struct expected expected = expect(reference, result, flame, box->span);
        assert_int_equal(box->figures.cum, expected.cum);
        if (box->above_zoom)
            continue;
        assert_true(fabs(box->width - (double)expected.size * width / (double)whole) <= 1);
        assert_true(box->width > 0 || box->span.run);
        accounted += box->span.run ? expected.size : expected.own;
        if (!i)
            continue;
        const struct flame_box *parent = &boxes.items[box->parent];
        assert_true(box->left - !box->width >= parent->left);
        assert_true(box->left + box->width <= parent->left + parent->width);
        assert_true(box[-1].depth < box->depth || box[-1].left + box[-1].width <= box->left);
    }
    assert_int_equal(accounted, whole);
    *zoom = boxes.items[random_below(seed, (uint32_t)boxes.count)].span;
    vec_free(&boxes);
}

TEST(widths_are_shares_children_fit_and_nothing_is_lost)
{
    uint64_t seed = 7;
    for (int round = 0; round < ROUNDS; round++) {
        struct reference reference;
        struct error error;
        const struct query query = query_default();
        struct profile *profile = random_profile(&reference, &seed, round % 2, round % 3 == 0);
        struct catalog *catalog = catalog_create(profile, NULL);
        struct result *result = result_compute(catalog, &query, NULL, &error);
        catalog_release(catalog);
        require(result);
        struct flame *flame =
            flame_create(result, (struct tree_shape){result_all_node(result), round % 2, true}, NULL);
        struct flame_span zoom = {FLAME_ROOT};
        for (int width = 1; width <= 300; width++) {
            zoom = width % 3 == round % 3 ? (struct flame_span){FLAME_ROOT} : zoom;
            check_layout(&reference, result, flame, &zoom, width, &seed);
        }
        int64_t matched = 0;
        for (size_t i = 0; i < STACKS; i++)
            matched += strchr(reference.paths[i], 'b') ? reference.values[i] : 0;
        struct flame_matches matches = flame_search(flame, "b", NULL, NULL);
        assert_int_equal(matches.figures.cum, matched);
        flame_matches_free(&matches);
        flame_free(flame);
        result_release(result);
        profile_free(profile);
    }
}

static const char small[] =
    "types samples/count\n"
    "main parse lex = 40\nmain parse = 10\nmain walk walk walk lex = 30\nmain emit = 20\n";

TEST(screens)
{
    struct driver *driver = driver_open("examples/pipeline/cpu.pb.gz", 80, 24);
    driver_type(driver, "4");
    assert_screen(driver, "flame");
    driver_type(driver, "/chansend1\ns");
    assert_screen(driver, "sandwich");
    driver_close(driver);
    driver = driver_open("-diff_base examples/regress/old.pb.gz examples/regress/new.pb.gz", 160, 45);
    driver_type(driver, "4v");
    assert_screen(driver, "flame-comparison");
    driver_close(driver);
}

TEST(zoom_and_selection_survive_queries_and_carry_to_other_panes)
{
    sketch_write("small.pb", small);
    struct driver *driver = driver_open("small.pb", 80, 24);
    assert_contains(driver_type(driver, "4"), "▶lex 40.0%");
    assert_lacks(driver_type(driver, "kl\n"), "parse");
    assert_contains(driver_type(driver, "j"), "▶lex 30.0%");
    const char *screen = driver_type(driver, ":hide=main\n");
    assert_contains(screen, "▶lex 30.0%");
    assert_lacks(screen, "parse");
    assert_contains(driver_type(driver, "uR"), "▶lex 30.0%");
    screen = driver_type(driver, "R" ESC);
    assert_contains(screen, "▶walk 30.0%");
    assert_contains(screen, "[parse 50.0%");
    driver_type(driver, "y");
    assert_string_equal(driver->request.text, "walk");
    assert_contains(driver_type(driver, "3"), "callees of walk");
    assert_contains(driver_type(driver, "1/emit\n4"), "▶emit 20.0%");
    assert_contains(driver_type(driver, "/lex\n"), "(70.0%), each sample once");
    assert_contains(driver_type(driver, "n"), "▶lex 30.0%");
    assert_contains(driver_type(driver, "c"), "▶lex 70.0%");
    driver_type(driver, "c");
    assert_contains(driver_send(driver, (struct event){MOUSE_CLICK, 6, 70}), "▶emit");
    assert_contains(driver_send(driver, (struct event){MOUSE_CLICK, 6, 70}), "zoomed");
    driver_close(driver);
}

TEST(thin_frames_can_be_reached_and_deep_stacks_scroll)
{
    struct buffer sketch = {0};
    for (int i = 0; i < 500; i++)
        buffer_format(&sketch, "main f%03d = 1\n", i);
    for (int i = 0; i < 100; i++)
        buffer_format(&sketch, "d%d ", i);
    buffer_add(&sketch, "= 500\n");
    sketch_write("wide.pb", sketch.bytes);
    buffer_free(&sketch);
    struct driver *driver = driver_open("wide.pb", 80, 24);
    assert_contains(driver_type(driver, "4"), "▶d99");
    assert_contains(driver_type(driver, "gjlj"), "500 frames too thin");
    assert_contains(driver_type(driver, "\n\n"), "On this path, f000");
    driver_close(driver);
}

TEST(random_keys_and_sizes_never_lose_the_graph)
{
    static const char *const keys[] = {"h", "j", "j", "k", "l", "l", "G", "g", "\n", "\n",     ESC,
                                       "c", "s", "v", "R", "M", "T", "o", "m", "f",  "/a\n",   "n",
                                       "i", "x", "u", "U", "N", "z", "d", "y", "1j", "/un\x1b"};
    static const char *const profiles[] = {"examples/pipeline/cpu.pb.gz", "examples/deep/cpu.pb.gz",
                                           "-diff_base examples/gc/cpu.pb.gz examples/mutual/cpu.pb.gz"};
    uint64_t seed = 11;
    for (size_t i = 0; i < COUNT_OF(profiles); i++) {
        struct driver *driver = driver_open(profiles[i], 80, 24);
        for (int step = 0; step < 1000; step++) {
            if (step % 20 == 0)
                ui_resize(driver->ui, 6 + (int)random_below(&seed, 50), 30 + (int)random_below(&seed, 150));
            driver_type(driver, "4");
            driver_type(driver, keys[random_below(&seed, COUNT_OF(keys))]);
        }
        ui_resize(driver->ui, 24, 80);
        assert_contains(driver_type(driver, "4Uc"), "▶");
        driver_close(driver);
    }
}

TEST(a_comparison_keeps_what_vanished)
{
    sketch_write("old.pb", "main kept = 50\nmain dropped = 100\n");
    sketch_write("new.pb", "main kept = 50\n");
    struct driver *driver = driver_open("-diff_base old.pb new.pb", 80, 24);
    const char *screen = driver_type(driver, "4");
    assert_contains(screen, "dropped -100ns gone");
    assert_contains(screen, "width is before + after");
    driver_close(driver);
}

TEST(the_editor_opens_and_the_graph_is_saved)
{
    struct driver *driver = driver_open("examples/mutual/cpu.pb.gz", 80, 24);
    driver_type(driver, "4e");
    assert_int_equal(driver->request.kind, REQUEST_EDIT);
    assert_contains(driver->request.text, "main.go");
    driver_type(driver, "wout.svg\nwout.txt\n");
    assert_contains(output_of("cat out.svg"), "<title>main.main: ");
    assert_contains(output_of("cat out.txt"), "[main.main ");
    driver_close(driver);
}

TEST(the_svg_is_valid_whatever_the_names_and_follows_the_query)
{
    need_program("xmllint");
    sketch_write("odd.pb",
                 "main <script>&\"]]> = 5\nmain a\x01\xff\xef\xbf\xbf\xed\xa0\x80z = 5\nmain other = 5\n");
    output_of("ptui --flame odd.pb >odd.svg && xmllint --noout odd.svg && ptui --flame=main odd.pb | xmllint "
              "--noout -");
    assert_contains(output_of("xmllint --xpath 'string(/)' odd.svg"), "<script>&\"]]>: 5ns, 33.3%");
    assert_lacks(output_of("cat odd.svg"), "<script");
    assert_lacks(output_of("ptui --flame --ignore=other odd.pb"), "<title>other");
}
int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(widths_are_shares_children_fit_and_nothing_is_lost),
        cmocka_unit_test(screens),
        cmocka_unit_test(zoom_and_selection_survive_queries_and_carry_to_other_panes),
        cmocka_unit_test(thin_frames_can_be_reached_and_deep_stacks_scroll),
        cmocka_unit_test(random_keys_and_sizes_never_lose_the_graph),
        cmocka_unit_test(a_comparison_keeps_what_vanished),
        cmocka_unit_test(the_editor_opens_and_the_graph_is_saved),
        cmocka_unit_test(the_svg_is_valid_whatever_the_names_and_follows_the_query),
    };
    return cmocka_run_group_tests(tests, scratch_setup, scratch_teardown);
}
