/* What the source pane shows in place of source: the lines that lead to the selection, and a remedy. */
#include <inttypes.h>

#include "ptui/base/path.h"
#include "ui/widgets/explain.h"
#include "ui/widgets/widgets.h"
#include "view.h"

static bool is_of_go_itself(const struct routine *routine)
{
    return (text_ends(routine->file, ".go") || text_ends(routine->file, ".s")) &&
           (routine->owner == OWNER_RUNTIME || routine->owner == OWNER_STANDARD);
}

static void add_remedy_for_missing(struct buffer *out, const struct routine *routine)
{
    const char *file = routine->file, *version = strstr(file, "@v"), *cache = strstr(file, "/pkg/mod/");
    const char *module = cache ? cache + strlen("/pkg/mod/") : file;
    if (text_starts(file, "node:"))
        buffer_add(out, "This file is built into Node, whose source has it under lib/.");
    else if (text_ends(file, ".go") && version && version > module && *module != '/' && !strchr(module, '!'))
        buffer_format(out, "Source not found. Download the module %.*s, or press L.",
                      (int)(strchrnul(version, '/') - module), module);
    else if (is_of_go_itself(routine))
        buffer_add(out, "Source not found. Install the Go that built it, or press L.");
    else
        buffer_add(out, "Source not found. Press L to give its directory.");
}

void source_add_remedy(struct buffer *out, const struct annotation *annotation)
{
    const struct routine *routine = annotation->block->routine;
    const struct block_source *source = &annotation->source;
    if (source->stale && is_of_go_itself(routine))
        buffer_add(out, "Your Go is not the version that was profiled. Install that, or press L.");
    else if (source->stale)
        buffer_format(out, "%s Press L to give the right one.", source->warning.bytes);
    else if (source->lookup.verdict == SOURCE_AMBIGUOUS)
        buffer_add(out, "Several files could be the source. Press L to give the right directory.");
    else if (routine_names_file(routine))
        add_remedy_for_missing(out, routine);
    else if (routine->synthetic || routine->from_label)
        buffer_add(out, "This row is no function, so it has no source.");
    else if (*routine->file == '<')
        buffer_add(out, "This code is generated or built in, so it has no source file.");
    else if (routine->unnamed)
        buffer_add(out, "No source without names: give ptui the binary with its debug symbols.");
    else if (result_summary(annotation->result)->subject->mappings.count)
        buffer_add(out, "No source file is known. Build it with -g, or install its debug symbols.");
    else
        buffer_add(out, "The profile names no source file. Record one that keeps files and lines.");
}

static void draw_heading(struct pen *pen, const struct annotation *annotation, const struct lead *first)
{
    const bool follows_own = annotation->leads.list.count && annotation->leads.list.items->kind == LEAD_OWN;
    if (!first)
        pen_format(pen, STYLE_STRONG, "Inside %s:",
                   annotation->file_count > 1 ? path_base(annotation->block->routine->file) : "it");
    else if (first->kind == LEAD_CHARGED)
        pen_format(pen, STYLE_STRONG, "Your lines that are charged for %s, apart from this row:",
                   annotation->leads.charged_work);
    else if (first->kind == LEAD_OWN)
        pen_write(pen, STYLE_STRONG, "Your code that leads here, and its part of the cost:");
    else if (first->kind == LEAD_HIDDEN)
        pen_write(pen, STYLE_STRONG, "This row has none of your code. It is in:");
    else
        pen_write(pen, STYLE_STRONG,
                  follows_own ? "Without your code, it is called by:" : "It is called by:");
}

static bool has_share(const struct annotation *annotation, const struct lead *lead)
{
    return lead->kind != LEAD_CHARGED && result_has_shares(annotation->result) &&
           !result_summary(annotation->result)->comparing &&
           !result_summary(annotation->result)->has_negatives;
}

static struct numeral share_of_selection(const struct annotation *annotation, const struct lead *lead)
{
    return percent_for_people(share_of(lead->figures.cum, annotation->listing.figures.cum));
}

