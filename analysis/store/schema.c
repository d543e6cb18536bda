#include "analysis/store/schema.h"

#include "sim/cluster/cluster.h"

G_STATIC_ASSERT(FL_EVENT_KIND_COUNT <= 1 << FL_CODE_BITS && FL_REASON_COUNT <= 1 << FL_CODE_BITS);
G_STATIC_ASSERT(FL_PARTITIONS_MAX < 1 << FL_PARTITION_BITS);

/* ${name} stands for one of the fragments that fl_schema_create works out. */
static const char study_tables[] =
    "CREATE TABLE run (version TEXT, model TEXT, command TEXT, scenario_path TEXT, scenario TEXT, seed TEXT,\n"
    "  duration_s REAL, start TEXT, random_faults INTEGER, recurring_faults INTEGER, method TEXT,\n"
    "  caveats TEXT, warnings TEXT, record TEXT, outages INTEGER, max_size INTEGER,\n"
    "  trials_planned INTEGER, trials_done INTEGER, complete INTEGER, bytes_counted INTEGER,\n"
    "  trials_with_events INTEGER, trials_with_incidents INTEGER, sampling TEXT);\n"
    "CREATE TABLE policies (id INTEGER PRIMARY KEY, policy TEXT UNIQUE, kafka_version TEXT, mode TEXT,\n"
    "  overrides TEXT, settings TEXT, layout INTEGER);\n"
    "CREATE TABLE faults (id INTEGER PRIMARY KEY, fault TEXT, kind TEXT);\n"
    "CREATE TABLE topic_groups (id INTEGER PRIMARY KEY, topic_group TEXT, topics TEXT);\n"
    "CREATE TABLE nodes (policy TEXT, node INTEGER, rack TEXT, zone TEXT, is_broker INTEGER, is_voter INTEGER,\n"
    "  starts_down INTEGER);\n"
    "CREATE VIEW brokers AS\n"
    "  SELECT policy, node AS broker, rack, zone, is_voter, starts_down FROM nodes WHERE is_broker;\n"
    "CREATE TABLE topics (policy TEXT, topic TEXT, partitions INTEGER, replication_factor INTEGER, min_isr INTEGER,\n"
    "  rate REAL, record_size REAL, settings TEXT, configs TEXT, PRIMARY KEY (policy, topic));\n"
    "CREATE TABLE config_changes (policy TEXT, fault TEXT, topic TEXT, name TEXT, value);\n"
    "CREATE TABLE states (id INTEGER PRIMARY KEY, leader INTEGER, isr TEXT, elr TEXT, replicas TEXT,\n"
    "  last_known_leader INTEGER, adding TEXT, removing TEXT, isr_size INTEGER, replication_factor INTEGER,\n"
    "  key_1, key_2, key_3, key_4);\n"
    "CREATE TABLE partition_rows (id INTEGER PRIMARY KEY, topic TEXT, partition INTEGER, rate REAL, state INTEGER);\n"
    "CREATE VIEW partitions AS\n"
    "  SELECT p.policy, r.topic, r.partition, s.replicas, s.leader, s.isr, s.elr, s.last_known_leader, r.rate\n"
    "  FROM policies p CROSS JOIN partition_rows r ON r.id BETWEEN ${layout} AND ${layout} + ${partition_mask}\n"
    "  CROSS JOIN states s ON s.id = r.state;\n";

