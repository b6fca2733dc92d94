/* The layouts are those of perf's Documentation/perf.data-file-format.txt. */
#include "header.h"

#include <sys/utsname.h>

#include "formats/perf/metrics.h"
#include "ptui/base/text.h"
#include "records.h"

enum { PIPE_HEADER_SIZE = 16, OLD_HEADER_SIZE = 72, HEADER_SIZE = 104, SECTION_SIZE = 16 };
enum { PIECE_SIZE = 16 * 1024, UPDATE_OF_NAME = 2, MISC_HAS_BUILD_ID_SIZE = 1 << 15 };

enum feature {
    FEATURE_BUILD_IDS = 2,
    FEATURE_HOST = 3,
    FEATURE_RELEASE = 4,
    FEATURE_ARCHITECTURE = 6,
    FEATURE_CPU_COUNT = 7,
    FEATURE_COMMAND = 11,
    FEATURE_EVENT_NAMES = 12,
    FEATURE_UNIT_NAMES = 16,
    FEATURE_HARDWARE_TRACE = 18,
    FEATURE_STAT = 19,
    FEATURE_DIRECTORY = 24,
    FEATURE_CLOCK = 29,
};

struct section {
    uint64_t offset, size;
};

static struct section take_section(struct cursor *fields)
{
    const uint64_t offset = cursor_u64(fields);
    return (struct section){offset, cursor_u64(fields)};
}

/* Copies a part of the file into `room` without moving the stream. A pipe holds all that comes before it. */
static struct cursor fetch(struct stream *stream, struct section section, struct buffer *room)
{
    buffer_cut(room, 0);
    if (section.offset > SIZE_MAX / 4 || section.size > SIZE_MAX / 4)
        return (struct cursor){.overran = true};
    if (stream->source.read_at) {
        uint8_t piece[PIECE_SIZE];
        for (size_t got = 1; got && room->length < section.size;) {
            const uint64_t left = section.size - room->length;
            got = stream->source.read_at(stream->source.state, piece,
                                         left < sizeof piece ? (size_t)left : sizeof piece,
                                         section.offset + room->length);
            buffer_add_bytes(room, piece, got);
        }
    } else if (section.offset >= stream->position) {
        const size_t ahead = (size_t)(section.offset - stream->position), size = (size_t)section.size;
        if (stream_fill(stream, ahead + size) >= ahead + size)
            buffer_add_bytes(room, stream_bytes(stream) + ahead, size);
    }
    return (struct cursor){(const uint8_t *)buffer_text(room), room->length,
                           .overran = room->length < section.size};
}

static bool check_feature(uint64_t feature, struct error *error)
{
    switch (feature) {
    case FEATURE_HARDWARE_TRACE:
        return error_set(error,
                         "is a perf recording of a hardware trace (AUX data, such as Intel PT or Arm SPE), "
                         "which ptui cannot decode: turn it into samples with perf inject --itrace --strip");
    case FEATURE_STAT:
        return error_set(error, "holds the counts of perf stat, not samples: read it with perf stat report, "
                                "or record with perf record -g");
    case FEATURE_DIRECTORY:
        return error_set(error,
                         "is part of a directory recording (perf record --threads), which ptui cannot read: "
                         "record without --threads, or pipe perf script into ptui -");
    default:
        return true;
    }
}

struct perf_build_id perf_build_id_of(const uint8_t *bytes, size_t size)
{
    static const char digits[] = "0123456789abcdef";
    struct perf_build_id id = {{0}};
    for (size_t i = 0; i < size; i++) {
        id.hex[2 * i] = digits[bytes[i] >> 4];
        id.hex[2 * i + 1] = digits[bytes[i] & 0xf];
    }
    return id;
}

/* Before Linux 5.11, perf filled shorter ids up with zeros. */
static size_t unpadded_size(const uint8_t *id)
{
    static const uint8_t zeros[4] = {0};
    size_t size = PERF_BUILD_ID_SIZE;
    while (size && memcmp(id + size - sizeof zeros, zeros, sizeof zeros) == 0)
        size -= sizeof zeros;
    return size;
}

