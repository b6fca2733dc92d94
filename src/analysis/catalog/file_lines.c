#include "ptui/analysis/catalog/file_lines.h"

#include "table.h"

static void see_line(struct seen_function *function, int32_t line)
{
    if (line <= 0 || function->line_count == MOST_SEEN_LINES)
        return;
    for (size_t i = 0; i < function->line_count; i++)
        if (function->lines[i] == line)
            return;
    function->lines[function->line_count++] = line;
}

static int compare_functions(const void *first, const void *second, void *context)
{
    (void)context;
    const struct seen_function *a = first, *b = second;
    const int order = strcmp(a->routine->file, b->routine->file);
    return order ? order : ORDER(a->routine, b->routine);
}

void file_lines_build(struct file_lines *lines, const struct routine_table *table, bool of_base)
{
    if (lines->is_built)
        return;
    lines->is_built = true;
    const struct frame_table *side = &table->frames[of_base ? BEFORE : AFTER];
    uint32_t *index_of = memory_indexes(table->routines.count);
    for (uint32_t frame = 0; frame < side->profile->frames.count; frame++) {
        uint32_t *index = &index_of[side->routine_of.items[frame]];
        if (*index == NONE) {
            const struct routine *routine = &table->routines.items[side->routine_of.items[frame]];
            if (!routine_names_file(routine))
                continue;
            *index = (uint32_t)lines->functions.count;
            vec_push(&lines->functions, (struct seen_function){.routine = routine});
        }
        see_line(&lines->functions.items[*index], side->profile->frames.items[frame].line);
    }
    free(index_of);
    vec_sort(&lines->functions, compare_functions, NULL);
    for (size_t i = 0; i < lines->functions.count; i++) {
        const struct seen_function *function = &lines->functions.items[i];
        if (i == 0 || !text_equal(function[-1].routine->file, function->routine->file))
            vec_push(&lines->files, (struct seen_file){function, 0});
        vec_last(&lines->files).count++;
    }
}

static int compare_with_name(const void *name, const void *file)
{
    return strcmp(name, ((const struct seen_file *)file)->functions->routine->file);
}

struct seen_file file_lines_find(const struct file_lines *lines, const char *file)
{
    const struct seen_file *found = lines->files.count ? bsearch(file, lines->files.items, lines->files.count,
                                                                 sizeof *found, compare_with_name)
                                                       : NULL;
    return found ? *found : (struct seen_file){0};
}

static int compare_with_routine(const void *routine, const void *function)
{
    return ORDER((const struct routine *)routine, ((const struct seen_function *)function)->routine);
}

const struct seen_function *seen_file_find(struct seen_file file, const struct routine *routine)
{
    return file.count
               ? bsearch(routine, file.functions, file.count, sizeof *file.functions, compare_with_routine)
               : NULL;
}

void file_lines_free(struct file_lines *lines)
{
    vec_free(&lines->functions);
    vec_free(&lines->files);
}