static const char trial_tables[] =
    "CREATE TABLE trial_rows (trial INTEGER, policy_id INTEGER, weight REAL, recorded INTEGER,\n"
    "  first_event INTEGER, events INTEGER${metric_columns}, PRIMARY KEY (trial, policy_id)) WITHOUT ROWID;\n"
    "CREATE VIEW trials AS\n"
    "  SELECT p.policy, t.trial, ${weight} AS weight, CASE t.recorded${levels} END AS recorded${metrics}, t.events\n"
    "  FROM trial_rows t JOIN policies p ON p.id = t.policy_id${but_episodes};\n"
    "CREATE TABLE group_trial_rows (trial INTEGER, policy_id INTEGER, group_id INTEGER, weight REAL${metric_columns},\n"
    "  PRIMARY KEY (trial, policy_id, group_id)) WITHOUT ROWID;\n"
    "CREATE VIEW group_trials AS\n"
    "  SELECT p.policy, t.trial, g.topic_group, ${weight} AS weight${metrics}\n"
    "  FROM group_trial_rows t JOIN policies p ON p.id = t.policy_id JOIN topic_groups g ON g.id = t.group_id;\n"
    "CREATE TABLE estimates (policy TEXT, metric TEXT, ${estimate});\n"
    "CREATE TABLE group_estimates (policy TEXT, topic_group TEXT, metric TEXT, ${estimate});\n"
    "CREATE TABLE differences (policy TEXT, baseline TEXT, metric TEXT, ${estimate}, p_value REAL);\n"
    "CREATE TABLE group_differences (policy TEXT, baseline TEXT, topic_group TEXT, metric TEXT, ${estimate},\n"
    "  p_value REAL);\n"
    "CREATE TABLE breakdown_rows (dimension TEXT, policy_id INTEGER, item INTEGER, name, incidents REAL,\n"
    "  unwritable_s REAL, lost REAL, unwritable_seen INTEGER, lost_seen INTEGER,\n"
    "  PRIMARY KEY (dimension, policy_id, item)) WITHOUT ROWID;\n"
    "CREATE VIEW breakdowns AS\n"
    "  SELECT p.policy, b.dimension, b.name, b.incidents / trials_done AS incidents,\n"
    "    b.unwritable_s / trials_done AS unwritable_s, b.lost / trials_done AS lost\n"
    "  FROM run, breakdown_rows b JOIN policies p ON p.id = b.policy_id;\n";

/* What format 2 added. A stratum's `scale` makes the weights of its episodes those of rows of `trials`. The cluster's
 * own row among those of groups has the id -1. */
static const char episode_tables[] =
    "CREATE TABLE strata (id INTEGER PRIMARY KEY, faults TEXT, episodes INTEGER, rate REAL, scale REAL);\n"
    "CREATE TABLE counted_rows (trial INTEGER, policy_id INTEGER, group_id INTEGER, stratum INTEGER, weight REAL,\n"
    "  work REAL, firsts INTEGER${metric_columns}, PRIMARY KEY (trial, policy_id, group_id)) WITHOUT ROWID;\n"
    "CREATE VIEW episodes AS\n"
    "  SELECT p.policy, t.trial AS episode, s.faults, t.weight / s.episodes AS weight${metrics}\n"
    "  FROM counted_rows t JOIN policies p ON p.id = t.policy_id JOIN strata s ON s.id = t.stratum\n"
    "  WHERE t.group_id = -1 AND t.weight > 0;\n"
    "CREATE VIEW group_episodes AS\n"
    "  SELECT p.policy, t.trial AS episode, g.topic_group, s.faults, t.weight / s.episodes AS weight${metrics}\n"
    "  FROM counted_rows t JOIN policies p ON p.id = t.policy_id JOIN strata s ON s.id = t.stratum\n"
    "  JOIN topic_groups g ON g.id = t.group_id WHERE t.weight > 0;\n"
    "CREATE VIEW common_parts AS\n"
    "  SELECT p.policy, t.trial, g.topic_group${metrics}\n"
    "  FROM counted_rows t JOIN policies p ON p.id = t.policy_id LEFT JOIN topic_groups g ON g.id = t.group_id\n"
    "  WHERE t.stratum = 0 AND (t.group_id = -1 OR g.id IS NOT NULL);\n"
    "CREATE TABLE month_rows (trial INTEGER, policy_id INTEGER, group_id INTEGER, metric INTEGER, month INTEGER,\n"
    "  seconds REAL, PRIMARY KEY (trial, policy_id, group_id, metric, month)) WITHOUT ROWID;\n"
    "CREATE TABLE largest_loss_rows (policy_id INTEGER PRIMARY KEY, trial INTEGER, lost INTEGER);\n"
    "CREATE TABLE drawn (what TEXT);\n"
    "CREATE TABLE consumer_groups (id INTEGER PRIMARY KEY, consumer_group TEXT, offsets_partition INTEGER,\n"
    "  rate REAL);\n"
    "CREATE TABLE consumer_estimates (policy TEXT, consumer_group TEXT, metric TEXT, ${estimate});\n"
    "CREATE TABLE consumer_differences (policy TEXT, baseline TEXT, consumer_group TEXT, metric TEXT, ${estimate},\n"
    "  p_value REAL);\n"
    "CREATE TABLE consumer_part_rows (trial INTEGER, policy_id INTEGER, stratum INTEGER, weight REAL, metrics BLOB,\n"
    "  PRIMARY KEY (policy_id, trial));\n"
    "CREATE TABLE consumer_month_rows (trial INTEGER, policy_id INTEGER, seconds BLOB);\n"
    "CREATE TABLE consumer_trial_rows (trial INTEGER, policy_id INTEGER, group_id INTEGER, cannot_read REAL,\n"
    "  cannot_commit REAL, behind REAL, reprocessed INTEGER, skipped INTEGER, max_lag INTEGER,\n"
    "  PRIMARY KEY (policy_id, trial, group_id)) WITHOUT ROWID;\n"
    "CREATE VIEW consumer_trials AS\n"
    "  SELECT policy, trial, consumer_group, cannot_read, cannot_commit, behind, reprocessed, skipped, max_lag\n"
    "  FROM consumer_trial_rows JOIN policies p ON p.id = policy_id JOIN consumer_groups g ON g.id = group_id;\n"
    "CREATE TABLE consumer_incident_rows (incident INTEGER, group_id INTEGER, cannot_read_s REAL,\n"
    "  cannot_commit_s REAL, behind_s REAL, reprocessed INTEGER, skipped INTEGER, max_lag INTEGER);\n"
    "CREATE VIEW consumer_incidents AS\n"
    "  SELECT incident, consumer_group, cannot_read_s, cannot_commit_s, behind_s, reprocessed, skipped, max_lag\n"
    "  FROM consumer_incident_rows JOIN consumer_groups g ON g.id = group_id;\n"
    "CREATE TABLE pair_differences (policy TEXT, baseline TEXT, topic_group TEXT, metric TEXT, ${estimate},\n"
    "  p_value REAL);\n"
    "CREATE TABLE loss_chances (policy TEXT, topic_group TEXT, records INTEGER, ${estimate});\n"
    "CREATE TABLE breakdown_part_rows (part INTEGER, dimension INTEGER, policy_id INTEGER, item INTEGER,\n"
    "  incidents REAL, unwritable_s REAL, lost REAL, unwritable_seen INTEGER, lost_seen INTEGER,\n"
    "  PRIMARY KEY (part, dimension, policy_id, item)) WITHOUT ROWID;\n";

