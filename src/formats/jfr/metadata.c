/* A chunk's metadata: a tree of elements with attributes, in which classes have fields and those annotations.
 */
#include "chunk.h"
#include "ptui/base/text.h"

enum { MOST_DEPTH = 16 };

static const char *const role_names[ROLE_COUNT] = {
    [ROLE_START] = "startTime",
    [ROLE_DURATION] = "duration",
    [ROLE_THREAD] = "eventThread sampledThread",
    [ROLE_STACK] = "stackTrace",
    [ROLE_STATE] = "state",
    [ROLE_AMOUNT] = "weight tlabSize samples samplingPeriod lostSamples amount",
    [ROLE_SIZE] = "allocationSize size",
    [ROLE_CLASS] = "objectClass monitorClass parkedClass",
    [ROLE_ID] = "id osThreadId",
    [ROLE_NAME] = "name javaName",
    [ROLE_OTHER_NAME] = "osName descriptor value",
    [ROLE_TYPE] = "type",
    [ROLE_TRUNCATED] = "truncated",
    [ROLE_FRAMES] = "frames",
    [ROLE_METHOD] = "method",
    [ROLE_LINE] = "lineNumber",
};

struct element {
    const char *kind, *name, *value;
    uint64_t id; /* its own, or that of its class */
    bool is_constant, is_array;
    uint64_t children;
};

struct metadata {
    struct jfr_chunk *chunk;
    struct cursor at;
    index_vec strings;
    VEC(uint64_t) field_ids; /* of their types, which may be described later */
};

static const char *take_text(struct metadata *metadata)
{
    const uint64_t index = jfr_varint(&metadata->at);
    metadata->chunk->is_damaged |= index >= metadata->strings.count;
    return index < metadata->strings.count
               ? intern_text(&metadata->chunk->strings, metadata->strings.items[index])
               : "";
}

static struct element take_element(struct metadata *metadata)
{
    struct element element = {take_text(metadata), "", ""};
    for (uint64_t count = jfr_varint(&metadata->at); count && !metadata->at.overran; count--) {
        const char *key = take_text(metadata), *value = take_text(metadata);
        if (text_equal(key, "name"))
            element.name = value;
        else if (text_equal(key, "value"))
            element.value = value;
        else if (text_is_one_of(key, "id class"))
            element.id = strtoull(value, NULL, 10);
        element.is_constant |= text_equal(key, "constantPool") && text_equal(value, "true");
        element.is_array |= text_equal(key, "dimension") && text_equal(value, "1");
    }
    element.children = jfr_varint(&metadata->at);
    return element;
}

static enum jfr_encoding encoding_of(const char *name)
{
    return text_is_one_of(name, "boolean byte")          ? JFR_BYTE
           : text_is_one_of(name, "char short int long") ? JFR_INTEGER
           : text_equal(name, "float")                   ? JFR_FLOAT
           : text_equal(name, "double")                  ? JFR_DOUBLE
           : text_equal(name, "java.lang.String")        ? JFR_STRING
                                                         : JFR_STRUCT;
}

static double nanos_of(const char *unit)
{
    return text_equal(unit, "NANOSECONDS")    ? 1
           : text_equal(unit, "MICROSECONDS") ? 1e3
           : text_equal(unit, "MILLISECONDS") ? 1e6
           : text_equal(unit, "SECONDS")      ? 1e9
                                              : 0;
}

static void add_element(struct metadata *metadata, const struct element *element, const char *parent)
{
    struct jfr_chunk *chunk = metadata->chunk;
    if (text_equal(element->kind, "class")) {
        idmap_set(&chunk->type_of_id, element->id, (uint32_t)chunk->types.count);
        vec_push(&chunk->types, (struct jfr_type){element->id, element->name, encoding_of(element->name),
                                                  (uint32_t)chunk->fields.count});
    } else if (text_equal(element->kind, "field") && text_equal(parent, "class") && chunk->types.count) {
        enum jfr_role role = 0;
        while (role < ROLE_COUNT && !text_is_one_of(element->name, role_names[role]))
            role++;
        vec_push(&chunk->fields, (struct jfr_field){NONE, role, element->is_constant, element->is_array});
        vec_push(&metadata->field_ids, element->id);
        vec_last(&chunk->types).field_count++;
    } else if (text_equal(parent, "field") && chunk->fields.count && nanos_of(element->value) > 0) {
        vec_last(&chunk->fields).nanos = nanos_of(element->value);
    }
}

static void take_elements(struct metadata *metadata)
{
    struct element open[MOST_DEPTH] = {{.kind = "", .children = 1}};
    for (size_t depth = 1; depth && !metadata->at.overran && !metadata->chunk->is_damaged;) {
        if (!open[depth - 1].children--) {
            depth--;
        } else if (depth == MOST_DEPTH) {
            metadata->chunk->is_damaged = true;
        } else {
            open[depth] = take_element(metadata);
            add_element(metadata, &open[depth], open[depth - 1].kind);
            depth++;
        }
    }
}

static void take_strings(struct metadata *metadata)
{
    struct buffer text = {0};
    for (uint64_t count = jfr_varint(&metadata->at); count && !metadata->chunk->is_damaged; count--) {
        buffer_cut(&text, 0);
        jfr_take_string(metadata->chunk, &metadata->at, &text);
        vec_push(&metadata->strings, intern_add_text(&metadata->chunk->strings, buffer_text(&text)));
    }
    buffer_free(&text);
}

void jfr_read_types(struct jfr_chunk *chunk, uint64_t offset)
{
    enum { LEADING_NUMBERS = 3 }; /* its time, its duration and its id */
    struct metadata metadata = {chunk};
    struct cursor events = cursor_after((struct cursor){chunk->bytes, chunk->size}, offset);
    uint64_t type = JFR_CHECKPOINT;
    chunk->is_damaged = !jfr_next_event(chunk, &events, &type, &metadata.at) || type != JFR_METADATA;
    for (size_t i = 0; i < LEADING_NUMBERS; i++)
        jfr_varint(&metadata.at);
    take_strings(&metadata);
    take_elements(&metadata);
    chunk->is_damaged |= metadata.at.overran;
    for (size_t i = 0; i < metadata.field_ids.count; i++) {
        chunk->fields.items[i].type = idmap_get(&chunk->type_of_id, metadata.field_ids.items[i]);
        chunk->is_damaged |= chunk->fields.items[i].type == NONE;
    }
    vec_free(&metadata.strings);
    vec_free(&metadata.field_ids);
}
