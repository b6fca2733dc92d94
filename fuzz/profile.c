#include "exercise.h"
#include "ptui/base/hash.h"
#include "ptui/base/text.h"
#include "ptui/report/kinds.h"
#include "ptui/ui/ui.h"

enum { REPORTS = 3, KEYS = 10, MAX_REPORT_SIZE = 1 << 20 };

static uint32_t roll(uint64_t *dice, size_t sides)
{
    *dice = hash_number(*dice + 1);
    return (uint32_t)(*dice % sides);
}

static struct query random_query(uint64_t *dice)
{
    static const char *const metrics[] = {NULL, NULL, "0", "1"}, *const patterns[] = {NULL, NULL, NULL,
                                                                                      "a|1"};
    struct query query = query_default();
    query.metric = metrics[roll(dice, COUNT_OF(metrics))];
    query.granularity = roll(dice, 2) ? BY_FUNCTION : roll(dice, GRANULARITY_COUNT);
    query.detail = roll(dice, DETAIL_COUNT);
    query.filters.focus = patterns[roll(dice, COUNT_OF(patterns))];
    query.filters.hide = patterns[roll(dice, COUNT_OF(patterns))];
    query.filters.time = roll(dice, 8) ? NULL : "25%..60%";
    query.filters.base_time = query.filters.time && roll(dice, 2) ? "rest" : NULL;
    query.mine = !roll(dice, 4);
    query.reattach = !roll(dice, 3);
    query.mean = !roll(dice, 8);
    query.normalize = !roll(dice, 8);
    return query;
}

static const struct report_kind *random_kind(uint64_t *dice)
{
    size_t count = 1;
    while (report_kind_at(count) && !text_equal(report_kind_at(count)->name, "svg")) /* which runs Graphviz */
        count++;
    const struct report_kind *kind = report_kind_at(roll(dice, count));
    return text_equal(kind->name, "disasm") ? report_kind_at(0)
                                            : kind; /* which reads this machine's binaries */
}

static void write_report(struct session *session, struct result *result, uint64_t *dice)
{
    const struct report_kind *kind = random_kind(dice);
    char *text = NULL;
    size_t size = 0;
    const struct report report = {
        open_memstream(&text, &size),
        session,
        result,
        {kind, kind->argument == ARGUMENT_REQUIRED ? "." : NULL, kind->json && roll(dice, 2), .depth = 40}};
    struct error error;
    const bool is_written = report_write(&report, &error);
    fclose(report.out);
    if (is_written && !text_equal(kind->name, "proto") && size < MAX_REPORT_SIZE)
        check_output(text, size, report.options.json, kind->name);
    free(text);
}

static void draw_panes(struct session *session, struct query query, uint64_t *dice)
{
    static const char keys[] = "112233445566777\n\n\n\x1bjjjG*lcCRAsSvdomMTfixu] b+-";
    struct error error;
    struct ui *ui = ui_create(session, &(struct ui_options){.query = query}, &error);
    if (!ui)
        return;
    struct canvas canvas = {0};
    struct buffer row = {0};
    ui_resize(ui, 1 + (int)roll(dice, 40), 1 + (int)roll(dice, 150));
    for (int step = 0; step < KEYS; step++) {
        while (ui_update(ui, -1))
            continue;
        ui_draw(ui, &canvas);
        ui_handle(ui, (struct event){.key = keys[roll(dice, sizeof keys - 1)]});
        buffer_cut(&row, 0);
        canvas_row_text(&canvas, (int)roll(dice, (size_t)canvas.height), &row);
        check_harmless(buffer_text(&row), row.length, "the screen");
    }
    buffer_free(&row);
    canvas_free(&canvas);
    ui_free(ui);
}

void exercise_sources(const struct session_options *options, uint64_t dice)
{
    struct session *session = session_create();
    struct error error;
    if (session_load(session, options, NULL, &error)) {
        const struct query query = random_query(&dice);
        const bool fits = session_start(session, &query, &error);
        for (int i = 0; fits && i < REPORTS; i++)
            write_report(session, session_result(session), &dice);
        if (!roll(&dice, 3))
            draw_panes(session, query, &dice);
    }
    session_free(session);
}

void exercise_profile(struct input input)
{
    /* No names from binaries: this machine's files are not under test. */
    const char *sources[] = {input.path, input.path};
    const uint32_t form = roll(&input.dice, 6);
    const struct session_options options = {
        .sources = {sources, form == 0 ? 2 : 1}, .diff_bases = {sources, form == 1}, .symbolize = "remote"};
    exercise_sources(&options, input.dice);
}