static const char scaled_weight[] =
    "t.weight * coalesce((SELECT s.scale FROM counted_rows c JOIN strata s ON s.id = c.stratum\n"
    "    WHERE c.trial = t.trial AND c.policy_id = 0 AND c.group_id = -1), 1)";

/* A trial's events are one range of rowids, which run from 1 without a gap. `seqs` counts from 0 and so makes `seq` a
 * key, which a join on `cause` needs, at far less cost than an index. A row of gauges has the id of the last event that
 * it reflects. */
static const char event_tables[] =
    "CREATE TABLE event_rows (" FL_EVENT_ROW ");\n"
    "CREATE TABLE seqs (seq INTEGER PRIMARY KEY);\n"
    "CREATE VIEW events AS\n"
    "  SELECT p.policy, t.trial, q.seq, e.time_us / 1e6 AS time_s,\n"
    "    CASE e.what & ${code_mask}${event_kinds} END AS kind,\n"
    "    nullif(e.cause_broker & ${pair_mask}, 0) - 1 AS broker, r.topic, r.partition, s.leader, s.isr, s.elr,\n"
    "    e.epoch_state >> ${pair_shift} AS leader_epoch, e.records,\n"
    "    q.seq - nullif(e.cause_broker >> ${pair_shift}, 0) AS cause,\n"
    "    CASE e.what >> ${reason_shift} & ${code_mask}${reasons} END AS reason,\n"
    "    (SELECT fault FROM faults WHERE id = (e.what >> ${fault_shift}) - 1) AS fault,\n"
    "    s.replicas, s.last_known_leader, s.adding, s.removing, ${clock_before}e.time_us${clock_after} AS clock\n"
    "  FROM policies p JOIN trial_rows t ON t.policy_id = p.id AND t.first_event IS NOT NULL\n"
    "  CROSS JOIN seqs q ON q.seq < t.events CROSS JOIN event_rows e ON e.rowid = t.first_event + q.seq\n"
    "  LEFT JOIN partition_rows r ON r.id = ${layout} + (e.what >> ${partition_shift} & ${partition_mask})\n"
    "  LEFT JOIN states s ON s.id = e.epoch_state & ${pair_mask};\n"
    "CREATE TABLE gauge_rows (id INTEGER PRIMARY KEY, time_us, ${gauge_columns});\n"
    "CREATE VIEW gauges AS\n"
    "  SELECT p.policy, t.trial, g.id - t.first_event AS seq, g.time_us / 1e6 AS time_s,\n"
    "    ${gauges},\n"
    "    ${clock_before}g.time_us${clock_after} AS clock\n"
    "  FROM policies p JOIN trial_rows t ON t.policy_id = p.id AND t.first_event IS NOT NULL\n"
    "  CROSS JOIN gauge_rows g ON g.id BETWEEN t.first_event AND t.first_event + t.events - 1;\n";

