/* Go's execution traces, of tests/programs/traced.go. Each .waits file is what traced_waits.sh printed for
 * go. */
#include "ptui/formats/table.h"
#include "support/server.h"
#include "support/shell.h"

#define INPUTS "\"$PTUI_SOURCE\"/tests/inputs/go_trace/"
#define KNOWN INPUTS "known-1.26.trace"
#define COLLECTION "stop the world: GC sweep termination\nGC\nstop the world: GC mark termination\n"
#define WAITS "sh \"$PTUI_SOURCE/tests/programs/traced_waits.sh\""

static const int64_t millisecond = 1000000;

static int64_t total_of(const char *options, const char *trace)
{
    return strtoll(
        output_of("ptui --folded %s %s | awk '{ sum += $NF } END { printf \"%%.0f\", sum }'", options, trace),
        NULL, 10);
}

static void need_go(int minor)
{
    need_program("go");
    if (shell("[ \"$(go env GOVERSION | sed 's/^go1\\.\\([0-9]*\\).*/\\1/')\" -ge %d ]", minor).status)
        skip();
}

/* NULL if it is refused. */
static struct profile *read_bytes(const void *bytes, size_t size)
{
    struct profile *profile = profile_create("trace");
    struct error error = {0};
    if (formats_read(stream_from_memory(bytes, size), &(struct read_options){0}, profile, &error))
        return profile;
    assert_true(*error.message);
    profile_free(profile);
    return NULL;
}

static struct buffer bytes_of(const char *name)
{
    struct buffer bytes = {0};
    output_of("cat " INPUTS "%s >copy.trace", name);
    require(read_whole("copy.trace", &bytes));
    return bytes;
}

