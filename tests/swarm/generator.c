#include "tests/swarm/generator.h"

#include <string.h>

#include "faults/fault.h"
#include "tests/swarm/dice.h"

enum { TOPICS_MAX = 3, PARTITIONS_MAX = 4, BROKERS_MAX = 6 };

/* One seed in this many makes a large cluster. */
enum { LARGE_EACH = 200, LARGE_TOPICS_MAX = 16, LARGE_PARTITIONS_MAX = 120 };

/* Of this many seeds, one has a consumer group, and another has a group and transactions. */
enum { CONSUMERS_EACH = 8 };

/* Enough to fill a batch, now and then. */
enum { WIDE_PARTITIONS_MAX = 200 };

enum { ADDED_ID = 50 };

typedef struct {
    fl_dice dice;
    int variety; /* the chance, in percent, that a setting leaves its default */
    int brokers, racks, zones, controllers, log_dirs;
    int topics, partitions[LARGE_TOPICS_MAX];
    bool zookeeper, may_tier, combined;
    const char *version;
    bool large, aged, imported, heals, transactions;
    int window, grain; /* faults start within the one, at multiples of the other; in milliseconds */
    double traffic;    /* bytes a second, of all topics */
} swarm;

/* A key with a whole number from a range, or with one of some words. */
typedef struct {
    const char *key;
    int low, high;
    const char *unit;
    const char *const *words;
} setting;

#define RANGE(key, low, high, unit) \
    { key, low, high, unit, NULL }
#define WORDS(key, ...)                          \
    {                                            \
        key, 0, 0, NULL, (const char *const[]) { \
            __VA_ARGS__, NULL                    \
        }                                        \
    }

static const setting machine_settings[] = {
    WORDS("writeback", "0s", "2s", "10s", "30s", "30s", "5m"),
    WORDS("startup", "0s", "200ms", "1s", "{uniform: [3s, 5s]}", "40s"),
    RANGE("recovery", 1, 1000, "MB/s"),
    RANGE("latency", 1, 100000, "us"),
    RANGE("rack_latency", 1, 300, "ms"),
    RANGE("zone_latency", 1, 300, "ms"),
    WORDS("commit_delay", "0s", "1ms", "500ms", "3s"),
    RANGE("change_per_partition", 1, 200000, "us"),
    RANGE("fetch_per_partition", 1, 50000, "us"),
    RANGE("load_per_partition", 1, 3000, "ms"),
    RANGE("failover_per_partition", 1, 1000, "ms"),
    WORDS("daily", "{swing: 50%, peak: 0h}", "{swing: 90%, peak: 6h}", "{swing: 90%, peak: 12h}"),
    WORDS("placement", "rack_blind"),
    WORDS("startup_deadline", "3s, restart_loop_delay: 1m", "20s, restart_loop_delay: 5m", "2m"),
};

static const setting broker_settings[] = {
    RANGE("broker.heartbeat.interval.ms", 100, 2900, ""),
    RANGE("broker.session.timeout.ms", 3000, 60000, ""),
    RANGE("initial.broker.registration.timeout.ms", 3000, 100000, ""),
    RANGE("controller.quorum.fetch.timeout.ms", 200, 20000, ""),
    RANGE("controller.quorum.election.timeout.ms", 100, 10000, ""),
    RANGE("zookeeper.session.timeout.ms", 2000, 60000, ""),
    WORDS("controlled.shutdown.enable", "false"),
    WORDS("eligible.leader.replicas.version", "0", "1"),
    RANGE("unclean.leader.election.interval.ms", 1000, 100000, ""),
    WORDS("auto.leader.rebalance.enable", "false"),
    RANGE("leader.imbalance.check.interval.seconds", 1, 100, ""),
    WORDS("leader.imbalance.per.broker.percentage", "0", "50"),
    RANGE("replica.lag.time.max.ms", 2000, 200000, ""),
    RANGE("num.replica.fetchers", 1, 4, ""),
    RANGE("log.flush.scheduler.interval.ms", 100, 10000, ""),
    RANGE("log.dir.failure.timeout.ms", 1000, 60000, ""),
    WORDS("operator.unclean.election.delay", "0s", "10s", "10s", "3m", "{exponential: 30s}"),
    WORDS("unclean.recovery.strategy", "balanced", "aggressive", "none, unclean.election.max.lost.records: 100",
          "none, unclean.election.max.lost.ms: 10000"),
};

