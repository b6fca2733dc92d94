/* Live mode and r. The clock is the test's own, so nothing here waits for time to pass. */
#include "ptui/analysis/live/accumulator.h"
#include "ptui/base/text.h"
#include "support/driver.h"
#include "support/server.h"
#include "support/sketch.h"

#define HEAP "types alloc_space/bytes inuse_space/bytes\n"

static const char *tick(struct driver *driver, int64_t milliseconds)
{
    ui_tick(driver->ui, milliseconds);
    return driver_finish_reading(driver);
}

static const char *reload(struct driver *driver)
{
    driver_type(driver, "r");
    return driver_finish_reading(driver);
}

static const char *reload_with(struct driver *driver, const char *sketch)
{
    sketch_write("live.pb", sketch);
    return reload(driver);
}

static struct driver *open_with(const char *arguments, const char *sketch)
{
    sketch_write("live.pb", sketch);
    struct driver *driver = driver_open(arguments, 80, 24);
    tick(driver, 0);
    return driver;
}

/* Returns a line of the screen with each run of spaces as one, valid until the driver's next call. */
static const char *line_at(struct driver *driver, int row)
{
    driver_type(driver, "");
    buffer_cut(&driver->screen, 0);
    canvas_row_text(&driver->canvas, row, &driver->screen);
    size_t kept = 0;
    for (const char *at = buffer_text(&driver->screen); *at; at++)
        if (*at != ' ' || at[1] != ' ')
            driver->screen.bytes[kept++] = *at;
    buffer_cut(&driver->screen, kept);
    return buffer_text(&driver->screen);
}

enum { FIRST_ROW = 6 }; /* below the header, the verdict, the live line, the tabs and the headings */

TEST(r_reloads_once_and_keeps_the_selection_the_filters_and_their_undoing)
{
    struct driver *driver = open_with("live.pb", "main a = 30\nmain b = 20\nmain c = 10");
    driver_type(driver, "ij");
    assert_contains(driver_cursor_row(driver), "  c");
    const char *screen = reload_with(driver, "main a = 30\nmain b = 20\nmain c = 70");
    assert_contains(screen, "ignore a");
    assert_lacks(screen, "live ·");
    assert_contains(driver_cursor_row(driver), "70ns");
    assert_contains(driver_type(driver, "u"), "30ns");
    assert_int_equal(ui_next_tick(driver->ui), -1);
    assert_contains(driver_type(driver, "p"), "ptui --live");
    output_of("rm live.pb");
    screen = reload(driver);
    assert_contains(screen, "Reloading failed");
    assert_contains(screen, "70ns");
    driver_close(driver);
}

TEST(a_pipe_is_never_read_twice)
{
    struct driver *driver = open_with("live.pb", "main = 1");
    output_of("rm live.pb; mkfifo live.pb");
    assert_contains(reload(driver), "cannot be read twice");
    output_of("rm live.pb");
    driver_close(driver);
    struct session *session = session_create();
    struct session_options options = {.live_milliseconds = 1000};
    struct error error;
    vec_push(&options.sources, "-");
    assert_false(session_load(session, &options, NULL, &error));
    assert_contains(error.message, "standard input cannot be read twice");
    vec_free(&options.sources);
    session_free(session);
}

TEST(live_is_for_the_screen_and_checks_its_values)
{
    static const char *const cases[][2] = {{"--live --top", "a report is written once"},
                                           {"--live --json", "a report is written once"},
                                           {"--live=1m30s", "not a terminal"},
                                           {"--live=soon", "such as 10s"},
                                           {"--live=0", "such as 10s"},
                                           {"--live=-5s", "such as 10s"},
                                           {"--live --live_view=all", "latest, sum or change"},
                                           {"--live_view=sum", "needs --live"}};
    sketch_write("live.pb", "main = 1");
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const struct outcome outcome = shell("ptui %s live.pb", cases[i][0]);
        assert_int_equal(outcome.status, 2);
        assert_contains(outcome.err, cases[i][1]);
    }
}

