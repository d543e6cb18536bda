#include "analysis/explain/sentences.h"

#include <jansson.h>

#include "sim/base/words.h"

/* A controller that is back within this held up little. */
static const double brief_failover_s = 10;

typedef struct {
    const char *kind;
    const char *begins;
    const char *ends; /* NULL if the broker's own return tells that */
    gboolean holds_writes;
} fault_words;

static const fault_words words_by_kind[] = {
    {"stop", "began to shut down", NULL, FALSE},
    {"rolling_restart", "began to shut down", NULL, FALSE},
    {"crash", "crashed", NULL, TRUE},
    {"power_loss", "lost power", NULL, TRUE},
    {"disk_loss", "lost its disks", NULL, TRUE},
    {"dir_failure", "lost a log directory", "had its log directory repaired", FALSE},
    {"slow", "slowed down", "regained its speed", FALSE},
    {"pause", "froze", "ran again", TRUE},
    {"isolate", "was cut off", "was connected again", FALSE},
    {"reassign", "began a reassignment", NULL, FALSE},
    {"cancel_reassignment", "cancelled a reassignment", NULL, FALSE},
    {"add_broker", "began to add brokers", NULL, FALSE},
    {"remove_broker", "began to drain brokers", NULL, FALSE},
    {"elect", "asked for an election", NULL, FALSE},
    {"set", "changed settings", NULL, FALSE},
};

static const fault_words *words_of(const fl_telling *telling, const char *fault) {
    g_autofree char *kind = fl_db_text(telling->db, "SELECT kind FROM faults WHERE fault = %Q", fault);
    size_t i = G_N_ELEMENTS(words_by_kind) - 1;
    while (i > 0 && g_strcmp0(kind, words_by_kind[i].kind) != 0) {
        i--;
    }
    return &words_by_kind[i];
}

void fl_append_brokers(GString *text, const fl_brokers *brokers) {
    g_string_append(text, brokers->count ? "" : "none");
    for (int i = 0; i < brokers->count; i++) {
        g_string_append_printf(text, "%s%d", i == 0 ? "" : i + 1 < brokers->count ? ", " : " and ", brokers->ids[i]);
    }
}

/* A fault that the scenario left unnamed is called after its keys, which the sentence has already said. */
static void name_fault(GString *text, const char *fault, const fault_words *words) {
    g_autofree char *unnamed = g_strconcat(words->kind, " ", NULL);
    if (fault && !g_str_has_prefix(fault, unnamed) && !g_str_equal(fault, words->kind)) {
        g_string_append_printf(text, " ('%s')", fault);
    }
    g_string_append_c(text, '.');
}

static void append_all(GString *text, const json_t *words) {
    for (size_t i = 0, count = json_array_size(words); i < count; i++) {
        const char *word = json_string_value(json_array_get(words, i));
        g_string_append_printf(text, "%s%s", i == 0 ? "" : i + 1 < count ? ", " : " and ", word ? word : "");
    }
}

/* " from racks b and c", for a cut that was not from everyone. */
static void name_other_side(const fl_telling *telling, const char *fault, GString *text) {
    g_autofree char *stored = fl_db_text(telling->db,
                                         "SELECT value FROM policies, json_each(settings)"
                                         " WHERE policy = %Q AND key = 'faults.' || %Q || '.from'",
                                         telling->policy, fault);
    json_auto_t *side = stored ? json_loads(stored, 0, NULL) : NULL;
    const char *lead = " from ", *kind;
    json_t *members;
    json_object_foreach(side, kind, members) {
        g_string_append_printf(text, "%s%s%s ", lead, kind, json_array_size(members) > 1 ? "s" : "");
        append_all(text, members);
        lead = ", and from ";
    }
    if (json_is_array(side)) {
        append_all(g_string_append(text, lead), side);
    }
}

static gboolean leader_is_struck(const fl_telling *telling, const fl_happening *now) {
    for (const fl_happening *each = fl_happening_at(telling->history, 0); each < now; each++) {
        if (each->kind == FL_EVENT_FAULT && each->broker == now->leader && each->ends_s >= now->time_s) {
            return TRUE;
        }
    }
    return now->leader == FL_NO_BROKER;
}

