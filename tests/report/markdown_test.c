/* The Markdown report, as cmark-gfm, the renderer of GitHub, reads it. */
#include <stdio.h>

#include "report/markdown/markup.h"
#include "support/driver.h"
#include "support/server.h"
#include "support/sketch.h"

#define RENDER "cmark-gfm --unsafe -e table -e autolink -e strikethrough -e tasklist -e footnotes"
#define AS_XML RENDER " -t xml r.md | sed 's/ xmlns=\"[^\"]*\"//; /^<!DOCTYPE/d' >r.xml"

#define SAMPLED "types samples/count cpu/nanoseconds\n"

static const char source[] = "int parse(void)\n"
                             "{\n"
                             "\tscan(\"```\", a | b); /* <b>@team #12 \x1b[2J */\n"
                             "\treturn check();\n"
                             "}\n";

static const char *select_in_report(const char *path)
{
    return output_of(AS_XML " && xmllint --xpath '%s' r.xml", path);
}

static int setup(void **state)
{
    const int status = scratch_setup(state);
    write_text("app.c", source);
    sketch_write("old.pb", SAMPLED "main@main.c:9 parse@app.c:3 = 300 3000000000\n"
                                   "main@main.c:9 parse@app.c:4 = 100 1000000000\n"
                                   "main@main.c:10 steady@main.c:2 = 100 1000000000");
    sketch_write("new.pb", SAMPLED "main@main.c:9 parse@app.c:3 = 600 6000000000\n"
                                   "main@main.c:9 parse@app.c:4 = 100 1000000000\n"
                                   "main@main.c:10 steady@main.c:2 = 101 1010000000");
    return status;
}

static void need_renderer(void)
{
    need_program("cmark-gfm");
    need_program("xmllint");
}

/* Nothing was taken for markup, and a forge finds nothing to link outside code. */
static void assert_only_text(void)
{
    assert_string_equal(select_in_report("count(//html_inline | //html_block | //link | //image | //emph | "
                                         "//strikethrough | //block_quote | //list[@type=\"ordered\"])"),
                        "0\n");
    assert_null(strpbrk(output_of("xmllint --xpath '//text/text()' r.xml"), "@#$~!&*_`[\\|\x1b"));
}

TEST(one_profile_has_its_verdict_rows_lines_and_command)
{
    need_renderer();
    output_of("ptui --markdown old.pb >r.md");
    assert_contains(output_of("cat r.md"), "Start at `parse`");
    assert_string_equal(select_in_report("//table_row[1]//*[self::text or self::code]/text()"),
                        "4.00s\n80.0%\n4.00s\n80.0%\nparse\n");
    const char *lines = select_in_report("string(//code_block[1])");
    assert_contains(lines, "3.00s  3.00s     3  scan(\"```\", a | b); /* <b>@team #12 ␛[2J */\n");
    assert_contains(lines, "1.00s  1.00s     4  return check();\n");
    assert_only_text();
}

TEST(a_comparison_has_only_the_significant_rows)
{
    need_renderer();
    output_of("ptui --markdown --diff_base=old.pb new.pb >r.md");
    assert_string_equal(select_in_report("//table_row[1]//*[self::text or self::code]/text()"),
                        "4.00s\n7.00s\n+3.00s\n+75.0%\nflat\nparse\n");
    assert_lacks(output_of("cat r.md"), "steady");
    const char *same = output_of("ptui --markdown --diff_base=old.pb old.pb");
    assert_contains(same, "No row changed");
    assert_lacks(same, "|");
}

#define MOVED "ptui --markdown --source_path=moved/new --diff_base=moved/old.cpu moved/new.cpu"

