#include "sim/broker/alter_channel.h"

#include "sim/state/connection.h"
#include "sim/state/links.h"

static const fl_time request_timeout = 30 * FL_SECOND; /* controller.socket.timeout.ms */
static const fl_time longest_idle = 10 * FL_MINUTE;    /* connections.max.idle.ms */

static bool is_unreachable(const fl_sim *sim, int32_t node, int32_t controller) {
    return sim->nodes[controller].power_cuts ||
           !(sim->cluster->mode == FL_ZOOKEEPER ? fl_brokers_linked : fl_reaches_voter)(sim, node, controller);
}

/* NodeToControllerRequestThread.handleResponse. With no connection open, the dial times out first; but a paused
 * controller's host takes the connection. */
FL_RARE static void send_to_former_controller(fl_sim *sim, int32_t node) {
    fl_broker *broker = &sim->nodes[node];
    bool connected = broker->altered_at > fl_max(broker->up_at, sim->controller_lost_at - longest_idle);
    bool dials = !connected && is_unreachable(sim, node, sim->former_controller);
    fl_time dial = FL_FIRST_DIAL / 100 * (80 + fl_jitter(sim, node, sim->now, 41));
    broker->alter_fails_at = sim->now + (dials ? dial : request_timeout);
    broker->alter_fails_at = fl_alter_channel_is_held(sim, node) ? broker->alter_fails_at : 0;
}

void fl_alter_channel_send(fl_sim *sim, int32_t node) {
    fl_broker *broker = &sim->nodes[node];
    if (fl_max(broker->altered_at, broker->up_at) < sim->controller_lost_at) {
        send_to_former_controller(sim, node);
    }
    broker->altered_at = sim->now;
}

bool fl_alter_channel_is_held(const fl_sim *sim, int32_t node) {
    int32_t former = sim->former_controller;
    return sim->now < sim->nodes[node].alter_fails_at && former != sim->controller &&
           (sim->nodes[former].pauses || is_unreachable(sim, node, former));
}

/* A host that returns sooner answers the next packet. */
fl_time fl_alter_channel_next_try(const fl_sim *sim, int32_t node) {
    return fl_tick_after(sim->nodes[node].alter_fails_at - request_timeout, FL_SECOND, sim->now);
}
