/* Downloads by build id. libdebuginfod brings in curl and TLS, so it is loaded only when it is needed. */
#include <unistd.h>

#include "build_id.h"
#include "ptui/base/library.h"
#include "search.h"

typedef struct debuginfod_client client;
typedef int progress_function(client *client, long done, long total);
typedef int find_function(client *client, const unsigned char *build_id, int length, char **path);

struct fetcher {
    client *client; /* NULL if the library is not there */
    client *(*begin)(void);
    void (*end)(client *client);
    find_function *find_debuginfo, *find_executable;
    void (*set_progressfn)(client *client, progress_function *progress);
    void (*set_user_data)(client *client, void *data);
    void *(*get_user_data)(client *client);
    struct intern questions, paths;
    VEC(const char *) answers; /* by question */
};

bool fetcher_is_wanted(void)
{
    const char *servers = getenv("DEBUGINFOD_URLS");
    return servers && servers[strspn(servers, " ")];
}

#define LIBRARY "libdebuginfod.so.1"
#define BIND(library, fetcher, name) library_bind(library, "debuginfod_" #name, (void *)&(fetcher)->name)

/* The library hands its callback nothing but the client, so the way to our data has to be found anew. */
static int check_cancelled(client *asking, long done, long total)
{
    (void)done, (void)total;
    struct fetcher found = {0};
    void *library = dlopen(LIBRARY, RTLD_LAZY | RTLD_NOLOAD);
    const struct search *search = BIND(library, &found, get_user_data) ? found.get_user_data(asking) : NULL;
    if (library)
        dlclose(library);
    return search && task_cancelled(search->task);
}

static struct fetcher *create_fetcher(struct search *search)
{
    struct fetcher *fetcher = memory_zeroed(1, sizeof *fetcher);
    void *library = dlopen(LIBRARY, RTLD_LAZY | RTLD_NODELETE);
    if (BIND(library, fetcher, begin) && BIND(library, fetcher, end) &&
        BIND(library, fetcher, find_debuginfo) && BIND(library, fetcher, find_executable) &&
        BIND(library, fetcher, set_progressfn) && BIND(library, fetcher, set_user_data))
        fetcher->client = fetcher->begin();
    if (fetcher->client) {
        fetcher->set_user_data(fetcher->client, search);
        fetcher->set_progressfn(fetcher->client, check_cancelled);
    }
    return fetcher;
}

static const char *download(struct fetcher *fetcher, const char *build_id, bool wants_debug)
{
    char *path = NULL;
    /* A length of 0 says that the id is written in hex. */
    const int descriptor = (wants_debug ? fetcher->find_debuginfo : fetcher->find_executable)(
        fetcher->client, (const unsigned char *)build_id, 0, &path);
    if (descriptor < 0)
        return NULL;
    close(descriptor);
    const char *kept = intern_keep(&fetcher->paths, path);
    free(path);
    return kept;
}

const char *search_fetch(struct search *search, const char *build_id, bool wants_debug)
{
    if (!fetcher_is_wanted() || !build_id_is_hex(build_id) || task_cancelled(search->task))
        return NULL;
    if (!search->fetcher)
        search->fetcher = create_fetcher(search);
    struct fetcher *fetcher = search->fetcher;
    struct buffer question = {0};
    buffer_format(&question, "%d%s", wants_debug, build_id);
    const uint32_t known = intern_find_text(&fetcher->questions, question.bytes);
    const char *answer = known != NONE     ? fetcher->answers.items[known]
                         : fetcher->client ? download(fetcher, build_id, wants_debug)
                                           : NULL;
    if (known == NONE && !task_cancelled(search->task)) {
        intern_add_text(&fetcher->questions, question.bytes);
        vec_push(&fetcher->answers, answer);
    }
    buffer_free(&question);
    return answer;
}

bool fetcher_is_missing(const struct fetcher *fetcher)
{
    return fetcher && !fetcher->client;
}

void fetcher_free(struct fetcher *fetcher)
{
    if (!fetcher)
        return;
    if (fetcher->client)
        fetcher->end(fetcher->client);
    intern_free(&fetcher->questions);
    intern_free(&fetcher->paths);
    vec_free(&fetcher->answers);
    free(fetcher);
}
