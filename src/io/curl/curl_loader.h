/* The functions of libcurl that ptui uses. Linking it instead would slow every start by 6 ms. */
#ifndef PTUI_SRC_IO_CURL_CURL_LOADER_H
#define PTUI_SRC_IO_CURL_CURL_LOADER_H

#include <curl/curl.h>

#define LIBCURL_FUNCTIONS(each)                                                                          \
    each(global_init) each(easy_init) each(easy_setopt) each(easy_getinfo) each(easy_cleanup)            \
        each(easy_strerror) each(multi_init) each(multi_add_handle) each(multi_perform) each(multi_poll) \
            each(multi_info_read) each(multi_remove_handle) each(multi_cleanup) each(slist_append)       \
                each(slist_free_all)

#define LIBCURL_MEMBER(name) __typeof__(curl_##name) *(name);

struct libcurl {
    LIBCURL_FUNCTIONS(LIBCURL_MEMBER)
};

/* Loads the library on first use. NULL if it is not installed. */
const struct libcurl *libcurl_load(void);

#endif
