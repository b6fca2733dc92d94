/* Pyroscope, against a stand-in that follows its API definition and refuses all else. */
#include <pthread.h>
#include <stdio.h>

#include "ptui/base/text.h"
#include "ptui/base/timestamp.h"
#include "ptui/formats/pprof/wire.h"
#include "ptui/workspace/load/pyroscope/pyroscope.h"
#include "support/driver.h"
#include "support/server.h"
#include "support/shell.h"
#include "support/sketch.h"
#include "support/terminal.h"

#define CPU "process_cpu:cpu:nanoseconds:cpu:nanoseconds"
#define HEAP "memory:inuse_space:bytes:space:bytes"
#define PTUI "ptui --pyroscope=127.0.0.1:%d"
#define RANGE " --from=2023-11-14T22:13:20Z --until=1700000100 "

static const char *const types[] = {CPU, "process_cpu:samples:count:cpu:nanoseconds", HEAP,
                                    "mutex:delay:nanoseconds:contentions:count",
                                    "block:delay:nanoseconds:contentions:count"};

/* 2023-11-14T22:13:20Z. What starts before it is "old". */
static const int64_t release = 1700000000000;

enum { MOST_FIELDS = 7, DAY = 24 * 60 * 60 * 1000 };

struct message {
    char texts[MOST_FIELDS][128];
    int64_t numbers[MOST_FIELDS];
};

static struct message last_merge;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct server *server;
static int port;

static struct message last_request(void)
{
    pthread_mutex_lock(&lock);
    const struct message copy = last_merge;
    pthread_mutex_unlock(&lock);
    return copy;
}

/* `shape` has a letter for each field from 1: s for a string, i for an int64. */
static bool decode(const struct buffer *body, const char *shape, struct message *message)
{
    const uint8_t *bytes = (const uint8_t *)buffer_text(body);
    struct wire wire = {bytes, bytes + body->length};
    *message = (struct message){0};
    for (struct wire_field field; wire_size(wire);) {
        if (!wire_next(&wire, &field) || field.number > strlen(shape) ||
            field.type != (shape[field.number - 1] == 's' ? WIRE_BYTES : WIRE_VARINT) ||
            wire_size(field.body) >= sizeof message->texts[0])
            return false;
        memcpy(message->texts[field.number], field.body.at, wire_size(field.body));
        message->numbers[field.number] = (int64_t)field.value;
    }
    return true;
}

static int refuse(struct buffer *reply, int status, const char *code, const char *message)
{
    buffer_format(reply, "{\"code\":\"%s\",\"details\":[{\"message\":\"no\"}],\"message\":\"%s\"}", code,
                  message);
    return status;
}

static int invalid(struct buffer *reply, const char *message)
{
    return refuse(reply, 400, "invalid_argument", message);
}

static int answer_types(const struct buffer *body, struct buffer *reply)
{
    struct message request;
    if (!decode(body, "ii", &request) || !request.numbers[1] || request.numbers[1] >= request.numbers[2])
        return invalid(reply, "bad ProfileTypesRequest");
    for (size_t i = 0; i < COUNT_OF(types); i++) {
        struct buffer type = {0};
        put_text(&type, 1, types[i]);
        put_text(&type, 2, "a name");
        put_message(reply, 1, &type);
    }
    return 200;
}

static int answer_values(const struct buffer *body, struct buffer *reply)
{
    struct message request;
    if (!decode(body, "ssii", &request) ||
        !text_is_one_of(request.texts[1], "service_name __profile_type__") || !request.numbers[3] ||
        request.numbers[3] >= request.numbers[4])
        return invalid(reply, "bad LabelValuesRequest");
    if (text_equal(request.texts[1], "__profile_type__")) {
        const bool is_narrow = strstr(request.texts[2], "locks");
        for (size_t i = 0; i < COUNT_OF(types) - is_narrow && !strstr(request.texts[2], "idle"); i++)
            put_text(reply, 1, types[i]);
        return 200;
    }
    put_text(reply, 1, "shop");
    if (!strstr(request.texts[2], "shop"))
        put_text(reply, 1, "bank");
    return 200;
}

/* The tenants "week" and "day" look back that far. */
static bool is_too_old(const struct message *request, const char *tenant)
{
    return text_is_one_of(tenant, "week day") &&
           request->numbers[4] <= timestamp_now() - (int64_t)DAY * (*tenant == 'w' ? 7 : 1);
}