void source_draw_lead(struct pen *pen, const struct ui *ui, const struct annotated_line *line)
{
    const struct annotation *annotation = ui->source->annotation;
    const struct lead *lead = line->lead;
    if (line->is_heading) {
        draw_heading(pen, annotation, lead);
        return;
    }
    source_draw_figures(pen, annotation->result, &lead->figures, &annotation->listing.figures);
    if (has_share(annotation, lead))
        pen_format(pen, STYLE_PLAIN, "%7s", share_of_selection(annotation, lead).text);
    pen_write(pen, STYLE_PLAIN, "  ");
    if (lead->others) {
        pen_format(pen, STYLE_DIM, "%s more", unit_grouped((int64_t)lead->others).text);
        return;
    }
    if (!lead->routine) {
        pen_write(pen, STYLE_DIM, "nothing: the stack starts here");
        return;
    }
    pen->hidden = ui->source->list.shift;
    if (lead->line && routine_names_file(lead->routine))
        pen_format(pen, STYLE_KEY, "%s:%" PRId32 "  ", path_base(lead->routine->file), lead->line);
    if (source_has_line(line->lead_file, lead->line))
        source_draw_code(pen, line->lead_file, lead->line, true, ui->search);
    else
        draw_name(pen, lead->routine->name, (struct name_look){STYLE_PLAIN, ui->search});
    if (line->lead_file && !lead->line)
        pen_format(pen, STYLE_DIM, "  in %s", path_base(lead->routine->file));
}

void source_explain_lead(const struct annotation *annotation, const struct lead *lead, struct buffer *out)
{
    const struct result *result = annotation->result;
    struct buffer subject = {0};
    if (lead->line)
        buffer_format(&subject, "line %" PRId32 " of ", lead->line);
    if (lead->routine)
        add_short_name(&subject, lead->routine->name);
    else
        buffer_add(&subject, lead->others ? "these" : "no caller");
    if (result_summary(result)->comparing)
        buffer_format(out, "A change of %s%s", shown_figure(result, lead->figures.cum).text,
                      result_summary(result)->judges_noise && !lead->figures.cum_significant
                          ? ", which is within noise,"
                          : "");
    else
        buffer_add(out, result_in_words(result, lead->figures.cum).text);
    if (has_share(annotation, lead))
        buffer_format(out, ", or %s of this row,", share_of_selection(annotation, lead).text);
    if (lead->kind == LEAD_CHARGED)
        buffer_format(out, " of %s is done for %s.", annotation->leads.charged_work, subject.bytes);
    else
        buffer_format(out, " %s %s.", lead->kind == LEAD_HIDDEN ? "is in" : "comes from", subject.bytes);
    if (lead->routine)
        buffer_add(out, lead->kind == LEAD_HIDDEN ? " M shows that code." : " Enter goes there.");
    buffer_free(&subject);
}

void source_enter_lead(struct ui *ui, const struct lead *lead)
{
    if (lead->kind == LEAD_HIDDEN) {
        ui_say(ui, "That code is not yours. Press M to see it.");
    } else if (!lead->routine) {
        ui_say(ui, "Press 3 and then c to see all callers.");
    } else {
        source_record_position(ui);
        source_enter_routine(ui, lead->routine);
        ui->at.source_file = routine_names_file(lead->routine) ? ui_keep(ui, lead->routine->file) : NULL;
        ui->at.source_line = lead->line ? lead->line : INT32_MIN; /* no such line, so the hottest */
    }
}

bool source_lead_matches(const struct annotated_line *line, const char *search)
{
    const struct lead *lead = line->lead;
    return !line->is_heading && lead->routine &&
           (text_search(lead->routine->name, search) ||
            (lead->line && text_search(path_base(lead->routine->file), search)) ||
            (source_has_line(line->lead_file, lead->line) &&
             text_search(source_line(line->lead_file, lead->line), search)));
}
