#include "curl_loader.h"

#include <pthread.h>

#include "ptui/base/library.h"

/* Constant once loaded. */
static struct libcurl functions;
static bool is_complete;

static void load(void)
{
    void *library = dlopen("libcurl.so.4", RTLD_LAZY);
    if (!library)
        library = dlopen("libcurl-gnutls.so.4", RTLD_LAZY);
#define FIND(name) &&library_bind(library, "curl_" #name, (void *)&functions.name)
    is_complete = library LIBCURL_FUNCTIONS(FIND) && functions.global_init(CURL_GLOBAL_DEFAULT) == CURLE_OK;
}

const struct libcurl *libcurl_load(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, load);
    return is_complete ? &functions : NULL;
}