static const char gauge_columns[] = /* in the order of fl_gauge */
    "g.under_replicated, g.under_min_isr, g.at_min_isr, g.offline, g.not_preferred, g.isr_shrinks, g.isr_expands, "
    "g.fenced_brokers, g.active_controller, g.follower_lag";

/* The join is stated in both directions, so that either an id or a trial is quick to find. */
static const char incident_tables[] =
    "CREATE TABLE incident_rows (id INTEGER PRIMARY KEY, start_us, end_us, kind, partitions, lost, cause, fault_id,\n"
    "  unwritable_s);\n"
    "CREATE VIEW incidents AS\n"
    "  SELECT i.id, p.policy, t.trial, i.start_us / 1e6 AS start_s, i.end_us / 1e6 AS end_s,\n"
    "    CASE i.kind${incident_kinds} END AS kind, i.partitions, i.lost, i.cause, f.fault, ${weight} AS weight,\n"
    "    i.unwritable_s,\n"
    "    ${clock_before}i.start_us${clock_after} AS start_clock, ${clock_before}i.end_us${clock_after} AS end_clock\n"
    "  FROM incident_rows i JOIN trial_rows t\n"
    "    ON t.trial = i.id / ${ids} / ${policies} AND t.policy_id = i.id / ${ids} % ${policies}\n"
    "    AND i.id > (t.trial * ${policies} + t.policy_id) * ${ids}\n"
    "    AND i.id < (t.trial * ${policies} + t.policy_id + 1) * ${ids}\n"
    "  JOIN policies p ON p.id = t.policy_id LEFT JOIN faults f ON f.id = i.fault_id;\n"
    "CREATE TABLE loss_rows (incident INTEGER, number INTEGER, partition_index, first_offset, last_offset, records,\n"
    "  PRIMARY KEY (incident, number)) WITHOUT ROWID;\n"
    "CREATE VIEW losses AS\n"
    "  SELECT l.incident, r.topic, r.partition, l.first_offset, l.last_offset, l.records\n"
    "  FROM loss_rows l CROSS JOIN policies p ON p.id = l.incident / ${ids} % ${policies}\n"
    "  CROSS JOIN partition_rows r ON r.id = ${layout} + l.partition_index + 1;\n";

char *fl_schema_each_metric(const char *format) {
    GString *text = g_string_new(NULL);
    for (int metric = 0; metric < FL_METRIC_COUNT; metric++) {
        g_string_append(text, format);
        g_string_replace(text, "%s", fl_metric_infos[metric].name, 0);
    }
    return g_string_free(text, FALSE);
}

/* A count too large for an integer is kept as a real by SQLite itself. */
static char *metric_columns(void) {
    GString *text = g_string_new(NULL);
    for (int metric = 0; metric < FL_METRIC_COUNT; metric++) {
        const fl_metric_info *info = &fl_metric_infos[metric];
        g_string_append_printf(text, ", %s %s", info->name, info->unit == FL_UNIT_COUNT ? "INTEGER" : "REAL");
    }
    return g_string_free(text, FALSE);
}

static char *name_cases(const char *const *names, int count) {
    GString *text = g_string_new(NULL);
    for (int code = 0; code < count; code++) {
        if (names[code]) {
            g_string_append_printf(text, " WHEN %d THEN '%s'", code, names[code]);
        }
    }
    return g_string_free(text, FALSE);
}

