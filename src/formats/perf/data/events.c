#include "events.h"

#include <inttypes.h>

#include "ptui/base/buffer.h"

enum { WORD = sizeof(uint64_t) };

static const char *const hardware_names[] = {
    "cycles",        "instructions", "cache-references",        "cache-misses",           "branches",
    "branch-misses", "bus-cycles",   "stalled-cycles-frontend", "stalled-cycles-backend", "ref-cycles",
};

static const char *const software_names[] = {
    "cpu-clock",        "task-clock",   "page-faults",  "context-switches",
    "cpu-migrations",   "minor-faults", "major-faults", "alignment-faults",
    "emulation-faults", "dummy",        "bpf-output",   "cgroup-switches",
};

/* On a hybrid processor, the upper half of a generic event's code is the unit (PMU) of one type of core. */
static uint32_t core_unit_of(const struct perf_event_attr *attr)
{
    return attr->type == PERF_TYPE_HARDWARE || attr->type == PERF_TYPE_HW_CACHE
               ? (uint32_t)(attr->config >> 32)
               : 0;
}

/* For a recording that ends before its names. */
static char *make_name(const struct perf_event_attr *attr)
{
    struct buffer name = {0};
    const uint64_t code = core_unit_of(attr) ? (uint32_t)attr->config : attr->config;
    if (attr->type == PERF_TYPE_HARDWARE && code < COUNT_OF(hardware_names))
        buffer_add(&name, hardware_names[code]);
    else if (attr->type == PERF_TYPE_SOFTWARE && attr->config < COUNT_OF(software_names))
        buffer_add(&name, software_names[attr->config]);
    else if (attr->type == PERF_TYPE_TRACEPOINT)
        buffer_format(&name, "tracepoint-%" PRIu64, (uint64_t)attr->config);
    else
        buffer_format(&name, "event-%" PRIu32 "-0x%" PRIx64, attr->type, code);
    if (attr->exclude_kernel != attr->exclude_user)
        buffer_add(&name, attr->exclude_kernel ? ":u" : ":k");
    return buffer_take(&name);
}

static size_t count_fields(const struct perf_event_attr *attr, uint64_t fields)
{
    return (size_t)__builtin_popcountll(attr->sample_type & fields);
}

/* Returns which word of a sample is its id, from 1; or 0. */
static size_t id_place(const struct perf_event_attr *attr)
{
    if (attr->sample_type & PERF_SAMPLE_IDENTIFIER)
        return 1;
    if (!(attr->sample_type & PERF_SAMPLE_ID))
        return 0;
    return 1 + count_fields(attr, PERF_SAMPLE_IP | PERF_SAMPLE_TID | PERF_SAMPLE_TIME | PERF_SAMPLE_ADDR);
}

/* The same for other records, counted from their end. */
static size_t id_place_from_end(const struct perf_event_attr *attr)
{
    if (!attr->sample_id_all || !id_place(attr))
        return 0;
    if (attr->sample_type & PERF_SAMPLE_IDENTIFIER)
        return 1;
    return 1 + count_fields(attr, PERF_SAMPLE_STREAM_ID | PERF_SAMPLE_CPU);
}

bool perf_events_add(struct perf_events *events, struct cursor attr, struct cursor ids, struct error *error)
{
    if (attr.left < PERF_ATTR_SIZE_VER0 || ids.overran)
        return error_set(error, "is a damaged perf recording: an event's description is cut short");
    struct perf_source event = {0};
    memcpy(&event.attr, attr.bytes, attr.left < sizeof event.attr ? attr.left : sizeof event.attr);
    if (events->list.count &&
        (!id_place(&event.attr) || id_place(&event.attr) != id_place(&events->list.items[0].attr)))
        return error_set(error, "is a perf recording whose samples do not say which event they belong to: "
                                "record one event at a time");
    if (ids.left / WORD > events->most_counters)
        events->most_counters = ids.left / WORD;
    while (ids.left >= WORD)
        idmap_set(&events->by_id, cursor_u64(&ids), (uint32_t)events->list.count);
    event.name = make_name(&event.attr);
    vec_push(&events->list, event);
    return true;
}