/* Those that a `set` action may change too. Any request timeout here is within any delivery timeout. */
static const setting topic_settings[] = {
    WORDS("min.insync.replicas", "1", "2", "2", "3"),
    WORDS("unclean.leader.election.enable", "true", "true", "false"),
    WORDS("acks", "all", "all", "1", "1", "0"),
    WORDS("enable.idempotence", "false"),
    WORDS("request.timeout.ms", "1000, delivery.timeout.ms: 2000", "5000, delivery.timeout.ms: 20000",
          "30000, delivery.timeout.ms: 30000"),
    RANGE("max.block.ms", 1, 60000, ""),
    RANGE("metadata.max.age.ms", 1000, 300000, ""),
    RANGE("buffer.memory", 10000, 10000000, ""),
    RANGE("retention.ms", 2000, 200000, ", segment.ms: 1000"),
    RANGE("retention.bytes", 100000, 10000000, ", segment.bytes: 1048576"),
    WORDS("cleanup.policy", "compact", "\"compact,delete\"", "delete"),
    RANGE("flush.messages", 1, 1000, ""),
    RANGE("flush.ms", 1, 10000, ""),
};

static const setting traffic_settings[] = {
    WORDS("keyed", "false"), WORDS("trimmed", "true"),      WORDS("skew", "1", "3"),
    WORDS("idle", "50%"),    RANGE("producers", 2, 20, ""), WORDS("client", "librdkafka"),
};

/* Without these a transaction would seldom hang, and a coordinator would load in no time. */
static const setting transaction_settings[] = {
    WORDS("client_redeploy", "1ms", "1s", "1m"),
    WORDS("client_repair", "0s", "20s", "5m"),
    RANGE("coordinator_load", 1, 1000, "MB/s"),
};

/* Kafka refuses a transactional producer that changes either. */
static bool is_allowed(const swarm *plan, const setting *which) {
    return !plan->transactions || (strcmp(which->key, "acks") != 0 && strcmp(which->key, "enable.idempotence") != 0);
}

static void put_setting(fl_dice dice, const setting *which) {
    if (which->words) {
        fl_put(dice, "%s: %s", which->key, fl_roll_word(dice, which->words));
    } else {
        fl_put(dice, "%s: %d%s", which->key, fl_roll_scale(dice, which->low, which->high), which->unit);
    }
}

/* As lines of a flow mapping. The first `favoured` are set in half of all cases. */
static void put_some(const swarm *plan, const setting *settings, size_t count, size_t favoured, int indent) {
    for (size_t i = 0; i < count; i++) {
        if (fl_chance(plan->dice, i < favoured ? 50 : plan->variety) && is_allowed(plan, &settings[i])) {
            fl_put(plan->dice, "%*s", indent, "");
            put_setting(plan->dice, &settings[i]);
            fl_put(plan->dice, ",\n");
        }
    }
}

/* Any ISR and a leader from it, or none and perhaps an eligible leader. */
static void put_state(const swarm *plan, int partition, fl_broker_list replicas) {
    fl_dice dice = plan->dice;
    fl_broker_list isr = {0};
    fl_broker_list elr = {0};
    for (int i = 0; i < replicas.count; i++) {
        if (fl_chance(dice, 70)) {
            isr.ids[isr.count++] = replicas.ids[i];
        } else if (!elr.count && fl_chance(dice, 50)) {
            elr.ids[elr.count++] = replicas.ids[i];
        }
    }
    fl_put(dice, "      %d: {isr: ", partition);
    fl_put_brokers(dice, isr);
    if (isr.count) {
        fl_put(dice, ", leader: %d},\n", isr.ids[fl_roll(dice, 0, isr.count - 1)]);
    } else {
        fl_put(dice, ", leader: none, elr: ");
        fl_put_brokers(dice, elr);
        fl_put(dice, "},\n");
    }
}

