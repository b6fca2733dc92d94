/* Many sources at once: lists, the label that tells them apart, and URLs that fail. */
#include <pthread.h>
#include <stdio.h>
#include <time.h>

#include "ptui/base/text.h"
#include "support/driver.h"
#include "support/server.h"
#include "support/shell.h"
#include "support/sketch.h"

enum { CROWD = 200 };

static struct server *server;
static int port;

/* No reply goes out until the whole crowd has asked, which only works if they ask side by side. */
static bool wait_for_crowd(void)
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    static pthread_cond_t complete = PTHREAD_COND_INITIALIZER;
    static int waiting;
    const struct timespec limit = {time(NULL) + 50, 0};
    pthread_mutex_lock(&lock);
    if (++waiting == CROWD)
        pthread_cond_broadcast(&complete);
    while (waiting < CROWD && pthread_cond_timedwait(&complete, &lock, &limit) == 0)
        continue;
    const bool all_came = waiting >= CROWD;
    pthread_mutex_unlock(&lock);
    return all_came;
}

static int answer(const char *target, struct buffer *reply)
{
    if (text_starts(target, "/crowd") && !wait_for_crowd())
        return 503;
    if (text_starts(target, "/busy")) {
        buffer_add(reply, "profiling already in use");
        return 500;
    }
    read_whole(text_starts(target, "/junk") ? "junk" : text_starts(target, "/odd") ? "b.pb" : "a.pb", reply);
    return 200;
}

static void serve(struct exchange *exchange)
{
    struct buffer reply = {0};
    const int status = answer(exchange->target, &reply);
    exchange_reply(exchange, status, "Content-Type: text/plain\r\n", buffer_text(&reply), reply.length);
    buffer_free(&reply);
}

static int setup(void **state)
{
    if (scratch_setup(state))
        return -1;
    sketch_write("a.pb", "duration 30\nmain work = 10");
    sketch_write("b.pb", "duration 30\nmain work = 10\nmain spin = 70");
    write_text("junk", "\x01\x02 no profile");
    server = server_start(serve, NULL);
    port = server_port(server);
    return 0;
}

static int teardown(void **state)
{
    server_stop(server);
    return scratch_teardown(state);
}

static const char *figure(const char *field, const char *arguments)
{
    return output_of("u=http://127.0.0.1:%d; ptui --json --relative_percentages %s | jq -j .%s", port,
                     arguments, field);
}

TEST(files_are_told_apart_by_the_shortest_name)
{
    const char *tags = output_of("ptui --tags ./a.pb $PWD/b.pb");
    assert_contains(tags, "source");
    assert_contains(tags, ": a.pb\n");
    assert_contains(tags, ": b.pb\n");
    tags = output_of("mkdir -p all/x all/y && cp a.pb all/x/p && cp b.pb all/y/p && ptui --tags all/*/p");
    assert_contains(tags, ": x/p\n");
    assert_contains(tags, ": y/p\n");
    assert_string_equal(figure("total", "--tagfocus=source=b.pb a.pb b.pb"), "80");
    assert_lacks(output_of("ptui --tags a.pb"), "source");
}

TEST(a_script_gets_equal_stacks_as_one_unless_it_asks)
{
    assert_string_equal(output_of("ptui --traces a.pb b.pb | grep -c work"), "1\n");
    assert_string_equal(output_of("ptui --traces --source_label a.pb b.pb | grep -c work"), "2\n");
    assert_lacks(output_of("ptui --tags --source_label=false a.pb b.pb"), "source");
}

TEST(a_label_called_source_is_kept)
{
    sketch_write("own.pb", "main work = 3 # source=kafka\nmain work = 4");
    assert_string_equal(figure("total", "--tagfocus=source=kafka a.pb own.pb"), "3");
    assert_string_equal(figure("total", "--tagfocus=source_2=own.pb a.pb own.pb"), "7");
}

TEST(lists_name_sources)
{
    write_text("list", "\xef\xbb\xbf# hosts\r\n\r\n  a.pb  # first\r\nb.pb");
    assert_string_equal(figure("total", "@list a.pb"), "100");
    assert_string_equal(figure("total", "@- <list"), "90");
    assert_string_equal(figure("total_before", "--base=@list a.pb"), "90");
    output_of("echo b.pb | iconv -t UTF-16 >wide && cp a.pb @list && echo '# none' >none");
    assert_string_equal(figure("total", "@wide"), "80");
    assert_string_equal(figure("total", "@list"), "10");
    assert_contains(shell("ptui @none").err, "@none: names no source");
    assert_contains(shell("ptui @a.pb").err, "is not a list");
    assert_contains(shell("ptui @absent").err, "@absent: ");
}

