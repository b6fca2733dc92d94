#include "curl_loader.h"

#include <dlfcn.h>
#include <pthread.h>
#include <stdbool.h>
#include <string.h>

/* Constant once loaded. */
static struct libcurl functions;
static bool is_complete;

static bool find(void *library, const char *name, void *function)
{
    void *found = dlsym(library, name);
    memcpy(function, &found, sizeof found);
    return found;
}

static void load(void)
{
    void *library = dlopen("libcurl.so.4", RTLD_LAZY);
    if (!library)
        library = dlopen("libcurl-gnutls.so.4", RTLD_LAZY);
#define FIND(name) &&find(library, "curl_" #name, &functions.name)
    is_complete = library LIBCURL_FUNCTIONS(FIND) && functions.global_init(CURL_GLOBAL_DEFAULT) == CURLE_OK;
}

const struct libcurl *libcurl_load(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, load);
    return is_complete ? &functions : NULL;
}