static int roll_replica_count(const swarm *plan) {
    int count = fl_chance(plan->dice, 50) ? 3 : fl_roll(plan->dice, 1, 5);
    return MIN(count, plan->brokers);
}

static void put_imported_layout(const swarm *plan, int partitions) {
    fl_dice dice = plan->dice;
    fl_broker_list replicas[LARGE_PARTITIONS_MAX];
    int count = roll_replica_count(plan);
    fl_put(dice, ", assignment: [");
    for (int i = 0; i < partitions; i++) {
        replicas[i] = fl_roll_brokers(dice, plan->brokers, count);
        fl_put(dice, "%s", i ? ", " : "");
        fl_put_brokers(dice, replicas[i]);
    }
    fl_put(dice, "],\n    sizes: [");
    for (int i = 0; i < partitions; i++) {
        fl_put(dice, "%s%d", i ? ", " : "", fl_roll_scale(dice, 1, 1000000));
    }
    fl_put(dice, "],\n    state: {\n");
    for (int i = 0; i < partitions; i++) {
        put_state(plan, i, replicas[i]);
    }
    fl_put(dice, "    },\n");
}

static void put_topic(swarm *plan, int index) {
    fl_dice dice = plan->dice;
    bool wide = !plan->imported && fl_chance(dice, 6);
    int partitions = wide ? fl_roll_scale(dice, PARTITIONS_MAX, WIDE_PARTITIONS_MAX) : fl_roll(dice, 1, PARTITIONS_MAX);
    partitions = plan->large ? fl_roll(dice, 1, LARGE_PARTITIONS_MAX) : partitions;
    plan->partitions[index] = partitions;
    double rate = fl_chance(dice, 15) ? fl_roll_scale(dice, 1, 100) / 100.0 : fl_roll_scale(dice, 1, 5000);
    int size = fl_roll_scale(dice, 100, 2000);
    plan->traffic += rate * size;
    fl_put(dice, "  - {name: t%d, rate: %g/s, record.size: %dB", index, rate, size);
    if (plan->imported) {
        put_imported_layout(plan, partitions);
    } else {
        fl_put(dice, ", partitions: %d, replication.factor: %d,\n", partitions, roll_replica_count(plan));
    }
    put_some(plan, traffic_settings, G_N_ELEMENTS(traffic_settings), 0, 4);
    fl_put(dice, "    config: {\n");
    put_some(plan, topic_settings, G_N_ELEMENTS(topic_settings), 3, 6);
    if (plan->transactions && (index == 0 || fl_chance(dice, 50))) {
        fl_put(dice, "      transactional.id: p%d,\n", index);
    }
    if (plan->may_tier && fl_chance(dice, plan->variety)) {
        fl_put(dice, "      remote.storage.enable: true, %s,\n",
               FL_ONE_OF(dice, "local.retention.ms: 1000", "local.retention.bytes: 100000", "local.retention.ms: -2"));
    }
    fl_put(dice, "    }}\n");
}

/* Enough for one link to carry every copy of all the traffic at its peak, and often little more. */
static void put_bandwidth(const swarm *plan, const char *key, int copies) {
    double spare = fl_roll_scale(plan->dice, 10, 100) / 10.0;
    fl_put(plan->dice, "%s: %.0fB/s", key, 2 * copies * spare * MAX(plan->traffic, 2000));
}

