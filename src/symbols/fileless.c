/* Names for code that is in no binary: the kernel's, its vDSO's and a JIT compiler's. */
#include <stdio.h>
#include <unistd.h>

#include "binaries.h"
#include "ptui/base/path.h"
#include "ptui/base/text.h"
#include "ptui/symbols/host.h"
#include "symbols/object/build_id.h"

#define HOST_KALLSYMS "/proc/kallsyms"

/* A kallsyms that is known to be of the profile's kernel. */
struct kernel_names {
    const struct name_list *list; /* or NULL */
    const char *path;
    uint64_t bias; /* each boot puts the kernel elsewhere */
};

static const struct name_list *read_once(struct binaries *binaries, const char *path,
                                         enum name_list_form form)
{
    const uint32_t index = intern_add_text(&binaries->list_paths, path);
    if (index == binaries->lists.count)
        vec_push(&binaries->lists, name_list_read(path, form));
    return binaries->lists.items[index];
}

static bool is_host_id(const char *build_id)
{
    struct buffer own = {0};
    host_kernel_id(&own);
    const bool is_same = own.length && text_starts(build_id, own.bytes);
    buffer_free(&own);
    return is_same;
}

/* The mapping's name ends in that of a symbol, and its offset is that symbol's address. */
static struct kernel_names place(struct binaries *binaries, const char *path, const struct profile *profile,
                                 const struct mapping *kernel)
{
    const char *anchor = profile_text(profile, kernel->file) + strlen(KERNEL_FILE);
    const struct name_list *list = read_once(binaries, path, LIST_KALLSYMS);
    const uint64_t listed = list ? name_list_anchor(list, *anchor ? anchor : "_stext") : 0;
    const uint64_t recorded = kernel->offset ? kernel->offset : kernel->start;
    if (!listed || !recorded)
        return (struct kernel_names){0};
    return (struct kernel_names){list, intern_keep(&binaries->texts, path), recorded - listed};
}

/* A pipe carries no build ids, but no other kernel would start and end at the very same bytes. */
static struct kernel_names match_by_extent(struct binaries *binaries, const struct profile *profile,
                                           const struct mapping *kernel)
{
    const struct kernel_names names = place(binaries, HOST_KALLSYMS, profile, kernel);
    const bool is_same = names.list && !names.bias && kernel->limit &&
                         (kernel->limit == name_list_anchor(names.list, "_etext") ||
                          kernel->limit == name_list_anchor(names.list, "_edata"));
    return is_same ? names : (struct kernel_names){0};
}

static struct kernel_names find_kallsyms(struct binaries *binaries, const struct profile *profile)
{
    const uint32_t mapping = address_index_kernel(&binaries->addresses, profile);
    struct kernel_names names = {0};
    if (mapping == NONE)
        return names;
    const struct mapping *kernel = &profile->mappings.items[mapping];
    const char *id = mapping_build_id(profile, mapping);
    if (!build_id_is_hex(id))
        return match_by_extent(binaries, profile, kernel);
    struct buffer directory = {0}, path = {0};
    for (const char *list = binaries->search.binary_path;
         !names.list && text_next_item(&list, ':', &directory);) {
        buffer_cut(&path, 0);
        buffer_format(&path, "%s/%s/kallsyms", directory.bytes, id);
        names = place(binaries, path.bytes, profile, kernel);
    }
    if (!names.list && binaries->search.home) {
        buffer_cut(&path, 0);
        buffer_format(&path, "%s/.debug/.build-id/%.2s/%s/kallsyms", binaries->search.home, id, id + 2);
        names = place(binaries, path.bytes, profile, kernel);
    }
    /* The running kernel's list is slower to read, but it knows the modules of this boot. */
    if ((!names.list || names.bias) && is_host_id(id)) {
        const struct kernel_names live = place(binaries, HOST_KALLSYMS, profile, kernel);
        names = live.list ? live : names;
    }
    buffer_free(&directory);
    buffer_free(&path);
    return names;
}

/* Sets `tag` to what kallsyms calls the module in `file`, and is false if that is no module. */
static bool tag_module(const char *file, const struct mapping *mapping, struct buffer *tag)
{
    const char *name = path_base(file), *extension = strstr(name, ".ko");
    if (mapping->start >> 63 == 0 || (!extension && *file != '['))
        return false;
    if (extension)
        buffer_format(tag, "[%.*s]", (int)(extension - name), name);
    else
        buffer_add(tag, file);
    for (char *dash = tag->bytes; (dash = strchr(dash, '-'));)
        *dash = '_';
    return true;
}