TEST(waits_equal_those_of_go_tool_trace)
{
    static const char *const names[] = {"known-1.26", "flight-1.26", "long-1.26", "long-1.25"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        assert_string_equal(
            shell(WAITS " ptui " INPUTS "%s.trace | diff " INPUTS "%s.waits - 2>&1", names[i], names[i]).out,
            "");
}

TEST(each_wait_is_under_its_caller_with_its_state)
{
    static const struct {
        const char *state, *function;
        int64_t milliseconds;
    } waits[] = {{"sleep", "sleeper", 100},
                 {"sync", "locker", 80},
                 {"network", "reader", 80},
                 {"chan receive", "receiver", 80},
                 {"syscall", "caller", 20}};
    for (size_t i = 0; i < COUNT_OF(waits); i++) {
        struct buffer options = {0};
        buffer_format(&options, "--sample_index=off-cpu '--tagfocus=state=^%s$' '--focus=^main.%s$'",
                      waits[i].state, waits[i].function);
        const int64_t expected = waits[i].milliseconds * millisecond;
        assert_in_range(total_of(options.bytes, KNOWN), expected * 95 / 100, expected * 110 / 100);
        buffer_free(&options);
    }
    assert_contains(output_of("ptui --folded --sample_index=sync_waits " KNOWN),
                    "main.receiver;runtime.chanrecv2 4\n");
}

TEST(a_goroutine_is_always_in_one_state)
{
    const int64_t wall = total_of("--sample_index=wall", KNOWN);
    assert_int_equal(wall,
                     total_of("--sample_index=running", KNOWN) + total_of("--sample_index=off-cpu", KNOWN));
    struct buffer bytes = bytes_of("long-1.25.trace");
    struct profile *profile = read_bytes(bytes.bytes, bytes.length);
    require(profile);
    assert_int_equal(total_of("--sample_index=wall '--tagfocus=goroutine=^1$'", "copy.trace"),
                     profile->duration_nanos);
    assert_int_equal(total_of("--sample_index=parked", "copy.trace"), profile->duration_nanos);
    assert_int_equal(profile->times.last + 1 - profile->times.first, profile->duration_nanos);
    profile_free(profile);
    buffer_free(&bytes);
}

TEST(idle_goroutines_do_not_bury_the_wait_that_matters)
{
    const char *waiting = output_of("ptui --folded " INPUTS "long-1.26.trace");
    assert_contains(waiting, "main.long;runtime.chanrecv1");
    assert_lacks(waiting, "forgotten");
    assert_lacks(waiting, "runtime.trace");
    assert_lacks(waiting, "bgsweep");
    assert_contains(output_of("ptui --notes " INPUTS "long-1.26.trace"), "main.long");
    assert_contains(output_of("ptui --folded --sample_index=parked " KNOWN), "main.forgotten;");
}

TEST(computing_shows_as_samples_and_as_time_running)
{
    assert_contains(output_of("ptui --top " KNOWN), "Type: cpu\n");
    assert_true(total_of("--focus=main.spin", KNOWN) > total_of("", KNOWN) * 3 / 4);
    const char *running = output_of("ptui --folded --sample_index=running " KNOWN);
    assert_contains(running, ";main.spin ");
    assert_contains(running, "main.locker;[ran between waits] ");
    assert_lacks(running, "Mutex");
    assert_lacks(running, "asyncPreempt");
    assert_contains(shell("ptui --top --sample_index=cpu " INPUTS "long-1.26.trace").err, "has no metric");
}

TEST(regions_tasks_and_start_functions_are_labels)
{
    assert_in_range(total_of("--sample_index=wall --tagfocus=region=nap", KNOWN), 100 * millisecond,
                    105 * millisecond);
    assert_string_equal(
        output_of("ptui --folded --sample_index=wall --tagfocus=task=job --tagroot=started " KNOWN
                  " | cut -d';' -f1 | sort -u | grep '^main'"),
        "main.main\nmain.sleeper\nmain.spinner\n");
    assert_int_equal(total_of("--tagfocus=region=compute --focus=main.spin", KNOWN),
                     total_of("--focus=main.spin", KNOWN));
}

TEST(collections_are_marked_on_the_axis)
{
    struct buffer bytes = bytes_of("known-1.26.trace"), names = {0};
    struct profile *profile = read_bytes(bytes.bytes, bytes.length);
    require(profile);
    for (size_t i = 0; i < profile->times.marks.count; i++) {
        const struct time_mark *mark = &profile->times.marks.items[i];
        assert_true(profile->times.first <= mark->interval.start &&
                    mark->interval.start < mark->interval.end);
        buffer_format(&names, "%s\n", profile_text(profile, mark->name));
    }
    /* As go tool trace -d=parsed lists them. */
    assert_string_equal(buffer_text(&names), "stop the world: start trace\n" COLLECTION COLLECTION);
    profile_free(profile);
    buffer_free(&bytes);
    buffer_free(&names);
}

/* Only a cut just between two generations leaves what Go itself might have written. */
static void cut_everywhere(const char *name, size_t generations)
{
    struct buffer bytes = bytes_of(name);
    size_t silent = 0, noted = 0;
    for (size_t size = sizeof "go 1.26"; size < bytes.length; size++) {
        struct profile *profile = read_bytes(bytes.bytes, size);
        if (profile && profile->notes.count) {
            assert_contains(profile->notes.items[0].text, "is cut short");
            noted++;
        }
        silent += profile && !profile->notes.count;
        profile_free(profile);
    }
    assert_int_equal(silent, generations - 1);
    assert_true(noted > bytes.length / 3);
    buffer_free(&bytes);
}

TEST(a_cut_is_an_error_or_a_note)
{
    cut_everywhere("long-1.26.trace", 3);
    cut_everywhere("long-1.25.trace", 3);
    assert_contains(shell("head -c 3000 " KNOWN " | ptui --top -").err,
                    "cut short before its first complete part");
    const struct outcome packed = shell("gzip <" INPUTS "long-1.26.trace | head -c -20 | ptui --top -");
    assert_int_equal(packed.status, 1);
}

TEST(damage_never_gives_negative_or_endless_time)
{
    struct buffer bytes = bytes_of("long-1.26.trace");
    size_t refused = 0;
    for (size_t at = 16; at < bytes.length; at += 7) {
        const char kept = bytes.bytes[at];
        bytes.bytes[at] = (char)(at * 37);
        struct profile *profile = read_bytes(bytes.bytes, bytes.length);
        for (size_t i = 0; profile && i < profile->values.count; i++)
            assert_in_range(profile->values.items[i], 0, profile->duration_nanos);
        refused += !profile;
        profile_free(profile);
        bytes.bytes[at] = kept;
    }
    assert_true(refused > 0);
    buffer_free(&bytes);
}

TEST(packing_and_padding_change_nothing_and_a_second_trace_is_noted)
{
    output_of("ptui --traces " KNOWN " >plain.txt");
    output_of("gzip <" KNOWN " | ptui --traces - | cmp - plain.txt");
    assert_string_equal(shell("{ cat " KNOWN "; echo; } | ptui --traces - 2>&1 | cmp - plain.txt").out, "");
    assert_contains(shell("cat " KNOWN " " KNOWN " | ptui --top -").err, "a second trace");
    assert_contains(shell("cat " INPUTS "long-1.25.trace " KNOWN " | ptui --top -").err, "a second trace");
}

TEST(other_versions_are_refused_by_name)
{
    write_bytes("old", "go 1.5 trace\0\0\0\0", 16);
    write_bytes("new", "go 1.31 trace\0\0\0\1", 17);
    assert_contains(shell("ptui --top old").err, "format of Go 1.5, and ptui reads those from Go 1.22 on");
    assert_contains(shell("ptui --top new").err,
                    "format of Go 1.31, and this ptui reads those up to Go 1.26");
    assert_string_equal(output_of("echo 'go 1.22 trace;f 3' | ptui --folded -"), "go 1.22 trace;f 3\n");
}

TEST(a_services_trace_is_saved_and_read_or_refused_by_name)
{
    struct service service = {0};
    service_start(&service);
    const struct outcome outcome =
        shell("PPROF_TMPDIR=saved ptui --top %s/debug/pprof/trace", service.address);
    service_stop(&service);
    if (outcome.status) {
        assert_contains(outcome.err, "ptui reads those from Go 1.22 on");
        output_of("head -c 16 saved/*.trace | grep -aq '^go 1.\\(1.\\|2[01]\\) trace'");
    } else {
        assert_lacks(outcome.out, "pprof.sleep");
        assert_contains(output_of("ptui --top --sample_index=parked saved/*.trace"), "Accept");
    }
}

TEST(a_fresh_trace_of_many_goroutines_equals_go_tool_trace)
{
    need_go(22);
    output_of("cp \"$PTUI_SOURCE/tests/programs/traced.go\" . && CGO_ENABLED=0 go build traced.go");
    output_of("./traced busy 1500 >busy.trace && " WAITS " go busy.trace >expected.txt");
    assert_contains(output_of("cat expected.txt"), "syscall_waits main.worker 0 6000\n");
    assert_string_equal(shell(WAITS " ptui busy.trace | diff expected.txt -").out, "");
    assert_contains(output_of("ptui --notes busy.trace"), "goroutine=others");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(waits_equal_those_of_go_tool_trace),
        cmocka_unit_test(each_wait_is_under_its_caller_with_its_state),
        cmocka_unit_test(a_goroutine_is_always_in_one_state),
        cmocka_unit_test(idle_goroutines_do_not_bury_the_wait_that_matters),
        cmocka_unit_test(computing_shows_as_samples_and_as_time_running),
        cmocka_unit_test(regions_tasks_and_start_functions_are_labels),
        cmocka_unit_test(collections_are_marked_on_the_axis),
        cmocka_unit_test(a_cut_is_an_error_or_a_note),
        cmocka_unit_test(damage_never_gives_negative_or_endless_time),
        cmocka_unit_test(packing_and_padding_change_nothing_and_a_second_trace_is_noted),
        cmocka_unit_test(other_versions_are_refused_by_name),
        cmocka_unit_test(a_services_trace_is_saved_and_read_or_refused_by_name),
        cmocka_unit_test(a_fresh_trace_of_many_goroutines_equals_go_tool_trace),
    };
    return cmocka_run_group_tests(tests, scratch_setup, scratch_teardown);
}