static void take_build_id(struct perf_header *header, struct perf_record record)
{
    cursor_u32(&record.body);
    const uint8_t *id = cursor_take(&record.body, PERF_BUILD_ID_SIZE + 4).bytes;
    const char *file = cursor_text(&record.body);
    const unsigned mode = record.misc & PERF_RECORD_MISC_CPUMODE_MASK;
    if (record.body.overran || mode == PERF_RECORD_MISC_GUEST_USER)
        return;
    const size_t size = record.misc & MISC_HAS_BUILD_ID_SIZE ? id[PERF_BUILD_ID_SIZE] : unpadded_size(id);
    if (size > PERF_BUILD_ID_SIZE)
        return;
    /* The kernel is listed under the path of its vmlinux, if perf found one. */
    if (mode == PERF_RECORD_MISC_KERNEL && strstr(file, "vmlinu") && !strstr(file, ".ko"))
        file = PERF_KERNEL_FILE;
    if (intern_add_text(&header->files, file) == header->build_ids.count)
        vec_push(&header->build_ids, perf_build_id_of(id, size));
}

const char *perf_header_build_id(const struct perf_header *header, const char *file)
{
    const uint32_t found =
        intern_find_text(&header->files, text_starts(file, PERF_KERNEL_FILE) ? PERF_KERNEL_FILE : file);
    return found == NONE ? "" : header->build_ids.items[found].hex;
}

static void take_build_ids(struct perf_header *header, struct cursor fields)
{
    while (fields.left) {
        struct perf_event_header head = {0};
        cursor_copy(&fields, &head, sizeof head);
        if (head.size < sizeof head)
            return;
        take_build_id(header, (struct perf_record){head.type, head.misc,
                                                   cursor_take(&fields, head.size - sizeof head)});
    }
}

static const char *take_string(struct cursor *fields)
{
    const uint32_t size = cursor_u32(fields);
    struct cursor string = cursor_take(fields, size);
    return cursor_text(&string);
}

static void take_event_names(struct perf_events *events, struct cursor fields)
{
    const uint32_t count = cursor_u32(&fields), attr_size = cursor_u32(&fields);
    for (uint32_t i = 0; i < count && !fields.overran; i++) {
        cursor_take(&fields, attr_size);
        const uint32_t id_count = cursor_u32(&fields);
        const char *name = take_string(&fields);
        struct cursor ids = cursor_take_items(&fields, id_count, sizeof(uint64_t));
        perf_events_rename(events, id_count ? idmap_get(&events->by_id, cursor_u64(&ids)) : i, name);
    }
}

static void take_feature(struct perf_header *header, uint64_t feature, struct cursor fields)
{
    switch (feature) {
    case FEATURE_BUILD_IDS:
        take_build_ids(header, fields);
        break;
    case FEATURE_HOST:
    case FEATURE_RELEASE: {
        struct utsname own;
        header->is_from_elsewhere |=
            uname(&own) != 0 ||
            strcmp(take_string(&fields), feature == FEATURE_HOST ? own.nodename : own.release) != 0;
        break;
    }
    case FEATURE_ARCHITECTURE:
        buffer_cut(&header->architecture, 0);
        buffer_add(&header->architecture, take_string(&fields));
        break;
    case FEATURE_CPU_COUNT:
        cursor_u32(&fields);
        header->online_cpus = cursor_u32(&fields);
        break;
    case FEATURE_COMMAND:
        buffer_cut(&header->command, 0);
        for (uint32_t left = cursor_u32(&fields); left && fields.left; left--)
            buffer_join(&header->command, " ", take_string(&fields));
        break;
    case FEATURE_EVENT_NAMES:
        take_event_names(&header->events, fields);
        break;
    case FEATURE_UNIT_NAMES:
        for (uint32_t left = cursor_u32(&fields); left && fields.left; left--) {
            const uint32_t unit = cursor_u32(&fields);
            perf_events_name_unit(&header->events, unit, take_string(&fields));
        }
        break;
    case FEATURE_CLOCK:
        cursor_take_items(&fields, 2, sizeof(uint32_t));
        header->wall_time = cursor_u64(&fields);
        header->clock_time = cursor_u64(&fields);
        break;
    default:
        break;
    }
}

void perf_header_read_features(struct perf_header *header, struct stream *stream)
{
    struct buffer room = {0};
    for (uint64_t entry = header->data_end; header->features_left; entry += SECTION_SIZE) {
        const unsigned feature = (unsigned)__builtin_ctzll(header->features_left);
        header->features_left &= header->features_left - 1;
        struct cursor place = fetch(stream, (struct section){entry, SECTION_SIZE}, &room);
        const struct cursor fields = fetch(stream, take_section(&place), &room);
        header->lacks_features |= place.overran || fields.overran;
        if (!place.overran && !fields.overran)
            take_feature(header, feature, fields);
    }
    buffer_free(&room);
}

