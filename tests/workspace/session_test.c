/* The session without a screen: queries, undo, the results that it keeps, and reloading. */
#include <poll.h>
#include <sched.h>

#include "ptui/workspace/session/session.h"
#include "support/driver.h"
#include "support/sketch.h"

#define PROFILE "types samples/count cpu/nanoseconds\nmain a = 1 30\nmain b = 2 20\nmain c = 4 10"

struct fixture {
    struct session *session;
    const char *source;
    size_t events[SESSION_VIEW_FAILED + 1];
};

static void count_event(void *context, enum session_event event, const char *reason)
{
    (void)reason;
    ((struct fixture *)context)->events[event]++;
}

static struct session *open_session(struct fixture *fixture, int64_t live_milliseconds)
{
    *fixture = (struct fixture){session_create(), "in.pb"};
    const struct session_options options = {.sources = {&fixture->source, 1},
                                            .live_milliseconds = live_milliseconds};
    const struct query query = query_default();
    struct error error;
    sketch_write(fixture->source, PROFILE);
    fixture->session->listener = (struct session_listener){count_event, fixture};
    require(session_load(fixture->session, &options, NULL, &error) &&
            session_start(fixture->session, &query, &error));
    return fixture->session;
}

static void settle(struct session *session)
{
    for (session_advance(session); session_is_working(session) || session_is_reading(session);
         session_advance(session))
        if (!session_collect(session, -1) && !session_is_working(session))
            poll(&(struct pollfd){.fd = session_reading_descriptor(session), .events = POLLIN}, 1, -1);
}

/* Returns what the filters leave, once the work is done. */
static int64_t left(struct session *session)
{
    settle(session);
    int64_t sum = 0;
    for (uint32_t node = 0; node < result_node_count(session_result(session)); node++)
        sum += result_figures(session_result(session), node).flat;
    return sum;
}

static void focus(struct session *session, const char *pattern)
{
    struct query query = session->query;
    query.filters.focus = pattern;
    session_set_query(session, &query);
}

static bool ignore(struct session *session, const char *name)
{
    return session_add_pick(session,
                            (struct pick){.kind = PICK_IGNORE, .description = name, .place.name = name});
}

TEST(changes_are_undone_in_order_however_few_results_are_kept)
{
    static const char *const patterns[] = {"^a", "^b", "^c", "^[ab]", "^[ac]"};
    static const int64_t totals[] = {60, 30, 20, 10, 50, 40};
    struct fixture fixture;
    struct session *session = open_session(&fixture, 0);
    for (size_t i = 0; i < COUNT_OF(patterns); i++) {
        focus(session, patterns[i]);
        assert_int_equal(left(session), totals[i + 1]);
    }
    for (size_t i = COUNT_OF(patterns); i-- > 0;) {
        assert_true(session_undo(session));
        assert_int_equal(left(session), totals[i]);
    }
    assert_false(session_undo(session));
    assert_int_equal(fixture.events[SESSION_NEW_RESULT], 1 + 2 * COUNT_OF(patterns));
    session_free(session);
}

TEST(a_query_that_fails_is_cancelled_or_is_overtaken_changes_nothing)
{
    struct fixture fixture;
    struct session *session = open_session(&fixture, 0);
    struct query query = session->query;
    query.metric = "no_such_metric";
    session_set_query(session, &query);
    assert_int_equal(left(session), 60);
    assert_int_equal(fixture.events[SESSION_QUERY_FAILED], 1);
    focus(session, "^a");
    session_cancel_query(session);
    assert_int_equal(left(session), 60);
    focus(session, "^a");
    focus(session, "^b");
    assert_int_equal(left(session), 20);
    assert_true(session_undo(session));
    session_cancel_query(session);
    assert_int_equal(left(session), 20);
    assert_int_equal(session->undo.count, 1);
    assert_int_equal(fixture.events[SESSION_NEW_RESULT], 2);
    session_free(session);
}

TEST(a_recent_query_gets_its_result_again_however_it_is_reached)
{
    struct fixture fixture;
    struct session *session = open_session(&fixture, 0);
    struct result *first = result_retain(session_result(session));
    for (int i = 0; i < 2; i++) {
        session_set_metric(session, session_next_metric(session));
        assert_int_equal(left(session), i ? 60 : 7);
    }
    assert_ptr_equal(session_result(session), first);

    char name[] = "a";
    assert_true(ignore(session, name));
    name[0] = 'b'; /* the session has its own copy */
    assert_int_equal(left(session), 30);
    assert_false(ignore(session, "a"));
    struct result *ignoring = result_retain(session_result(session));
    assert_true(session_clear_filters(session));
    settle(session);
    assert_ptr_equal(session_result(session), first);
    assert_false(session_clear_filters(session));
    assert_true(ignore(session, "a"));
    settle(session);
    assert_ptr_equal(session_result(session), ignoring);
    result_release(ignoring);
    result_release(first);
    session_free(session);
}

TEST(no_option_is_overlooked_when_queries_are_compared)
{
    struct fixture fixture;
    struct session *session = open_session(&fixture, 0);
    const struct query usual = session->query;
    struct result *first = result_retain(session_result(session));
    const struct option_table table = query_options();
    for (const struct option *option = table.options; option < table.options + table.count; option++) {
        if (option->type == OPTION_CHOICE && !option->choice)
            continue;
        const char *value = !strcmp(option->name, "trim")   ? "false"
                            : !strcmp(option->name, "unit") ? "ms"
                            : strstr(option->name, "time")  ? "1s..2s"
                            : option_needs_value(option)    ? "2"
                                                            : NULL;
        struct query query = usual;
        struct error error;
        require(query_set(&query, option, value, &error));
        const size_t failures = fixture.events[SESSION_QUERY_FAILED];
        session_set_query(session, &query);
        settle(session);
        if (session_result(session) == first && fixture.events[SESSION_QUERY_FAILED] == failures)
            fail_msg("%s got the result of the query without it", option->name);
        session_set_query(session, &usual);
        settle(session);
        assert_ptr_equal(session_result(session), first);
    }
    result_release(first);
    session_free(session);
}

