#include "ptui/analysis/glossary.h"

#include <stddef.h>

const char *glossary_explain(const char *name)
{
    (void)name;
    return NULL;
}
