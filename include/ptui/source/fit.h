/* Whether a file is the version that was profiled, judged by its path and by its text. */
#ifndef PTUI_SOURCE_FIT_H
#define PTUI_SOURCE_FIT_H

#include "ptui/base/buffer.h"
#include "ptui/source/file.h"

/* What a profile says of one function. */
struct function_claim {
    const char *identifier; /* that its definition has, or "" */
    int32_t start_line;     /* or 0 */
    const int32_t *lines;   /* that it ran; all above 0, in any order */
    size_t line_count;
};

struct call_claim {
    int32_t line;
    const char *identifier; /* of the function that it called */
};

enum misfit {
    MISFIT_NONE,
    MISFIT_LIKELY,  /* a compiler's slip could cause it in one function, but not in many */
    MISFIT_CERTAIN, /* it speaks for the whole file */
};

/* Holds the claim against the text. If they disagree, adds why to `evidence`. */
enum misfit source_check_function(const struct source_file *file, const struct function_claim *claim,
                                  struct buffer *evidence);

/* Whether a function's calls, given by line, all stand at one other distance. If so, says it likewise. */
bool source_calls_have_moved(const struct source_file *file, const struct call_claim *calls, size_t count,
                             struct buffer *evidence);

/* Whether the two paths, or the files that label the found one's tree, name different versions. Likewise. */
bool source_is_of_other_release(const char *recorded, const char *found, struct buffer *evidence);

/* Returns the line that defines a Python function such as "Cart.add", if just one does; else 0. */
int32_t source_find_definition(const struct source_file *file, const char *name, const char *identifier);

/* Whether the path is of JavaScript or TypeScript. */
bool source_is_javascript(const char *path);

#endif
