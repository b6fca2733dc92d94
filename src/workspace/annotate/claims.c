#include "claims.h"

#include "ptui/runtimes/names.h"

enum { MOST_FUNCTIONS = 64 };

void claims_set_identifier(struct buffer *out, const struct routine *routine)
{
    name_identifier(out, routine->unnamed ? "" : routine->short_name);
}

enum misfit claims_check_function(const struct source_file *file, const struct routine *routine,
                                  const int32_t *lines, size_t count, struct buffer *evidence)
{
    /* cgo's C functions stand in a comment of a Go file. */
    if (text_ends(routine->file, ".go") && !strchr(routine->short_name, '.'))
        return MISFIT_NONE;
    struct buffer identifier = {0};
    claims_set_identifier(&identifier, routine);
    const struct function_claim claim = {identifier.bytes, routine->start_line, lines, count};
    const enum misfit misfit = source_check_function(file, &claim, evidence);
    buffer_free(&identifier);
    return misfit;
}

/* A function may be in its place by chance, and yet have changed. The rest of its file tells. */
bool claims_refute_file(const struct source_file *file, struct seen_file seen, struct buffer *evidence)
{
    enum { PARTS = 4 };
    const size_t count = seen.count < MOST_FUNCTIONS ? seen.count : MOST_FUNCTIONS;
    struct buffer reason = {0};
    size_t witnesses = 0;
    bool has_changed = false;
    for (size_t i = 0; i < count && !has_changed; i++) {
        const struct seen_function *function = &seen.functions[i];
        buffer_cut(&reason, 0);
        const enum misfit misfit =
            claims_check_function(file, function->routine, function->lines, function->line_count, &reason);
        witnesses += misfit != MISFIT_NONE;
        has_changed =
            misfit == MISFIT_CERTAIN || (witnesses >= LEAST_WITNESSES && PARTS * witnesses >= count);
    }
    if (has_changed)
        buffer_add(evidence, reason.bytes);
    buffer_free(&reason);
    return has_changed;
}
