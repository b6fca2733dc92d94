#include "stacks.h"

#include "formats/common/stack_text.h"
#include "ptui/base/text.h"
#include "ptui/profile/truncation.h"

struct jfr_method {
    uint32_t function, mapping; /* either may be NONE */
};

/* A class that the JVM makes has an address or a serial number in its name, which no other run repeats. */
static void tidy_class(struct buffer *class)
{
    const char *name = buffer_text(class), *lambda = strstr(name, "$$Lambda");
    size_t length = lambda ? (size_t)(lambda - name) + strlen("$$Lambda") : class->length;
    for (size_t i = 1; i + 1 < length; i++)
        if (strchr("+/.", name[i]) && name[i + 1] >= '0' && name[i + 1] <= '9')
            length = i;
    buffer_cut(class, length);
    for (size_t i = 0; i < length; i++)
        if (class->bytes[i] == '/')
            class->bytes[i] = '.';
}

/* The file does not name the source, but the language's rule does. Kotlin puts a file's own functions in
 * FileKt. */
static uint32_t file_of(struct jfr_stacks *stacks)
{
    const char *class = buffer_text(&stacks->class), *dot = strrchr(class, '.'), *own = dot ? dot + 1 : class;
    const size_t length = (size_t)(own - class) + strcspn(own, "$");
    const bool is_kotlin = length > 2 && text_starts(class + length - 2, "Kt");
    if (*own == '$' || strstr(own, "$$"))
        return 0;
    buffer_cut(&stacks->text, 0);
    buffer_add_bytes(&stacks->text, class, is_kotlin ? length - 2 : length);
    for (char *at = stacks->text.bytes; (at = strchr(at, '.'));)
        *at = '/';
    buffer_add(&stacks->text, is_kotlin ? ".kt" : ".java");
    return profile_intern(stacks->builder->profile, stacks->text.bytes);
}

/* async-profiler gives machine code a descriptor that no method has, and its library as the class. Without a
 * symbol, the name is the library's path. */
static struct jfr_method describe_native(struct jfr_stacks *stacks, const char *name, const char *descriptor)
{
    struct profile *profile = stacks->builder->profile;
    const bool is_nameless = *name == '/' || text_equal(name, buffer_text(&stacks->class));
    const char *binary = strchr(descriptor, 'k') ? "[kernel.kallsyms]"
                         : is_nameless           ? name
                                                 : buffer_text(&stacks->class);
    const struct mapping mapping = {.file = profile_intern(profile, binary), .has_functions = true};
    const struct function function = {.name = profile_intern(profile, name)};
    return (struct jfr_method){is_nameless ? NONE : builder_function(stacks->builder, function),
                               mapping.file ? builder_mapping(stacks->builder, mapping) : NONE};
}

static struct jfr_method describe_method(struct jfr_stacks *stacks, struct jfr_value value)
{
    struct jfr_chunk *chunk = stacks->chunk;
    struct profile *profile = stacks->builder->profile;
    const struct jfr_record record = jfr_open(chunk, value);
    struct buffer name = {0}, descriptor = {0};
    jfr_text(chunk, jfr_open(chunk, record.values[ROLE_TYPE]).values[ROLE_NAME], &stacks->class);
    jfr_text(chunk, record.values[ROLE_NAME], &name);
    jfr_text(chunk, record.values[ROLE_OTHER_NAME], &descriptor);
    struct jfr_method method = {NONE, NONE};
    if (!stacks->class.length || text_ends(buffer_text(&descriptor), ")L;")) {
        method = describe_native(stacks, buffer_text(&name), buffer_text(&descriptor));
    } else {
        tidy_class(&stacks->class);
        struct function function = {.file = file_of(stacks)};
        buffer_format(&stacks->class, ".%s", buffer_text(&name));
        function.name = profile_intern(profile, stacks->class.bytes);
        buffer_add(&stacks->class, buffer_text(&descriptor)); /* so that overloads do not seem to recurse */
        function.system_name = profile_intern(profile, stacks->class.bytes);
        method.function = builder_function(stacks->builder, function);
    }
    buffer_free(&name);
    buffer_free(&descriptor);
    return method;
}

static struct jfr_method method_of(struct jfr_stacks *stacks, struct jfr_value value)
{
    if (!value.field || !value.field->is_constant)
        return describe_method(stacks, value);
    const uint32_t index = idmap_add(&stacks->method_of, jfr_number(value), (uint32_t)stacks->methods.count);
    if (index == stacks->methods.count)
        vec_push(&stacks->methods, describe_method(stacks, value));
    return stacks->methods.items[index];
}

