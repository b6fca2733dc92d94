/* Downloads by build id. libdebuginfod brings in curl and TLS, so it is loaded only when it is needed. */
#include <errno.h>
#include <pthread.h>
#include <time.h>
#include <unistd.h>

#include "ptui/base/library.h"
#include "search.h"
#include "symbols/object/build_id.h"

enum { CANCEL_CHECK_NANOS = 50000000, NANOS_PER_SECOND = 1000000000 };

typedef struct debuginfod_client client;
typedef int progress_function(client *client, long done, long total);
typedef int find_function(client *client, const unsigned char *build_id, int length, char **path);

struct calls {
    client *(*begin)(void);
    void (*end)(client *client);
    find_function *find_debuginfo, *find_executable;
    void (*set_progressfn)(client *client, progress_function *progress);
};

struct fetcher {
    struct calls calls;
    bool has_library;
    struct intern mapping_keys, paths;
    VEC(const char *) answers; /* by question */
};

/* In elfutils 0.192 a request cannot be cancelled until the server answers. So each has a thread of its own,
 * which can be left behind. Of that thread and the one that waits, the second to leave frees this. */
struct download {
    struct calls calls;
    char *build_id, *path;
    bool wants_debug;
    atomic_bool one_has_left;
};

/* The library hands its callback nothing but the client. */
static _Thread_local const struct download *running;

bool fetcher_is_wanted(void)
{
    const char *servers = getenv("DEBUGINFOD_URLS");
    return servers && servers[strspn(servers, " ")];
}

#define BIND(library, calls, name) library_bind(library, "debuginfod_" #name, (void *)&(calls)->name)

static struct fetcher *create_fetcher(void)
{
    struct fetcher *fetcher = memory_zeroed(1, sizeof *fetcher);
    struct calls *calls = &fetcher->calls;
    void *library = dlopen("libdebuginfod.so.1", RTLD_LAZY | RTLD_NODELETE);
    fetcher->has_library = BIND(library, calls, begin) && BIND(library, calls, end) &&
                           BIND(library, calls, find_debuginfo) && BIND(library, calls, find_executable) &&
                           BIND(library, calls, set_progressfn);
    return fetcher;
}

static void leave(struct download *download)
{
    if (!atomic_exchange(&download->one_has_left, true))
        return;
    free(download->build_id);
    free(download->path);
    free(download);
}

static int is_unwanted(client *asking, long done, long total)
{
    (void)asking, (void)done, (void)total;
    return running->one_has_left;
}

static void ask_servers(struct download *download)
{
    const struct calls *calls = &download->calls;
    client *asking = calls->begin();
    if (asking) {
        running = download;
        calls->set_progressfn(asking, is_unwanted);
        char *path = NULL;
        /* A length of 0 says that the id is written in hex. */
        const int descriptor = (download->wants_debug ? calls->find_debuginfo : calls->find_executable)(
            asking, (const unsigned char *)download->build_id, 0, &path);
        if (descriptor >= 0) {
            close(descriptor);
            download->path = path;
        }
        calls->end(asking);
    }
}

static void *run_download(void *download)
{
    ask_servers(download);
    leave(download);
    return NULL;
}

/* Returns false, having detached the thread, if the task is cancelled first. */
static bool await(pthread_t thread, const struct task *task)
{
    while (!task_cancelled(task)) {
        struct timespec soon;
        clock_gettime(CLOCK_REALTIME, &soon);
        soon.tv_nsec += CANCEL_CHECK_NANOS;
        soon.tv_sec += soon.tv_nsec / NANOS_PER_SECOND;
        soon.tv_nsec %= NANOS_PER_SECOND;
        if (pthread_timedjoin_np(thread, NULL, &soon) != ETIMEDOUT)
            return true;
    }
    pthread_detach(thread);
    return false;
}

static const char *fetch(struct search *search, const char *build_id, bool wants_debug)
{
    struct download *download = memory_zeroed(1, sizeof *download);
    download->calls = search->fetcher->calls;
    download->build_id = memory_copy_text(build_id);
    download->wants_debug = wants_debug;
    pthread_t thread;
    const bool has_thread = pthread_create(&thread, NULL, run_download, download) == 0;
    if (!has_thread) {
        ask_servers(download);
        download->one_has_left = true;
    }
    const bool is_done = !has_thread || await(thread, search->task);
    const char *kept =
        is_done && download->path ? intern_keep(&search->fetcher->paths, download->path) : NULL;
    leave(download);
    return kept;
}

const char *search_fetch(struct search *search, const char *build_id, bool wants_debug)
{
    if (!fetcher_is_wanted() || !build_id_is_hex(build_id) || task_cancelled(search->task))
        return NULL;
    if (!search->fetcher)
        search->fetcher = create_fetcher();
    struct fetcher *fetcher = search->fetcher;
    struct buffer question = {0};
    buffer_format(&question, "%d%s", wants_debug, build_id);
    const uint32_t known = intern_find_text(&fetcher->mapping_keys, question.bytes);
    const char *answer = known != NONE          ? fetcher->answers.items[known]
                         : fetcher->has_library ? fetch(search, build_id, wants_debug)
                                                : NULL;
    if (known == NONE && !task_cancelled(search->task)) {
        intern_add_text(&fetcher->mapping_keys, question.bytes);
        vec_push(&fetcher->answers, answer);
    }
    buffer_free(&question);
    return answer;
}

bool fetcher_is_missing(const struct fetcher *fetcher)
{
    return fetcher && !fetcher->has_library;
}

void fetcher_free(struct fetcher *fetcher)
{
    if (!fetcher)
        return;
    intern_free(&fetcher->mapping_keys);
    intern_free(&fetcher->paths);
    vec_free(&fetcher->answers);
    free(fetcher);
}
