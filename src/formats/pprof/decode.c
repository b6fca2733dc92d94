/* Decodes each record of a pprof file straight into the profile's arrays. */
#include <string.h>

#include "profile.pb-c.h"
#include "ptui/base/utf8.h"
#include "reader.h"
#include "stack_ids.h"

enum profile_field {
    SAMPLE_TYPE = 1,
    SAMPLE,
    MAPPING,
    LOCATION,
    FUNCTION,
    STRING_TABLE,
    DROP_FRAMES,
    KEEP_FRAMES,
    TIME_NANOS,
    DURATION_NANOS,
    PERIOD_TYPE,
    PERIOD,
    COMMENT,
    DEFAULT_SAMPLE_TYPE,
    DOC_URL,
};
enum sample_field { SAMPLE_LOCATION_ID = 1, SAMPLE_VALUE, SAMPLE_LABEL };
enum location_field {
    LOCATION_ID = 1,
    LOCATION_MAPPING_ID,
    LOCATION_ADDRESS,
    LOCATION_LINE,
    LOCATION_IS_FOLDED
};

/* One id, as a producer writes them that does not pack. */
enum { FEW_BYTES = 4 };

static uint32_t odd_code(struct pprof_reader *reader, uint64_t id)
{
    const uint32_t index = idmap_add(&reader->odd_codes, id, (uint32_t)reader->odd_ids.count);
    if (index == reader->odd_ids.count)
        vec_push(&reader->odd_ids, id);
    return PPROF_FIRST_ODD_CODE + index;
}

static inline uint32_t code_of(struct pprof_reader *reader, uint64_t id)
{
    return id - 1 < PPROF_FIRST_ODD_CODE ? (uint32_t)(id - 1) : odd_code(reader, id);
}

/* An index too large to store is out of range anyway, and linking will say so. */
static uint32_t string_index(int64_t index)
{
    return index < 0 || index > INT32_MAX ? INT32_MAX : (uint32_t)index;
}

static int32_t line_number(int64_t line)
{
    return line < INT32_MIN || line > INT32_MAX ? 0 : (int32_t)line;
}

static bool decode_stack(struct pprof_reader *reader, struct wire ids)
{
    index_vec *stacks = &reader->profile->stacks;
    if (wire_size(ids) > FEW_BYTES && pprof_decode_small_ids(ids, stacks, &reader->highest_stack_code))
        return true;
    for (uint64_t id; ids.at < ids.end;) {
        if (!wire_varint(&ids, &id))
            return false;
        const uint32_t code = code_of(reader, id);
        vec_push(stacks, code);
        if (code > reader->highest_stack_code)
            reader->highest_stack_code = code;
    }
    return true;
}

static bool decode_values(struct profile *profile, struct wire values)
{
    for (uint64_t value; values.at < values.end;) {
        if (!wire_varint(&values, &value))
            return false;
        vec_push(&profile->values, (int64_t)value);
    }
    return true;
}

static bool decode_label_set(struct profile *profile, struct wire labels)
{
    for (struct wire_field field; labels.at < labels.end;) {
        enum { KEY, TEXT, NUMBER, UNIT, PARTS };
        uint64_t parts[PARTS] = {0};
        if (!wire_next(&labels, &field) || field.type != WIRE_BYTES ||
            !wire_integers(field.body, parts, PARTS))
            return false;
        const struct label label = {.key = string_index((int64_t)parts[KEY]),
                                    .text = string_index((int64_t)parts[TEXT]),
                                    .number = parts[TEXT] ? 0 : (int64_t)parts[NUMBER],
                                    .unit = parts[TEXT] ? 0 : string_index((int64_t)parts[UNIT])};
        if (label.text || label.number || label.unit)
            vec_push(&profile->labels, label);
    }
    profile_end_label_set(profile);
    return true;
}

