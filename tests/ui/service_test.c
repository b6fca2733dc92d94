/* P and B: one session for a service. */
#include "ptui/base/text.h"
#include "support/driver.h"
#include "support/server.h"
#include "support/sketch.h"

static const char *press(struct driver *driver, const char *keys)
{
    driver_type(driver, keys);
    return driver_finish_reading(driver);
}

static PRINTF_LIKE(1, 2) struct driver *open_wide(const char *format, ...)
{
    struct buffer arguments = {0};
    va_list values;
    va_start(values, format);
    buffer_vformat(&arguments, format, values);
    va_end(values);
    struct driver *driver = driver_open(arguments.bytes, 200, 40);
    buffer_free(&arguments);
    return driver;
}

static const struct summary *shown(const struct driver *driver)
{
    return result_summary(session_result(driver->session));
}

static const char *metric_of(const struct driver *driver)
{
    return profile_metric_type(shown(driver)->subject, shown(driver)->metric);
}

static int64_t flat_of(const struct driver *driver, const char *name)
{
    uint32_t node = NONE;
    struct error error;
    require(result_find_named(session_result(driver->session), name, &node, &error));
    return result_figures(session_result(driver->session), node).flat;
}

TEST(a_real_service_is_explored_in_one_session)
{
    struct service service = {0};
    service_start(&service);
    service_ask(&service, "leak");
    service_ask(&service, "contend");
    struct driver *driver =
        open_wide("--focus=^main --alloc_objects %s/debug/pprof/heap?gc=1", service.address);
    assert_contains(press(driver, "P"), "1:cpu  2:heap(shown)  3:allocs  4:goroutine  5:mutex");
    const char *screen = press(driver, "mutex\n");
    assert_contains(screen,
                    "Switched to mutex, with the same filters. Left behind: the metric alloc_objects.");
    assert_contains(screen, "focus=^main");
    assert_contains(screen, "main.contend");
    assert_string_equal(metric_of(driver), "delay");
    press(driver, "Pgo\n");
    assert_int_equal(shown(driver)->meaning, MEANS_GOROUTINES);
    press(driver, "Pcpu 1\n");
    assert_in_range(shown(driver)->subject->duration_nanos, 1000000000, 20000000000);

    press(driver, "P2\n");
    assert_string_equal(metric_of(driver), "inuse_space");
    assert_contains(press(driver, "B"), "is the base");
    service_ask(&service, "leak");
    service_ask(&service, "leak");
    press(driver, "r");
    assert_in_range(flat_of(driver, "main.leak"), 16 << 20, 17 << 20);
    assert_contains(press(driver, "Y"), "--diff_base=");
    const char *growth =
        output_of("%s --json | jq '.rows[] | select(.name == \"main.leak\").flat'", driver->request.text);
    assert_in_range(strtoll(growth, NULL, 10), 16 << 20, 17 << 20);
    assert_contains(press(driver, "Pallocs\n"), "Left behind: the base.");
    assert_null(shown(driver)->base);
    driver_close(driver);
    service_stop(&service);
}

/* Has no index. Each profile is the file of its name, and the CPU's never ends. */
static void serve_files(struct exchange *exchange)
{
    char name[64] = "";
    struct buffer body = {0};
    sscanf(exchange->target, "/app/debug/pprof/%63[a-z]", name);
    if (text_equal(name, "profile"))
        exchange_stall(exchange);
    else if (*name && read_whole(name, &body))
        exchange_reply(exchange, 200, "", body.bytes, body.length);
    else
        exchange_reply(exchange, 404, "", "", 0);
    buffer_free(&body);
}

static struct server *start_files(void)
{
    sketch_write("heap", "types alloc_space/bytes inuse_space/bytes\nmain a = 50 30\nmain b = 40 20");
    sketch_write("goroutine", "types goroutine/count\nmain a = 3\nmain b = 7");
    return server_start(serve_files, NULL);
}

TEST(a_switch_keeps_the_address_and_its_token_but_not_the_seconds)
{
    struct server *server = start_files();
    struct driver *driver = open_wide("%s/app/debug/pprof/heap?token=t&seconds=2", server_address(server));
    press(driver, "m:ignore=^a$\nPgoroutine\n");
    assert_contains(server_requests(server), "GET /app/debug/pprof/goroutine?token=t HTTP");
    assert_int_equal(flat_of(driver, "b"), 7);
    assert_contains(press(driver, "r"), "ignore=^a$");
    press(driver, "uu");
    assert_int_equal(flat_of(driver, "a"), 3);
    driver_close(driver);
    server_stop(server);
}