TEST(a_file_is_read_once_it_has_changed_and_come_to_rest)
{
    write_text("live.folded", "main;old 5\n");
    struct driver *driver = driver_open("--live=1s live.folded", 80, 24);
    tick(driver, 0);
    assert_contains(tick(driver, 3000), "live · 3s old");
    write_text("live.folded", "main;half 1\n");
    assert_lacks(tick(driver, 4000), "half");
    write_text("live.folded", "main;half 1\nmain;whole 2\n");
    assert_contains(tick(driver, 4200), "file changing");
    assert_contains(tick(driver, 4400), "whole");
    assert_contains(line_at(driver, 0), "live · 0s old");
    output_of("echo 'main;renamed 4' >next; mv next live.folded");
    tick(driver, 6000);
    assert_contains(tick(driver, 6200), "renamed");
    assert_contains(driver_type(driver, "V"), "Sum of 3 captures");
    assert_contains(line_at(driver, 0), " 12 ");
    driver_close(driver);
}

TEST(a_failure_keeps_the_last_profile_and_says_how_old_it_is_and_why)
{
    struct driver *driver = open_with("--live live.pb", "main good = 5");
    output_of("gzip <live.pb >whole; head -c 30 whole >live.pb");
    tick(driver, 64000);
    const char *screen = tick(driver, 65000);
    assert_contains(screen, "Kept the profile of 1m05s ago. live.pb: ");
    assert_contains(screen, "good");
    output_of("cp whole live.pb");
    tick(driver, 66000);
    assert_lacks(tick(driver, 67000), "Kept");
    driver_close(driver);
}

TEST(a_pause_reads_nothing_and_holds_back_what_was_under_way)
{
    struct driver *driver = open_with("--live=1s live.pb", "main one = 5");
    sketch_write("live.pb", "main second = 5");
    tick(driver, 1000);
    ui_tick(driver->ui, 2000);
    ui_handle(driver->ui, (struct event){.key = 'p'});
    assert_lacks(driver_finish_reading(driver), "second");
    ui_tick(driver->ui, 9000);
    assert_false(ui_is_reading(driver->ui));
    assert_int_equal(ui_next_tick(driver->ui), 1000);
    assert_contains(line_at(driver, 0), "paused · 9s old");
    assert_contains(driver_type(driver, "p"), "second");
    assert_contains(line_at(driver, 0), "live · 7s old");
    driver_type(driver, "p");
    assert_contains(reload_with(driver, "main third = 5"), "third");
    driver_close(driver);
}

TEST(cpu_captures_add_up_once_each_and_w_saves_the_sum)
{
    struct driver *driver = open_with("--live --live_view=sum live.pb", "duration 100\nmain a = 10");
    reload_with(driver, "duration 100\nmain a = 20\nmain b = 5");
    assert_contains(reload(driver), "Sum of 2 captures");
    assert_contains(line_at(driver, 0), "35ns in 200ns");
    driver_type(driver, "wsum.pb.gz\n");
    assert_string_equal(output_of("ptui --folded sum.pb.gz"), "main;a 30\nmain;b 5\n");
    driver_type(driver, "V");
    assert_contains(line_at(driver, 0), "10ns → 25ns");
    driver_close(driver);
}

TEST(cumulative_counts_give_their_increase_and_levels_are_not_added)
{
    struct driver *driver = open_with("--live --live_view=sum live.pb", HEAP "main a = 100 40");
    assert_contains(reload_with(driver, HEAP "main a = 130 50"), "No sum: this is a level");
    assert_contains(line_at(driver, 0), "in use · 50 B");
    assert_contains(driver_type(driver, "m"), "added since the first capture");
    assert_contains(line_at(driver, 0), "allocated · 30 B");
    assert_contains(reload_with(driver, HEAP "main a = 7 3"), "has restarted");
    reload_with(driver, HEAP "main a = 9 4");
    assert_contains(line_at(driver, 0), "allocated · 39 B");
    assert_contains(driver_type(driver, "V"), "after the restart");
    assert_contains(line_at(driver, 0), "7 B → 9 B");
    /* A restart that has already overtaken the old total. */
    reload_with(driver, HEAP "main a = 1 1\nmain b = 500 1");
    assert_contains(line_at(driver, 0), "501 B → 501 B");
    assert_contains(reload_with(driver, "main cpu_bound = 5"), "other metrics than the last");
    driver_close(driver);
}

static int64_t total_after_adding(struct accumulator *accumulator, const char *sketch, int64_t start,
                                  uint32_t *stacks)
{
    struct error error;
    struct profile *capture = sketch_load(sketch);
    capture->time_nanos = start;
    require(accumulator_add(accumulator, capture, &error));
    struct profile *sum = accumulator_sum(accumulator, capture, &error);
    require(sum);
    const int64_t total = sum->metrics.items[0].total;
    if (stacks)
        *stacks = profile_sample_count(sum);
    profile_free(sum);
    profile_free(capture);
    return total;
}