static int answer_merge(const struct buffer *body, const char *shape, const char *tenant,
                        struct buffer *reply)
{
    struct message request;
    if (!decode(body, shape, &request) || request.numbers[3] <= 0 || request.numbers[3] > request.numbers[4])
        return invalid(reply, "bad SelectMergeProfileRequest");
    pthread_mutex_lock(&lock);
    last_merge = request;
    pthread_mutex_unlock(&lock);
    const char *type = request.texts[1], *selector = request.texts[2];
    const int64_t nodes = request.numbers[5];
    if (selector[0] != '{' || !text_ends(selector, "}"))
        return invalid(reply, "parse error: unexpected \\\"end\\\" of input");
    if (text_equal(tenant, "capped") && (nodes < 0 || nodes > 4096))
        return invalid(reply, "max flamegraph nodes limit must be set (max allowed 4096)");
    if (text_equal(tenant, "garbled"))
        buffer_add(reply, "\x12\x7f");
    else if (strstr(selector, "idle") || is_too_old(&request, tenant) ||
             (!text_equal(type, CPU) && !text_equal(type, HEAP)))
        return 200;
    else
        read_whole(text_equal(type, HEAP)                                     ? "heap.pb"
                   : nodes >= 0                                               ? "trimmed.pb"
                   : request.numbers[3] < release || strstr(selector, "bank") ? "old.pb"
                                                                              : "whole.pb",
                   reply);
    return 200;
}

/* The tenant "new" has only this method, and "old" does not know its format for pprof. */
static int answer_stacktraces(const struct buffer *body, const char *tenant, struct buffer *reply)
{
    struct message request;
    if (!decode(body, "ssiiii", &request) || request.numbers[6] != 4 || text_equal(tenant, "old")) {
        put_text(reply, 1, "\x0a\x05total");
        return 200;
    }
    struct buffer profile = {0}, pprof = {0};
    const int status = answer_merge(body, "ssiiii", tenant, &profile);
    if (status != 200 || !profile.length) {
        *reply = profile;
        return status;
    }
    put_message(&pprof, 1, &profile);
    put_message(reply, 5, &pprof);
    return 200;
}

static int answer(const struct exchange *exchange, const char *tenant, struct buffer *reply)
{
    static const char service[] = "/querier.v1.QuerierService/";
    const char *head = buffer_text(&exchange->head), *method = exchange->target + strlen(service);
    if (!text_starts(exchange->target, service))
        return 404;
    if (!text_equal(exchange->method, "POST"))
        return 405;
    if (!strcasestr(head, "\nContent-Type: application/proto\r"))
        return 415;
    if (!strcasestr(head, "\nConnect-Protocol-Version: 1\r"))
        return invalid(reply, "no protocol version");
    if (text_equal(tenant, "locked") && !strstr(head, "\nAuthorization: Bearer sesame\r") &&
        !strstr(head, "\nAuthorization: Basic YW5uOnNlc2FtZQ==\r"))
        return refuse(reply, 401, "unauthenticated", "who are you");
    if (text_equal(method, "ProfileTypes"))
        return answer_types(&exchange->body, reply);
    if (text_equal(method, "LabelValues"))
        return answer_values(&exchange->body, reply);
    if (text_equal(method, "SelectMergeStacktraces"))
        return answer_stacktraces(&exchange->body, tenant, reply);
    return text_equal(method, "SelectMergeProfile") && !text_equal(tenant, "new")
               ? answer_merge(&exchange->body, "ssiii", tenant, reply)
               : 404;
}

static void serve(struct exchange *exchange)
{
    static const char page[] = "<html>Log in</html>";
    const char *header = strstr(buffer_text(&exchange->head), "\nX-Scope-OrgID: ");
    char tenant[32] = "";
    if (header)
        sscanf(header, "%*s %31s", tenant);
    struct buffer reply = {0};
    if (text_starts(exchange->target, "/30")) {
        buffer_format(&reply, "Location: http://127.0.0.1:%d%s\r\n", port, exchange->target + strlen("/301"));
        exchange_reply(exchange, (int)strtol(exchange->target + 1, NULL, 10), reply.bytes, "", 0);
        buffer_free(&reply);
        return;
    }
    const int status = answer(exchange, tenant, &reply);
    if (text_equal(tenant, "page"))
        exchange_reply(exchange, 200, "Content-Type: text/html\r\n", page, strlen(page));
    else
        exchange_reply(exchange, status,
                       status == 200 ? "Content-Type: application/proto\r\n"
                                     : "Content-Type: application/json\r\n",
                       buffer_text(&reply), reply.length);
    buffer_free(&reply);
}

