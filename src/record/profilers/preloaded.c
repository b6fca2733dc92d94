/* The profilers that the loader puts into a program: gperftools' and heaptrack. */
#include <glob.h>

#include "profilers.h"
#include "ptui/base/path.h"
#include "record/common/harvest.h"
#include "record/common/helper.h"

/* Returns the first file that fits, or NULL. */
static const char *find_file(struct take *take, const char *pattern)
{
    glob_t found = {0};
    const char *path =
        glob(pattern, GLOB_BRACE, NULL, &found) == 0 ? take_text(take, "%s", found.gl_pathv[0]) : NULL;
    globfree(&found);
    return path;
}

static bool can_preload(const struct take *take, struct error *error)
{
    const char *name = buffer_text(&take->program->name);
    if (take->program->is_go)
        return error_set(error,
                         "%s does not work in Go programs. Go's own profiler does: record a go test, or "
                         "import net/http/pprof and give ptui its URL.",
                         take->profiler);
    return !take->program->is_static ||
           error_set(error, "%s cannot get into %s, which is linked statically.", take->profiler, name);
}

enum take_outcome gperftools_run(struct take *take, struct error *error)
{
    const char *library = find_file(take, "/usr/{local/,}lib{64,,/*-linux-*}/libprofiler.so.0");
    if (!can_preload(take, error) ||
        !(library || error_set(error, "gperftools, which needs no permission, is not installed. To get it: "
                                      "sudo apt install libgoogle-perftools4")))
        return TAKE_UNAVAILABLE;
    if (!take_make_scratch(take, error))
        return TAKE_FAILED;
    take_prepend(take, "LD_PRELOAD", library, ":");
    const char *setting = take_text(take, "CPUPROFILE=%s/cpu.prof", take->scratch);
    vec_push(&take->launch.settings, setting);
    struct binaries *binaries =
        binaries_create(&(struct symbolize_options){.binary_path = take->options->binary_path});
    const bool ok =
        take_run(take, error) &&
        harvest_sum(take, "cpu.prof",
                    "It writes only as a program exits by itself, and not after Ctrl-C or a crash.", error) &&
        harvest_names(take, binaries, error);
    binaries_free(binaries);
    if (ok)
        take->profile->duration_nanos = take->ending.elapsed;
    return ok ? TAKE_DONE : TAKE_FAILED;
}

/* Returns one of the files of the heaptrack that is on the PATH, or NULL. */
static const char *find_heaptrack(struct take *take, const char *name)
{
    struct buffer path = {0};
    char *script = program_locate("heaptrack", &path) ? realpath(path.bytes, NULL) : NULL;
    const char *found =
        script ? find_file(take, take_text(take, "%.*s../{lib,lib64,libexec}/heaptrack{,/libexec}/%s",
                                           (int)(path_base(script) - script), script, name))
               : NULL;
    free(script);
    buffer_free(&path);
    char *plain = found ? realpath(found, NULL) : NULL;
    found = plain ? take_text(take, "%s", plain) : NULL;
    free(plain);
    return found;
}

/* heaptrack's own script would hide the program's status, and open its GUI where there is one. */
enum take_outcome heaptrack_run(struct take *take, struct error *error)
{
    const char *library = find_heaptrack(take, "libheaptrack_preload.so"),
               *interpreter = find_heaptrack(take, "heaptrack_interpret");
    if (!can_preload(take, error) ||
        !((library && interpreter) ||
          error_set(error, "heaptrack is not installed. To get it: sudo apt install heaptrack")))
        return TAKE_UNAVAILABLE;
    if (!take_make_scratch(take, error))
        return TAKE_FAILED;
    take_prepend(take, "LD_PRELOAD", library, ":");
    const char *setting = take_text(take, "DUMP_HEAPTRACK_OUTPUT=%s/heap.raw", take->scratch);
    vec_push(&take->launch.settings, setting);
    if (take->program->is_script && take->program->language == LANGUAGE_NATIVE)
        profile_add_note(take->notes, NOTE_ID_FALLBACK,
                         "heaptrack sees only the script's interpreter, and none of the programs that it "
                         "starts. Record such a program itself.");
    if (!take_run(take, error) ||
        !harvest_file(take, ".raw", "It needs a program that is linked with the C library.", error))
        return TAKE_FAILED;
    const char *raw = take->file;
    take->file = take_text(take, "%s/heap.txt", take->scratch);
    take->extension = "heaptrack.gz";
    return helper_run(take, (const char *const[]){interpreter, NULL}, raw, take->file, error) ? TAKE_DONE
                                                                                              : TAKE_FAILED;
}