TEST(each_source_of_a_fleet_fails_joins_and_restarts_alone)
{
    struct accumulator *accumulator = accumulator_create(true, ACCUMULATOR_MOST_STACKS);
    assert_int_equal(
        total_after_adding(accumulator, HEAP "f = 100 1 # source=a\nf = 200 1 # source=b", 0, NULL), 0);
    assert_int_equal(total_after_adding(accumulator, HEAP "f = 101 1 # source=a", 0, NULL), 1);
    assert_int_equal(
        total_after_adding(accumulator, HEAP "f = 210 1 # source=b\nf = 900 1 # source=c", 0, NULL), 11);
    assert_int_equal(accumulator_state(accumulator).restarts, 0);
    assert_int_equal(
        total_after_adding(accumulator, HEAP "f = 5 1 # source=a\nf = 310 1 # source=b", 0, NULL), 116);
    assert_int_equal(accumulator_state(accumulator).restarts, 1);
    accumulator_free(accumulator);
}

TEST(a_fleet_is_followed_by_its_sources_even_if_it_has_a_label_called_source)
{
    sketch_write("other.pb", HEAP "f = 200 1 # source=kafka");
    struct driver *driver =
        open_with("--live --live_view=sum --source_label --sample_index=alloc_space live.pb other.pb",
                  HEAP "f = 100 1 # source=kafka");
    /* One program restarts. The other has added nothing, whatever label they share. */
    assert_contains(reload_with(driver, HEAP "f = 5 1 # source=kafka"), "has restarted");
    assert_contains(line_at(driver, 0), "allocated · 5 B");
    assert_contains(driver_type(driver, "5"), "Samples with source=kafka come to 5 B");
    assert_contains(driver_type(driver, "G"), "Samples with source_2=live.pb come to 5 B");
    driver_close(driver);
}

TEST(a_search_typed_as_a_capture_arrives_looks_in_its_rows)
{
    struct driver *driver = open_with("--live=1s live.pb", "main old1 = 3\nmain old2 = 2");
    driver_type(driver, "/");
    sketch_write("live.pb", "big = 70\nzebra = 7");
    tick(driver, 1000);
    ui_tick(driver->ui, 2000);
    /* The header changes with the result, and the rows only in a later update. */
    do {
        ui_update(driver->ui, -1);
        ui_draw(driver->ui, &driver->canvas);
        buffer_cut(&driver->screen, 0);
        canvas_row_text(&driver->canvas, 0, &driver->screen);
    } while (!strstr(buffer_text(&driver->screen), "77ns"));
    assert_lacks(driver_type(driver, "z"), "Nothing in this pane");
    assert_contains(driver_cursor_row(driver), "zebra");
    driver_close(driver);
}

TEST(differences_add_up_unless_they_cover_the_same_time)
{
    struct accumulator *accumulator = accumulator_create(false, ACCUMULATOR_MOST_STACKS);
    total_after_adding(accumulator, HEAP "duration 100\nf = 50 0", 1000, NULL);
    assert_int_equal(total_after_adding(accumulator, HEAP "duration 100\nf = 20 0", 1100, NULL), 70);
    assert_int_equal(total_after_adding(accumulator, HEAP "duration 100\nf = 20 0", 1200, NULL), 90);
    assert_int_equal(total_after_adding(accumulator, HEAP "duration 100\nf = 25 0", 1210, NULL), 25);
    assert_true(accumulator_state(accumulator).overlaps);
    accumulator_free(accumulator);
}

TEST(the_sum_stays_small_and_exact_when_every_capture_has_new_stacks)
{
    enum { MOST = 20, CAPTURES = 200 };
    struct accumulator *accumulator = accumulator_create(false, MOST);
    struct buffer sketch = {0};
    for (int i = 1; i <= CAPTURES; i++) {
        uint32_t stacks = 0;
        buffer_cut(&sketch, 0);
        buffer_format(&sketch, "main hot = 10\nmain rare%d = 1", i);
        assert_int_equal(total_after_adding(accumulator, sketch.bytes, 0, &stacks), 11 * i);
        assert_true(stacks <= MOST + 3);
    }
    buffer_free(&sketch);
    accumulator_free(accumulator);
}

