#include "sim/node/network.h"

#include "sim/clients/retries.h"
#include "sim/clients/routing.h"
#include "sim/node/membership.h"
#include "sim/node/process.h"
#include "sim/node/quorum.h"
#include "sim/node/walks.h"
#include "sim/state/health.h"
#include "sim/state/links.h"

/* Linux waits 200 ms and a smoothed round trip, which delayed acknowledgements can stretch to 40 ms. */
static const fl_time least_retransmission = 200 * FL_MILLISECOND;
static const uint32_t longest_round_trip = 40 * FL_MILLISECOND;

/* TCP_RTO_MAX, and what net.ipv4.tcp_retries2 comes to. */
static const fl_time longest_retransmission = 2 * FL_MINUTE, connection_timeout = 925 * FL_SECOND;
static const fl_time orphan_timeout = 100 * FL_SECOND; /* net.ipv4.tcp_orphan_retries */
static const fl_time replica_socket_timeout = 30 * FL_SECOND;

/* When a request that was sent into the silence at `since` is next sent again, or given up after `timeout`. */
static fl_time next_retransmission(const fl_sim *sim, int32_t node, fl_time since, fl_time timeout) {
    fl_time interval = least_retransmission + fl_jitter(sim, node, since, longest_round_trip);
    fl_time wait = interval;
    while (since + wait < sim->now && wait < timeout) {
        interval = fl_min(2 * interval, longest_retransmission);
        wait += interval;
    }
    return since + fl_min(wait, timeout);
}

/* Linux sends a SYN again after these many seconds, since 6.5. */
static const int syn_seconds[] = {1, 2, 3, 4, 5, 7, 11, 19, 35};

/* ClusterConnectionStates gives each dial up after socket.connection.setup.timeout.ms, doubled and jittered. */
static fl_time next_syn(const fl_sim *sim, int32_t node, fl_time dialled_at) {
    for (fl_time patience = FL_FIRST_DIAL;; patience = fl_min(2 * patience, FL_DIAL_MAX)) {
        fl_time given_up = dialled_at + patience / 100 * (80 + fl_jitter(sim, node, dialled_at, 41));
        for (size_t i = 0; given_up >= sim->now && i < sizeof syn_seconds / sizeof *syn_seconds; i++) {
            if (dialled_at + syn_seconds[i] * FL_SECOND >= sim->now) {
                return fl_min(dialled_at + syn_seconds[i] * FL_SECOND, given_up);
            }
        }
        dialled_at = given_up;
    }
}

fl_time fl_time_of_getting_through(const fl_sim *sim, int32_t node, fl_time sent_at, fl_time timeout) {
    return sent_at >= sim->now             ? sent_at
           : sent_at + timeout >= sim->now ? next_retransmission(sim, node, sent_at, timeout)
                                           : next_syn(sim, node, sent_at + timeout);
}

fl_time fl_time_of_orphan(const fl_sim *sim, int32_t node, fl_time sent_at) {
    fl_time resent_at = next_retransmission(sim, node, sent_at, orphan_timeout);
    return resent_at < sent_at + orphan_timeout ? resent_at : FL_NEVER;
}

void fl_await_retransmission(fl_sim *sim, int32_t node) {
    fl_time timeout = connection_timeout;
    for (int32_t topic = 0; topic < sim->cluster->topic_count; topic++) {
        timeout = fl_min(timeout, fl_from_ms(sim->topics[topic].config.request_timeout_ms));
    }
    fl_time since = sim->nodes[node].silent_since;
    if (since < sim->now) {
        sim->nodes[node].last_silence = (fl_silence){since, next_retransmission(sim, node, since, connection_timeout)};
    }
    if (sim->now < since + timeout) {
        sim->nodes[node].retransmitting = true;
        fl_schedule(sim, fl_timer_of_node(node, FL_TIMER_RETRANSMIT), next_retransmission(sim, node, since, timeout));
    } else if (sim->nodes[node].phase >= FL_SERVING && !sim->nodes[node].fenced) {
        /* It has kept its partitions, so their producers are dialling it. */
        sim->nodes[node].retransmitting = true;
        fl_schedule(sim, fl_timer_of_node(node, FL_TIMER_RETRANSMIT), next_syn(sim, node, since + timeout));
    }
}