TEST(lines_that_moved_show_changes_only_with_the_old_source)
{
    output_of("cp -r \"$PTUI_SOURCE/tests/inputs/moved-lines\" moved");
    const char *lines = output_of(MOVED " | sed -n '/^`main.process`/,/^```$/p'");
    assert_contains(lines, "--base_source");
    assert_contains(lines, "costs now, not changes");
    assert_lacks(lines, " +3.09s");
    lines =
        output_of(MOVED " --base_source=moved/old | sed -n '/^`main.process`/,/^```$/p' | grep ' +[0-9]'");
    assert_contains(lines, "860ms  2.54s");
    assert_contains(lines, "+1.68s    36  ");
    assert_string_equal(strchr(lines, '\n'), "\n");
}

TEST(the_gate_leads_and_runs_bring_intervals)
{
    need_renderer();
    for (int run = 0; run < 4; run++)
        output_of("printf 'main;work %d\\nmain;steady %d\\n' >old%d && printf 'main;work %d\\nmain;steady "
                  "%d\\n' >new%d",
                  1000 + 10 * run, 500 + 10 * run, run, 2000 + 10 * run, 530 - 10 * run, run);
    const struct outcome job =
        shell("ptui --markdown --runs --fail_above=12.5%% new? --diff_base=old0 --diff_base=old1 "
              "--diff_base=old2 --diff_base=old3 >r.md");
    assert_int_equal(job.status, 3);
    const char *report = output_of("cat r.md");
    assert_contains(report, "## Failed: ");
    assert_contains(report, "over the limit of 12.5%.**");
    assert_contains(report, " --fail_above=12.5% --markdown\n");
    assert_lacks(report, "steady");
    assert_string_equal(select_in_report("string(//table_row[1]/table_cell[7]/code)"), "work\n");
    assert_contains(select_in_report("string(//table_row[1]/table_cell[5]/text)"), " to +");
    assert_only_text();
}

TEST(the_command_gives_the_same_report)
{
    need_renderer();
    output_of("ptui --markdown --cum --ignore='ste|ady' --nodecount=1 --diff_base old.pb new.pb >r.md");
    assert_string_equal(select_in_report("count(//table_row)"), "1\n");
    write_text("again.sh", select_in_report("string(//code_block[@info=\"sh\"])"));
    output_of("sh again.sh | cmp - r.md");
}

TEST(w_writes_the_same_report_in_either_case)
{
    struct driver *driver = driver_open("--ignore=steady old.pb", 80, 24);
    assert_contains(driver_type(driver, "wa.md\nwb.MD\n"), "Saved a report to b.MD.");
    output_of("ptui --markdown --ignore=steady old.pb | cmp - a.md && cmp a.md b.MD");
    driver_close(driver);
}

TEST(warnings_are_in_the_report)
{
    sketch_write("few.pb", SAMPLED "main a = 2 20000000\nmain b = 1 10000000");
    assert_contains(output_of("ptui --markdown few.pb"), "### Warnings\n\n- **Too few samples.** ");
    assert_lacks(output_of("ptui --markdown old.pb"), "Warnings");
}

TEST(any_name_stays_text)
{
    static const char *const names[] = {"a|b\\|c\\\\|d",   "`tick``",  "<img src=x>", "**b**_i_~~s~~",
                                        "[a](b)![c](d)",   "@octocat", "#123",        "GH-12 :tada: $x$",
                                        "www.example.com", "end\\",    "&#35"};
    need_renderer();
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        struct buffer text = {0};
        buffer_format(&text, "main;%s 900\nmain;other 100\n", names[i]);
        write_text(names[i], text.bytes);
        output_of("ptui --markdown --ignore='@x|#9' --output=r.md '%s'", names[i]);
        buffer_cut(&text, 0);
        buffer_format(&text, "%s\n", names[i]);
        assert_string_equal(select_in_report("string(//table_row[1]/table_cell[5]/code)"), text.bytes);
        assert_only_text();
        buffer_free(&text);
    }
}