/* What follows a time in microseconds to give it as ISO 8601, at the start's offset from UTC. */
static char *clock_after(GDateTime *start) {
    if (!start) {
        return g_strdup(", NULL)");
    }
    int64_t local_us =
        g_date_time_to_unix(start) * FL_SECOND + g_date_time_get_microsecond(start) + g_date_time_get_utc_offset(start);
    g_autofree char *offset = g_date_time_format(start, g_date_time_get_utc_offset(start) ? "%:z" : "Z");
    return g_strdup_printf(" + %" G_GINT64_FORMAT ") / 1e6, 'unixepoch') || '%s'", local_us, offset);
}

static void fill_in(GString *sql, const char *placeholder, char *fragment) {
    g_string_replace(sql, placeholder, fragment, 0);
    g_free(fragment);
}

static void fill_in_number(GString *sql, const char *placeholder, int64_t number) {
    fill_in(sql, placeholder, g_strdup_printf("%" G_GINT64_FORMAT, number));
}

static void fill_in_results(GString *sql) {
    fill_in(sql, "${metric_columns}", metric_columns());
    fill_in(sql, "${metrics}", fl_schema_each_metric(", t.%s"));
    fill_in(sql, "${estimate}", g_strdup("mean REAL, low REAL, high REAL, nonzero INTEGER"));
}

void fl_schema_stand_in(fl_db *db) {
    g_autoptr(GString) sql = g_string_new(episode_tables);
    g_string_replace(sql, "CREATE ", "CREATE TEMP ", 0);
    fill_in_results(sql);
    fl_db_exec(db, "%s", sql->str);
}

void fl_schema_create(fl_db *db, int policy_count, GDateTime *start, gboolean with_episodes) {
    g_autoptr(GString) sql = g_string_new(NULL);
    g_string_printf(sql, "%s%s%s%s%s", study_tables, trial_tables, episode_tables, event_tables, incident_tables);
    fill_in_results(sql);
    fill_in(sql, "${weight}", g_strdup(with_episodes ? scaled_weight : "t.weight"));
    fill_in(sql, "${but_episodes}",
            with_episodes ? g_strdup_printf(" WHERE t.trial < %d", FL_FIRST_EPISODE) : g_strdup(""));
    GString *unqualified = g_string_new(gauge_columns);
    g_string_replace(unqualified, "g.", "", 0);
    fill_in(sql, "${gauge_columns}", g_string_free(unqualified, FALSE));
    fill_in(sql, "${gauges}", g_strdup(gauge_columns));
    fill_in(sql, "${levels}", name_cases(fl_record_level_names, FL_RECORD_EVENTS + 1));
    fill_in(sql, "${event_kinds}", name_cases(fl_event_kind_names, FL_EVENT_KIND_COUNT));
    fill_in(sql, "${reasons}", name_cases(fl_reason_names, FL_REASON_COUNT));
    fill_in(sql, "${incident_kinds}", name_cases(fl_incident_kind_names, FL_INCIDENT_KIND_COUNT));
    fill_in(sql, "${layout}", g_strdup_printf("(p.layout << %d)", FL_PARTITION_BITS));
    fill_in(sql, "${clock_before}", g_strdup(start ? "strftime('%Y-%m-%dT%H:%M:%f', (" : "iif(FALSE, "));
    fill_in(sql, "${clock_after}", clock_after(start));
    fill_in_number(sql, "${code_mask}", (1 << FL_CODE_BITS) - 1);
    fill_in_number(sql, "${partition_mask}", (1 << FL_PARTITION_BITS) - 1);
    fill_in_number(sql, "${reason_shift}", FL_REASON_SHIFT);
    fill_in_number(sql, "${partition_shift}", FL_PARTITION_SHIFT);
    fill_in_number(sql, "${fault_shift}", FL_FAULT_SHIFT);
    fill_in_number(sql, "${pair_shift}", FL_PAIR_SHIFT);
    fill_in_number(sql, "${pair_mask}", UINT32_MAX);
    fill_in_number(sql, "${ids}", FL_INCIDENT_IDS);
    fill_in_number(sql, "${policies}", policy_count);
    fl_db_exec(db, "%s", sql->str);
}