TEST(sparklines_follow_the_metric_and_have_an_ascii_form)
{
    struct driver *driver = open_with("--live live.pb", HEAP "main a = 0 10");
    reload_with(driver, HEAP "main a = 80 20");
    reload_with(driver, HEAP "main a = 120 40");
    reload_with(driver, HEAP "main a = 130 80");
    assert_contains(line_at(driver, FIRST_ROW), " ▁▂▄█ a");
    driver_type(driver, "m");
    assert_contains(line_at(driver, FIRST_ROW - 1), "increase");
    assert_contains(line_at(driver, FIRST_ROW), " █▄▁ a");
    driver->canvas.ascii = true;
    assert_contains(line_at(driver, FIRST_ROW), " #-_ a");
    driver_close(driver);
}

/* Forty functions of equal weight, and a first line of `walk` that takes the lead as `round` grows. */
static void write_round(int round)
{
    struct buffer sketch = {0};
    buffer_format(&sketch, "main walk@long.c:5 = %d\nmain walk@long.c:150 = 500\n", 400 + 200 * round);
    for (int i = 0; i < 40; i++)
        buffer_format(&sketch, "main middle leaf%02d = %d\n", i, 100 - i + round);
    sketch_write("live.pb", sketch.bytes);
    buffer_free(&sketch);
}

/* Returns the screen's letters, which leaves out figures, bars and sparklines. */
static char *wording_of(struct driver *driver)
{
    struct buffer letters = {0};
    for (int row = 2; row < driver->canvas.height - 3; row++) {
        const char *line = line_at(driver, row);
        for (const char *at = line; (at = strstr(at, "leaf")); at++)
            buffer_format(&letters, "%d:%.6s ", row, at);
        if (strstr(line, "walk") || strstr(line, "middle"))
            buffer_format(&letters, "%d:%s ", row, strstr(line, "walk") ? "walk" : "middle");
        if (strstr(line, "step("))
            buffer_format(&letters, "%d:%s ", row, strstr(line, "step("));
        if (strstr(line, "▶") || strstr(line, "zoomed"))
            buffer_format(&letters, "%d:mark ", row);
    }
    return buffer_take(&letters);
}

TEST(every_pane_stays_where_it_was)
{
    static const char *const ways[] = {"Gkkkkkkkkkkkkkkkkkkkk", "2", "2kkkkkkkkkkkkkkkkkkkkkk",
                                       "3Ajljl\x04\x04\x04", "4gjjj\n"};
    output_of("seq -f 'step(%%g);' 200 >long.c");
    for (size_t i = 0; i < COUNT_OF(ways); i++) {
        write_round(0);
        struct driver *driver = driver_open("--live live.pb", 80, 24);
        driver_type(driver, ways[i]);
        char *before = wording_of(driver);
        write_round(1);
        reload(driver);
        char *after = wording_of(driver);
        if (!strstr(before, "leaf") && !strstr(before, "walk") && !strstr(before, "step("))
            fail_because(__FILE__, __LINE__, "nothing to compare after", ways[i], driver_type(driver, ""));
        assert_string_equal(before, after);
        free(before);
        free(after);
        driver_close(driver);
    }
}

TEST(keys_may_come_at_any_moment_of_a_refresh)
{
    static const char keys[] = "123456jjkkllh \n\x1b*AcsSmoMfixuUaVVprr";
    struct driver *driver = open_with("--live=100ms live.pb", HEAP "main = 1 1");
    struct buffer sketch = {0};
    uint64_t seed = 8;
    for (int64_t round = 1; round <= 100; round++) {
        buffer_cut(&sketch, 0);
        buffer_add(&sketch, random_below(&seed, 20) ? HEAP : "types objects/count inuse_space/bytes\n");
        for (uint32_t i = random_below(&seed, 6); i > 0; i--)
            buffer_format(&sketch, "main f%u@a.c:%u g%u = %u %u # route=r%u\n", random_below(&seed, 5), i,
                          random_below(&seed, 9), random_below(&seed, 99), random_below(&seed, 99), i % 2);
        sketch_write("live.pb", sketch.bytes);
        for (int64_t step = 0; step < 6; step++) {
            ui_tick(driver->ui, round * 600 + step * 100);
            ui_handle(driver->ui, (struct event){.key = keys[random_below(&seed, sizeof keys - 1)]});
            ui_update(driver->ui, 0);
            ui_draw(driver->ui, &driver->canvas);
        }
        driver_type(driver, "");
        if (round % 25 == 0)
            ui_resize(driver->ui, round % 50 ? 45 : 24, round % 50 ? 160 : 80);
    }
    driver_type(driver, "U1");
    driver_finish_reading(driver);
    reload_with(driver, HEAP "last = 4096 4096");
    /* Which view the keys have left depends on when each capture came. */
    for (int i = 0; i < VIEW_COUNT && !strstr(line_at(driver, 1), "Latest capture"); i++)
        driver_type(driver, "V");
    assert_contains(line_at(driver, 0), "· 4.0 KiB");
    buffer_free(&sketch);
    driver_close(driver);
}