static fl_importance tell_fault(const fl_telling *telling, const fl_happening *fault, GString *text) {
    const fault_words *words = words_of(telling, fault->fault);
    if (fault->broker == FL_NO_BROKER) {
        g_string_append_printf(text, "An operator %s", words->begins);
        name_fault(text, fault->fault, words);
        return FL_BACKGROUND;
    }
    gboolean leads = fault->broker == fault->leader, in_sync = fl_brokers_have(&fault->isr, fault->broker);
    g_string_append_printf(text, "Broker %d%s %s", fault->broker, leads ? ", the leader," : "", words->begins);
    if (g_str_equal(words->kind, "isolate")) {
        name_other_side(telling, fault->fault, text);
    }
    name_fault(text, fault->fault, words);
    if (words->holds_writes && telling->acks_all && in_sync && !leads && !leader_is_struck(telling, fault)) {
        g_string_append(text, " Writes had to wait for it.");
    }
    return FL_TURN;
}

static void tell_isr(const fl_telling *telling, const fl_happening *change, GString *text) {
    g_string_append(text, " In sync: ");
    fl_append_brokers(text, &change->isr);
    int needed = MIN(telling->min_isr, change->replicas.count);
    gboolean lacked = change[-1].isr.count < needed, lacks = change->isr.count < needed;
    if (lacks && (!lacked || change[-1].leader == FL_NO_BROKER)) {
        g_string_append_printf(text, ", below min ISR%s", telling->acks_all ? ", so writes were refused" : "");
    } else if (lacked && !lacks && telling->min_isr > 1) {
        g_string_append(text, ", enough for min ISR");
    }
    g_string_append_c(text, '.');
}

static const char *how_it_left(fl_reason reason) {
    switch (reason) {
    case FL_REASON_FENCED:
        return "was fenced";
    case FL_REASON_SHUTDOWN:
        return "stepped down";
    case FL_REASON_UNCLEAN:
        return "registered after an unclean exit";
    case FL_REASON_DIR_FAILURE:
        return "reported its failed directory";
    case FL_REASON_REASSIGNED:
        return "was reassigned";
    default:
        return NULL;
    }
}

static const char *why_elected(const fl_happening *election) {
    switch (election->reason) {
    case FL_REASON_PREFERRED:
        return "as the preferred replica";
    case FL_REASON_ELR:
        return "from the eligible leader replicas";
    case FL_REASON_LAST_KNOWN_LEADER:
        return "as the last known leader, since no replica was sure to be whole";
    case FL_REASON_UNCLEAN_ENABLED:
        return "though out of sync, since unclean election is on";
    case FL_REASON_OPERATOR:
        return "though out of sync, since an operator forced it";
    case FL_REASON_POLICY:
        return "though out of sync, since it lacked little enough";
    case FL_REASON_LONGEST_LOG:
        return "though out of sync, for having the longest log";
    default:
        return "from the ISR";
    }
}

static void tell_old_leader(const fl_happening *change, GString *text) {
    if (change[-1].leader != FL_NO_BROKER && how_it_left(change->reason)) {
        g_string_append_printf(text, "Broker %d %s. ", change[-1].leader, how_it_left(change->reason));
    } else if (change[-1].leader != FL_NO_BROKER && !fl_brokers_have(&change->isr, change[-1].leader)) {
        g_string_append_printf(text, "Broker %d could lead no longer. ", change[-1].leader);
    }
}

static fl_importance tell_election(const fl_telling *telling, const fl_happening *election, GString *text) {
    const fl_happening *before = election - 1;
    if (before->kind == FL_EVENT_REGISTER && fl_brokers_have(&before->elr, before->broker)) {
        g_string_append_printf(text, "Broker %d, the last that was eligible, restarted after an unclean exit. ",
                               before->broker);
    }
    tell_old_leader(election, text);
    g_string_append_printf(text, "Broker %d was elected %s.", election->leader, why_elected(election));
    if (election->reason == FL_REASON_PREFERRED) {
        return FL_DETAIL;
    }
    tell_isr(telling, election, text);
    return election->kind == FL_EVENT_UNCLEAN_ELECTION || election[-1].leader == FL_NO_BROKER ? FL_CRUX : FL_TURN;
}

static fl_importance tell_offline(const fl_happening *change, GString *text) {
    tell_old_leader(change, text);
    g_string_append(text, "No replica could lead, and the partition went offline.");
    if (change->elr.count) {
        g_string_append(text, " Eligible on return: ");
        fl_append_brokers(text, &change->elr);
        g_string_append_c(text, '.');
    }
    return FL_CRUX;
}

