#include "ptui/formats/perf/intake.h"

#include <sys/utsname.h>
#include <time.h>

#include "ptui/profile/recorded.h"
#include "records.h"
#include "replay.h"

struct perf_intake {
    struct builder builder;
    struct limits limits;
    struct perf_header header;
    struct perf_replay *replay;
};

static uint64_t nanos_by(clockid_t clock)
{
    struct timespec now = {0};
    clock_gettime(clock, &now);
    return (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec;
}

struct perf_intake *perf_intake_create(struct profile *profile, const struct read_options *options)
{
    struct perf_intake *intake = memory_zeroed(1, sizeof *intake);
    intake->builder.profile = profile;
    intake->limits = (struct limits){SIZE_OF_RECORDING, options->max_size, false, profile};
    intake->header = (struct perf_header){
        .is_live = true, .wall_time = nanos_by(CLOCK_REALTIME), .clock_time = nanos_by(CLOCK_MONOTONIC)};
    struct utsname host;
    if (uname(&host) == 0)
        buffer_add(&intake->header.architecture, host.machine);
    intake->replay = perf_replay_create(&intake->builder, &intake->header, options, &intake->limits);
    return intake;
}

bool perf_intake_add_event(struct perf_intake *intake, const struct perf_event_attr *attr,
                           const uint64_t *ids, size_t count, struct error *error)
{
    return perf_events_add(&intake->header.events, (struct cursor){(const uint8_t *)attr, sizeof *attr},
                           (struct cursor){(const uint8_t *)ids, count * sizeof *ids}, error);
}

bool perf_intake_take_round(struct perf_intake *intake, struct cursor records, struct error *error)
{
    for (struct perf_event_header head; records.left >= sizeof head;) {
        memcpy(&head, cursor_take(&records, sizeof head).bytes, sizeof head);
        const struct perf_record record = {head.type, head.misc,
                                           cursor_take(&records, head.size - sizeof head)};
        if (!perf_replay_take(intake->replay, record, error))
            return false;
    }
    return perf_replay_take(intake->replay, (struct perf_record){RECORD_FINISHED_ROUND}, error);
}

bool perf_intake_finish(struct perf_intake *intake, struct error *error)
{
    struct profile *profile = intake->builder.profile;
    if (!perf_replay_finish(intake->replay, error))
        return false;
    profile->marks_cuts = true;
    profile->truncation.remedy = RECORDED_CUT_REMEDY;
    return profile_finish(profile, error);
}

void perf_intake_free(struct perf_intake *intake)
{
    perf_replay_free(intake->replay);
    perf_header_free(&intake->header);
    builder_free(&intake->builder);
    free(intake);
}