TEST(seeded_text_stays_text_in_prose_and_in_cells)
{
    static const char *const pieces[] = {
        " ", " ",  " ",  "a",  "word", "1",    "1.", "`",    "``",      "|",   "\\",
        "*", "_",  "<",  ">",  "(",    ")",    "[",  "]",    "@",       "#",   "-",
        "+", "~",  ":",  ".",  ",",    "!",    "&",  "$",    "/",       "'",   "%",
        "=", "\n", "\r", "\t", "\x1b", "\xff", "é",  "www.", "http://", "<b>", "\xe2\x80\xa8"};
    enum { CASES = 2000 };
    need_renderer();
    uint64_t seed = 16;
    struct buffer report = {0}, cells = {0};
    struct grid grid = {"l"};
    grid_add(&grid, "Name");
    for (int i = 0; i < CASES; i++) {
        struct buffer text = {0}, cell = {0};
        for (uint32_t count = 1 + random_below(&seed, 9); count > 0; count--)
            buffer_add(&text, pieces[random_below(&seed, COUNT_OF(pieces))]);
        markup_add_prose(&report, text.bytes);
        buffer_add(&report, "\n\n");
        markup_add_code(&cell, text.bytes);
        grid_add(&grid, cell.bytes);
        markup_add_visible(&cells, text.bytes, SIZE_MAX);
        buffer_add(&cells, "\n");
        buffer_free(&cell);
        buffer_free(&text);
    }
    markup_add_table(&report, &grid);
    write_text("r.md", report.bytes);
    write_text("cells", cells.bytes);

    assert_only_text();
    assert_string_equal(select_in_report("count(/document/*[not(self::paragraph)] | //strong)"), "1\n");
    /* Every character is still there, but for the spaces between words. */
    output_of("text() { xmllint --xpath \"$1\" r.xml | sed 's/&lt;/</g; s/&gt;/>/g; s/&amp;/\\&/g'; }\n"
              "text '//table_row//code/text()' | cmp - cells &&\n"
              "text '//paragraph/*/text()' | tr -d ' \\n' >read && tr -d ' \\n' <cells | cmp - read");
    grid_free(&grid);
    buffer_free(&cells);
    buffer_free(&report);
}

TEST(endless_names_leave_it_short_enough_for_a_comment)
{
    output_of(
        "for i in $(seq 30); do printf 'main;f%%s' $i; head -c 20000 /dev/zero | tr '\\0' x; echo \" $i\"; "
        "done >long.folded");
    assert_in_range(strlen(output_of("ptui --markdown long.folded")), 3000, 10000);
}

static void serve_profile(struct exchange *exchange)
{
    struct buffer body = {0};
    read_whole("old.pb", &body);
    exchange_reply(exchange, 200, "", body.bytes, body.length);
    buffer_free(&body);
}

TEST(secrets_are_left_out)
{
    struct server *server = server_start(serve_profile, NULL);
    const char *address = server_address(server);
    const char *report = output_of("ptui --markdown 'http://me:hush1@%s/heap?key=hush2' --header=X-Key:hush3 "
                                   "'--diff_base=http://%s/old?token=hush4'",
                                   address, address);
    assert_contains(report, "Passwords and tokens are left out.");
    assert_lacks(report, "hush");
    server_stop(server);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(one_profile_has_its_verdict_rows_lines_and_command),
        cmocka_unit_test(a_comparison_has_only_the_significant_rows),
        cmocka_unit_test(lines_that_moved_show_changes_only_with_the_old_source),
        cmocka_unit_test(the_gate_leads_and_runs_bring_intervals),
        cmocka_unit_test(the_command_gives_the_same_report),
        cmocka_unit_test(w_writes_the_same_report_in_either_case),
        cmocka_unit_test(warnings_are_in_the_report),
        cmocka_unit_test(any_name_stays_text),
        cmocka_unit_test(seeded_text_stays_text_in_prose_and_in_cells),
        cmocka_unit_test(endless_names_leave_it_short_enough_for_a_comment),
        cmocka_unit_test(secrets_are_left_out),
    };
    return cmocka_run_group_tests(tests, setup, scratch_teardown);
}