void perf_events_rename(struct perf_events *events, uint32_t event, const char *name)
{
    if (event >= events->list.count || !*name)
        return;
    free(events->list.items[event].name);
    events->list.items[event].name = memory_copy_text(name);
}

void perf_events_name_unit(struct perf_events *events, uint32_t unit, const char *name)
{
    idmap_set(&events->unit_name_of, unit, intern_add_text(&events->unit_names, name));
}

void perf_events_add_core_types(struct perf_events *events)
{
    uint32_t first = 0;
    bool is_hybrid = false;
    for (size_t i = 0; i < events->list.count; i++) {
        const uint32_t unit = core_unit_of(&events->list.items[i].attr);
        first = first ? first : unit;
        is_hybrid |= unit && unit != first;
    }
    struct buffer name = {0};
    for (uint32_t i = 0; is_hybrid && i < events->list.count; i++) {
        const struct perf_source *event = &events->list.items[i];
        const uint32_t unit = core_unit_of(&event->attr), unit_name = idmap_get(&events->unit_name_of, unit);
        if (!unit || strchr(event->name, '/'))
            continue;
        buffer_cut(&name, 0);
        if (unit_name == NONE)
            buffer_format(&name, "cpu_type%" PRIu32 "/%s/", unit, event->name);
        else
            buffer_format(&name, "%s/%s/", intern_text(&events->unit_names, unit_name), event->name);
        perf_events_rename(events, i, name.bytes);
    }
    buffer_free(&name);
}

static uint64_t word_at(const struct perf_record *record, size_t place)
{
    struct cursor body = record->body;
    if (!place || place * WORD > body.left)
        return 0;
    cursor_take(&body, record->type == PERF_RECORD_SAMPLE ? (place - 1) * WORD : body.left - place * WORD);
    return cursor_u64(&body);
}

uint32_t perf_event_of(const struct perf_events *events, const struct perf_record *record)
{
    if (events->list.count <= 1)
        return events->list.count ? 0 : NONE;
    const struct perf_event_attr *first = &events->list.items[0].attr;
    const uint64_t id =
        word_at(record, record->type == PERF_RECORD_SAMPLE ? id_place(first) : id_place_from_end(first));
    /* What perf makes up itself has no id. */
    return id ? idmap_get(&events->by_id, id) : 0;
}

uint64_t perf_time_of(const struct perf_events *events, const struct perf_record *record)
{
    const uint32_t event = perf_event_of(events, record);
    if (event == NONE)
        return 0;
    const struct perf_event_attr *attr = &events->list.items[event].attr;
    if (!attr->sample_id_all || !(attr->sample_type & PERF_SAMPLE_TIME))
        return 0;
    const uint64_t passed = record->type == PERF_RECORD_SAMPLE
                                ? PERF_SAMPLE_IP | PERF_SAMPLE_TID
                                : PERF_SAMPLE_ID | PERF_SAMPLE_STREAM_ID | PERF_SAMPLE_CPU;
    const uint64_t time = word_at(record, 1 + count_fields(attr, passed | PERF_SAMPLE_IDENTIFIER));
    return time == UINT64_MAX ? 0 : time;
}

struct perf_stamp perf_stamp_of(const struct perf_events *events, const struct perf_record *record)
{
    const uint64_t time = perf_time_of(events, record);
    const struct perf_event_attr *attr =
        time ? &events->list.items[perf_event_of(events, record)].attr : NULL;
    if (!attr || !(attr->sample_type & PERF_SAMPLE_TID))
        return (struct perf_stamp){NONE, NONE, time};
    const uint64_t later =
        PERF_SAMPLE_TIME | PERF_SAMPLE_ID | PERF_SAMPLE_STREAM_ID | PERF_SAMPLE_CPU | PERF_SAMPLE_IDENTIFIER;
    const uint64_t word = word_at(record, 1 + count_fields(attr, later));
    uint32_t ids[2];
    memcpy(ids, &word, sizeof ids);
    return (struct perf_stamp){ids[0], ids[1], time};
}

void perf_events_free(struct perf_events *events)
{
    for (size_t i = 0; i < events->list.count; i++)
        free(events->list.items[i].name);
    vec_free(&events->list);
    idmap_free(&events->by_id);
    idmap_free(&events->unit_name_of);
    intern_free(&events->unit_names);
}