static struct driver *open_service(const struct service *service, const char *options, const char *kind)
{
    struct buffer arguments = {0};
    buffer_format(&arguments, "%s %s/debug/pprof/%s", options, service->address, kind);
    struct driver *driver = driver_open(arguments.bytes, 80, 24);
    buffer_free(&arguments);
    return driver;
}

TEST(a_real_leak_rises_to_the_top_and_a_restart_is_survived)
{
    struct service service = {0};
    service_start(&service);
    service_ask(&service, "leak");
    struct driver *driver = open_service(&service, "--live=5s --live_view=change", "heap?gc=1");
    tick(driver, 0);
    for (int64_t round = 1; round <= 3; round++) {
        service_ask(&service, "leak");
        tick(driver, round * 5000);
    }
    assert_contains(line_at(driver, FIRST_ROW), "+24.0 MiB");
    assert_contains(line_at(driver, FIRST_ROW), "▂▄▆█ main.leak");
    assert_string_equal(output_of("find captures -type f | wc -l"), "1\n");

    service_ask(&service, "fail");
    const char *screen = tick(driver, 20000);
    assert_contains(screen, "Kept the profile of 5s ago");
    assert_contains(screen, "out of order");
    assert_contains(screen, "+24.0 MiB");

    service_ask(&service, "restart");
    assert_contains(tick(driver, 25000), "has restarted");
    service_ask(&service, "leak");
    assert_lacks(tick(driver, 30000), "Kept");
    assert_contains(line_at(driver, FIRST_ROW), "+8.0 MiB");
    assert_contains(line_at(driver, FIRST_ROW), "main.leak");
    driver_close(driver);
    service_stop(&service);
}

struct script {
    struct buffer profile;
    atomic_int requests;
};

static void answer_once(struct exchange *exchange)
{
    struct script *script = exchange->context;
    if (script->requests++)
        exchange_stall(exchange);
    else
        exchange_reply(exchange, 200, "", script->profile.bytes, script->profile.length);
}

TEST(a_cpu_capture_lasts_an_interval_and_keys_do_not_wait_for_it)
{
    struct script script = {0};
    struct buffer arguments = {0};
    sketch_write("live.pb", "duration 100\nmain a = 30\nmain b = 20");
    require(read_whole("live.pb", &script.profile));
    struct server *server = server_start(answer_once, &script);
    buffer_format(&arguments, "--live=40s %s/debug/pprof/profile", server_address(server));
    struct driver *driver = driver_open(arguments.bytes, 80, 24);
    assert_contains(server_requests(server), "profile?seconds=40 ");
    ui_tick(driver->ui, 0);
    assert_contains(driver_type(driver, "i"), "ignore a");
    assert_contains(driver_type(driver, "r"), "under way");
    assert_true(ui_is_reading(driver->ui));
    driver_close(driver);
    server_stop(server);
    buffer_free(&arguments);
    buffer_free(&script.profile);
}

TEST(labels_are_given_up_before_stacks)
{
    enum { MOST = 10, CAPTURES = 40 };
    struct accumulator *accumulator = accumulator_create(false, MOST);
    struct profile *capture = NULL;
    struct error error;
    for (int i = 0; i < CAPTURES; i++) {
        struct buffer sketch = {0};
        buffer_format(&sketch, "main a = 3 # route=x span=a%d\nmain b = 1 # route=y span=b%d", i, i);
        profile_free(capture);
        capture = sketch_load(sketch.bytes);
        assert_true(accumulator_add(accumulator, capture, &error));
        buffer_free(&sketch);
    }
    struct profile *sum = accumulator_sum(accumulator, capture, &error);
    require(sum && profile_sample_count(sum) <= MOST + 4 && sum->notes.count == 1);
    assert_contains(sum->notes.items[0].text, "lost the label span.");
    int64_t of_route_x = 0;
    for (uint32_t sample = 0; sample < profile_sample_count(sum); sample++) {
        assert_int_equal(sum->stack_starts.items[sample + 1] - sum->stack_starts.items[sample], 2);
        const uint32_t set = sum->label_sets.items[sample];
        for (uint32_t at = sum->label_starts.items[set]; at < sum->label_starts.items[set + 1]; at++)
            if (text_equal(profile_text(sum, sum->labels.items[at].text), "x"))
                of_route_x += profile_value(sum, sample, 0);
    }
    assert_int_equal(of_route_x, 3 * CAPTURES);
    assert_int_equal(sum->metrics.items[0].total, 4 * CAPTURES);
    profile_free(sum);
    profile_free(capture);
    accumulator_free(accumulator);
}

