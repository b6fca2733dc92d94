#include "ptui/workspace/annotate/annotation.h"

#include <limits.h>
#include <unistd.h>

#include "ptui/analysis/views/proportions.h"
#include "ptui/base/text.h"
#include "ptui/workspace/annotate/compared_lines.h"

static void choose_block(struct annotation *annotation, const char *file)
{
    const struct listing *listing = &annotation->listing;
    for (size_t i = 0; i < listing->blocks.count && !listing->blocks.items[i].is_neighbour; i++) {
        annotation->file_count++;
        if (i == 0 || text_equal(listing->blocks.items[i].routine->file, file))
            annotation->block = &listing->blocks.items[i];
    }
}

static void place_lines(struct annotation *annotation, const struct listed_block *block,
                        size_t first_numbered)
{
    for (size_t i = 0; i < block->line_count; i++) {
        const struct listed_line *listed = &annotation->listing.lines.items[block->first_line + i];
        const struct annotated_line line = {listed->number, listed, !block->is_neighbour};
        if (source_has_line(annotation->source.file, listed->number)) {
            struct annotated_line *slot =
                &annotation->lines.items[first_numbered + (size_t)listed->number - 1];
            if (!slot->listed)
                *slot = line;
        } else if (line.is_own && listed->number > 0) {
            vec_push(&annotation->lines, line);
        }
    }
}

static void list_lines(struct annotation *annotation)
{
    const struct listing *listing = &annotation->listing;
    const struct listed_block *block = annotation->block;
    const struct source_file *file = annotation->source.file;
    const struct listed_line *listed = listing->lines.items + block->first_line;
    for (size_t i = 0; i < block->line_count && listed[i].number <= 0; i++)
        vec_push(&annotation->lines, (struct annotated_line){listed[i].number, &listed[i], true});
    const size_t first_numbered = annotation->lines.count;
    for (int32_t number = 1; source_has_line(file, number); number++)
        vec_push(&annotation->lines, (struct annotated_line){.number = number});
    place_lines(annotation, block, first_numbered);
    for (size_t i = annotation->file_count; file && i < listing->blocks.count; i++)
        if (listing->blocks.items[i].routine->file == block->routine->file)
            place_lines(annotation, &listing->blocks.items[i], first_numbered);
}

/* Returns the neighbours' lines in the open file, as indexes by number. */
static struct idmap index_neighbours(const struct annotation *annotation)
{
    const struct listing *listing = &annotation->listing;
    struct idmap lines = {0};
    for (uint32_t i = 0; i < listing->lines.count; i++) {
        const struct listed_line *line = &listing->lines.items[i];
        const struct listed_block *block = &listing->blocks.items[line->block];
        if (block->is_neighbour && block->lining.map.diff == annotation->source.diff)
            idmap_add(&lines, idmap_pair((uint32_t)line->number, (uint32_t)line->deleted_number), i);
    }
    return lines;
}

static void list_compared_lines(struct annotation *annotation)
{
    compared_lines rows = compared_lines_of(&annotation->listing, annotation->block);
    struct idmap neighbours = index_neighbours(annotation);
    for (const struct compared_line *row = rows.items; row < vec_end(&rows); row++) {
        const bool is_deleted = row->change == LINE_DELETED;
        const uint32_t other = idmap_get(
            &neighbours, idmap_pair((uint32_t)row->number, is_deleted ? (uint32_t)row->base_number : 0));
        if (row->change == LINE_CHANGED)
            vec_push(&annotation->lines,
                     (struct annotated_line){-row->base_number, .base_number = row->base_number,
                                             .change = LINE_CHANGED, .is_old_text = true});
        vec_push(&annotation->lines,
                 (struct annotated_line){
                     is_deleted ? -row->base_number : row->number,
                     row->listed || other == NONE ? row->listed : &annotation->listing.lines.items[other],
                     row->listed != NULL, row->base_number, row->change, is_deleted});
    }
    idmap_free(&neighbours);
    vec_free(&rows);
}

/* Calls without a line may be all that a function has, and the top of the file may be far from it. */
static void bring_calls_to_start(struct annotation *annotation)
{
    struct annotated_line *lines = annotation->lines.items;
    const int32_t start = annotation->source.start_line;
    if (!annotation->source.lacks_calls || !source_has_line(annotation->source.file, start))
        return;
    for (size_t i = 1; i < annotation->lines.count && lines[i].number < start; i++)
        SWAP(struct annotated_line, lines[i - 1], lines[i]);
}

/* Where lines have moved, only what they cost now means anything. */
static bool is_hotter(const struct figures *line, const struct figures *other)
{
    return line->lines_moved ? magnitude(line->after.cum) > magnitude(other->after.cum)
                             : figures_order_by_cum(line, other) < 0;
}

static void find_hottest(struct annotation *annotation)
{
    const struct figures *best = NULL;
    for (size_t i = 0; i < annotation->lines.count; i++) {
        const struct annotated_line *line = &annotation->lines.items[i];
        if (line->is_own && (!best || is_hotter(&line->listed->figures, best))) {
            best = &line->listed->figures;
            annotation->hottest = i;
        }
    }
}

