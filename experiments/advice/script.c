#include "experiments/advice/script.h"

static const char opening[] =
    "#!/bin/sh\n"
    "# Takes faultline's advice, or takes it back. Read it before you run it, with Kafka's tools on the PATH:\n"
    "#   sh commands.sh apply HOST:PORT [COMMAND_CONFIG]\n"
    "#   sh commands.sh undo HOST:PORT [COMMAND_CONFIG]\n"
    "# Either may be run again if it stops. The way back gives each topic its old value as a setting of its own.\n"
    "# If Strimzi, Terraform or the like manages your topics, change the settings there too, or it will put them "
    "back.\n"
    "set -eu\n\n"
    "usage='usage: commands.sh apply|undo HOST:PORT [COMMAND_CONFIG]'\n"
    "server=${2:?$usage}\n"
    "command_config=${3:-}\n"
    "here=$(dirname \"$0\")\n"
    "throttle=${THROTTLE:-%.0f} # bytes a second, for each broker; faultline check --plan says how long that takes\n\n"
    "fail() {\n"
    "    printf '%%s\\n' \"$@\" >&2\n"
    "    exit 1\n"
    "}\n\n"
    "kafka() {\n"
    "    tool=kafka-$1\n"
    "    option=--command-config\n"
    "    if [ \"$1\" = leader-election ]; then option=--admin.config; fi\n"
    "    shift\n"
    "    if command -v \"$tool.sh\" >/dev/null; then tool=$tool.sh; fi\n"
    "    \"$tool\" --bootstrap-server \"$server\" ${command_config:+\"$option\" \"$command_config\"} \"$@\"\n"
    "}\n\n"
    "need_in_sync() {\n"
    "    behind=$(kafka topics --describe --under-replicated-partitions)\n"
    "    [ -z \"$behind\" ] || fail \"$behind\" 'These partitions are not in sync; run this again once they are.'\n"
    "}\n\n"
    "configure() {\n"
    "    kafka configs --alter --entity-type topics --entity-name=\"$1\" --add-config \"$2\"\n"
    "}\n\n"
    "# Back to the brokers' value. It is set first, since older tools fail to delete a setting that is not there.\n"
    "inherit() {\n"
    "    configure \"$1\" \"$2\"\n"
    "    kafka configs --alter --entity-type topics --entity-name=\"$1\" --delete-config \"${2%%%%=*}\"\n"
    "}\n\n"
    "by_hand() {\n"
    "    printf 'By hand: %%s\\n' \"$1\"\n"
    "}\n";

static const char moving[] =
    "\n# Waits for a plan's partitions to stop moving, and sets $differing to those that are not as it says.\n"
    "# To end a move that is stuck, give its plan to kafka-reassign-partitions --cancel.\n"
    "compare_with() {\n"
    "    while :; do\n"
    "        state=$(kafka reassign-partitions --verify --preserve-throttles --reassignment-json-file \"$here/$1\")\n"
    "        printf '%s\\n' \"$state\" | grep -q 'in progress' || break\n"
    "        sleep 5\n"
    "    done\n"
    "    differing=$(printf '%s\\n' \"$state\" | grep 'rather than' || true)\n"
    "}\n\n"
    "need_as_imported() {\n"
    "    compare_with rollback.json\n"
    "    [ -z \"$differing\" ] || compare_with reassignment.json\n"
    "    [ -z \"$differing\" ] || fail 'Replicas are not where the advice found them; import again, and ask anew.'\n"
    "}\n\n"
    "reassign() {\n"
    "    kafka reassign-partitions --execute --throttle \"$throttle\" --reassignment-json-file \"$here/$1\"\n"
    "    compare_with \"$1\"\n"
    "    kafka reassign-partitions --verify --reassignment-json-file \"$here/$1\" # lifts the throttle\n"
    "    [ -z \"$differing\" ] || fail \"$differing\" 'The reassignment did not finish.'\n"
    "    kafka leader-election --election-type preferred --all-topic-partitions\n"
    "    need_in_sync\n"
    "}\n";

/* Turning them on replaces the brokers' min ISR by the active controller's, unless the cluster has one. */
static const char enabling_elr[] =
    "    # Eligible leader replicas would replace the brokers' default min ISR by the controller's, so it is pinned.\n"
    "    default=$(kafka configs --describe --all --entity-type brokers --entity-name %d |\n"
    "        sed -n 's/^ *\\(min\\.insync\\.replicas=[0-9]*\\) .*/\\1/p')\n"
    "    kafka configs --alter --entity-type brokers --entity-default --add-config \"$default\"\n"
    "    kafka features upgrade --feature eligible.leader.replicas.version=1\n";

typedef enum { BEFORE_MOVES, AFTER_MOVES, BY_HAND } moment;

static int64_t today_of(const fl_topic_config *config, const char *key) {
    return g_str_equal(key, "min.insync.replicas") ? config->min_insync_replicas
           : g_str_equal(key, "flush.messages")    ? config->flush_messages
           : g_str_equal(key, "acks")              ? config->acks
                                                   : config->unclean_leader_election_enable;
}

static moment moment_of(const char *key, json_t *value, int64_t today) {
    if (json_is_string(value)) { /* none of these is the broker's */
        return BY_HAND;
    }
    return json_is_false(value) || (g_str_equal(key, "min.insync.replicas") && json_integer_value(value) < today)
               ? BEFORE_MOVES
               : AFTER_MOVES;
}