static bool name_kernel_code(struct binaries *binaries, const struct profile *profile, uint32_t mapping,
                             struct mapped_binary *result, struct buffer *explanation)
{
    const struct mapping *mapped = &profile->mappings.items[mapping];
    const char *file = profile_text(profile, mapped->file);
    struct buffer tag = {0};
    const bool is_module = !text_starts(file, KERNEL_FILE) && tag_module(file, mapped, &tag);
    if (!is_module && !text_starts(file, KERNEL_FILE))
        return false;
    const struct kernel_names names = find_kallsyms(binaries, profile);
    const bool fits = names.list && (!is_module || name_list_anchor(names.list, tag.bytes) == mapped->start);
    buffer_free(&tag);
    if (fits) {
        *result = (struct mapped_binary){.list = names.list, .bias = is_module ? 0 : names.bias};
        buffer_format(explanation, "Names are from %s, which is of the kernel that was recorded.",
                      names.path);
    }
    return fits;
}

static bool may_be_from_here(struct binaries *binaries, const struct profile *profile)
{
    const uint32_t kernel = address_index_kernel(&binaries->addresses, profile);
    const char *id = kernel == NONE ? "" : mapping_build_id(profile, kernel);
    return !*id || is_host_id(id);
}

static void name_jit_code(struct binaries *binaries, const struct profile *profile, const char *file,
                          struct mapped_binary *result, struct buffer *explanation)
{
    struct intern paths = {0};
    search_list(&binaries->search, path_base(file), "", &paths);
    if (may_be_from_here(binaries, profile))
        intern_add_text(&paths, file);
    *result = (struct mapped_binary){.state = NAMING_NO_FILE};
    for (uint32_t i = 0; i < intern_count(&paths) && !result->list; i++) {
        const struct name_list *list = name_list_is_trusted(intern_text(&paths, i))
                                           ? read_once(binaries, intern_text(&paths, i), LIST_JIT_MAP)
                                           : NULL;
        if (!list)
            continue;
        *result = (struct mapped_binary){.list = list};
        buffer_format(explanation,
                      "Names are from %s. Where compiled code was replaced, the latest name is used.",
                      intern_text(&paths, i));
        if (name_list_bad_lines(list))
            buffer_format(explanation, " %zu of its lines could not be read.", name_list_bad_lines(list));
    }
    if (!result->list)
        buffer_format(
            explanation,
            "This code was generated at run time, and its names would be in %s. Have the runtime write "
            "that: node --perf-basic-prof, java -XX:+UnlockDiagnosticVMOptions -XX:+DumpPerfMapAtExit, "
            "python -X perf, or DOTNET_PerfMapEnabled=1. If it is another machine's or user's, copy it "
            "beside the recording.",
            file);
    intern_free(&paths);
}

bool fileless_name(struct binaries *binaries, const struct profile *profile, uint32_t mapping,
                   struct mapped_binary *result)
{
    const char *file = profile_text(profile, profile->mappings.items[mapping].file);
    const bool is_jit = text_starts(file, "/tmp/perf-") && text_ends(file, ".map") &&
                        path_base(file) == file + strlen("/tmp/");
    struct buffer explanation = {0};
    if (is_jit)
        name_jit_code(binaries, profile, file, result, &explanation);
    else if (!name_kernel_code(binaries, profile, mapping, result, &explanation))
        return false;
    result->explanation = intern_keep(&binaries->texts, explanation.bytes);
    result->error = result->list ? "This code is in no file that ptui could read. For the kernel, name its "
                                   "vmlinux before the profile."
                                 : result->explanation;
    buffer_free(&explanation);
    return true;
}

const char *fileless_host_vdso(struct binaries *binaries, const struct profile *profile, uint32_t mapping)
{
    if (!text_equal(profile_text(profile, profile->mappings.items[mapping].file), "[vdso]"))
        return NULL;
    /* With a build id, the usual check decides. */
    if (!*mapping_build_id(profile, mapping)) {
        const uint32_t kernel = address_index_kernel(&binaries->addresses, profile);
        if (kernel == NONE || !(is_host_id(mapping_build_id(profile, kernel)) ||
                                match_by_extent(binaries, profile, &profile->mappings.items[kernel]).list))
            return NULL;
    }
    if (!binaries->vdso.path[0]) {
        binaries->vdso.descriptor = host_copy_vdso();
        snprintf(binaries->vdso.path, sizeof binaries->vdso.path, "/proc/self/fd/%d",
                 binaries->vdso.descriptor);
    }
    return binaries->vdso.path;
}

void fileless_free(struct binaries *binaries)
{
    for (size_t i = 0; i < binaries->lists.count; i++)
        name_list_free(binaries->lists.items[i]);
    vec_free(&binaries->lists);
    intern_free(&binaries->list_paths);
    if (binaries->vdso.path[0] && binaries->vdso.descriptor >= 0)
        close(binaries->vdso.descriptor);
}
