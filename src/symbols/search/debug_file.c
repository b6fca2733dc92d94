/* Finding the separate file that holds a binary's debug information. */
#include <stdio.h>
#include <zlib.h>

#include "ptui/base/path.h"
#include "ptui/base/text.h"
#include "search.h"
#include "symbols/object/build_id.h"

static void add_linked(const struct search *search, const struct binary_facts *facts, struct intern *paths)
{
    const char *link = path_base(facts->debug_link);
    char *real = realpath(facts->path, NULL);
    const char *const spellings[] = {facts->path, real ? real : facts->path};
    struct buffer directory = {0};
    for (size_t i = 0; i < COUNT_OF(spellings); i++) {
        path_directory(&directory, spellings[i]);
        search_add(paths, "%s/%s", directory.bytes, link);
        search_add(paths, "%s/.debug/%s", directory.bytes, link);
        search_add(paths, SYSTEM_DEBUG "/%s/%s", directory.bytes, link);
    }
    for (const char *list = search->binary_path; text_next_item(&list, ':', &directory);)
        search_add(paths, "%s/%s", directory.bytes, link);
    for (uint32_t i = 0; i < intern_count(&search->beside); i++)
        search_add(paths, "%s/%s", intern_text(&search->beside, i), link);
    buffer_free(&directory);
    free(real);
}

static bool has_checksum(const char *path, uint32_t expected)
{
    FILE *file = fopen(path, "rbe");
    if (!file)
        return false;
    uLong sum = crc32(0, NULL, 0);
    uint8_t piece[16384];
    for (size_t got = sizeof piece; got == sizeof piece;) {
        got = fread(piece, 1, sizeof piece, file);
        sum = crc32(sum, piece, (uInt)got);
    }
    fclose(file);
    return sum == expected;
}

/* Returns whether the binary lacked its dwz companion, and now has it. */
static bool find_companion(struct search *search, struct binary *binary)
{
    const struct companion missing = binary_missing_companion(binary);
    if (!missing.name || !build_id_is_hex(missing.id))
        return false;
    struct intern paths = {0};
    search_list(search, missing.name, missing.id, &paths);
    bool found = false;
    for (uint32_t i = 0; i < intern_count(&paths) && !found; i++)
        found = binary_offer_companion(binary, intern_text(&paths, i));
    intern_free(&paths);
    const char *fetched = found ? NULL : search_fetch(search, missing.id, true);
    return found || (fetched && binary_offer_companion(binary, fetched));
}

/* Returns the file if it belongs to the binary and tells more. A linked file that does not is noted. */
static struct binary *open_debug_file(struct search *search, const struct binary_facts *own, const char *path,
                                      bool is_linked, struct buffer *note)
{
    if (!path || text_equal(path, own->path) || binary_form_of(path) != BINARY_ELF)
        return NULL;
    struct error error;
    struct binary *debug = binary_open(path, &error);
    if (!debug) {
        if (!note->length)
            buffer_format(note, "The debug file %s is not used: %s. ", path, error.message);
        return NULL;
    }
    const struct binary_facts *facts = binary_facts(debug);
    const bool belongs = *own->build_id && *facts->build_id
                             ? text_equal(own->build_id, facts->build_id)
                             : is_linked && has_checksum(path, own->debug_link_crc);
    if (belongs)
        find_companion(search, debug);
    if (belongs && (facts->has_lines || facts->debug_fault || (facts->has_all_names && !own->has_all_names)))
        return debug;
    if (!belongs && is_linked && !note->length)
        buffer_format(note, "The debug file %s is not used: it is from another build. ", path);
    binary_free(debug);
    return NULL;
}

/* Keeps the better of two debug files, either of which may be NULL. True once there is no need to go on. */
static bool keep_better(struct binary **best, struct binary *candidate)
{
    if (candidate && (!*best || binary_facts(candidate)->has_lines))
        SWAP(struct binary *, *best, candidate);
    if (candidate)
        binary_free(candidate);
    return *best && binary_facts(*best)->has_lines;
}

/* As a distribution's debug files are, whose names mean nothing to the user. */
static bool is_named_by_id(const struct binary_facts *facts)
{
    return build_id_is_hex(facts->build_id) && text_starts(facts->debug_link, facts->build_id + 2);
}

void search_debug_file(struct search *search, struct binary *binary, const char *file,
                       struct buffer *explanation)
{
    const struct binary_facts *facts = binary_facts(binary);
    if (find_companion(search, binary) && facts->has_lines && facts->has_all_names)
        return;
    struct intern paths = {0};
    struct buffer note = {0};
    if (*facts->debug_link)
        add_linked(search, facts, &paths);
    const uint32_t linked = intern_count(&paths);
    if (*facts->build_id) {
        search_add(&paths, "%s.debug", facts->path);
        search_list(search, file, facts->build_id, &paths);
    }
    struct binary *best = NULL;
    bool is_done = false;
    for (uint32_t i = 0; i < intern_count(&paths) && !is_done; i++)
        is_done =
            keep_better(&best, open_debug_file(search, facts, intern_text(&paths, i), i < linked, &note));
    if (!is_done)
        keep_better(
            &best, open_debug_file(search, facts, search_fetch(search, facts->build_id, true), false, &note));
    if (best) {
        buffer_format(explanation, "Its debug file is %s. ", binary_facts(best)->path);
        binary_attach_debug(binary, best);
    } else if (!note.length && *facts->debug_link && !facts->has_all_names && !is_named_by_id(facts)) {
        buffer_format(explanation, "Its debug file, %s, was not found. ", facts->debug_link);
    } else {
        buffer_add(explanation, buffer_text(&note));
    }
    buffer_free(&note);
    intern_free(&paths);
}