static const struct source_file *open_lead(struct annotation *annotation, struct source_finder *finder,
                                           const struct lead *lead)
{
    if (lead->kind > LEAD_OWN || !lead->routine)
        return NULL;
    const bool is_gone = !lead->figures.after.cum;
    struct block_source source =
        block_source_open_line(finder, &annotation->listing, lead->routine, lead->line, is_gone);
    /* The line of one that is gone may be another's by now. */
    struct source_file *file = source.file && !is_gone ? source_share(source.lookup.file) : NULL;
    vec_push(&annotation->lead_files, file);
    annotation->leads_to_source |= lead->line || file;
    block_source_free(&source);
    return file;
}

static void add_lead_row(struct annotation *annotation, struct annotated_line line)
{
    line.number = INT32_MIN + 1 + (int32_t)annotation->lines.count;
    vec_push(&annotation->lines, line);
}

static void list_leads(struct annotation *annotation, struct source_finder *finder,
                       const struct listing_scope *scope, const struct task *task)
{
    enum { MOST_LEADS = 30 };
    annotation->leads = leads_find(annotation->result, scope, MOST_LEADS, task);
    const struct lead *leads = annotation->leads.list.items;
    if (!annotation->leads.list.count || leads->kind == LEAD_ROOT)
        return;
    for (size_t i = 0; i < annotation->leads.list.count && !task_cancelled(task); i++) {
        if (i == 0 || (leads[i].kind != leads[i - 1].kind &&
                       (leads[i].kind != LEAD_ROOT || leads[i - 1].kind != LEAD_CALLER)))
            add_lead_row(annotation, (struct annotated_line){.lead = &leads[i], .is_heading = true});
        add_lead_row(annotation,
                     (struct annotated_line){.lead = &leads[i],
                                             .lead_file = open_lead(annotation, finder, &leads[i])});
    }
}

/* Whether the block's lines say more than its totals do. */
static bool has_detail(const struct annotation *annotation)
{
    const struct listed_line *first = &annotation->listing.lines.items[annotation->block->first_line];
    return annotation->block->line_count > 1 ||
           (annotation->block->line_count && (first->number > 0 || first->call_count));
}

static void list_rows(struct annotation *annotation)
{
    const bool has_leads = annotation->lines.count > 0;
    if (has_leads && !has_detail(annotation)) {
        annotation->hottest = 1;
        return;
    }
    if (has_leads)
        add_lead_row(annotation, (struct annotated_line){.is_heading = true});
    if (annotation->source.diff)
        list_compared_lines(annotation);
    else
        list_lines(annotation);
    bring_calls_to_start(annotation);
    find_hottest(annotation);
    /* The user's own line numbers say more than callers that have no source either. */
    if (has_leads &&
        (annotation->block->routine->owner != OWNER_USER || annotation->lines.items[1].lead_file ||
         annotation->lines.items[annotation->hottest].number <= 0))
        annotation->hottest = 1;
}

static const char *shorten_path(const char *path)
{
    char here[PATH_MAX];
    if (!getcwd(here, sizeof here) || !text_starts(path, here) || path[strlen(here)] != '/')
        return path;
    return path + strlen(here) + 1;
}

struct annotation *annotation_create(struct result *result, struct source_finder *finder,
                                     const struct place *place, const char *file, const struct task *task)
{
    const struct listing_scope scope = {.place = *place,
                                        .one_file = result_summary(result)->query.granularity != BY_FUNCTION,
                                        .neighbours = place->name};
    struct annotation *annotation = memory_zeroed(1, sizeof *annotation);
    annotation->result = result_retain(result);
    annotation->listing = listing_build(result, &scope, task);
    if (task_cancelled(task))
        return annotation;
    choose_block(annotation, file);
    if (annotation->block) {
        annotation->source = block_source_open(finder, &annotation->listing, annotation->block);
        const struct source_file *found = annotation->source.file;
        annotation->path = found ? shorten_path(found->path) : annotation->block->routine->file;
        if (!found)
            list_leads(annotation, finder, &scope, task);
        list_rows(annotation);
    }
    return annotation;
}

bool annotation_is_hot(const struct annotation *annotation, size_t index)
{
    const struct annotated_line *line = &annotation->lines.items[index];
    if (line->lead && !line->is_heading)
        return index == annotation->hottest ||
               figures_are_notable(&line->lead->figures, &annotation->listing.figures);
    if (line->is_own && line->listed->figures.lines_moved)
        return line->listed->figures.after.cum != 0;
    return line->is_own && (index == annotation->hottest ||
                            figures_are_notable(&line->listed->figures, &annotation->block->figures));
}

void annotation_free(struct annotation *annotation)
{
    if (!annotation)
        return;
    vec_free(&annotation->lines);
    for (size_t i = 0; i < annotation->lead_files.count; i++)
        source_free(annotation->lead_files.items[i]);
    vec_free(&annotation->lead_files);
    leads_free(&annotation->leads);
    block_source_free(&annotation->source);
    listing_free(&annotation->listing);
    result_release(annotation->result);
    free(annotation);
}