static void put_cluster(swarm *plan) {
    fl_dice dice = plan->dice;
    fl_put(dice, "cluster: {brokers: %d, racks: %d, zones: %d, mode: %s, version: \"%s\",\n", plan->brokers,
           plan->racks, plan->zones, plan->zookeeper ? "zookeeper" : "kraft", plan->version);
    plan->combined = plan->controllers <= plan->brokers && fl_chance(dice, 40);
    fl_put(dice, "  controllers: {count: %d, combined: %s},\n", plan->controllers, plan->combined ? "true" : "false");
    fl_put(dice, "  log_dirs: %d,\n", plan->log_dirs);
    if (plan->imported && fl_chance(dice, 50)) {
        fl_put(dice, "  down: [%d],\n", fl_roll(dice, 1, plan->brokers));
    }
    const char *const links[] = {"  bandwidth", "  rack_bandwidth", "  zone_bandwidth"};
    for (size_t i = 0; i < G_N_ELEMENTS(links); i++) {
        if (i == 0 || fl_chance(dice, plan->variety)) {
            put_bandwidth(plan, links[i], plan->brokers);
            fl_put(dice, ",\n");
        }
    }
    if (!plan->aged && !plan->heals && fl_chance(dice, 50)) {
        double given = plan->imported ? 1e6 * plan->topics * LARGE_PARTITIONS_MAX / (plan->large ? 1 : 30) : 0;
        fl_put(dice, "  disk: %.0fB,",
               (given + plan->traffic * fl_roll_scale(dice, plan->window / 20, 2 * plan->window) / 1000) *
                       plan->log_dirs +
                   1);
        fl_put(dice, " disk_full_delay: %s,\n", FL_ONE_OF(dice, "0s", "30s", "10m"));
    }
    put_some(plan, machine_settings, G_N_ELEMENTS(machine_settings), 1, 2);
    if (plan->transactions) {
        put_some(plan, transaction_settings, G_N_ELEMENTS(transaction_settings), 3, 2);
    }
    fl_put(dice, "  }\nconfig: {\n");
    put_some(plan, broker_settings, G_N_ELEMENTS(broker_settings), 0, 2);
    fl_put(dice, "  }\n");
}

static void put_partition(const swarm *plan) {
    int topic = fl_roll(plan->dice, 0, plan->topics - 1);
    fl_put(plan->dice, "t%d/%d", topic, fl_roll(plan->dice, 0, plan->partitions[topic] - 1));
}

static void put_target(const swarm *plan, fl_fault_kind kind) {
    fl_dice dice = plan->dice;
    bool brokers_only = fl_fault_types[kind]->brokers_only;
    int way = fl_roll(dice, 1, brokers_only ? 16 : 20);
    if (way <= 9) {
        fl_put(dice, ", broker: %d", fl_roll(dice, 1, plan->brokers));
    } else if (way <= 12) {
        fl_put(dice, ", leader_of: ");
        put_partition(plan);
    } else if (way <= 14) {
        fl_put(dice, ", %s", FL_ONE_OF(dice, "rack: random", "rack: random", "zone: random", "broker: each"));
    } else if (way <= 16) {
        fl_put(dice, ", broker: random, count: %d", fl_roll(dice, 1, plan->brokers));
        fl_put(dice, "%s", FL_ONE_OF(dice, "", ", spread: 5s", ", stagger: {uniform: [0s, 20s]}"));
    } else {
        fl_put(dice, ", %s",
               FL_ONE_OF(dice, "controller: active", "controller: active", "controller: random", "controller: all",
                         "node: random", "node: all"));
    }
}

static int roll_time(const swarm *plan, int time) {
    return time / plan->grain * plan->grain;
}

