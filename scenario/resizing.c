/* resizing.c: plans the moves of add_broker and remove_broker, each on the layout that earlier moves will have left.
 * A plan moves few replicas, evens out their count, and narrows no partition's racks where it can help it. */
#include "scenario/draft.h"
#include "sim/cluster/retention.h"

typedef struct {
    fl_draft *draft;
    const fl_yaml *place; /* of the fault in hand */
    bool minds_racks;
    fl_slot_list *replicas; /* for each partition */
    int32_t *loads;         /* replicas, for each broker */
    bool *present, *joined; /* likewise; the second stays set once it has left */
    GArray *handovers;
    const double *sizes; /* bytes, for each partition; all 0 where disks have no limit */
    double *stored;      /* bytes, for each broker */
    double large;        /* the size above which a partition goes by bytes, and not by counts */
} planner;

#define EACH_REPLICA(node, plan, partition)                                                      \
    for (fl_slot_list left = (plan)->replicas[partition], (node) = 0;                            \
         left && ((node) = fl_draft_slots((plan)->draft, partition)[fl_list_first(left)], true); \
         left = fl_list_rest(left))

static void assign(planner *plan, int32_t partition, fl_slot_list replicas) {
    EACH_REPLICA(node, plan, partition) {
        plan->loads[node]--;
        plan->stored[node] -= plan->sizes[partition];
    }
    plan->replicas[partition] = replicas;
    EACH_REPLICA(node, plan, partition) {
        plan->loads[node]++;
        plan->stored[node] += plan->sizes[partition];
    }
}

static bool holds(const planner *plan, int32_t partition, int32_t broker) {
    return fl_set_has(fl_list_set(plan->replicas[partition]), fl_slot_of(plan->draft, partition, broker));
}

/* Whether `broker` is in the rack of a replica other than that on `leaving`. */
static bool shares_rack(const planner *plan, int32_t partition, int32_t leaving, int32_t broker) {
    const fl_node *nodes = plan->draft->cluster->nodes;
    bool shares = false;
    EACH_REPLICA(node, plan, partition) {
        shares |= (int32_t)node != leaving && nodes[node].rack == nodes[broker].rack;
    }
    return shares && plan->minds_racks;
}

static gboolean hand_over(planner *plan, fl_handover handover, GError **error) {
    fl_draft *draft = plan->draft;
    int from = fl_slot_of(draft, handover.partition, handover.from),
        to = fl_claim_slot(draft, handover.partition, handover.to);
    if (to == FL_NO_SLOT) {
        return fl_fail_at(plan->place, error,
                          "a partition would visit more than the limit of %d brokers in one trial; move it less",
                          FL_SLOTS_MAX);
    }
    for (fl_slot_list left = plan->replicas[handover.partition]; left; left = fl_list_rest(left)) {
        handover.replicas = fl_list_append(handover.replicas, fl_list_first(left) == from ? to : fl_list_first(left));
    }
    assign(plan, handover.partition, handover.replicas);
    g_array_append_val(plan->handovers, handover);
    return TRUE;
}

/* Each broker's partitions, shuffled so as to mix topics and leaders. */
static GPtrArray *list_holdings(const planner *plan) {
    const fl_draft *draft = plan->draft;
    GPtrArray *lists = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    for (int32_t broker = 0; broker < draft->cluster->broker_count; broker++) {
        g_ptr_array_add(lists, g_array_new(FALSE, FALSE, sizeof(int32_t)));
    }
    for (int32_t partition = 0; partition < (int32_t)draft->partitions->len; partition++) {
        EACH_REPLICA(node, plan, partition) {
            GArray *held = lists->pdata[node];
            g_array_append_val(held, partition);
            double draw = fl_uniform((fl_stream){draft->loader->study->seed, 0}, 0, node, held->len);
            int32_t *other = &g_array_index(held, int32_t, (guint)(draw * held->len));
            g_array_index(held, int32_t, held->len - 1) = *other;
            *other = partition;
        }
    }
    return lists;
}

/* The next replica that `to` should take: one of the fullest broker that has one to give. `tried` counts, for each
 * broker, the partitions in its list that are no use to `to`. */