static const char *change_unasked(struct driver *driver, const char *sketch, int64_t milliseconds)
{
    sketch_write("live.pb", sketch);
    tick(driver, milliseconds);
    return tick(driver, milliseconds + 200);
}

static void serve_files(struct exchange *exchange)
{
    struct buffer file = {0};
    const bool exists = read_whole(exchange->target + 1, &file);
    exchange_reply(exchange, exists ? 200 : 404, "", buffer_text(&file), file.length);
    buffer_free(&file);
}

TEST(a_message_goes_with_the_capture_that_caused_it)
{
    struct driver *driver = open_with("--live=1s --focus=rare live.pb", "main usual = 5");
    assert_contains(change_unasked(driver, "main usual = 60", 2000), "matche");
    assert_lacks(change_unasked(driver, "main rare = 700", 4000), "matche");
    driver_close(driver);

    driver = open_with("--live=1s live.pb", HEAP "main = 5 0");
    assert_contains(tick(driver, 1), "is empty");
    assert_lacks(change_unasked(driver, HEAP "main = 600 70", 2000), "is empty");
    driver_close(driver);

    struct server *server = server_start(serve_files, NULL);
    struct buffer arguments = {0};
    buffer_format(&arguments, "--live=1s %s/up %s/down", server_address(server), server_address(server));
    write_text("up", "main 1\n");
    driver = driver_open(arguments.bytes, 80, 24);
    assert_contains(tick(driver, 0), "1 of 2 sources failed, so");
    write_text("down", "main 2\n");
    assert_lacks(tick(driver, 2000), "failed");
    driver_close(driver);
    buffer_free(&arguments);
    server_stop(server);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(r_reloads_once_and_keeps_the_selection_the_filters_and_their_undoing),
        cmocka_unit_test(a_pipe_is_never_read_twice),
        cmocka_unit_test(live_is_for_the_screen_and_checks_its_values),
        cmocka_unit_test(a_file_is_read_once_it_has_changed_and_come_to_rest),
        cmocka_unit_test(a_failure_keeps_the_last_profile_and_says_how_old_it_is_and_why),
        cmocka_unit_test(a_pause_reads_nothing_and_holds_back_what_was_under_way),
        cmocka_unit_test(cpu_captures_add_up_once_each_and_w_saves_the_sum),
        cmocka_unit_test(cumulative_counts_give_their_increase_and_levels_are_not_added),
        cmocka_unit_test(each_source_of_a_fleet_fails_joins_and_restarts_alone),
        cmocka_unit_test(a_fleet_is_followed_by_its_sources_even_if_it_has_a_label_called_source),
        cmocka_unit_test(a_search_typed_as_a_capture_arrives_looks_in_its_rows),
        cmocka_unit_test(differences_add_up_unless_they_cover_the_same_time),
        cmocka_unit_test(the_sum_stays_small_and_exact_when_every_capture_has_new_stacks),
        cmocka_unit_test(sparklines_follow_the_metric_and_have_an_ascii_form),
        cmocka_unit_test(every_pane_stays_where_it_was),
        cmocka_unit_test(keys_may_come_at_any_moment_of_a_refresh),
        cmocka_unit_test(a_real_leak_rises_to_the_top_and_a_restart_is_survived),
        cmocka_unit_test(a_cpu_capture_lasts_an_interval_and_keys_do_not_wait_for_it),
        cmocka_unit_test(labels_are_given_up_before_stacks),
        cmocka_unit_test(a_message_goes_with_the_capture_that_caused_it),
    };
    return cmocka_run_group_tests(tests, scratch_setup, scratch_teardown);
}
