#include "sim/record.h"

const fl_metric_info fl_metric_infos[FL_METRIC_COUNT] = {
    [FL_METRIC_OFFLINE] = {"offline", FL_UNIT_SHARE, "share of partition-time without a working leader"},
    [FL_METRIC_UNWRITABLE] = {"unwritable", FL_UNIT_SHARE,
                              "share of partition-time in which a write would not be acknowledged"},
    [FL_METRIC_UNREADABLE] = {"unreadable", FL_UNIT_SHARE,
                              "share of partition-time in which consumers can get nothing new"},
    [FL_METRIC_LONGEST_OUTAGE_S] = {"longest_outage_s", FL_UNIT_TIME,
                                    "the longest that any one partition was unwritable, in seconds"},
    [FL_METRIC_ACKED] = {"acked", FL_UNIT_COUNT, "records acknowledged to producers; with acks=0, sent"},
    [FL_METRIC_FAILED] = {"failed", FL_UNIT_COUNT, "records that producers gave up on"},
    [FL_METRIC_LOST] = {"lost", FL_UNIT_COUNT, "acknowledged records that left the log and never came back"},
    [FL_METRIC_ELECTIONS] = {"elections", FL_UNIT_COUNT, "leader changes to a broker"},
    [FL_METRIC_UNCLEAN_ELECTIONS] = {"unclean_elections", FL_UNIT_COUNT, "elections that Kafka marks unclean"},
    [FL_METRIC_CHANGES] = {"changes", FL_UNIT_COUNT, "changes of one partition's leader, ISR, ELR or replicas"},
    [FL_METRIC_LOST_READABLE] = {"lost_readable", FL_UNIT_COUNT, "lost records that consumers could already have read"},
    [FL_METRIC_DUPLICATES] = {"duplicates", FL_UNIT_COUNT, "extra copies that retries without idempotence appended"},
    [FL_METRIC_COMMIT_LATENCY_MS] = {"commit_latency_ms", FL_UNIT_TIME,
                                     "mean time from append to commit in the healthy cluster, in milliseconds"},
};

const char *const fl_event_kind_names[FL_EVENT_KIND_COUNT] = {
    [FL_EVENT_ELECTION] = "election",
    [FL_EVENT_UNCLEAN_ELECTION] = "unclean_election",
    [FL_EVENT_OFFLINE] = "offline",
    [FL_EVENT_ISR_SHRINK] = "isr_shrink",
    [FL_EVENT_ISR_EXPAND] = "isr_expand",
    [FL_EVENT_ELR_CHANGE] = "elr_change",
    [FL_EVENT_REASSIGNMENT] = "reassignment",
    [FL_EVENT_TRUNCATION] = "truncation",
    [FL_EVENT_LOSS] = "loss",
    [FL_EVENT_EXPIRY] = "expiry",
    [FL_EVENT_FAULT] = "fault",
    [FL_EVENT_RECOVERY] = "recovery",
    [FL_EVENT_EXIT] = "exit",
    [FL_EVENT_START] = "start",
    [FL_EVENT_REGISTER] = "register",
    [FL_EVENT_CONTROLLED_SHUTDOWN] = "controlled_shutdown",
    [FL_EVENT_FENCE] = "fence",
    [FL_EVENT_UNFENCE] = "unfence",
    [FL_EVENT_DIR_OFFLINE] = "dir_offline",
    [FL_EVENT_CONTROLLER_ACTIVE] = "controller_active",
    [FL_EVENT_CONTROLLER_LOST] = "controller_lost",
    [FL_EVENT_LAG] = "lag",
};

const char *const fl_reason_names[FL_REASON_COUNT] = {
    [FL_REASON_FENCED] = "fenced",
    [FL_REASON_SHUTDOWN] = "shutdown",
    [FL_REASON_UNFENCED] = "unfenced",
    [FL_REASON_CLEAN] = "clean",
    [FL_REASON_UNCLEAN] = "unclean",
    [FL_REASON_DIR_FAILURE] = "dir_failure",
    [FL_REASON_LAGGING] = "lagging",
    [FL_REASON_CAUGHT_UP] = "caught_up",
    [FL_REASON_PREFERRED] = "preferred",
    [FL_REASON_ELR] = "elr",
    [FL_REASON_LAST_KNOWN_LEADER] = "last_known_leader",
    [FL_REASON_UNCLEAN_ENABLED] = "unclean_enabled",
    [FL_REASON_OPERATOR] = "operator",
    [FL_REASON_LONGEST_LOG] = "longest_log",
    [FL_REASON_REASSIGNED] = "reassigned",
    [FL_REASON_CONFIG] = "config",
    [FL_REASON_DIVERGED] = "diverged",
    [FL_REASON_POWER_LOSS] = "power_loss",
    [FL_REASON_DISK_LOSS] = "disk_loss",
    [FL_REASON_RETENTION] = "retention",
    [FL_REASON_LEADER_LACKS] = "leader_lacks",
};

const char *const fl_incident_kind_names[FL_INCIDENT_KIND_COUNT] = {
    [FL_INCIDENT_UNREADABLE] = "unreadable",
    [FL_INCIDENT_UNWRITABLE] = "unwritable",
    [FL_INCIDENT_OFFLINE] = "offline",
    [FL_INCIDENT_LOSS] = "loss",
};

const char *const fl_record_level_names[FL_RECORD_EVENTS + 1] = {
    [FL_RECORD_TOTALS] = "totals",
    [FL_RECORD_INCIDENTS] = "incidents",
    [FL_RECORD_EVENTS] = "events",
};