static char *say_setting(const char *key, json_t *value, int64_t today, gboolean undoing) {
    if (json_is_boolean(value)) {
        return g_strdup_printf("%s=%s", key, json_is_true(value) != undoing ? "true" : "false");
    }
    if (json_is_integer(value) || (undoing && g_str_equal(key, "acks"))) {
        return g_strdup_printf("%s=%" G_GINT64_FORMAT, key, undoing ? today : (int64_t)json_integer_value(value));
    }
    return g_str_equal(key, "acks") ? g_strdup("acks=all")
           : undoing                ? g_strdup("force no unclean election")
                     : g_strdup("force an unclean election once a partition has had no leader for 30 minutes");
}

/* The brokers may well have a higher one, which the way back must not lower. */
static gboolean is_guessed(const fl_subject *subject, int32_t topic, const char *key) {
    json_t *entry = json_array_get(json_object_get(subject->tree, "topics"), (size_t)topic);
    return json_object_get(subject->study->assumed, key) && !json_object_get(json_object_get(entry, "config"), key);
}

static void add_settings(GString *text, const fl_outlook *outlook, moment when, gboolean undoing) {
    const fl_cluster *cluster = outlook->subject->cluster;
    for (int32_t topic = 0; topic < cluster->topic_count; topic++) {
        const char *key, *name = cluster->topics[topic].name;
        json_t *value;
        json_object_foreach(outlook->topic_settings[topic], key, value) {
            int64_t today = today_of(&cluster->topics[topic].config, key);
            if (moment_of(key, value, today) == when) {
                gboolean inherits = undoing && when != BY_HAND && is_guessed(outlook->subject, topic, key);
                g_autofree char *setting = say_setting(key, value, today, undoing && !inherits);
                g_autofree char *task =
                    g_strconcat(name, g_str_equal(key, "acks") ? ": give its producers " : ": ", setting, NULL);
                g_autofree char *quoted = g_shell_quote(when == BY_HAND ? task : name);
                if (when == BY_HAND) {
                    g_string_append_printf(text, "    by_hand %s\n", quoted);
                } else {
                    g_string_append_printf(text, "    %s %s %s\n", inherits ? "inherit" : "configure", quoted, setting);
                }
            }
        }
    }
}

static void add_controllers(GString *text, const fl_outlook *outlook) {
    json_t *count = json_object_get(outlook->settings, "cluster.controllers.count");
    json_t *ids = json_object_get(outlook->settings, "cluster.controllers.ids");
    json_t *racks = json_object_get(outlook->settings, "cluster.controllers.racks");
    if (count) {
        g_autofree char *places = ids || racks ? json_dumps(ids ? ids : racks, 0) : g_strdup("");
        g_autofree char *task =
            g_strdup_printf("run %d controllers%s%s, changing one voter at a time", (int)json_integer_value(count),
                            ids     ? " on the brokers "
                            : racks ? " in the racks "
                                    : "",
                            places);
        g_autofree char *quoted = g_shell_quote(task);
        g_string_append_printf(text, "    by_hand %s\n", quoted);
    }
}

static int32_t a_usable_id(const fl_subject *subject) {
    int32_t broker = 0;
    while (broker < subject->cluster->broker_count - 1 && !subject->usable[broker]) {
        broker++;
    }
    return subject->cluster->nodes[broker].id;
}

static gboolean moves_any(const fl_outlook *outlook) {
    gboolean moves = FALSE;
    for (int32_t partition = 0; partition < outlook->subject->cluster->partition_count; partition++) {
        moves |= fl_is_moved(outlook->layout, partition);
    }
    return moves;
}

const char *fl_script_caution(const fl_outlook *outlook) {
    return json_object_get(outlook->subject->study->assumed, "cluster.racks") && moves_any(outlook)
               ? "the racks are a guess, so these moves may put two replicas in one; if your brokers have racks, "
                 "import "
                 "them and ask again"
               : NULL;
}

GString *fl_write_script(const fl_outlook *outlook) {
    const fl_cluster *cluster = outlook->subject->cluster;
    gboolean moves = moves_any(outlook),
             elr = json_object_get(outlook->settings, "eligible.leader.replicas.version") != NULL;
    const char *checks = moves ? "    need_in_sync\n    need_as_imported\n" : "    need_in_sync\n";
    GString *text = g_string_new(NULL);
    g_string_printf(text, opening, cluster->config.bandwidth / 2);
    g_string_append_printf(text, "%s\n", moves ? moving : "");
    const char *caution = fl_script_caution(outlook);
    if (caution) {
        g_string_append_printf(text, "# Caution: %s.\n", caution);
    }
    g_string_append_printf(text, "apply() {\n%s", checks);
    add_settings(text, outlook, BEFORE_MOVES, FALSE);
    g_string_append(text, moves ? "    reassign reassignment.json\n" : "");
    add_settings(text, outlook, AFTER_MOVES, FALSE);
    if (elr) {
        g_string_append_printf(text, enabling_elr, a_usable_id(outlook->subject));
    }
    add_settings(text, outlook, BY_HAND, FALSE);
    add_controllers(text, outlook);

    g_string_append(
        text, "}\n\n# Settings go back even while a broker is down, which is when that may be wanted.\nundo() {\n");
    add_settings(text, outlook, BY_HAND, TRUE);
    g_string_append(text, elr ? "    kafka features downgrade --feature eligible.leader.replicas.version=0\n" : "");
    add_settings(text, outlook, AFTER_MOVES, TRUE);
    g_string_append_printf(text, "%s%s", checks, moves ? "    reassign rollback.json\n" : "");
    add_settings(text, outlook, BEFORE_MOVES, TRUE);
    return g_string_append(text, "}\n\ncase $1 in\napply) apply ;;\nundo) undo ;;\n*) fail \"$usage\" ;;\nesac\n");
}