static bool is_inlined(struct jfr_stacks *stacks, struct jfr_value type)
{
    const uint32_t known =
        type.field && type.field->is_constant ? idmap_get(&stacks->inlines, jfr_number(type)) : NONE;
    if (known != NONE)
        return known;
    const bool answer = text_equal(jfr_text(stacks->chunk, type, &stacks->text), "Inlined");
    idmap_set(&stacks->inlines, jfr_number(type), answer);
    return answer;
}

static void push_frames(struct jfr_stacks *stacks, struct jfr_value frames)
{
    struct builder *builder = stacks->builder;
    if (!frames.field || !frames.field->is_array || frames.field->is_constant)
        return;
    for (uint64_t left = jfr_varint(&frames.at); left; left--) {
        struct jfr_record frame = {0};
        jfr_split(stacks->chunk, frames.field->type, &frames.at, &frame);
        if (stacks->chunk->is_damaged || !frame.values[ROLE_METHOD].field) {
            frame = (struct jfr_record){0};
            left = 1;
        }
        const struct jfr_method method = method_of(stacks, frame.values[ROLE_METHOD]);
        const uint32_t line = (uint32_t)jfr_number(frame.values[ROLE_LINE]);
        builder_push_frame(builder, (struct frame){.function = method.function,
                                                   .line = line <= INT32_MAX ? (int32_t)line : 0});
        if (left == 1 || method.function == NONE || !is_inlined(stacks, frame.values[ROLE_TYPE]))
            vec_push(&builder->stack,
                     builder_end_location(builder, (struct location){.mapping = method.mapping}));
    }
}

uint32_t jfr_stacks_find(struct jfr_stacks *stacks, struct jfr_value trace)
{
    const bool is_constant = trace.field && trace.field->is_constant;
    uint32_t found = is_constant ? idmap_get(&stacks->trace_of, jfr_number(trace)) : NONE;
    if (found != NONE)
        return found;
    struct builder *builder = stacks->builder;
    const struct jfr_record record = jfr_open(stacks->chunk, trace);
    push_frames(stacks, record.values[ROLE_FRAMES]);
    if (jfr_number(record.values[ROLE_TRUNCATED]) && builder->stack.count) {
        const struct text_call marker = {.name = profile_intern(builder->profile, TRUNCATED_NAME)};
        vec_push(&builder->stack, stack_text_location(builder, &marker, 1));
    }
    const struct builder_stack stack = builder_take_stack(builder);
    found = intern_add(&stacks->traces, stack.depth ? (const void *)stack.locations : "",
                       stack.depth * sizeof(uint32_t));
    if (is_constant)
        idmap_set(&stacks->trace_of, jfr_number(trace), found);
    return found;
}

/* From "[[I" or "[Ljava.lang.String;". */
static void spell_array(struct buffer *out, const char *class)
{
    static const char letters[] = "ZBCSIJFD";
    static const char *const names[] = {"boolean", "byte", "char", "short", "int", "long", "float", "double"};
    const size_t dimensions = strspn(class, "[");
    const char *element = class + dimensions,
               *letter = dimensions && *element ? strchr(letters, *element) : NULL;
    buffer_cut(out, 0);
    if (letter)
        buffer_add(out, names[letter - letters]);
    else
        buffer_add_bytes(out, element + (dimensions && *element),
                         strcspn(element + (dimensions && *element), ";"));
    for (size_t i = 0; i < dimensions; i++)
        buffer_add(out, "[]");
}

uint32_t jfr_stacks_class(struct jfr_stacks *stacks, struct jfr_value class)
{
    if (!class.field || !class.field->is_constant)
        return 0;
    const uint32_t known = idmap_get(&stacks->class_of, jfr_number(class));
    if (known != NONE)
        return known;
    jfr_text(stacks->chunk, jfr_open(stacks->chunk, class).values[ROLE_NAME], &stacks->class);
    tidy_class(&stacks->class);
    spell_array(&stacks->text, buffer_text(&stacks->class));
    return idmap_add(&stacks->class_of, jfr_number(class),
                     profile_intern(stacks->builder->profile, buffer_text(&stacks->text)));
}

void jfr_stacks_free(struct jfr_stacks *stacks)
{
    intern_free(&stacks->traces);
    idmap_free(&stacks->trace_of);
    idmap_free(&stacks->method_of);
    idmap_free(&stacks->inlines);
    idmap_free(&stacks->class_of);
    vec_free(&stacks->methods);
    buffer_free(&stacks->class);
    buffer_free(&stacks->text);
}