static void write_timed(const char *path, uint64_t start)
{
    enum { FIELD_TIME_NANOS = 9 };
    struct buffer bytes = {0};
    assert_true(read_whole("a.pb", &bytes));
    put_number(&bytes, FIELD_TIME_NANOS, start);
    write_bytes(path, bytes.bytes, bytes.length);
    buffer_free(&bytes);
}

TEST(time_that_overlaps_counts_once)
{
    write_timed("early", 100);
    write_timed("beside", 105);
    write_timed("late", 500);
    assert_string_equal(figure("duration_nanos", "beside late early"), "65");
    assert_string_equal(figure("duration_nanos", "a.pb b.pb"), "60");
    assert_string_equal(figure("duration_nanos", "$u/one $u/two $u/odd"), "30");
}

TEST(two_hundred_urls_are_asked_at_once)
{
    assert_string_equal(output_of("ulimit -Sn 256; seq -f http://127.0.0.1:%d/crowd%%g %d | ptui "
                                  "--timeout=100 --json @- | jq .total",
                                  port, CROWD),
                        "2000\n");
}

TEST(urls_that_had_to_wait_their_turn_are_noted)
{
    /* Enough open files for two at once. */
    const char *notes = output_of(
        "ulimit -n 80; u=127.0.0.1:%d; ptui --notes $u/a $u/b $u/c $u/d $u/e | tr -s '\\n ' ' '", port);
    assert_contains(notes, "the recording of 3 began after");
    assert_lacks(output_of("u=127.0.0.1:%d; ptui --notes $u/a $u/b $u/c", port), "at once");
}

TEST(the_order_is_that_of_the_sources)
{
    assert_string_equal(
        output_of("u=127.0.0.1:%d; ptui --traces $u/c $u/a $u/b $u/a | sed -n 's|.*source:.*/||p'", port),
        "c\na\nb\n");
}

TEST(credentials_stay_out_of_labels_and_notes)
{
    const char *text = output_of("u=http://ann:secret@127.0.0.1:%d; ptui --tags $u/x?key=secret1 "
                                 "$u/x?key=secret2 $u/busy?key=secret 2>&1",
                                 port);
    assert_lacks(text, "secret");
    assert_contains(text, "/x\n");
    assert_contains(text, "/x (2)\n");
}

TEST(failing_urls_are_listed_and_the_rest_shown)
{
    struct outcome outcome = shell("u=127.0.0.1:%d; ptui --json $u/busy $u/odd $u/junk a.pb", port);
    assert_int_equal(outcome.status, 0);
    assert_contains(outcome.out, "\"total\":90");
    assert_contains(outcome.err, "2 of 4 sources failed");
    assert_contains(outcome.err, "profiling already in use");
    assert_contains(outcome.err, "/junk: ");
    outcome = shell("u=127.0.0.1:%d; ptui $u/busy $u/junk", port);
    assert_int_equal(outcome.status, 1);
    assert_contains(outcome.err, "every source failed");
    assert_int_equal(shell("ptui 127.0.0.1:%d/odd junk", port).status, 1);
    assert_int_equal(shell("ptui 127.0.0.1:%d/odd absent.pb", port).status, 1);
}

TEST(the_screen_opens_with_the_sources_that_failed)
{
    struct buffer arguments = {0};
    buffer_format(&arguments, "127.0.0.1:%d/busy 127.0.0.1:%d/odd", port, port);
    struct driver *driver = driver_open(arguments.bytes, 80, 24);
    assert_contains(driver_type(driver, ""), "1 of 2 sources failed");
    assert_contains(driver_type(driver, "6"), "! Missing sources");
    driver_close(driver);
    buffer_free(&arguments);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(files_are_told_apart_by_the_shortest_name),
        cmocka_unit_test(a_script_gets_equal_stacks_as_one_unless_it_asks),
        cmocka_unit_test(a_label_called_source_is_kept),
        cmocka_unit_test(lists_name_sources),
        cmocka_unit_test(time_that_overlaps_counts_once),
        cmocka_unit_test(two_hundred_urls_are_asked_at_once),
        cmocka_unit_test(urls_that_had_to_wait_their_turn_are_noted),
        cmocka_unit_test(the_order_is_that_of_the_sources),
        cmocka_unit_test(credentials_stay_out_of_labels_and_notes),
        cmocka_unit_test(failing_urls_are_listed_and_the_rest_shown),
        cmocka_unit_test(the_screen_opens_with_the_sources_that_failed),
    };
    return cmocka_run_group_tests(tests, setup, teardown);
}
