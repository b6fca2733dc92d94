/* Y and w: taking the view elsewhere. */
#include <unistd.h>

#include "ptui/base/text.h"
#include "support/driver.h"
#include "support/server.h"
#include "support/sketch.h"

static const char sketch[] = "types samples/count cpu/nanoseconds\n"
                             "main@app.c:1 (*T).run@app.c:5 leaf@lib.c:9 = 1 50 # tenant=a,b zone=x\n"
                             "main@app.c:1 (*T).run@app.c:6 leaf@lib.c:8 = 2 30 # tenant=c zone=x\n"
                             "main@app.c:2 leafy@lib.c:20 = 9 10 # tenant=a,b zone=y";

static struct driver *open_sketch(const char *arguments)
{
    sketch_write("p.pb", sketch);
    return driver_open(arguments, 200, 40);
}

static const char *copied(struct driver *driver)
{
    driver_type(driver, "Y");
    assert_int_equal(driver->request.kind, REQUEST_COPY);
    return driver->request.text;
}

static const char *stacks_of_copy(struct driver *driver)
{
    return output_of("%s --folded | sort", copied(driver));
}

TEST(the_command_has_what_was_changed_and_no_more)
{
    struct driver *driver = open_sketch("p.pb");
    assert_string_equal(copied(driver), "ptui p.pb");
    driver_type(driver, "m:lines\n:hide=a|b\n:trim=false\n:divide_by=0.1\n:mine=^ma\n:mine=false\n:cum\n");
    assert_string_equal(copied(driver), "ptui p.pb --mine='^ma' --sample_index=samples --lines --hide='a|b' "
                                        "--mine=false --divide_by=0.1 --trim=false --cum");
    assert_contains(driver_type(driver, ""), "ptui p.pb --mine=");
    driver_close(driver);
}

TEST(filters_made_by_pointing_become_exact_patterns)
{
    struct driver *driver = open_sketch("p.pb");
    driver_type(driver, "/leafy\ni/T).run\nf");
    assert_string_equal(stacks_of_copy(driver), "main;(*T).run;leaf 80\n");
    assert_lacks(driver_type(driver, ""), "differ");
    driver_type(driver, "U5/a,b\n\n");
    assert_string_equal(stacks_of_copy(driver), "main;(*T).run;leaf 50\nmain;leafy 10\n");
    session_add_pick(driver->session,
                     (struct pick){PICK_LABEL, "zone=y", .label = {CHOICE_TEXT, "zone", "y"}});
    assert_string_equal(stacks_of_copy(driver), "main;leafy 10\n");
    assert_lacks(driver_type(driver, ""), "differ");
    driver_close(driver);
}

TEST(a_filter_that_no_option_can_say_is_owned_up_to)
{
    struct driver *driver = open_sketch("--lines p.pb");
    assert_contains(driver_type(driver, "/lib.c:9\nfY"), "Its figures differ");
    driver_close(driver);
}

TEST(any_name_stays_text_in_the_shell)
{
    static const char *const names[] = {"it's$(touch${IFS}ran)`id`;*", "a\\'b\\", "=x!", "~", "é\"#",
                                        "line\nbreak\x1b[2J\xff'",     "-dash"};
    need_program("bash");
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        struct buffer arguments = {0};
        buffer_format(&arguments, "-- %s", names[i]);
        sketch_write(names[i], "main a = 3");
        struct driver *driver = driver_open(arguments.bytes, 80, 24);
        write_text("copied.sh", copied(driver));
        assert_null(strpbrk(driver->request.text, "\n\x1b\xff"));
        assert_string_equal(output_of("printf ' --folded' >>copied.sh && bash copied.sh"), "main;a 3\n");
        driver_close(driver);
        buffer_free(&arguments);
    }
    assert_int_not_equal(access("ran", F_OK), 0);
}

static void serve_sketch(struct exchange *exchange)
{
    struct buffer body = {0};
    read_whole("p.pb", &body);
    exchange_reply(exchange, 200, "", body.bytes, body.length);
    buffer_free(&body);
}

TEST(secrets_are_left_out)
{
    struct server *server = server_start(serve_sketch, NULL);
    const char *address = server_address(server);
    struct buffer text = {0};
    write_text("headers", "X-Other: secret4\n");
    buffer_format(&text,
                  "http://me:secret1@%s/heap?gc=1&key=secret2 --header=X-Key:secret3 --header=@headers "
                  "--base=%s/old?key=secret5 --live=1500ms",
                  address, address);
    struct driver *driver = open_sketch(text.bytes);
    buffer_cut(&text, 0);
    buffer_format(&text, "ptui 'http://%s/heap?gc=1' --base=%s/old --header=@headers --live=1500ms", address,
                  address);
    assert_string_equal(copied(driver), text.bytes);
    assert_contains(driver_type(driver, ""), "Passwords and tokens are left out. --header is left out.");
    buffer_free(&text);
    driver_close(driver);
    server_stop(server);
}

TEST(standard_input_is_owned_up_to)
{
    sketch_write("p.pb", sketch);
    require(freopen("p.pb", "r", stdin));
    struct driver *driver = driver_open("-", 200, 40);
    assert_string_equal(copied(driver), "ptui -");
    assert_contains(driver_type(driver, ""), "came from standard input");
    assert_contains(driver_type(driver, "B"), "no later capture");
    driver_close(driver);
}

TEST(w_goes_by_the_extension_in_either_case)
{
    struct driver *driver = open_sketch("--ignore=leafy p.pb");
    driver_type(driver, "wa.FOLDED\nwa.Json\nwa.SVG\nwa.TXT\n5wlabels.json\n");
    assert_string_equal(output_of("cat a.FOLDED"), "main;(*T).run;leaf 80\n");
    assert_string_equal(output_of("jq -c '.rows[0] | [.name, .flat]' a.Json"), "[\"leaf\",80]\n");
    assert_contains(output_of("cat a.SVG"), "<svg");
    assert_contains(output_of("cat a.TXT"), "ignore=leafy");
    assert_contains(output_of("jq -c . labels.json"), "tenant");
    driver_type(driver, "wb.PB.GZ\nwb.pb\nwb.pprof\nwb.prof\nwb.gz\nwb.1.gz\nwb\n");
    output_of("for f in b.PB.GZ b.pb b.pprof b.prof b.gz b.1.gz b; do "
              "gzip -t <$f && ptui --folded $f | cmp - a.FOLDED || exit; done");
    driver_close(driver);
}

TEST(w_names_the_choices_for_an_extension_that_it_does_not_know)
{
    struct driver *driver = open_sketch("p.pb");
    assert_contains(driver_type(driver, "wx.html\n"), ".folded the stacks, .svg the flame graph, .pb.gz");
    assert_contains(driver_type(driver, "wx.json.gz\n"), "Nothing was saved");
    assert_int_not_equal(shell("ls x.*").status, 0);
    driver_close(driver);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_command_has_what_was_changed_and_no_more),
        cmocka_unit_test(filters_made_by_pointing_become_exact_patterns),
        cmocka_unit_test(a_filter_that_no_option_can_say_is_owned_up_to),
        cmocka_unit_test(any_name_stays_text_in_the_shell),
        cmocka_unit_test(secrets_are_left_out),
        cmocka_unit_test(standard_input_is_owned_up_to),
        cmocka_unit_test(w_goes_by_the_extension_in_either_case),
        cmocka_unit_test(w_names_the_choices_for_an_extension_that_it_does_not_know),
    };
    return cmocka_run_group_tests(tests, scratch_setup, scratch_teardown);
}