static fl_importance tell_shrink(const fl_telling *telling, const fl_happening *shrink, GString *text) {
    if (shrink->reason == FL_REASON_LAGGING) {
        g_string_append_printf(text, "The leader dropped broker %d from the ISR, %s behind.", shrink->broker,
                               fl_say_count(shrink->records, "record").text);
    } else if (shrink->broker != FL_NO_BROKER && how_it_left(shrink->reason)) {
        g_string_append_printf(text, "Broker %d %s and left the ISR.", shrink->broker, how_it_left(shrink->reason));
    } else {
        g_string_append(text, "The ISR shrank.");
    }
    tell_isr(telling, shrink, text);
    return FL_TURN;
}

static fl_importance tell_loss(const fl_telling *telling, const fl_happening *loss, GString *text) {
    if (loss->reason == FL_REASON_DIVERGED) {
        g_string_append_printf(text, "Broker %d cut its log to match the leader's%s.", loss->broker,
                               telling->acks_all ? "" : ", which lacked writes that had not waited for followers");
    } else if (loss->reason == FL_REASON_LEADER_LACKS) {
        g_string_append_printf(text, "The trial ended with records that broker %d had and the leader lacked.",
                               loss->broker);
    } else if (loss->reason == FL_REASON_IN_TRANSIT) {
        g_string_append_printf(text, "Lost: %s sent with acks=0, which no broker appended.",
                               fl_say_count(loss->records, "record").text);
        return FL_CRUX;
    } else {
        g_string_append(text, "No other replica had them all.");
    }
    g_string_append_printf(text, " Lost: %s, at offset%s %" G_GINT64_FORMAT,
                           fl_say_count(loss->records, "acknowledged record").text, loss->records > 1 ? "s" : "",
                           loss->first_offset);
    if (loss->records > 1) {
        g_string_append_printf(text, " to %" G_GINT64_FORMAT, loss->first_offset + loss->records - 1);
    }
    g_string_append_c(text, '.');
    return FL_CRUX;
}

/* The next happening of this kind, or NULL. */
static const fl_happening *next_of(const fl_history *history, const fl_happening *from, fl_event_kind kind) {
    const fl_happening *last = fl_happening_at(history, history->happenings->len - 1);
    while (from++ < last) {
        if (from->kind == kind) {
            return from;
        }
    }
    return NULL;
}

static fl_importance tell_return(const fl_telling *telling, const fl_happening *unfence, GString *text) {
    const fl_happening *last = fl_happening_at(telling->history, telling->history->happenings->len - 1);
    gboolean passed_over = unfence->leader == FL_NO_BROKER;
    for (const fl_happening *next = unfence + 1; next <= last && next->time_s < unfence->time_s + 1; next++) {
        passed_over &= next->leader == FL_NO_BROKER;
    }
    const fl_happening *before = unfence - 1;
    for (; !passed_over && before->seq >= 0 && before->time_s + 1 > unfence->time_s; before--) {
        if (before->kind == FL_EVENT_ELR_CHANGE && before->broker == unfence->broker) {
            return FL_DETAIL; /* which has told of its restart */
        }
    }
    /* The last leader may have to wait for other causes, such as a log directory that is not yet assigned. */
    while (before->leader == FL_NO_BROKER && before->seq >= 0) {
        before--;
    }
    g_string_append_printf(text, "Broker %d was back%s%s.", unfence->broker, passed_over ? ", but was not elected" : "",
                           passed_over && before->leader != unfence->broker ? ": it might lack records" : "");
    return passed_over ? FL_TURN : FL_BACKGROUND;
}

static fl_importance tell_controller(const fl_telling *telling, const fl_happening *change, GString *text) {
    if (change->kind == FL_EVENT_CONTROLLER_ACTIVE) {
        g_string_append_printf(text, "Node %d became the active controller.", change->broker);
        return FL_DETAIL;
    }
    const fl_happening *next = next_of(telling->history, change, FL_EVENT_CONTROLLER_ACTIVE);
    g_string_append(text, "No controller was active");
    if (next) {
        g_string_append_printf(text, " for %s", fl_say_time(next->time_s - change->time_s).text);
    }
    g_string_append(text, ", so no leader or ISR could change.");
    return next && next->time_s - change->time_s < brief_failover_s ? FL_DETAIL : FL_TURN;
}