static bool find_donation(const planner *plan, const GPtrArray *holdings, guint *tried, fl_handover *found) {
    found->from = FL_NO_NODE;
    for (int32_t from = 0, most = plan->loads[found->to] + 1; from < (int32_t)holdings->len; from++) {
        const GArray *held = holdings->pdata[from];
        for (; plan->loads[from] > most && tried[from] < held->len; tried[from]++) {
            int32_t partition = g_array_index(held, int32_t, tried[from]);
            if (holds(plan, partition, from) && !holds(plan, partition, found->to) &&
                shares_rack(plan, partition, from, found->to) <= shares_rack(plan, partition, from, from)) {
                *found = (fl_handover){0, partition, (int16_t)from, found->to};
                most = plan->loads[from];
                break;
            }
        }
    }
    return found->from != FL_NO_NODE;
}

static gboolean plan_addition(planner *plan, const fl_fault *fault, GError **error) {
    g_autoptr(GPtrArray) holdings = list_holdings(plan);
    g_autofree guint *tried = g_new0(guint, (gsize)holdings->len * (gsize)fault->resize.broker_count);
    for (bool gave = fault->resize.rebalances; gave;) {
        gave = false;
        for (int32_t i = 0; i < fault->resize.broker_count; i++) {
            fl_handover handover = {.to = (int16_t)fault->resize.brokers[i]};
            if (find_donation(plan, holdings, &tried[(gsize)i * holdings->len], &handover)) {
                if (!hand_over(plan, handover, error)) {
                    return FALSE;
                }
                gave = true;
            }
        }
    }
    return TRUE;
}

/* The emptiest broker, if it can be of those that are up and keep the partition's racks apart; or FL_NO_NODE. */
static int32_t find_heir(const planner *plan, int32_t partition, int32_t from) {
    int32_t heir = FL_NO_NODE;
    int fewest_flaws = INT_MAX;
    double least = INFINITY;
    for (int32_t broker = 0; broker < plan->draft->cluster->broker_count; broker++) {
        if (plan->present[broker] && !holds(plan, partition, broker)) {
            int flaws = 2 * plan->draft->cluster->nodes[broker].down + shares_rack(plan, partition, from, broker);
            double load = plan->sizes[partition] > plan->large ? plan->stored[broker] : plan->loads[broker];
            if (flaws < fewest_flaws || (flaws == fewest_flaws && load < least)) {
                heir = broker;
                fewest_flaws = flaws;
                least = load;
            }
        }
    }
    return heir;
}

static gboolean plan_removal(planner *plan, const fl_fault *fault, GError **error) {
    const fl_draft *draft = plan->draft;
    g_autoptr(GPtrArray) holdings = list_holdings(plan);
    for (int32_t i = 0; i < fault->resize.broker_count; i++) {
        int32_t from = fault->resize.brokers[i];
        const GArray *held = holdings->pdata[from];
        for (guint nth = 0; nth < held->len; nth++) {
            int32_t partition = g_array_index(held, int32_t, nth), to = find_heir(plan, partition, from);
            if (to == FL_NO_NODE) {
                return fl_fail_at(
                    plan->place, error,
                    "too few brokers would be left for the %d replicas of %s; add some first, or remove fewer",
                    fl_list_size(plan->replicas[partition]),
                    fl_quote(draft->cluster->topics[fl_draft_partition(draft, partition)->topic].name).text);
            }
            if (!hand_over(plan, (fl_handover){0, partition, (int16_t)from, (int16_t)to}, error)) {
                return FALSE;
            }
        }
    }
    return TRUE;
}

static gboolean need_present(const planner *plan, int32_t broker, GError **error) {
    return plan->present[broker] ||
           fl_fail_at(plan->place, error, "broker %d is not in the cluster at that time; correct at, or name another",
                      plan->draft->cluster->nodes[broker].id);
}

static gboolean plan_resize(planner *plan, fl_fault *fault, GError **error) {
    bool adds = fault->kind == FL_FAULT_ADD_BROKER;
    for (int32_t i = 0; i < fault->resize.broker_count; i++) {
        if (!adds && !need_present(plan, fault->resize.brokers[i], error)) {
            return FALSE;
        }
        plan->present[fault->resize.brokers[i]] = adds;
        plan->joined[fault->resize.brokers[i]] = true;
    }
    if (!(adds ? plan_addition : plan_removal)(plan, fault, error)) {
        return FALSE;
    }
    fault->resize.handover_count = (int32_t)plan->handovers->len;
    fault->resize.handovers = fl_pool_take_array(plan->draft->loader->pool, plan->handovers);
    return TRUE;
}