static void put_outage(const swarm *plan, fl_fault_kind kind) {
    fl_dice dice = plan->dice;
    put_target(plan, kind);
    if (!plan->heals && fl_chance(dice, 10)) {
        fl_put(dice, ", for: forever");
    } else {
        int length = fl_chance(dice, 30) ? fl_roll_scale(dice, 1, 400000) : fl_roll(dice, 0, plan->window);
        fl_put(dice, ", for: %dms", roll_time(plan, length));
    }
    if (kind == FL_FAULT_ISOLATE) {
        fl_put(dice, ", from: [%s]",
               FL_ONE_OF(dice, "brokers", "controllers", "clients", "brokers, controllers", "brokers, clients",
                         "controllers, clients", "brokers, controllers, clients"));
    } else if (kind == FL_FAULT_DIR_FAILURE) {
        fl_put(dice, ", wiped: %s", FL_ONE_OF(dice, "true", "false"));
    } else if (kind == FL_FAULT_SLOW) {
        fl_put(dice, ", speed: %s", FL_ONE_OF(dice, "0", "10%", "50%", "95%"));
        fl_put(dice, ", leading: %s", FL_ONE_OF(dice, "true", "false"));
    } else if (kind <= FL_FAULT_DISK_LOSS && fl_chance(dice, 10)) {
        fl_put(dice, ", seen_back: true");
    } else if (kind <= FL_FAULT_DISK_LOSS && !plan->heals && fl_chance(dice, 20)) {
        fl_put(dice, ", never_back: %s", FL_ONE_OF(dice, "50%", "100%"));
    }
}

static void put_roll(const swarm *plan) {
    fl_dice dice = plan->dice;
    fl_broker_list order = fl_roll_brokers(dice, plan->brokers, fl_roll(dice, 1, plan->brokers));
    int way = fl_roll(dice, 1, 4);
    if (way <= 2) {
        fl_put(dice, ", broker: all, by: %s", way == 1 ? "broker" : "rack");
    } else if (way == 3) {
        fl_put(dice, ", broker: ");
        fl_put_brokers(dice, order);
    } else {
        for (int i = 0; i < order.count; i++) {
            fl_put(dice, "%s%d", i ? FL_ONE_OF(dice, ", ", "], [") : ", batches: [[", order.ids[i]);
        }
        fl_put(dice, "]]");
    }
    fl_put(dice, ", for: %s", FL_ONE_OF(dice, "0s", "1s", "20s"));
    fl_put(dice, ", %s",
           FL_ONE_OF(dice, "wait_for_isr: true", "delay: 3s, give_up: 1m", "wait_for_isr: false, delay: 5s",
                     "gate: min_isr", "gate: min_isr, give_up: 40s", "gate: min_isr, ignore_topics: [t0]",
                     "gate: min_isr, wait_for_isr: false"));
}

static void put_action(const swarm *plan, fl_fault_kind kind) {
    fl_dice dice = plan->dice;
    if (kind == FL_FAULT_ROLLING_RESTART) {
        put_roll(plan);
    } else if (kind == FL_FAULT_REASSIGN) {
        fl_put(dice, ", assignment: {");
        put_partition(plan);
        fl_put(dice, ": ");
        fl_put_brokers(dice, fl_roll_brokers(dice, plan->brokers, roll_replica_count(plan)));
        fl_put(dice, "}");
        if (fl_chance(dice, 50)) {
            put_bandwidth(plan, ", throttle", 5);
        }
    } else if (kind == FL_FAULT_ELECT) {
        fl_put(dice, ", type: %s", FL_ONE_OF(dice, "preferred", "unclean"));
    } else if (kind == FL_FAULT_SET) {
        int last = fl_chance(dice, 50) ? 2 : G_N_ELEMENTS(topic_settings) - 1;
        const setting *which = &topic_settings[fl_roll(dice, 0, last)];
        fl_put(dice, ", config: {");
        put_setting(dice, is_allowed(plan, which) ? which : topic_settings);
        fl_put(dice, "}");
    }
}

static void put_later_fault(const swarm *plan, const char *kind, int from) {
    fl_put(plan->dice, "  - {kind: %s, at: %dms", kind, from + roll_time(plan, fl_roll(plan->dice, 0, plan->window)));
}

