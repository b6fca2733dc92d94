#include "live.h"
#include "ptui/base/path.h"
#include "ptui/base/text.h"
#include "ptui/base/utf8.h"
#include "state.h"
#include "widgets.h"

enum { HEADER_DETAILS = 4 };

static void describe_comparison(struct buffer *out, const struct ui *ui, int detail)
{
    const struct summary *summary = analysis_summary(ui->analysis);
    const struct filters *filters = &summary->query.filters;
    if (filters->label_before)
        buffer_format(out, "%s → %s · ", filters->label_before->text, filters->label_after->text);
    else if (summary->base && detail >= 1)
        buffer_format(out, "%s → %s · ", path_base(summary->base->name), path_base(summary->subject->name));
    metric_describe(out, summary->subject, summary->metric, summary->meaning);
    buffer_format(out, " · %s → %s", shown_amount(ui->analysis, summary->before).text,
                  shown_amount(ui->analysis, summary->after).text);
    if (detail >= 2 && summary->query.normalize)
        buffer_add(out, " (normalized)");
    else if (detail >= 2 && summary->before)
        buffer_format(
            out, " (%s)",
            numeral_signed(percent_for_people(share_of(summary->after - summary->before, summary->before)),
                           summary->after - summary->before)
                .text);
    if (detail >= 3 && summary->base && summary->base->duration_nanos > 0 &&
        summary->subject->duration_nanos > 0)
        buffer_format(out, " in %s → %s",
                      unit_for_people(summary->base->duration_nanos, unit_parse("ns")).text,
                      unit_for_people(summary->subject->duration_nanos, unit_parse("ns")).text);
}

/* `detail` counts down as the line gets narrower. */
static void describe_profile(struct buffer *out, const struct ui *ui, int detail)
{
    const struct summary *summary = analysis_summary(ui->analysis);
    const struct profile *profile = summary->subject;
    const double cores = analysis_busy_cores(ui->analysis);
    buffer_cut(out, 0);
    if (summary->comparing) {
        describe_comparison(out, ui, detail);
        return;
    }
    if (detail >= 1)
        buffer_format(out, "%s · ", path_base(profile->name));
    metric_describe(out, profile, summary->metric, summary->meaning);
    buffer_format(out, " · %s", shown_amount(ui->analysis, summary->after).text);
    if (detail >= 2 && profile->duration_nanos > 0)
        buffer_format(out, " in %s", unit_for_people(profile->duration_nanos, unit_parse("ns")).text);
    if (detail >= 4 && summary->meaning == MEANS_CPU && cores >= 0.005)
        buffer_format(out, " (%.*f cores)", cores < 0.1 ? 2 : 1, cores);
    if (detail >= 3 && summary->counts_samples &&
        (summary->unit.family != UNIT_COUNT || metric_is_event(profile, summary->metric)))
        buffer_format(out, " · %s sample%s", unit_grouped(summary->samples).text,
                      text_plural((uint64_t)summary->samples));
}

void chrome_draw_header(const struct ui *ui, struct area line)
{
    struct buffer left = {0}, right = {0};
    live_describe_state(&right, ui);
    if (ui->query_job || ui->save_job || ui->pane_jobs[PANE_TOP])
        buffer_add(&right, " working… ");
    else if (ui->note_count)
        buffer_format(&right, " %s%zu note%s (6) ", ui->warning_count ? "! " : "", ui->note_count,
                      text_plural(ui->note_count));
    struct pen pen = area_pen(line, 0);
    const int right_width = pen_measure(&pen, buffer_text(&right));
    pen.end -= right_width;
    pen_write(&pen, STYLE_BANNER, " ptui  ");
    int detail = HEADER_DETAILS;
    do
        describe_profile(&left, ui, detail);
    while (pen_measure(&pen, left.bytes) > pen_room(&pen) && detail-- > 0);
    pen_write(&pen, STYLE_BANNER, left.bytes);
    pen_repeat(&pen, STYLE_BANNER, ' ', pen_room(&pen));
    pen.end += right_width;
    pen_write(&pen, STYLE_BANNER, buffer_text(&right));
    buffer_free(&right);
    buffer_free(&left);
}

static void describe_filters(struct buffer *out, const struct ui *ui)
{
    const struct query *query = &analysis_summary(ui->analysis)->query;
    query_describe_filters(out, query, " · ");
    if (query->reattach && analysis_summary(ui->analysis)->cut)
        buffer_join(out, " · ", "cut stacks reattached");
    if (query->mine) {
        buffer_join(out, " · ", "my code: ");
        buffer_add(out, *analysis_summary(ui->analysis)->own_code ? analysis_summary(ui->analysis)->own_code
                                                                  : "none");
    }
    if (query->mean)
        buffer_join(out, " · ", "mean");
    if (query->relative_percentages)
        buffer_join(out, " · ", "% of what is left");
    if (query->divide_by != 1)
        buffer_format(out, "%sdivided by %g", out->length ? " · " : "", query->divide_by);
}

