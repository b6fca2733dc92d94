#include "ptui/workspace/annotate/compared_lines.h"

static int compare_with_base_number(const void *number, const void *line)
{
    return ORDER(*(const int32_t *)number, ((const struct listed_line *)line)->deleted_number);
}

static void add_deleted(compared_lines *rows, const struct listing *listing, const struct listed_block *block,
                        int32_t first)
{
    const struct source_diff *diff = block->lining.map.diff;
    const struct listed_line *deleted = listing->lines.items + block->first_line + block->line_count;
    for (int32_t number = first; source_has_line(diff->base, number) && !diff->line_of[number]; number++)
        vec_push(rows, (struct compared_line){0, number, LINE_DELETED,
                                              bsearch(&number, deleted, block->deleted_count, sizeof *deleted,
                                                      compare_with_base_number)});
}

compared_lines compared_lines_of(const struct listing *listing, const struct listed_block *block)
{
    const struct source_diff *diff = block->lining.map.diff;
    const struct listed_line *next = listing->lines.items + block->first_line,
                             *end = next + block->line_count;
    compared_lines rows = {0};
    for (; next < end && next->number <= 0; next++)
        vec_push(&rows, (struct compared_line){next->number, next->number, LINE_SAME, next});
    add_deleted(&rows, listing, block, 1);
    for (int32_t number = 1; source_has_line(diff->subject, number); number++) {
        const int32_t base_number = diff->base_line_of[number];
        const struct listed_line *listed = next < end && next->number == number ? next++ : NULL;
        vec_push(&rows,
                 (struct compared_line){number, base_number, source_diff_change(diff, number), listed});
        if (base_number)
            add_deleted(&rows, listing, block, base_number + 1);
    }
    for (; next < end; next++)
        vec_push(&rows, (struct compared_line){next->number, next->number, LINE_SAME, next});
    return rows;
}