/* Brokers that are replaced, added or removed, and cuts with a named other side. */
static void put_turnover(const swarm *plan) {
    fl_dice dice = plan->dice;
    for (int left = fl_roll(dice, 0, 4); left > 0; left--) {
        fl_fault_kind kind =
            fl_chance(dice, 60) ? FL_FAULT_DISK_LOSS : (fl_fault_kind)fl_roll(dice, 0, FL_FAULT_DISK_LOSS);
        put_later_fault(plan, fl_fault_types[kind]->name, 0);
        put_target(plan, kind);
        fl_put(dice, ", for: %dms", roll_time(plan, fl_roll_scale(dice, 1, plan->window)));
        if (kind != FL_FAULT_DISK_LOSS) {
            fl_put(dice, ", never_back: %s", FL_ONE_OF(dice, "50%, replace_after: 20s", "100%, replace_after: 0s"));
        }
        if (kind == FL_FAULT_DISK_LOSS || fl_chance(dice, 60)) {
            fl_put(dice, ", new_id: true, delay: %s", FL_ONE_OF(dice, "0s", "0s", "5s", "2m"));
            put_bandwidth(plan, ", throttle", 5);
        }
        fl_put(dice, "}\n");
    }
    if (fl_chance(dice, 50)) {
        put_later_fault(plan, "add_broker", 0);
        fl_put(dice, ", broker: %d", ADDED_ID);
        put_bandwidth(plan, ", throttle", 5);
        fl_put(dice, "}\n");
        /* After any reassignment that names it. */
        put_later_fault(plan, "remove_broker", plan->window);
        fl_put(dice, ", broker: %d}\n", plan->combined || plan->imported ? ADDED_ID : fl_roll(dice, 1, plan->brokers));
    }
    for (int left = plan->brokers > 1 ? fl_roll(dice, 0, 3) : 0; left > 0; left--) {
        fl_broker_list ends = fl_roll_brokers(dice, plan->brokers, 2);
        put_later_fault(plan, "isolate", 0);
        if (fl_chance(dice, 50)) {
            fl_put(dice, ", broker: %d, from: {broker: %d}", ends.ids[0], ends.ids[1]);
        } else {
            fl_put(dice, ", %s: random, from: {broker: [%d, %d], controller: 1}", plan->racks > 1 ? "rack" : "broker",
                   ends.ids[0], ends.ids[1]);
        }
        fl_put(dice, ", for: %dms}\n", roll_time(plan, fl_roll_scale(dice, 1, plan->window)));
    }
}

static void put_faults(const swarm *plan) {
    fl_dice dice = plan->dice;
    fl_fault_kind kinds[FL_FAULT_KIND_COUNT];
    int kind_count = fl_roll(dice, 1, 8);
    for (int i = 0; i < kind_count; i++) {
        kinds[i] = (fl_fault_kind)fl_roll(dice, 0, i ? FL_FAULT_CANCEL_REASSIGNMENT : FL_FAULT_ISOLATE);
    }
    fl_put(dice, "faults:\n");
    for (int i = 0, count = fl_roll(dice, 2, 14); i < count; i++) {
        fl_fault_kind kind = kinds[fl_roll(dice, 0, kind_count - 1)];
        fl_put(dice, "  - {name: f%d, kind: %s", i, fl_fault_types[kind]->name);
        if (!plan->heals && fl_chance(dice, 30)) {
            fl_put(dice, ", %s: %dms", FL_ONE_OF(dice, "mtbf", "every"), plan->window / 2);
        } else {
            fl_put(dice, ", at: %dms", roll_time(plan, fl_roll(dice, 0, plan->window)));
        }
        (fl_fault_types[kind]->has_length ? put_outage : put_action)(plan, kind);
        fl_put(dice, "}\n");
    }
}

/* One group reads every topic. Its coordinator's topic is given, so that it is small and easily lost. */
static void put_consumers(const swarm *plan) {
    fl_dice dice = plan->dice;
    fl_put(dice,
           "  - {name: __consumer_offsets, rate: 0.1/s, record.size: 100B, partitions: 1, replication.factor: %d}\n",
           roll_replica_count(plan));
    fl_put(dice, "consumers:\n  - {group: g, topics: [\"t*\"], members: %d", fl_roll(dice, 1, 3));
    if (plan->transactions) {
        fl_put(dice, ", config: {isolation.level: read_%s}", fl_chance(dice, 75) ? "committed" : "uncommitted");
    }
    fl_put(dice, ", client: %s}\n", FL_ONE_OF(dice, "java", "librdkafka"));
}

