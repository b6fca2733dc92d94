#include "verdict.h"

struct verdict verdict_settle(struct origins *origins, enum owner owner, const char *library, size_t length)
{
    struct verdict verdict = {.origin = {owner, CAUSE_NONE, NULL}, .is_settled = true};
    if (owner != OWNER_RUNTIME && length)
        verdict.origin.library =
            intern_text(&origins->libraries, intern_add(&origins->libraries, library, length));
    else if (owner == OWNER_STANDARD || owner == OWNER_LIBRARY)
        verdict.origin.library = origins->unmapped.origin.library;
    return verdict;
}