static bool end_sample(struct pprof_reader *reader, size_t first_value)
{
    struct profile *profile = reader->profile;
    const size_t value_count = profile->values.count - first_value;
    if (!value_count) {
        reader->empty_samples++;
        profile->stacks.count = vec_last(&profile->stack_starts);
        return true;
    }
    if (!reader->value_count)
        reader->value_count = value_count;
    if (value_count != reader->value_count)
        reader->other_count = value_count;

    /* Samples repeat a few sets of labels, so each distinct encoding is decoded once. */
    const size_t size = reader->labels.length;
    const uint8_t *bytes = (const uint8_t *)reader->labels.bytes;
    const uint32_t set = size ? intern_add(&reader->label_sets, bytes, size) + 1 : 0;
    profile_end_sample(profile, set);
    return set < profile_label_set_count(profile) ||
           decode_label_set(profile, (struct wire){bytes, bytes + size});
}

static bool decode_sample(struct pprof_reader *reader, struct wire sample)
{
    const size_t first_value = reader->profile->values.count;
    buffer_cut(&reader->labels, 0);
    for (struct wire_field field; sample.at < sample.end;) {
        const uint8_t *start = sample.at;
        if (!wire_next(&sample, &field) || (field.number <= SAMPLE_LABEL && !wire_holds_integers(&field)))
            return false;
        if (field.number == SAMPLE_LOCATION_ID && !decode_stack(reader, field.body))
            return false;
        if (field.number == SAMPLE_VALUE && !decode_values(reader->profile, field.body))
            return false;
        if (field.number == SAMPLE_LABEL)
            buffer_add_bytes(&reader->labels, start, (size_t)(sample.at - start));
    }
    return end_sample(reader, first_value);
}

static bool decode_line(struct pprof_reader *reader, struct wire line)
{
    enum { FUNCTION_ID, LINE, COLUMN, PARTS };
    uint64_t parts[PARTS] = {0};
    if (!wire_integers(line, parts, PARTS))
        return false;
    vec_push(&reader->profile->frames, (struct frame){.function = code_of(reader, parts[FUNCTION_ID]),
                                                      .line = line_number((int64_t)parts[LINE]),
                                                      .column = line_number((int64_t)parts[COLUMN])});
    return true;
}

static bool decode_location(struct pprof_reader *reader, struct wire location)
{
    uint64_t parts[LOCATION_IS_FOLDED + 1] = {0};
    /* The usual order first, as in wire_integers. */
    for (unsigned number = LOCATION_ID; number < LOCATION_LINE; number++)
        if (wire_take_key(&location, number, WIRE_VARINT) && !wire_varint(&location, &parts[number]))
            return false;
    for (struct wire line; wire_take_key(&location, LOCATION_LINE, WIRE_BYTES);)
        if (!wire_body(&location, &line) || !decode_line(reader, line))
            return false;
    for (struct wire_field field; location.at < location.end;) {
        if (!wire_next(&location, &field))
            return false;
        if (field.number >= COUNT_OF(parts))
            continue;
        if (field.type != (field.number == LOCATION_LINE ? WIRE_BYTES : WIRE_VARINT) ||
            (field.number == LOCATION_LINE && !decode_line(reader, field.body)))
            return false;
        parts[field.number] = field.value;
    }
    vec_push(&reader->location_codes, code_of(reader, parts[LOCATION_ID]));
    profile_end_location(reader->profile,
                         (struct location){.address = parts[LOCATION_ADDRESS],
                                           .mapping = code_of(reader, parts[LOCATION_MAPPING_ID]),
                                           .is_folded = parts[LOCATION_IS_FOLDED] != 0});
    return true;
}

static bool decode_function(struct pprof_reader *reader, struct wire body)
{
    enum { ID, NAME, SYSTEM_NAME, FILE_NAME, START_LINE, PARTS };
    uint64_t parts[PARTS] = {0};
    if (!wire_integers(body, parts, PARTS))
        return false;
    vec_push(&reader->function_codes, code_of(reader, parts[ID]));
    vec_push(&reader->profile->functions,
             (struct function){string_index((int64_t)parts[NAME]), string_index((int64_t)parts[SYSTEM_NAME]),
                               string_index((int64_t)parts[FILE_NAME]),
                               line_number((int64_t)parts[START_LINE])});
    return true;
}

static bool decode_mapping(struct pprof_reader *reader, struct wire body)
{
    Pprof__Mapping *message = pprof__mapping__unpack(NULL, wire_size(body), body.at);
    if (!message)
        return false;
    vec_push(&reader->mapping_codes, code_of(reader, message->id));
    vec_push(&reader->profile->mappings,
             (struct mapping){message->memory_start, message->memory_limit, message->file_offset,
                              string_index(message->filename), string_index(message->build_id),
                              message->has_functions != 0, message->has_filenames != 0,
                              message->has_line_numbers != 0, message->has_inline_frames != 0});
    pprof__mapping__free_unpacked(message, NULL);
    return true;
}