static gboolean follow_reassignment(planner *plan, const fl_fault *fault, GError **error) {
    for (const fl_move *move = fault->reassign.moves; move < fault->reassign.moves + fault->reassign.move_count;
         move++) {
        assign(plan, move->partition, move->replicas);
        EACH_REPLICA(node, plan, move->partition) {
            if (!need_present(plan, (int32_t)node, error)) {
                return FALSE;
            }
        }
    }
    return TRUE;
}

static void remark_on_absent_target(const planner *plan, const fl_fault *fault) {
    bool absent = !fault->every && fault->target.scope == FL_SCOPE_NODE && fault->target.member_count > 0;
    for (int32_t i = 0; absent && i < fault->target.member_count; i++) {
        absent =
            fault->target.members[i] < plan->draft->cluster->broker_count && !plan->joined[fault->target.members[i]];
    }
    if (absent) {
        fl_warn(plan->draft->loader, plan->place, fault->name,
                "the fault %s has no effect, since its broker is only added later", fl_quote(fault->name).text);
    }
}

/* As the logs start, or will settle if that is more. Returns a little over their mean. */
static double measure(const fl_draft *draft, double *sizes) {
    const fl_cluster cluster = fl_cluster_so_far(draft);
    double sum = 0;
    for (int32_t partition = 0; isfinite(cluster.config.disk) && partition < cluster.partition_count; partition++) {
        fl_growth growth = fl_growth_of(&cluster, partition);
        sum += sizes[partition] = fl_bytes_after(growth, (double)FL_YEAR / FL_SECOND);
    }
    return 1.01 * sum / MAX(cluster.partition_count, 1);
}

static gint earlier_first(gconstpointer left, gconstpointer right) {
    fl_time a = (*(fl_fault *const *)left)->at, b = (*(fl_fault *const *)right)->at;
    return (a > b) - (a < b);
}

gboolean fl_plan_resizes(fl_draft *draft, fl_fault *faults, int32_t count, GError **error) {
    g_autoptr(GPtrArray) changes = g_ptr_array_new();
    bool resizes = false;
    for (fl_fault *fault = faults; fault < faults + count; fault++) {
        if (fault->enabled && !fault->random) {
            g_ptr_array_add(changes, fault);
            resizes |= fl_type_of(fault)->resizes;
        }
    }
    if (!resizes) {
        return TRUE;
    }
    const fl_cluster *cluster = draft->cluster;
    g_autofree fl_slot_list *replicas = g_new0(fl_slot_list, draft->partitions->len);
    g_autofree int32_t *loads = g_new0(int32_t, cluster->broker_count);
    g_autofree bool *present = g_new(bool, cluster->broker_count), *joined = g_new(bool, cluster->broker_count);
    g_autoptr(GArray) handovers = g_array_new(FALSE, FALSE, sizeof(fl_handover));
    g_autofree double *sizes = g_new0(double, draft->partitions->len), *stored = g_new0(double, cluster->broker_count);
    bool rack_blind = fl_get(&draft->values, "cluster.placement")->value.integer;
    planner plan = {draft, NULL,   !rack_blind,          replicas, loads, present, joined, handovers,
                    sizes, stored, measure(draft, sizes)};
    for (int32_t broker = 0; broker < cluster->broker_count; broker++) {
        present[broker] = joined[broker] = !cluster->nodes[broker].absent;
    }
    for (int32_t partition = 0; partition < (int32_t)draft->partitions->len; partition++) {
        assign(&plan, partition, fl_list_of_first(fl_draft_partition(draft, partition)->replica_count));
    }
    g_ptr_array_sort(changes, earlier_first);
    for (guint i = 0; i < changes->len; i++) {
        fl_fault *fault = changes->pdata[i];
        plan.place = fl_roster_at(&draft->loader->faults, (int32_t)(fault - faults))->node;
        remark_on_absent_target(&plan, fault);
        if (!(fl_type_of(fault)->resizes ? plan_resize(&plan, fault, error)
                                         : follow_reassignment(&plan, fault, error))) {
            return FALSE;
        }
    }
    return TRUE;
}
