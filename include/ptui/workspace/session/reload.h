/* Reloading and live mode: when the sources are read, and how a capture takes the place of the last. */
#ifndef PTUI_WORKSPACE_SESSION_RELOAD_H
#define PTUI_WORKSPACE_SESSION_RELOAD_H

#include "ptui/workspace/session/state.h"

enum reload_outcome {
    RELOAD_STARTED,
    RELOAD_UNDER_WAY,  /* a capture is being fetched already, and will serve */
    RELOAD_IMPOSSIBLE, /* see sources_unrepeatable */
};

/* Reads the sources again, even during a pause. The query and its undoing carry over. */
enum reload_outcome session_reload(struct session *session);

/* In live mode, stops or resumes the readings. A capture that arrives during a pause waits for its end. */
void session_pause(struct session *session, bool paused);

/* In live mode, asks for another view of the captures. */
void session_set_view(struct session *session, enum live_view view);

/* Makes the capture that is shown the base of those to come, in place of any other. If it is that already,
 * goes back to the base that the options name, or to none. Returns whether it is now the base. */
bool session_toggle_base(struct session *session);

/* Takes in a reading that has ended and starts what is next. Returns whether there is a new result. */
bool session_advance(struct session *session);

/* In live mode, starts the work for the trend of the query's result, unless that is done or under way. */
void session_refresh_trend(struct session *session);

/* Tells the time, in milliseconds of a steady clock. In live mode this starts a reading when one is due. */
void session_tick(struct session *session, int64_t now);

/* Returns the milliseconds until a reading is due or an age has grown by a second; -1 for never. */
int session_next_tick(const struct session *session);

/* Whether the sources are being read again, or a service is being asked for a switch. */
bool session_is_reading(const struct session *session);

/* Readable when such a reading has ended; negative before the first. */
int session_reading_descriptor(const struct session *session);

#endif