/* An attribute's own size counts, not the room that it is given. The first of all left it at 0. */
static struct cursor take_attr(struct cursor *fields)
{
    struct cursor head = *fields;
    cursor_u32(&head);
    const uint32_t size = cursor_u32(&head);
    return cursor_take(fields, size ? size : PERF_ATTR_SIZE_VER0);
}

bool perf_header_take(struct perf_header *header, struct perf_record record, struct error *error)
{
    struct cursor *body = &record.body;
    switch (record.type) {
    case RECORD_ATTR: {
        const struct cursor attr = take_attr(body);
        return perf_events_add(&header->events, attr, *body, error);
    }
    case RECORD_BUILD_ID:
        take_build_id(header, record);
        return true;
    case RECORD_EVENT_UPDATE:
        if (cursor_u64(body) == UPDATE_OF_NAME) {
            const uint32_t event = idmap_get(&header->events.by_id, cursor_u64(body));
            perf_events_rename(&header->events, event, cursor_text(body));
        }
        return true;
    case RECORD_FEATURE: {
        const uint64_t feature = cursor_u64(body);
        take_feature(header, feature, *body);
        return true;
    }
    case RECORD_AUXTRACE_INFO:
    case RECORD_AUXTRACE:
        return check_feature(FEATURE_HARDWARE_TRACE, error);
    case RECORD_STAT_CONFIG:
    case RECORD_STAT:
        return check_feature(FEATURE_STAT, error);
    default:
        return true;
    }
}

static bool refuse_header(struct error *error)
{
    return error_set(error,
                     "is a perf recording whose header is damaged or cut short: copy or record it again");
}

static bool read_events(struct perf_events *events, struct stream *stream, struct section section,
                        uint64_t entry_size, struct error *error)
{
    struct buffer table = {0}, room = {0};
    struct cursor entries = fetch(stream, section, &table);
    bool ok = (!entries.overran && entries.left && entry_size >= PERF_ATTR_SIZE_VER0 + SECTION_SIZE) ||
              refuse_header(error);
    for (uint64_t ids_end = 0; ok && entries.left;) {
        struct cursor entry = cursor_take(&entries, entry_size - SECTION_SIZE);
        const struct section ids = take_section(&entries);
        /* Lists that overlap could make the work grow faster than the file. */
        if (entries.overran || (ids.size && ids.offset < ids_end))
            ok = refuse_header(error);
        else
            ok = perf_events_add(events, take_attr(&entry), fetch(stream, ids, &room), error);
        ids_end = ids.size ? ids.offset + ids.size : ids_end;
    }
    buffer_free(&table);
    buffer_free(&room);
    return ok;
}

bool perf_header_read(struct perf_header *header, struct stream *stream, struct error *error)
{
    const size_t available = stream_fill(stream, HEADER_SIZE);
    struct cursor fields = {stream_bytes(stream), available};
    const uint64_t magic = cursor_u64(&fields), size = cursor_u64(&fields);
    if (memcmp(&magic, "PERFFILE", sizeof magic) == 0)
        return error_set(error,
                         "is in perf's first format, from before Linux 3.4: pipe perf script into ptui -");
    if (magic != UINT64_C(0x32454c4946524550))
        return error_set(
            error,
            "is a perf recording from a machine of the other byte order: pipe perf script into ptui -");
    header->data_end = UINT64_MAX;
    header->is_pipe_form = size == PIPE_HEADER_SIZE;
    if (header->is_pipe_form)
        return stream_discard(stream, size);

    const uint64_t entry_size = cursor_u64(&fields);
    const struct section attrs = take_section(&fields), data = take_section(&fields);
    take_section(&fields);
    const uint64_t features = cursor_u64_if(&fields, size >= HEADER_SIZE);
    if (fields.overran || size < OLD_HEADER_SIZE || data.offset < size || data.offset > INT64_MAX ||
        data.size > INT64_MAX)
        return refuse_header(error);
    for (unsigned feature = 0; feature < 64; feature++)
        if (features >> feature & 1 && !check_feature(feature, error))
            return false;
    if (!read_events(&header->events, stream, attrs, entry_size, error))
        return false;
    /* perf fills in the size, and writes the features, as it exits. */
    if (data.size) {
        header->data_end = data.offset + data.size;
        header->features_left = features;
    }
    if (stream->source.read_at)
        perf_header_read_features(header, stream);
    return stream_discard(stream, data.offset) || refuse_header(error);
}

void perf_header_free(struct perf_header *header)
{
    perf_events_free(&header->events);
    intern_free(&header->files);
    vec_free(&header->build_ids);
    buffer_free(&header->command);
    buffer_free(&header->architecture);
}