static void wait_for_cancelling(struct job *job)
{
    while (!task_cancelled(&job->task))
        sched_yield();
}

TEST(undo_does_not_wait_for_other_work)
{
    struct fixture fixture;
    struct session *session = open_session(&fixture, 0);
    focus(session, "^a");
    settle(session);
    struct result *focused = session_result(session);
    struct job endless = {.run = wait_for_cancelling};
    worker_submit(session->worker, &endless);
    assert_true(session_undo(session));
    assert_true(session_collect(session, -1));
    assert_ptr_not_equal(session_result(session), focused);
    assert_null(session->query.filters.focus);
    assert_true(session_is_working(session));
    session_free(session);
}

TEST(a_reload_keeps_the_query_and_its_undoing_but_no_result)
{
    struct fixture fixture;
    struct session *session = open_session(&fixture, 0);
    focus(session, "^a");
    settle(session);
    sketch_write("in.pb", "main a = 500\nmain b = 200");
    assert_int_equal(session_reload(session), RELOAD_STARTED);
    assert_int_equal(left(session), 500);
    assert_int_equal(fixture.events[SESSION_RELOADED], 1);
    assert_true(session_undo(session));
    assert_int_equal(left(session), 700);
    output_of("rm in.pb");
    assert_int_equal(session_reload(session), RELOAD_STARTED);
    assert_int_equal(left(session), 700);
    assert_int_equal(fixture.events[SESSION_RELOAD_FAILED], 1);
    session_free(session);
}

TEST(each_live_view_has_results_of_its_own)
{
    struct fixture fixture;
    struct session *session = open_session(&fixture, 1000);
    sketch_write("in.pb", "types samples/count cpu/nanoseconds\nmain a = 1 35\nmain b = 1 100");
    session_reload(session);
    assert_int_equal(left(session), 135);
    focus(session, "^a");
    assert_int_equal(left(session), 35);
    session_set_view(session, VIEW_CHANGE);
    assert_int_equal(left(session), 35 - 30);
    assert_int_equal(fixture.events[SESSION_NEW_VIEW], 1);
    assert_true(session_undo(session));
    assert_int_equal(left(session), 135 - 60);
    session_free(session);
}

TEST(a_live_capture_is_indexed_only_once_it_is_explored)
{
    struct fixture fixture;
    struct session *session = open_session(&fixture, 1000);
    assert_false(session->may_index);
    focus(session, "^a");
    settle(session);
    assert_true(session->may_index);
    session_reload(session);
    settle(session);
    assert_false(session->may_index);
    session_pause(session, true);
    assert_true(session->may_index);
    session_free(session);
}

static void write_large_profile(const char *path)
{
    struct buffer text = {0};
    for (int stack = 0; stack < 6000; stack++) {
        for (int frame = 0; frame < 100; frame++)
            buffer_format(&text, "f%d;", frame);
        buffer_format(&text, "leaf%d 1\n", stack);
    }
    write_text(path, text.bytes);
    buffer_free(&text);
}

TEST(the_screen_has_an_index_built_and_does_not_wait_for_it)
{
    write_large_profile("large.folded");
    struct driver *driver = driver_open("large.folded", 80, 24);
    struct session *session = driver->session;
    assert_non_null(session->index_job);
    assert_false(session_is_working(session));
    assert_lacks(driver_type(driver, "j"), "working");
    /* The new capture's index takes the place of the first, however far that had come. */
    driver_type(driver, "r");
    driver_finish_reading(driver);
    while (session->index_job)
        worker_collect(session->indexer, -1);
    assert_false(result_wants_index(session_result(session)));
    driver_type(driver, "i");
    assert_null(session->index_job);
    driver_type(driver, "o");
    assert_non_null(session->index_job);
    driver_close(driver);
}

TEST(an_assembly_outlives_the_capture_that_it_was_made_of)
{
    struct fixture fixture;
    struct session *session = open_session(&fixture, 0);
    struct assembly *assembly = session_disassemble(session, session_result(session),
                                                    &(struct listing_scope){.place.name = "a"}, NULL);
    session_reload(session);
    settle(session);
    assert_ptr_not_equal(assembly->capture, session->capture);
    session_free(session);
    assert_ptr_equal(assembly->capture->subject, result_summary(assembly->result)->subject);
    assembly_free(assembly);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(changes_are_undone_in_order_however_few_results_are_kept),
        cmocka_unit_test(a_query_that_fails_is_cancelled_or_is_overtaken_changes_nothing),
        cmocka_unit_test(a_recent_query_gets_its_result_again_however_it_is_reached),
        cmocka_unit_test(no_option_is_overlooked_when_queries_are_compared),
        cmocka_unit_test(undo_does_not_wait_for_other_work),
        cmocka_unit_test(a_reload_keeps_the_query_and_its_undoing_but_no_result),
        cmocka_unit_test(each_live_view_has_results_of_its_own),
        cmocka_unit_test(a_live_capture_is_indexed_only_once_it_is_explored),
        cmocka_unit_test(the_screen_has_an_index_built_and_does_not_wait_for_it),
        cmocka_unit_test(an_assembly_outlives_the_capture_that_it_was_made_of),
    };
    return cmocka_run_group_tests(tests, scratch_setup, scratch_teardown);
}
