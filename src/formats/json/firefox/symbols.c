/* samply's .syms.json: for each library, the addresses that the profile has, in order, and what each is. */
#include <ctype.h>
#include <sys/stat.h>

#include "firefox.h"
#include "ptui/base/path.h"
#include "ptui/base/text.h"

#define EXTENSION ".syms.json"

/* samply puts the extension in the place of the profile's last. That may have been unpacked or packed since.
 */
static bool find_file(const char *profile_path, struct buffer *path)
{
    buffer_add(path, profile_path);
    for (const char *dot = path->bytes + path->length; dot; dot = strrchr(path_base(path->bytes), '.')) {
        const size_t stem = (size_t)(dot - path->bytes);
        buffer_cut(path, stem);
        buffer_add(path, EXTENSION);
        struct stat facts;
        if (stat(path->bytes, &facts) == 0 && S_ISREG(facts.st_mode))
            return true;
        buffer_cut(path, stem);
    }
    return false;
}

void firefox_symbols_open(struct firefox_symbols *symbols, const struct read_context *context)
{
    struct profile *profile = context->builder->profile;
    struct buffer path = {0};
    if (!context->options->binaries.none && find_file(profile->name, &path)) {
        struct error error = {0};
        struct stream *stream = stream_open_file(path.bytes, NULL, &error);
        if (stream) {
            struct json_input input;
            json_input_open(&input, stream, 1, &error);
            const struct json_value root = json_tree_take(&symbols->tree, &input);
            if (!input.failed) {
                symbols->strings = json_member(&symbols->tree, root, "string_table");
                symbols->libraries = json_member(&symbols->tree, root, "data");
            }
            json_input_close(&input);
            stream_close(stream);
        }
        if (symbols->libraries.type != TOKEN_LIST)
            profile_add_note(profile, "format", "The names in %s were not used: %s.", path.bytes,
                             *error.message ? error.message : "it is not what samply writes");
    }
    buffer_free(&path);
}

/* One is a UUID with an age after a dash, and the other the same digits in a row. */
static bool is_same_id(const char *debug_id, const char *breakpad_id)
{
    enum { UUID_DIGITS = 32 };
    for (int i = 0; i < UUID_DIGITS; i++, debug_id++) {
        debug_id += *debug_id == '-';
        if (!*debug_id || tolower((unsigned char)*debug_id) != tolower((unsigned char)breakpad_id[i]))
            return false;
    }
    return true;
}

static struct json_value library_of(struct firefox *file, struct json_value lib)
{
    struct firefox_symbols *symbols = &file->symbols;
    uint32_t place = idmap_get(&symbols->by_lib, lib.items.first);
    if (place == NONE) {
        const char *id = json_member_string(file->tree, lib, "breakpadId");
        for (place = 0; place < json_count(symbols->libraries); place++)
            if (is_same_id(json_member_string(&symbols->tree,
                                              json_item(&symbols->tree, symbols->libraries, place),
                                              "debug_id"),
                           id))
                break;
        idmap_set(&symbols->by_lib, lib.items.first, place);
    }
    return json_item(&symbols->tree, symbols->libraries, place);
}

static const char *string_of(const struct firefox_symbols *symbols, struct json_value object, const char *key)
{
    const struct json_tree *tree = &symbols->tree;
    return json_string(tree,
                       json_item(tree, symbols->strings, json_whole(json_member(tree, object, key), -1)));
}

bool firefox_symbols_push(struct firefox *file, struct json_value lib, int64_t address)
{
    const struct firefox_symbols *symbols = &file->symbols;
    const struct json_tree *tree = &symbols->tree;
    const struct json_value library = library_of(file, lib),
                            known = json_member(tree, library, "known_addresses");
    int64_t low = 0;
    for (int64_t high = (int64_t)json_count(known); low < high;) {
        const int64_t middle = low + (high - low) / 2;
        if (json_whole(json_item(tree, json_item(tree, known, middle), 0), -1) < address)
            low = middle + 1;
        else
            high = middle;
    }
    const struct json_value pair = json_item(tree, known, low),
                            symbol = json_item(tree, json_member(tree, library, "symbol_table"),
                                               json_whole(json_item(tree, pair, 1), -1)),
                            frames = json_member(tree, symbol, "frames");
    const char *name = string_of(symbols, symbol, "symbol");
    if (json_whole(json_item(tree, pair, 0), -1) != address || !*name)
        return false;
    struct builder *builder = file->context->builder;
    const int64_t count = json_count(frames) ? (int64_t)json_count(frames) : 1;
    for (int64_t i = 0; i < count; i++) {
        const struct json_value frame = json_item(tree, frames, i);
        const char *own = string_of(symbols, frame, "function");
        builder_push_frame(
            builder,
            (struct frame){.function = firefox_native_function(builder, *own && i + 1 < count ? own : name,
                                                               string_of(symbols, frame, "file")),
                           .line = call_position(json_real(json_member(tree, frame, "line"), 0))});
    }
    return true;
}

void firefox_symbols_free(struct firefox_symbols *symbols)
{
    json_tree_free(&symbols->tree);
    idmap_free(&symbols->by_lib);
}