/* A fetch that was under way across a cut waits likewise, once the cut has healed. */
static void await_fetch_retransmission(fl_sim *sim, int32_t node, fl_scope scope, fl_time since, const bool *named) {
    if (sim->now > since && sim->now < since + replica_socket_timeout && fl_is_broker(sim, node) &&
        !sim->nodes[node].absent) {
        sim->nodes[node].stuck = (fl_stuck_fetches){true, scope, since, named};
        fl_schedule(sim, fl_timer_of_node(node, FL_TIMER_FETCH_RETRANSMIT),
                    next_retransmission(sim, node, since, replica_socket_timeout));
    }
}

void fl_network_retransmit_fetches(fl_sim *sim, int32_t node) {
    sim->nodes[node].stuck.any = false;
    fl_node_changed(sim, node);
}

void fl_network_retransmit(fl_sim *sim, int32_t node) {
    const fl_broker *broker = &sim->nodes[node];
    if (!broker->power_cuts && (broker->phase <= FL_STARTING || broker->up_at > broker->silent_since)) {
        fl_producers_disconnect(sim, node); /* The host knows nothing of the connection, and resets it. */
        fl_refresh_noted(sim);
    }
    sim->nodes[node].retransmitting = false;
    fl_node_changed(sim, node);
}

void fl_network_cut(fl_sim *sim, fl_scope scope, int32_t member, unsigned from, int change) {
    fl_cuts *cuts = &sim->cuts[scope][member];
    bool was_parted = cuts->from & FL_FROM_BROKERS;
    cuts->parted_at = was_parted ? cuts->parted_at : sim->now;
    cuts->from = 0;
    for (int role = 0; role < FL_FROM_KINDS; role++) {
        cuts->faults[role] += from >> role & 1 ? change : 0;
        cuts->from |= (unsigned)(cuts->faults[role] > 0) << role;
    }
    sim->cut_count += change;
    /* Both ends of a link must know of it before any partition is visited. */
    for (int32_t node = 0; node < sim->cluster->node_count; node++) {
        if (fl_node_within(sim->cluster, node, scope) == member) {
            if (from & FL_FROM_CLIENTS && !(fl_cut_from(sim, node) & FL_FROM_CLIENTS) &&
                sim->nodes[node].phase >= FL_SERVING) {
                fl_await_retransmission(sim, node);
            }
            if (was_parted && !(cuts->from & FL_FROM_BROKERS)) {
                await_fetch_retransmission(sim, node, scope, cuts->parted_at, NULL);
            }
            fl_update_health(sim, node);
        }
    }
    fl_quorum_review(sim);
    fl_review_all_brokers(sim);
    for (int32_t node = 0; node < sim->cluster->node_count; node++) {
        if (fl_node_within(sim->cluster, node, scope) == member) {
            fl_refresh_broker(sim, node);
        }
    }
}

void fl_network_part(fl_sim *sim, fl_scope scope, int32_t member, const bool *named) {
    *FL_PUSH(sim->partings) = (fl_parting){scope, member, named, sim->now};
    fl_network_cut(sim, scope, member, FL_FROM_NAMED, 1);
}

void fl_network_rejoin(fl_sim *sim, fl_scope scope, int32_t member, const bool *named) {
    fl_parting *parting = sim->partings.items;
    while (parting->scope != scope || parting->member != member || parting->named != named) {
        parting++;
    }
    for (int32_t node = 0; node < sim->cluster->broker_count; node++) {
        if (fl_node_within(sim->cluster, node, scope) == member) {
            await_fetch_retransmission(sim, node, scope, parting->since, named);
        }
    }
    *parting = sim->partings.items[--sim->partings.count];
    fl_network_cut(sim, scope, member, FL_FROM_NAMED, -1);
}