static fl_importance tell_of_replica(const fl_telling *telling, const fl_happening *event, GString *text) {
    if (event->kind == FL_EVENT_FAULT) {
        return tell_fault(telling, event, text);
    }
    if (event->kind == FL_EVENT_UNFENCE) {
        return tell_return(telling, event, text);
    }
    if (event->kind == FL_EVENT_DISK_FULL) {
        g_string_append_printf(text, "Broker %d's disk was full, so its log directory failed.", event->broker);
        return FL_TURN;
    }
    if (event->kind == FL_EVENT_WRITTEN_OFF) {
        g_string_append_printf(text, "Broker %d had stayed down, and was written off with its disks.", event->broker);
        return FL_TURN;
    }
    if (event->kind == FL_EVENT_RETIRED && next_of(telling->history, event, FL_EVENT_JOINED)) {
        g_string_append_printf(text, "Broker %d was replaced by broker %d, which was empty.%s", event->broker,
                               next_of(telling->history, event, FL_EVENT_JOINED)->broker,
                               event->leader == FL_NO_BROKER ? " There was no leader to copy from." : "");
        return FL_TURN;
    }
    if (event->kind == FL_EVENT_DISK_GROWN) {
        g_string_append_printf(text, "Broker %d was given a disk twice as large.", event->broker);
    } else if (event->kind == FL_EVENT_HANGING_TRANSACTION) {
        g_string_append(text, "A transaction was left hanging, which stops read_committed consumers.");
        return FL_TURN;
    } else if (event->kind == FL_EVENT_DEADLINE_MISSED) {
        g_string_append_printf(text, "Broker %d was still starting at its supervisor's deadline, and was killed.",
                               event->broker);
    } else if (event->kind == FL_EVENT_TRUNCATION && event->reason == FL_REASON_METADATA_LOST) {
        g_string_append_printf(text, "Broker %d restarted with %s that no topic claimed.", event->broker,
                               fl_say_count(event->records, "record").text);
    } else if (event->kind == FL_EVENT_RECOVERY && words_of(telling, event->fault)->ends) {
        g_string_append_printf(text, "Broker %d %s.", event->broker, words_of(telling, event->fault)->ends);
    } else if (event->kind == FL_EVENT_TRUNCATION && event->reason == FL_REASON_POWER_LOSS) {
        g_string_append_printf(text, "It had not flushed %s.", fl_say_count(event->records, "record").text);
    } else if (event->kind == FL_EVENT_TRUNCATION && event->reason == FL_REASON_DISK_LOSS) {
        g_string_append_printf(text, "It held %s.", fl_say_count(event->records, "record").text);
    } else if (event->kind == FL_EVENT_ELR_CHANGE && event->reason == FL_REASON_UNCLEAN) {
        g_string_append_printf(text, "Broker %d restarted after an unclean exit, which cost it its eligibility.",
                               event->broker);
    }
    return FL_BACKGROUND;
}

fl_importance fl_tell(const fl_telling *telling, const fl_happening *happening, GString *text) {
    switch (happening->kind) {
    case FL_EVENT_ELECTION:
    case FL_EVENT_UNCLEAN_ELECTION:
        return tell_election(telling, happening, text);
    case FL_EVENT_OFFLINE:
        return tell_offline(happening, text);
    case FL_EVENT_ISR_SHRINK:
        return tell_shrink(telling, happening, text);
    case FL_EVENT_ISR_EXPAND:
        g_string_append_printf(text, "Broker %d caught up.", happening->broker);
        tell_isr(telling, happening, text);
        return happening->isr.count == telling->min_isr ? FL_TURN : FL_BACKGROUND;
    case FL_EVENT_REASSIGNMENT:
        g_string_append(text, "The replicas became ");
        fl_append_brokers(text, &happening->replicas);
        g_string_append_c(text, '.');
        return FL_BACKGROUND;
    case FL_EVENT_LOSS:
        return happening->first_offset < 0 ? FL_DETAIL : tell_loss(telling, happening, text);
    case FL_EVENT_ROLL_BLOCKED:
        g_string_append_printf(text, "The rolling restart could not stop broker %d yet.", happening->broker);
        return FL_BACKGROUND;
    case FL_EVENT_ROLL_ABANDONED:
        g_string_append_printf(text, "The rolling restart gave up at node %d.", happening->broker);
        return FL_BACKGROUND;
    case FL_EVENT_METADATA_LOST:
        g_string_append_printf(text, "Node %d lost the last copy of the cluster's metadata.", happening->broker);
        return FL_CRUX;
    case FL_EVENT_CONTROLLER_ACTIVE:
    case FL_EVENT_CONTROLLER_LOST:
        return happening->seq > 0 ? tell_controller(telling, happening, text) : FL_DETAIL;
    default:
        return happening->broker == FL_NO_BROKER || fl_brokers_have(&happening->replicas, happening->broker)
                   ? tell_of_replica(telling, happening, text)
                   : FL_DETAIL;
    }
}
