/* config.h: the settings that the model reads. A Kafka setting keeps its name and unit, and is an int64_t even when it
 * is a switch, so that one table can parse, default and override them all. Our own lengths of time are fl_time. */
#pragma once

#include "sim/cluster/version.h"
#include "sim/engine/random.h"

enum { FL_ACKS_ALL = -1, FL_UNLIMITED = -1, FL_AS_RETENTION = -2 };
enum { FL_DELETE = 1, FL_COMPACT = 2 };

/* Recovery from the longest log: proposed in KIP-966, and in no Kafka release. */
typedef enum {
    FL_RECOVERY_NONE,
    FL_RECOVERY_BALANCED,   /* once the ELR is empty and every replica dropped from it is back */
    FL_RECOVERY_AGGRESSIVE, /* as soon as no clean candidate is usable */
} fl_recovery_strategy;

/* What may differ by topic: topic and producer settings. A `set` action may change any int64_t here. */
typedef struct {
    int64_t min_insync_replicas;
    int64_t unclean_leader_election_enable;
    int64_t unclean_recovery_strategy;                                       /* an fl_recovery_strategy */
    int64_t unclean_election_max_lost_records, unclean_election_max_lost_ms; /* or FL_UNLIMITED */
    int64_t retention_ms, retention_bytes;                                   /* or FL_UNLIMITED */
    int64_t cleanup_policy;                                                  /* FL_DELETE, FL_COMPACT or both */
    int64_t remote_storage_enable;
    int64_t local_retention_ms, local_retention_bytes; /* or FL_UNLIMITED, or FL_AS_RETENTION */
    int64_t segment_ms, segment_bytes;
    int64_t flush_messages, flush_ms; /* INT64_MAX by default; flush.ms acts only with the flush scheduler on */

    /* The producer's own come last. */
    int64_t acks;               /* 0, 1 or FL_ACKS_ALL */
    int64_t enable_idempotence; /* has effect only with acks=all */
    int64_t delivery_timeout_ms, request_timeout_ms, max_block_ms, metadata_max_age_ms;
    int64_t buffer_memory;

    /* How long a partition has no leader before an operator forces an unclean election; fixed FL_NEVER by default. */
    fl_distribution operator_delay;
} fl_topic_config;

typedef enum { FL_CLIENT_JAVA, FL_CLIENT_LIBRDKAFKA } fl_client;

typedef enum { FL_RESET_LATEST, FL_RESET_EARLIEST, FL_RESET_NONE } fl_offset_reset;
enum { FL_READ_UNCOMMITTED, FL_READ_COMMITTED };
enum { FL_PROTOCOL_CLASSIC, FL_PROTOCOL_CONSUMER };

/* A consumer group's settings. */
typedef struct {
    int64_t auto_offset_reset; /* an fl_offset_reset */
    int64_t auto_commit_interval_ms;
    int64_t isolation_level, group_protocol;
    int64_t session_timeout_ms, heartbeat_interval_ms;
    int64_t request_timeout_ms, metadata_max_age_ms;
} fl_consumer_config;

/* What holds for the whole cluster: broker and controller settings, and the machines. */
typedef struct {
    int64_t broker_heartbeat_interval_ms, broker_session_timeout_ms; /* the interval is the shorter */
    int64_t initial_broker_registration_timeout_ms;
    int64_t controller_quorum_fetch_timeout_ms, controller_quorum_election_timeout_ms;
    int64_t zookeeper_session_timeout_ms;
    int64_t controlled_shutdown_enable;
    int64_t eligible_leader_replicas_version;
    int64_t unclean_leader_election_interval_ms;
    int64_t auto_leader_rebalance_enable, leader_imbalance_check_interval_seconds;
    int64_t leader_imbalance_per_broker_percentage; /* ZooKeeper mode only */
    int64_t replica_lag_time_max_ms;
    int64_t num_replica_fetchers;
    int64_t num_recovery_threads_per_data_dir;
    int64_t log_flush_scheduler_interval_ms; /* INT64_MAX by default */
    int64_t log_dir_failure_timeout_ms;

    double bandwidth;                 /* bytes a second, per broker and direction, for replication */
    double rack_bandwidth;            /* bytes a second into a rack from other racks; INFINITY by default */
    double zone_bandwidth;            /* likewise between zones */
    double recovery;                  /* bytes a second that a broker scans after an unclean exit */
    fl_distribution startup;          /* from a fault's end until the process is up */
    fl_distribution uptime;           /* of a broker as the trial starts */
    fl_distribution writeback;        /* a power cut loses what was appended this long before it */
    double disk;                      /* bytes on each broker, split equally among its directories; or INFINITY */
    fl_distribution disk_full_delay;  /* until someone doubles a disk that is full */
    fl_distribution startup_deadline; /* a supervisor kills a broker that does not serve by then; FL_NEVER by default */
    fl_distribution restart_loop_delay; /* from the first such kill until someone lifts the deadline */
    int64_t log_dirs;                   /* per broker, 1 to FL_LOG_DIRS_MAX */

    fl_time latency;                    /* round trip between brokers of one rack; 500us by default */
    fl_time rack_latency, zone_latency; /* round trips between racks, and between zones; 1ms and 2ms by default */
    fl_time fetch_per_partition;        /* added to a fetch cycle by each partition on the fetcher; 20us by default */
    fl_time commit_delay;               /* from a controller's decision until brokers act on it; 50ms by default */
    fl_time change_per_partition;       /* added by each partition that it changes; 20us, or 300us with ZooKeeper */
    fl_time load_per_partition;         /* for a starting broker to open one log on one thread; 2ms by default */
    fl_time failover_per_partition; /* for a new ZooKeeper-mode controller to read one partition; 140us by default */

    double coordinator_load; /* bytes a second that a new coordinator replays */
    fl_time client_redeploy; /* the mean time between an application's deployments */
    fl_time client_repair;   /* until someone aborts a hanging transaction, or resets a group's offsets */

    double daily_swing; /* traffic is its mean x (1 + swing x cos(time of day - peak)); from 0 to below 1 */
    fl_time daily_peak; /* from the trial's start */
} fl_cluster_config;

enum { FL_LOG_DIRS_MAX = 64 };