static bool decode_value_type(struct wire body, uint32_t *type, uint32_t *unit)
{
    Pprof__ValueType *message = pprof__value_type__unpack(NULL, wire_size(body), body.at);
    if (!message)
        return false;
    *type = string_index(message->type);
    *unit = string_index(message->unit);
    pprof__value_type__free_unpacked(message, NULL);
    return true;
}

static void decode_string(struct pprof_reader *reader, struct wire body)
{
    struct profile *profile = reader->profile;
    if (!memchr(body.at, 0, wire_size(body))) {
        vec_push(&reader->strings, intern_add(&profile->strings, body.at, wire_size(body)));
        return;
    }
    /* A zero byte would end the name early, and make different names look the same. */
    struct buffer text = {0};
    for (; body.at < body.end; body.at++) {
        if (*body.at)
            buffer_add_bytes(&text, body.at, 1);
        else
            utf8_add(&text, utf8_visible(0));
    }
    vec_push(&reader->strings, profile_intern(profile, buffer_text(&text)));
    buffer_free(&text);
}

static bool decode_comments(struct profile *profile, struct wire indexes)
{
    for (uint64_t index; indexes.at < indexes.end;) {
        if (!wire_varint(&indexes, &index))
            return false;
        vec_push(&profile->comments, string_index((int64_t)index));
    }
    return true;
}

static bool decode_message(struct pprof_reader *reader, uint64_t number, struct wire body)
{
    struct profile *profile = reader->profile;
    switch (number) {
    case SAMPLE:
        return decode_sample(reader, body);
    case LOCATION:
        return decode_location(reader, body);
    case FUNCTION:
        return decode_function(reader, body);
    case MAPPING:
        return decode_mapping(reader, body);
    case STRING_TABLE:
        decode_string(reader, body);
        return true;
    case SAMPLE_TYPE:
        vec_push(&profile->metrics, (struct metric){0});
        return decode_value_type(body, &vec_last(&profile->metrics).type, &vec_last(&profile->metrics).unit);
    case PERIOD_TYPE:
        return decode_value_type(body, &profile->period_type, &profile->period_unit);
    case COMMENT:
        return decode_comments(profile, body);
    default:
        return false;
    }
}

static bool decode_number(struct pprof_reader *reader, uint64_t number, int64_t value)
{
    struct profile *profile = reader->profile;
    switch (number) {
    case DROP_FRAMES:
        profile->drop_frames = string_index(value);
        return true;
    case KEEP_FRAMES:
        profile->keep_frames = string_index(value);
        return true;
    case TIME_NANOS:
        reader->start_times += value != 0;
        profile->time_nanos = value;
        return true;
    case DURATION_NANOS:
        profile->duration_nanos = value;
        return true;
    case PERIOD:
        profile->period = value;
        return true;
    case COMMENT:
        vec_push(&profile->comments, string_index(value));
        return true;
    case DEFAULT_SAMPLE_TYPE:
        profile->default_type = string_index(value);
        return true;
    case DOC_URL:
        profile->doc_url = string_index(value);
        return true;
    default:
        return false;
    }
}

static bool decode_field(struct pprof_reader *reader, const struct wire_field *field)
{
    if (field->number > DOC_URL)
        return field->number != PPROF_RECORDING_FIELD || field->type != WIRE_BYTES ||
               pprof_recording_take(&reader->recording, field->body.at, wire_size(field->body),
                                    reader->profile);
    if (field->type == WIRE_VARINT)
        return decode_number(reader, field->number, (int64_t)field->value);
    return field->type == WIRE_BYTES && decode_message(reader, field->number, field->body);
}

bool pprof_decode_fields(struct pprof_reader *reader, struct wire *fields)
{
    struct wire rest = *fields;
    for (struct wire_field field; wire_next(&rest, &field) && wire_body_size(&field) <= PPROF_LONGEST_FIELD;
         fields->at = rest.at)
        if (!decode_field(reader, &field))
            return false;
    return true;
}
