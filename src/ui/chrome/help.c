#include "chrome.h"
#include "ptui/analysis/views/proportions.h"
#include "ui/widgets/explain.h"
#include "ui/widgets/page.h"

enum { TERM_INDENT = 12, KEY_INDENT = 18 };

static void add_terms(struct page *page, const struct ui *ui)
{
    const struct result *result = ui->result;
    struct buffer flat = {0}, cum = {0}, name = {0}, text = {0};
    explain_terms(&flat, &cum, result);
    page_heading(page, "Reading the figures");
    page_entry(page, STYLE_KEY, "flat", TERM_INDENT, flat.bytes);
    page_entry(page, STYLE_KEY, "cum", TERM_INDENT, cum.bytes);
    const uint32_t example = result_example_of_cum(result, ui->selected_node);
    if (example != NONE) {
        const struct figures figures = result_figures(result, example);
        add_short_label(&name, result, example);
        explain_figures(&text, result, buffer_text(&name), &figures);
        page_entry(page, STYLE_KEY, "here", TERM_INDENT, text.bytes);
    }
    buffer_cut(&text, 0);
    buffer_format(&text,
                  "Of the total, %s. sum%% adds up flat%% from the first row down. Cums overlap, so they do "
                  "not add up.",
                  shown_amount(result, result_summary(result)->total).text);
    page_entry(page, STYLE_KEY, "%", TERM_INDENT, text.bytes);
    if (result_summary(result)->comparing)
        page_entry(page, STYLE_KEY, "Δ", TERM_INDENT,
                   "The change from before to after; percentages are of the total before. ~ marks a change "
                   "that sampling alone could cause, given how many rows are compared. \"new\" and \"gone\" "
                   "mark what only one side has.");
    if (result_summary(result)->knows_spread && result_summary(result)->judges_noise)
        page_entry(page, STYLE_KEY, "~", TERM_INDENT,
                   "With --runs, also a change that the spread between runs could cause. The line above the "
                   "hints gives the range in which the true change lies.");
    if (result_summary(result)->cut)
        page_entry(page, STYLE_KEY, "≥", TERM_INDENT,
                   "The cum may be too low, as cut stacks lost their outer callers. T puts them back.");
    if (profile_is_estimated(result_summary(result)->subject))
        page_entry(page, STYLE_KEY, "≈", TERM_INDENT,
                   "An estimate. The file has each function's direct calls, but no longer paths.");
    page_entry(page, STYLE_KEY, "↻", TERM_INDENT,
               "Recursion. The tree shows a loop once; its ↻ row is already counted in the rows beside it.");
    page_entry(page, STYLE_KEY, "(inline)", TERM_INDENT,
               "Or (i). The compiler copied the function into its callers. It keeps its own figures.");
    buffer_free(&text);
    buffer_free(&name);
    buffer_free(&cum);
    buffer_free(&flat);
}

static void add_keys(struct page *page, const struct binding_group *group)
{
    struct buffer keys = {0};
    page_heading(page, group->title);
    for (size_t i = 0; i < group->count; i++) {
        buffer_cut(&keys, 0);
        for (const int *key = group->bindings[i].keys; *key; key++) {
            buffer_add(&keys, keys.length ? " " : "");
            key_describe(&keys, *key);
        }
        page_entry(page, STYLE_KEY, buffer_text(&keys), KEY_INDENT, group->bindings[i].help);
    }
    buffer_free(&keys);
}

static void add_own_keys(struct page *page, const key_aliases *aliases)
{
    struct buffer pressed = {0}, meaning = {0};
    if (aliases->count)
        page_heading(page, "From your config file");
    for (size_t i = 0; i < aliases->count; i++) {
        buffer_cut(&pressed, 0);
        buffer_cut(&meaning, 0);
        key_describe(&pressed, aliases->items[i].pressed);
        buffer_add(&meaning, "does what is listed below for ");
        key_describe(&meaning, aliases->items[i].meant);
        page_entry(page, STYLE_KEY, pressed.bytes, KEY_INDENT, meaning.bytes);
    }
    buffer_free(&meaning);
    buffer_free(&pressed);
}

void help_draw(struct ui *ui, struct area area)
{
    struct pen hints = area_pen(area_take_bottom(&area, 1), 0);
    struct page page = page_create(area.width);
    add_terms(&page, ui);
    add_own_keys(&page, &ui->keys);
    /* The keys of the pane in use come first. */
    for (size_t i = 0; binding_group_at(i); i++)
        if (binding_group_at(i)->pane == ui->at.pane)
            add_keys(&page, binding_group_at(i));
    for (size_t i = 0; binding_group_at(i); i++)
        if (binding_group_at(i)->pane != ui->at.pane)
            add_keys(&page, binding_group_at(i));
    page_heading(&page, "The mouse");
    page_paragraph(&page, "Click a row to select it, and again to open it. Click a column to sort by it. "
                          "Hold Shift to select text.");

    /* The list's cursor is the first line shown. */
    ui->help.count = page.lines.count > (size_t)area.height ? page.lines.count - (size_t)area.height + 1 : 1;
    list_frame(&ui->help, area.height);
    page_draw(&page, area, ui->help.cursor);
    pen_write(&hints, STYLE_BANNER, " Help   ↑↓ PgUp PgDn scroll   Esc or q closes");
    pen_write(&hints, STYLE_BANNER, ui->help.cursor + 1 < ui->help.count ? "   ↓ more" : "");
    pen_repeat(&hints, STYLE_BANNER, ' ', pen_room(&hints));
    page_free(&page);
}

void help_act(struct ui *ui, enum action action)
{
    if (action == ACTION_REPAINT) {
        ui->request.kind = REQUEST_REPAINT;
    } else if (!list_move(&ui->help, action) && action != ACTION_NONE) {
        ui->helping = false;
        ui->help.cursor = 0;
    }
}
