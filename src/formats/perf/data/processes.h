/* The threads and processes of a recording, and what each has mapped, as of the latest record. */
#ifndef PTUI_SRC_FORMATS_PERF_DATA_PROCESSES_H
#define PTUI_SRC_FORMATS_PERF_DATA_PROCESSES_H

#include "header.h"
#include "ptui/profile/profile.h"
#include "space.h"

/* A part of a file, wherever it is mapped. All processes that map it share one mapping of the profile. */
struct perf_image {
    struct mapping mapping; /* where it was first seen */
    uint32_t index;         /* in the profile; NONE until an address needs it */
};

/* A jit-PID.dump, which a runtime maps only to get its name into the recording. */
struct perf_dump_file {
    uint32_t file; /* text */
    uint32_t pid;
    uint64_t time; /* when it was first mapped; or 0 */
};

struct perf_process {
    struct perf_space space;
    uint32_t dump_file; /* an index of `dump_files`, or NONE. A child has its parent's code. */
};

/* Zeroed but for `profile` and `header`, it is ready. */
struct perf_processes {
    struct profile *profile;
    const struct perf_header *header;
    struct idmap names;  /* from tid to text of the profile */
    struct idmap by_pid; /* an index in `list` */
    VEC(struct perf_process) list;
    struct perf_space kernel, guest_kernel;
    struct perf_map kernel_text; /* empty until it is known */
    struct perf_map_pool pool;
    struct intern image_keys;
    VEC(struct perf_image) images;
    VEC(struct perf_dump_file) dump_files;
};

/* Follows an mmap, mmap2, comm or fork record, and ignores others. False if it is too short. */
bool perf_processes_follow(struct perf_processes *processes, struct perf_record record);

/* Returns a text of the profile: 0 if the thread's name is unknown. */
uint32_t perf_thread_name(const struct perf_processes *processes, uint32_t tid);

/* Returns what `pid` sees in a mode such as PERF_RECORD_MISC_USER; NULL if nothing is known. */
const struct perf_space *perf_space_of(const struct perf_processes *processes, unsigned mode, uint32_t pid);

/* Returns the index in `dump_files` of the one that describes the process's code, or NONE. */
uint32_t perf_dump_file_of(const struct perf_processes *processes, uint32_t pid);

/* Returns the profile's mapping for the process's anonymous memory; NONE if no address has needed it. */
uint32_t perf_anonymous_mapping(struct perf_processes *processes, uint32_t pid);

/* The slow part of perf_mapping_of. */
uint32_t perf_add_mapping(struct perf_processes *processes, struct perf_image *image);

/* Returns the map's mapping in the profile, adding it on first use. */
static inline uint32_t perf_mapping_of(struct perf_processes *processes, const struct perf_map *map)
{
    struct perf_image *image = &processes->images.items[map->image];
    return image->index != NONE ? image->index : perf_add_mapping(processes, image);
}

/* Gives the profile's mappings the build ids that the header has learnt since they were added. */
void perf_processes_add_build_ids(struct perf_processes *processes);

void perf_processes_free(struct perf_processes *processes);

#endif
