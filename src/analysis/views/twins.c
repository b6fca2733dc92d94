#include "twins.h"

#include "analysis/engine/engine.h"
#include "ptui/base/hash.h"

uint64_t function_key(const struct routine *routine)
{
    const uint64_t name = (uintptr_t)routine->name;
    return routine->home && !routine->unnamed ? hash_number(name) + (uintptr_t)routine->home : name;
}

uint32_t *find_twins(const struct result *result)
{
    const size_t first_of_base =
        result->summary.base ? result->table->first_base_routine : result->routine_count;
    uint32_t *twins = memory_resize(NULL, result->routine_count, sizeof *twins);
    struct idmap by_name = {0}, by_name_and_file = {0};
    for (uint32_t index = 0; index < result->routine_count; index++) {
        const struct routine *routine = &result->routines[index];
        const uint64_t name = function_key(routine), both = hash_number(name) + (uintptr_t)routine->file;
        twins[index] = index;
        if (!result->summary.base || routine->unnamed)
            continue;
        if (index < first_of_base) {
            idmap_add(&by_name, name, index);
            idmap_add(&by_name_and_file, both, index);
        } else if (idmap_get(&by_name, name) != NONE) {
            twins[index] = idmap_get(&by_name_and_file, both) != NONE ? idmap_get(&by_name_and_file, both)
                                                                      : idmap_get(&by_name, name);
        }
    }
    idmap_free(&by_name_and_file);
    idmap_free(&by_name);
    return twins;
}

int32_t aligned_line(int32_t line, const struct routine *routine, const struct routine *twin)
{
    const int64_t moved = (int64_t)line - routine->start_line + twin->start_line;
    return line > 0 && routine->start_line > 0 && twin->start_line > 0 && moved > 0 && moved <= INT32_MAX
               ? (int32_t)moved
               : line;
}
