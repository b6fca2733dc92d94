#include "check.h"

#include <stdio.h>

#include "ptui/base/hash.h"

_Noreturn void fail_because(const char *file, int line, const char *reason, const char *what,
                            const char *text)
{
    fprintf(stderr, "%s: %s\n%s\n", reason, what, text);
    _fail(file, line);
    abort();
}

void check_contains(const char *file, int line, const char *text, const char *part, bool expected)
{
    if ((strstr(text, part) != NULL) != expected)
        fail_because(file, line, expected ? "missing" : "unwanted", part, text);
}

uint32_t random_below(uint64_t *seed, uint32_t limit)
{
    return (uint32_t)(hash_number(++*seed) % limit);
}