static int setup(void **state)
{
    if (scratch_setup(state))
        return -1;
    sketch_write("whole.pb", "main work = 150000000000\nmain small = 50000000000");
    sketch_write("trimmed.pb", "main work = 150000000000\nmain other = 50000000000");
    sketch_write("old.pb", "main work = 100000000000");
    sketch_write("heap.pb", "types inuse_space/bytes\nmain keep = 4096");
    server = server_start(serve, NULL);
    port = server_port(server);
    return 0;
}

static int teardown(void **state)
{
    server_stop(server);
    return scratch_teardown(state);
}

TEST(times_are_read_in_each_form)
{
    static const struct {
        const char *text;
        int64_t offset;
    } good[] = {
        {"now", 0},
        {"-1h", -3600000},
        {"now-1h30m", -5400000},
        {"-1.5d", -129600000},
        {"-1w250ms", -604800250},
        {"2023-11-14T22:13:20Z", 0},
        {"2023-11-15T03:43:20.123+05:30", 123},
        {"2023-11-14 14:13:21-08:00", 1000},
        {"1700000002", 2000},
        {"1700000000003", 3},
        {"1700000000004000000", 4},
    };
    static const char *const bad[] = {"",
                                      "-",
                                      "1h",
                                      "-5",
                                      "-1x",
                                      "-1h ",
                                      "20231114",
                                      "-99999999999999999999w",
                                      "2023-02-30T00:00:00Z",
                                      "2023-11-14T22:13:20",
                                      "2023-11-14T24:00:00Z",
                                      "2023-11-14T22:13:20+5",
                                      "2023-"};
    int64_t timestamp = 0;
    for (size_t i = 0; i < COUNT_OF(good); i++) {
        assert_true(timestamp_parse(good[i].text, release, &timestamp));
        assert_int_equal(timestamp, release + good[i].offset);
    }
    for (size_t i = 0; i < COUNT_OF(bad); i++)
        assert_false(timestamp_parse(bad[i], release, &timestamp));
}

TEST(the_whole_profile_is_asked_for)
{
    assert_string_equal(output_of(PTUI RANGE "--profile_type=cpu --selector=shop --json | jq -c "
                                             "'[.total, .duration_nanos, .rows[1].name]'",
                                  port),
                        "[200000000000,100000000000,\"small\"]\n");
    const struct message request = last_request();
    assert_string_equal(request.texts[1], CPU);
    assert_string_equal(request.texts[2], "{service_name=\"shop\"}");
    assert_int_equal(request.numbers[3], release);
    assert_int_equal(request.numbers[4], release + 100000);
    assert_int_equal(request.numbers[5], -1);
}

TEST(the_screen_opens_without_the_menu_of_a_service)
{
    struct buffer script = {0};
    buffer_format(&script, "exec " PTUI RANGE "--profile_type=cpu --selector=shop", port);
    struct terminal *terminal = terminal_open(script.bytes, 80, 24);
    require(terminal_shows(terminal, "[1 Top]"));
    assert_lacks(terminal->received.bytes, "asking for the profiles");
    terminal_type(terminal, "rq");
    assert_int_equal(terminal_wait(terminal), 0);
    terminal_close(terminal);
    buffer_free(&script);
}

TEST(the_screen_switches_to_another_type)
{
    char arguments[128];
    snprintf(arguments, sizeof arguments,
             "--pyroscope=http://127.0.0.1:%d --profile_type=cpu --selector=shop", port);
    struct driver *driver = driver_open(arguments, 200, 40);
    driver_type(driver, "P");
    assert_contains(driver_finish_reading(driver), "2:inuse_space  3:mutex:delay  4:cpu(shown)");
    driver_type(driver, "inuse\n");
    assert_contains(driver_finish_reading(driver), "Switched to inuse_space");
    assert_contains(last_request().texts[1], ":inuse_space:");
    assert_string_equal(last_request().texts[2], "{service_name=\"shop\"}");
    assert_contains(driver_type(driver, "Y"), "--profile_type=inuse_space --selector=shop");
    driver_close(driver);
}