/* Likewise for the producers' coordinators. Each producer writes 30 records a second to its own. */
static void put_transaction_state(swarm *plan) {
    fl_dice dice = plan->dice;
    plan->traffic += 2 * 30 * 100;
    fl_put(dice, "  - {name: __transaction_state, rate: 1/s, record.size: 100B, partitions: %d", fl_roll(dice, 1, 2));
    fl_put(dice, ", replication.factor: %d, config: {\n", roll_replica_count(plan));
    put_some(plan, topic_settings, 2, 2, 6);
    fl_put(dice, "    }}\n");
}

char *fl_swarm_scenario(uint32_t seed) {
    fl_dice dice = fl_dice_new(seed);
    swarm plan = {.dice = dice, .variety = fl_roll(dice, 0, 40), .large = seed % LARGE_EACH == 0};
    plan.brokers = fl_chance(dice, 40) ? 3 : fl_roll(dice, 1, BROKERS_MAX);
    plan.brokers = plan.large ? fl_roll(dice, BROKERS_MAX + 1, FL_DICE_BROKERS_MAX) : plan.brokers;
    plan.racks = fl_roll(dice, 1, MIN(plan.brokers, BROKERS_MAX));
    plan.zones = fl_roll(dice, 1, plan.racks);
    plan.controllers = fl_chance(dice, 60) ? 3 : fl_roll(dice, 1, 5);
    plan.log_dirs = fl_roll(dice, 1, 3);
    plan.topics = plan.large ? fl_roll(dice, 1, LARGE_TOPICS_MAX) : fl_roll_scale(dice, 1, TOPICS_MAX);
    plan.imported = fl_chance(dice, 15);
    plan.transactions = seed % CONSUMERS_EACH == 2 && !plan.imported;
    plan.zookeeper = fl_chance(dice, 30);
    plan.version = plan.zookeeper
                       ? FL_ONE_OF(dice, "2.8", "3.6", "3.7", "3.9")
                       : FL_ONE_OF(dice, "3.0", "3.3", "3.6", "3.7", "3.8", "3.9", "4.0", "4.1", "4.4", "4.4", "4.4");
    plan.may_tier = !plan.zookeeper && strcmp(plan.version, "3.6") >= 0;
    plan.aged = fl_chance(dice, 30);
    plan.heals = fl_chance(dice, 80);
    plan.window = fl_roll_scale(dice, 10000, fl_chance(dice, 20) ? 36000000 : 400000);
    plan.grain = fl_chance(dice, 30) ? 5000 : 1;

    fl_put(dice, "seed: %u\nstart: {state: %s, logs: %s}\n", seed, plan.imported ? "imported" : "healthy",
           plan.aged ? "aged" : "empty");
    if (plan.heals) {
        fl_put(dice, "duration: 30d\n");
    } else {
        fl_put(dice, "duration: %dms\n", fl_roll(dice, plan.window / 2, 2 * plan.window));
    }
    fl_put(dice, "topics:\n");
    for (int topic = 0; topic < plan.topics; topic++) {
        put_topic(&plan, topic);
    }
    if (plan.transactions) {
        put_transaction_state(&plan);
    }
    if ((seed % CONSUMERS_EACH == 1 && !plan.imported) || plan.transactions) {
        put_consumers(&plan);
    }
    put_cluster(&plan);
    put_faults(&plan);
    if (seed >= FL_FIRST_TURNOVER_SEED && 2 * (plan.brokers + 1) <= FL_SLOTS_MAX) {
        put_turnover(&plan);
    }
    return fl_dice_finish(dice);
}