bool chrome_has_filters(const struct ui *ui)
{
    struct buffer filters = {0};
    describe_filters(&filters, ui);
    const bool any = filters.length > 0;
    buffer_free(&filters);
    return any;
}

void chrome_draw_filters(const struct ui *ui, struct area line)
{
    if (!line.height)
        return;
    struct buffer filters = {0};
    describe_filters(&filters, ui);
    const struct summary *summary = analysis_summary(ui->analysis);
    struct pen pen = area_pen(line, 0);
    pen_write(&pen, STYLE_PLAIN, " ");
    if (summary->share_left < 1 || !(summary->query.mine || summary->query.reattach)) {
        pen_format(&pen, STYLE_WARNING, "%s left", percent_for_people(summary->share_left).text);
        pen_write(&pen, STYLE_DIM, " by ");
    }
    draw_tail(&pen, STYLE_KEY, buffer_text(&filters), pen_room(&pen));
    static const char how[] = "  (:mine=REGEX changes it)";
    if (summary->query.mine && pen_room(&pen) >= (int)strlen(how))
        pen_write(&pen, STYLE_DIM, how);
    buffer_free(&filters);
}

static int tab_width(enum pane_id id, bool named)
{
    return named ? (int)strlen(pane_of(id)->name) + (int)strlen(" 1  ") : (int)strlen(" 1 ");
}

/* The last tabs give up their names where the title needs the room. Returns the first that does. */
static enum pane_id first_bare_tab(const struct ui *ui)
{
    struct buffer title = {0};
    pane_of(ui->at.pane)->title(ui, &title);
    int needed = utf8_width(buffer_text(&title)) + (int)strlen("-  ");
    buffer_free(&title);
    for (enum pane_id id = 0; id < PANE_COUNT; id++)
        needed += tab_width(id, true);
    enum pane_id bare = PANE_COUNT;
    while (needed > ui->width && bare > PANE_LABELS) {
        bare--;
        needed -= tab_width(bare, true) - tab_width(bare, bare == ui->at.pane);
    }
    return bare;
}

enum pane_id chrome_tab_at(const struct ui *ui, int column)
{
    const enum pane_id bare = first_bare_tab(ui);
    enum pane_id id = 0;
    while (id < PANE_COUNT && (column -= tab_width(id, id < bare || id == ui->at.pane)) >= 0)
        id++;
    return id;
}

static void draw_tab(struct pen *pen, enum pane_id id, bool focused, bool named)
{
    /* The brackets tell the focus where there is neither colour nor bold. */
    if (focused || named)
        pen_format(pen, focused ? STYLE_TITLE : STYLE_DIM, focused ? "[%c %s]" : " %c %s ", pane_of(id)->key,
                   pane_of(id)->name);
    else
        pen_format(pen, STYLE_DIM, " %c ", pane_of(id)->key);
}

static void draw_title(const struct ui *ui, enum pane_id id, struct area line, bool tabbed)
{
    struct pen pen = area_pen(line, 0);
    const enum pane_id bare = tabbed ? first_bare_tab(ui) : PANE_COUNT;
    for (enum pane_id tab = 0; tab < PANE_COUNT; tab++)
        if (tabbed || tab == id)
            draw_tab(&pen, tab, tab == ui->at.pane, tab < bare);
    struct buffer title = {0};
    pane_of(id)->title(ui, &title);
    if (ui->pane_jobs[id])
        buffer_join(&title, " ", "…");
    if (title.length) {
        pen_write(&pen, STYLE_DIM, "─ ");
        draw_tail(&pen, id == ui->at.pane ? STYLE_STRONG : STYLE_PLAIN, title.bytes, pen_room(&pen) - 1);
        pen_write(&pen, STYLE_DIM, " ");
    }
    pen_repeat(&pen, STYLE_DIM, U'─', pen_room(&pen));
    buffer_free(&title);
}

void chrome_draw_titles(const struct ui *ui, const struct layout *layout)
{
    for (enum pane_id id = 0; id < PANE_COUNT; id++)
        if (layout->titles[id].height)
            draw_title(ui, id, layout->titles[id], layout->tabbed);
    struct area divider = layout->divider;
    divider.height += divider.height > 0;
    for (int row = 0; row < divider.height; row++) {
        const struct cell *cell = canvas_cell(divider.canvas, divider.top + row, divider.left);
        struct pen pen = area_pen(divider, row);
        if (row + 1 < divider.height)
            pen_put(&pen, STYLE_DIM, row ? U'│' : U'┬');
        else if (cell->character == U'─')
            pen_put(&pen, STYLE_DIM, U'┴');
    }
}

