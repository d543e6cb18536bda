/* queues.h: holds up, and later releases, all the partitions that a connection carries. A dead follower can do so to
 * every partition of a wide topic, so they are counted together and not visited. One that is visited for a reason of
 * its own first catches up with its connection. */
#pragma once

#include "sim/state/visit.h"

/* Holds or releases the connections that are due. Handles FL_TIMER_CONNECTIONS. */
void fl_connections_review(fl_sim *sim);

/* Whether a connection may have been held since the partition's last visit. */
static inline bool fl_may_have_queued(const fl_visit *visit) {
    return visit->topic->held_connections || visit->topic->has_diverted;
}

/* Allows for the records that went elsewhere while the partition was held up. Returns its connection, if that has been
 * held since its last visit and still is. */
fl_connection *fl_hear_from_connection(const fl_visit *visit);

/* Stops it as of when that connection was held, and counts it on its own from then. Its topic's clocks are put back. */
void fl_stop_in_queue(const fl_visit *visit, fl_connection *connection);

/* Lists as visited all that are held up, so that their outages are counted as the trial ends. */
void fl_connections_finish(fl_sim *sim);
