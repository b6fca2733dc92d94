/* Stands in for the rest of this directory in a build without libcurl. */
#include "ptui/base/extras.h"
#include "ptui/io/http.h"

bool http_fetch(const struct http_request *request, const struct http_options *options,
                struct http_reply *reply, struct task *task, struct error *error)
{
    (void)request, (void)options, (void)task;
    *reply = (struct http_reply){0};
    return extra_refuse(EXTRA_CURL, "has to be fetched", error);
}