TEST(a_switch_that_fails_or_is_cancelled_loses_nothing)
{
    struct server *server = start_files();
    struct driver *driver = open_wide("%s/app/debug/pprof/heap", server_address(server));
    assert_contains(press(driver, "BPmutex\n"), "Not switched.");
    assert_contains(press(driver, "Pnonsense\n"), "no profile like \"nonsense\"");
    assert_contains(press(driver, "Pcpu soon\n"), "a number of seconds");
    assert_contains(driver_type(driver, "Pcpu\n"), "cpu…");
    assert_contains(driver_type(driver, "r"), "under way");
    assert_contains(press(driver, "\x1b"), "Cancelled");
    sketch_write("heap", "types alloc_space/bytes inuse_space/bytes\nmain a = 90 70\nmain b = 40 20");
    press(driver, "r");
    assert_int_equal(flat_of(driver, "a"), 40);
    driver_type(driver, "Pcpu\n"); /* and quits meanwhile */
    driver_close(driver);
    server_stop(server);
}

TEST(a_fleet_switches_as_one_and_stays_live)
{
    struct server *one = start_files(), *two = start_files();
    struct driver *driver = open_wide("--live=1s %s/app/debug/pprof/heap %s/app/debug/pprof/heap",
                                      server_address(one), server_address(two));
    ui_tick(driver->ui, 0);
    press(driver, "P4\n");
    assert_int_equal(flat_of(driver, "b"), 14);
    ui_tick(driver->ui, 10);
    sketch_write("goroutine", "types goroutine/count\nmain a = 3\nmain b = 9");
    ui_tick(driver->ui, 2000);
    press(driver, "VV");
    assert_int_equal(flat_of(driver, "b"), 4);
    driver_close(driver);
    server_stop(one);
    server_stop(two);
}

TEST(a_service_that_has_gone_is_reported)
{
    struct server *server = start_files();
    struct driver *driver = open_wide("%s/app/debug/pprof/heap", server_address(server));
    server_stop(server);
    assert_contains(press(driver, "P"), "Not switched.");
    assert_contains(press(driver, "mutex\n"), "refused");
    assert_int_equal(flat_of(driver, "a"), 30);
    driver_close(driver);
}

TEST(a_file_has_no_other_profiles)
{
    sketch_write("one.pb", "main a = 30");
    struct driver *driver = open_wide("one.pb");
    assert_contains(press(driver, "P"), "one.pb is not a running service");
    driver_close(driver);
}

TEST(the_base_can_be_set_moved_and_taken_back)
{
    sketch_write("old.pb", "main a = 1");
    sketch_write("new.pb", "main a = 30");
    struct driver *driver = open_wide("--base=old.pb new.pb");
    press(driver, "B");
    assert_int_equal(flat_of(driver, "a"), 30);
    sketch_write("new.pb", "main a = 50");
    assert_contains(press(driver, "r"), "base → new.pb");
    assert_int_equal(flat_of(driver, "a"), 20);
    press(driver, ":focus=a\n");
    assert_int_equal(flat_of(driver, "a"), 20);
    assert_contains(press(driver, "Y"), "The base is only in memory");
    assert_string_equal(driver->request.text, "ptui new.pb --focus=a");
    sketch_write("new.pb", "main a = 57");
    press(driver, "Br");
    assert_int_equal(flat_of(driver, "a"), 7);
    assert_contains(press(driver, "BB"), "started with");
    assert_int_equal(flat_of(driver, "a"), 56);
    driver_close(driver);
}

TEST(a_capture_that_does_not_go_with_the_base_is_refused)
{
    sketch_write("new.pb", "main a = 30");
    struct driver *driver = open_wide("new.pb");
    press(driver, "B");
    sketch_write("new.pb", "types goroutine/count\nmain a = 3");
    assert_contains(press(driver, "r"), "cannot compare");
    assert_int_equal(flat_of(driver, "a"), 30);
    press(driver, "Br");
    assert_int_equal(flat_of(driver, "a"), 3);
    driver_close(driver);
}

TEST(in_live_mode_each_capture_is_compared_with_the_base)
{
    sketch_write("new.pb", "main a = 30");
    struct driver *driver = open_wide("--live --live_view=sum new.pb");
    assert_contains(press(driver, "B"), "This capture is the base");
    sketch_write("new.pb", "main a = 40");
    press(driver, "r");
    sketch_write("new.pb", "main a = 45");
    assert_contains(press(driver, "r"), "Latest capture against the base");
    assert_int_equal(flat_of(driver, "a"), 15);
    press(driver, "V");
    assert_int_equal(flat_of(driver, "a"), 115);
    driver_close(driver);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_real_service_is_explored_in_one_session),
        cmocka_unit_test(a_switch_keeps_the_address_and_its_token_but_not_the_seconds),
        cmocka_unit_test(a_switch_that_fails_or_is_cancelled_loses_nothing),
        cmocka_unit_test(a_fleet_switches_as_one_and_stays_live),
        cmocka_unit_test(a_service_that_has_gone_is_reported),
        cmocka_unit_test(a_file_has_no_other_profiles),
        cmocka_unit_test(the_base_can_be_set_moved_and_taken_back),
        cmocka_unit_test(a_capture_that_does_not_go_with_the_base_is_refused),
        cmocka_unit_test(in_live_mode_each_capture_is_compared_with_the_base),
    };
    return cmocka_run_group_tests(tests, scratch_setup, scratch_teardown);
}