TEST(the_result_is_saved)
{
    output_of("mkdir saving && PPROF_TMPDIR=$PWD/saving " PTUI RANGE "--profile_type=cpu", port);
    assert_contains(output_of("ptui --comments $(find saving -type f)"), CPU "{} from 2023-11-14T22:13:20Z");
}

TEST(a_ceiling_on_nodes_is_met_and_the_trimming_told)
{
    const struct outcome outcome = shell(PTUI " --tenant=capped --profile_type=" CPU, port);
    assert_int_equal(outcome.status, 0);
    assert_int_equal(last_request().numbers[5], 4096);
    assert_contains(outcome.err, "limit on nodes: 25.0% of it");
    assert_lacks(shell(PTUI " --profile_type=cpu", port).err, "trimmed");
}

TEST(a_second_range_or_selector_is_the_base)
{
    static const char *const bases[] = {"--base_selector='a=\"bank\"'", "--base_until=1600000100",
                                        "--base_from=1600000000"};
    for (size_t i = 0; i < COUNT_OF(bases); i++) {
        assert_string_equal(output_of(PTUI RANGE
                                      "--profile_type=cpu %s --json | jq -c '[.total_before, .total_after]'",
                                      port, bases[i]),
                            "[100000000000,200000000000]\n");
        assert_int_equal(last_request().numbers[4] - last_request().numbers[3], 100000);
    }
}

TEST(relative_times_move_on)
{
    char url[64];
    snprintf(url, sizeof url, "http://127.0.0.1:%d/", port);
    const struct pyroscope_options options = {url, "cpu", .subject.from = "-5m"};
    const struct http_options http = {0};
    for (int64_t now = release; now <= release + 7000; now += 7000) {
        struct error error;
        struct profile *profile = pyroscope_load(&(struct pyroscope){&options, &http, now}, false, &error);
        assert_non_null(profile);
        assert_int_equal(last_request().numbers[3], now - 300000);
        assert_int_equal(last_request().numbers[4], now);
        profile_free(profile);
    }
}

TEST(the_catalog_lists_types_and_services)
{
    const struct outcome outcome = shell(PTUI, port);
    assert_int_equal(outcome.status, 0);
    assert_contains(outcome.out, "Services:\n  bank\n  shop\n");
    assert_contains(outcome.err, "--profile_type=");
    assert_string_equal(
        output_of(PTUI " --catalog --json --selector=shop | jq -c '[.types[].name, .services]'", port),
        "[\"block:delay\",\"inuse_space\",\"mutex:delay\",\"cpu\",\"samples\",[\"shop\"]]\n");
    const struct outcome for_script = shell(PTUI " --proto", port);
    assert_int_equal(for_script.status, 2);
    assert_string_equal(for_script.out, "");
}

TEST(summed_snapshots_get_a_warning)
{
    assert_contains(shell(PTUI " --profile_type=heap", port).err, "adds up every snapshot");
}

TEST(credentials_are_sent_and_never_shown)
{
    output_of("PTUI_PYROSCOPE_TOKEN=sesame " PTUI " --tenant=locked --profile_type=cpu", port);
    output_of("PTUI_PYROSCOPE_LOGIN=ann:sesame " PTUI " --tenant=locked --profile_type=cpu", port);
    output_of(PTUI " --header='Authorization: Bearer sesame' --tenant=locked --profile_type=cpu", port);
    assert_lacks(
        output_of(
            "ptui --pyroscope=http://ann:sesame@127.0.0.1:%d --tenant=locked --profile_type=cpu --raw 2>&1",
            port),
        "sesame");
    const struct outcome outcome =
        shell("ptui --pyroscope=http://ann:wrong@127.0.0.1:%d --tenant=locked", port);
    assert_int_equal(outcome.status, 1);
    assert_contains(outcome.err, "who are you");
    assert_lacks(outcome.err, "wrong");
}

