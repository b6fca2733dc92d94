/* Calling into a library that is loaded only when it is needed. */
#ifndef PTUI_BASE_LIBRARY_H
#define PTUI_BASE_LIBRARY_H

#include <dlfcn.h>
#include <stdbool.h>
#include <string.h>

/* Sets the function pointer at `function`; false if `library` is NULL or lacks the name. */
static inline bool library_bind(void *library, const char *name, void *function)
{
    void *symbol = library ? dlsym(library, name) : NULL;
    memcpy(function, (const void *)&symbol, sizeof symbol); /* ISO C has no cast for this */
    return symbol != NULL;
}

#endif