void chrome_draw_explanation(const struct ui *ui, struct area area)
{
    struct buffer text = {0};
    if (ui->message.length)
        buffer_add(&text, ui->message.bytes);
    else
        pane_of(ui->at.pane)->explain(ui, &text);
    area_take_left(&area, 1);
    const enum style style = !ui->message.length      ? STYLE_PLAIN
                             : ui->message_is_warning ? STYLE_WARNING
                                                      : STYLE_STRONG;
    const int height = paragraph_height(area, buffer_text(&text));
    if (height < area.height) {
        struct pen rule = area_pen(area_take_top(&area, area.height - (height ? height : 1)), 0);
        rule.column--;
        pen_repeat(&rule, STYLE_DIM, U'─', pen_room(&rule));
    }
    draw_paragraph(&area, style, buffer_text(&text));
    buffer_free(&text);
}

static bool is_closing_hint(enum action action)
{
    return action == ACTION_HELP || action == ACTION_QUIT;
}

static bool is_hint_of_use(const struct ui *ui, enum action action)
{
    if (action == ACTION_BACK)
        return ui->history.count > 0;
    if (action == ACTION_UNDO)
        return ui->undo.count > 0;
    if (action == ACTION_ALL_METRICS)
        return analysis_summary(ui->analysis)->subject->metrics.count > 2;
    if (action == ACTION_CALLER_GRAPH) /* perf's users look for it; for others it would crowd out more */
        return metric_event_noun(analysis_summary(ui->analysis)->subject,
                                 analysis_summary(ui->analysis)->metric) != NULL;
    if (action == ACTION_REATTACH)
        return analysis_summary(ui->analysis)->cut;
    if (action == ACTION_SEARCH)
        return pane_of(ui->at.pane)->search;
    if (action == ACTION_FOCUS)
        return ui->at.pane <= PANE_FLAME;
    if (action == ACTION_SHOW_FLAME) /* where no tab shows it */
        return ui->at.pane != PANE_FLAME &&
               !layout_plan(ui, (struct area){.height = ui->height, .width = ui->width}).tabbed;
    return action != ACTION_METRIC || analysis_summary(ui->analysis)->subject->metrics.count > 1;
}

static const char *hint_of(const struct ui *ui, const struct binding *binding)
{
    if (ui->at.pane != PANE_SOURCE || !ui->at.assembly)
        return binding->hint;
    if (binding->action == ACTION_ENTER)
        return "follow";
    if (binding->action == ACTION_NEXT_HOT)
        return "next hot";
    return binding->action == ACTION_ASSEMBLY ? "source" : binding->hint;
}

/* Returns the user's own key for what `usual` does, else `usual`, or 0 if that now does something else. */
static int key_to_press(const struct ui *ui, int usual)
{
    int key = usual;
    for (size_t i = 0; i < ui->options.keys.count; i++) {
        if (ui->options.keys.items[i].meant == usual)
            return ui->options.keys.items[i].pressed;
        key = ui->options.keys.items[i].pressed == usual ? 0 : key;
    }
    return key;
}

static void draw_hint(struct pen *pen, int pressed, const char *hint)
{
    struct buffer key = {0};
    key_describe(&key, pressed);
    if (pen_measure(pen, key.bytes) + (int)strlen(hint) + 3 <= pen_room(pen)) {
        pen_format(pen, STYLE_KEY, " %s", key.bytes);
        pen_format(pen, STYLE_DIM, " %s ", hint);
    }
    buffer_free(&key);
}

static void draw_hints_of(const struct ui *ui, struct pen *pen, enum pane_id pane, bool closing)
{
    for (size_t index = 0; binding_group_at(index); index++) {
        const struct binding_group *group = binding_group_at(index);
        for (size_t i = 0; i < group->count && group->pane == pane; i++) {
            const struct binding *binding = &group->bindings[i];
            if (binding->hint && is_closing_hint(binding->action) == closing &&
                is_hint_of_use(ui, binding->action) && key_to_press(ui, binding->keys[0]))
                draw_hint(pen, key_to_press(ui, binding->keys[0]), hint_of(ui, binding));
        }
    }
}

void chrome_draw_hints(const struct ui *ui, struct area line)
{
    const int closing_width = (int)strlen(" ? help  q quit ");
    struct pen pen = area_pen(line, 0);
    pen.end -= closing_width;
    draw_hints_of(ui, &pen, ui->at.pane, false);
    draw_hints_of(ui, &pen, PANE_COUNT, false);
    pen.end += closing_width;
    draw_hints_of(ui, &pen, PANE_COUNT, true);
}