TEST(failures_say_what_happened)
{
    static const struct {
        const char *arguments, *words;
        int status;
    } cases[] = {
        {RANGE "--profile_type=cpu --selector=idle",
         "no samples of cpu{service_name=\"idle\"} from 2023-11-14T22:13:20Z to 2023-11-14T22:15:00Z", 1},
        {" --profile_type=cpu --selector='{a'", "parse error: unexpected \"end\" of input", 1},
        {" --profile_type=delay", "several profile types", 1},
        {" --profile_type=gpu", HEAP, 1},
        {" --profile_type=cpu --tenant=garbled", "not what Pyroscope's API defines", 1},
        {" --profile_type=cpu --tenant=page", "not what Pyroscope's API defines", 1},
        {"/elsewhere --profile_type=cpu", "404", 1},
        {" --profile_type=cpu --from=1h", "\"1h\" is not a time", 2},
        {" --profile_type=cpu --from=-1h --until=-2h", "is empty", 2},
        {" --profile_type=cpu --tenant=\"$(printf 'a\\nb')\"", "control character", 2},
        {" --profile_type=cpu whole.pb", "takes the place of files", 2},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const struct outcome outcome = shell(PTUI "%s", port, cases[i].arguments);
        assert_contains(outcome.err, cases[i].words);
        assert_int_equal(outcome.status, cases[i].status);
    }
    assert_contains(shell("ptui --from=-1h whole.pb").err, "add --pyroscope=URL");
}

TEST(a_short_name_is_one_of_the_selectors_types)
{
    assert_contains(shell(PTUI " --profile_type=delay --selector=shop", port).err, "several profile types");
    shell(PTUI " --profile_type=delay --selector=locks", port);
    assert_string_equal(last_request().texts[1], "mutex:delay:nanoseconds:contentions:count");
}

TEST(either_method_of_merging_will_do)
{
    static const char *const tenants[] = {"old", "new"};
    for (size_t i = 0; i < COUNT_OF(tenants); i++) {
        assert_string_equal(
            output_of(PTUI " --tenant=%s --profile_type=cpu --json | jq .total", port, tenants[i]),
            "200000000000\n");
        assert_contains(shell(PTUI " --tenant=%s --profile_type=cpu --selector=idle", port, tenants[i]).err,
                        "has no samples");
    }
}

TEST(a_redirect_keeps_the_call)
{
    struct server *other = server_start(serve, NULL);
    static const int statuses[] = {301, 302, 307, 308};
    for (size_t i = 0; i < COUNT_OF(statuses); i++) {
        assert_contains(output_of(PTUI "/%d --profile_type=cpu", port, statuses[i]), "small");
        assert_contains(output_of(PTUI "/%d --profile_type=cpu", server_port(other), statuses[i]), "small");
    }
    server_stop(other);
}

TEST(a_limit_on_looking_back_invents_no_change)
{
    const char *straddling = "--profile_type=cpu --from=-1d --base_from=-7d12h";
    struct outcome outcome = shell(PTUI " --tenant=week %s", port, straddling);
    assert_int_equal(outcome.status, 1);
    assert_contains(outcome.err, "50.0% of the range");
    outcome = shell(PTUI " %s", port, straddling);
    assert_int_equal(outcome.status, 0);
    assert_lacks(outcome.err, "has nothing");
    assert_contains(shell(PTUI " --tenant=week --profile_type=cpu --base_from=-8d", port).err, "only 7 days");
    assert_contains(shell(PTUI " --tenant=day --profile_type=cpu --from=-2h --base_from=-25h", port).err,
                    "the change is not real");
    assert_string_equal(
        output_of(
            PTUI " --tenant=week --profile_type=cpu --from=-7d12h --until=-6d12h --json | jq .duration_nanos",
            port),
        "43200000000000\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(times_are_read_in_each_form),
        cmocka_unit_test(the_whole_profile_is_asked_for),
        cmocka_unit_test(the_screen_opens_without_the_menu_of_a_service),
        cmocka_unit_test(the_screen_switches_to_another_type),
        cmocka_unit_test(the_result_is_saved),
        cmocka_unit_test(a_ceiling_on_nodes_is_met_and_the_trimming_told),
        cmocka_unit_test(a_second_range_or_selector_is_the_base),
        cmocka_unit_test(relative_times_move_on),
        cmocka_unit_test(the_catalog_lists_types_and_services),
        cmocka_unit_test(summed_snapshots_get_a_warning),
        cmocka_unit_test(credentials_are_sent_and_never_shown),
        cmocka_unit_test(failures_say_what_happened),
        cmocka_unit_test(a_short_name_is_one_of_the_selectors_types),
        cmocka_unit_test(either_method_of_merging_will_do),
        cmocka_unit_test(a_redirect_keeps_the_call),
        cmocka_unit_test(a_limit_on_looking_back_invents_no_change),
    };
    return cmocka_run_group_tests(tests, setup, teardown);
}
