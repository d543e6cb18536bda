#include "experiments/sampling/neighbours.h"

#include <gsl/gsl_sf_gamma.h>

#include "experiments/sampling/plan.h"
#include "sim/cluster/retention.h"

/* Any choice of partitions keeps the weights right, and this many keep the table small. */
enum { PARTITIONS_USED_MAX = 20000 };

typedef struct {
    guint64 key;
    double weight;
} broker_set;

struct fl_neighbours {
    const fl_cluster *cluster;
    int32_t used;
    int32_t *partitions;              /* those used */
    double *summed[FL_CHAIN_MAX + 1]; /* by count of brokers: the weights so far of partitions that have as many */
    GHashTable *sets;                 /* of broker_set: the weight with which each order of them is drawn */
};

/* Summed over a set of nodes, this names it whatever the order. */
static guint64 key_of(int32_t node) {
    guint64 key = ((guint64)node + 1) * UINT64_C(0x9E3779B97F4A7C15);
    key = (key ^ key >> 30) * UINT64_C(0xBF58476D1CE4E5B9);
    return key ^ key >> 27;
}

static int replicas_used(const fl_cluster *cluster, int32_t partition) {
    return MIN(cluster->partitions[partition].replica_count, FL_CHAIN_MAX);
}

/* What a replica would have to copy to be whole again. */
static double bulk_of(const fl_cluster *cluster, int32_t partition) {
    return fl_bytes_after(fl_growth_of(cluster, partition), (double)FL_YEAR / FL_SECOND / 2);
}

static void add_sets(fl_neighbours *neighbours, int32_t partition, double weight) {
    int replicas = replicas_used(neighbours->cluster, partition);
    for (unsigned slots = 1; slots < 1U << replicas; slots++) {
        int count = __builtin_popcount(slots);
        guint64 key = 0;
        for (int slot = 0; slot < replicas; slot++) {
            key += slots >> slot & 1 ? key_of(fl_slot_node(neighbours->cluster, partition, slot)) : 0;
        }
        broker_set *set = g_hash_table_lookup(neighbours->sets, &key);
        if (!set) {
            set = g_new(broker_set, 1);
            *set = (broker_set){.key = key};
            g_hash_table_add(neighbours->sets, set);
        }
        set->weight += weight * gsl_sf_fact(replicas - count) / gsl_sf_fact(replicas);
    }
}

static gint by_name(gconstpointer left, gconstpointer right) {
    return strcmp((*(const fl_topic *const *)left)->name, (*(const fl_topic *const *)right)->name);
}

/* In the order of the topics' names, so that the order in which they are written changes no draw. */
static void choose_partitions(fl_neighbours *neighbours) {
    const fl_cluster *cluster = neighbours->cluster;
    g_autoptr(GPtrArray) topics = g_ptr_array_new();
    for (int32_t topic = 0; topic < cluster->topic_count; topic++) {
        g_ptr_array_add(topics, (gpointer)&cluster->topics[topic]);
    }
    g_ptr_array_sort(topics, by_name);
    int32_t step = (cluster->partition_count - 1) / PARTITIONS_USED_MAX + 1;
    neighbours->partitions = g_new(int32_t, (cluster->partition_count - 1) / step + 1);
    for (int32_t nth = 0, passed = 0; nth < cluster->topic_count; nth++) {
        const fl_topic *topic = topics->pdata[nth];
        for (int32_t own = 0; own < topic->partition_count; own++) {
            if (passed++ % step == 0) {
                neighbours->partitions[neighbours->used++] = topic->first_partition + own;
            }
        }
    }
}

fl_neighbours *fl_neighbours_new(const fl_cluster *cluster) {
    fl_neighbours *neighbours = g_new0(fl_neighbours, 1);
    neighbours->cluster = cluster;
    choose_partitions(neighbours);
    neighbours->sets = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL);
    double bulk = 0;
    for (int32_t nth = 0; nth < neighbours->used; nth++) {
        bulk += bulk_of(cluster, neighbours->partitions[nth]);
    }
    for (int count = 1; count <= FL_CHAIN_MAX; count++) {
        neighbours->summed[count] = g_new0(double, neighbours->used + 1);
    }
    for (int32_t nth = 0; nth < neighbours->used; nth++) {
        int32_t partition = neighbours->partitions[nth];
        double weight = 1.0 / neighbours->used + (bulk > 0 ? bulk_of(cluster, partition) / bulk : 0);
        add_sets(neighbours, partition, weight);
        for (int count = 1; count <= FL_CHAIN_MAX; count++) {
            double *summed = neighbours->summed[count];
            summed[nth + 1] = summed[nth] + (count <= replicas_used(cluster, partition) ? weight : 0);
        }
    }
    return neighbours;
}

void fl_neighbours_free(fl_neighbours *neighbours) {
    for (int count = 1; count <= FL_CHAIN_MAX; count++) {
        g_free(neighbours->summed[count]);
    }
    g_hash_table_unref(neighbours->sets);
    g_free(neighbours->partitions);
    g_free(neighbours);
}

gboolean fl_has_neighbours(const fl_neighbours *neighbours, int count) {
    return neighbours->summed[count][neighbours->used] > 0;
}

void fl_draw_neighbours(const fl_neighbours *neighbours, const double *uniforms, int32_t *brokers, int count) {
    const double *summed = neighbours->summed[count];
    double wanted = uniforms[count] * summed[neighbours->used];
    int32_t low = 0;
    for (int32_t high = neighbours->used; high - low > 1;) {
        int32_t middle = (low + high) / 2;
        *(summed[middle] < wanted ? &low : &high) = middle;
    }
    int32_t partition = neighbours->partitions[low];
    int slots[FL_CHAIN_MAX] = {0, 1, 2, 3, 4, 5};
    for (int i = 0, left = replicas_used(neighbours->cluster, partition); i < count; i++) {
        int *chosen = &slots[(int)(uniforms[i] * left--)];
        brokers[i] = fl_slot_node(neighbours->cluster, partition, *chosen);
        *chosen = slots[left];
    }
}

double fl_neighbours_chance(const fl_neighbours *neighbours, const int32_t *nodes, int count) {
    guint64 key = 0;
    for (int i = 0; i < count; i++) {
        key += key_of(nodes[i]);
    }
    const broker_set *set = g_hash_table_lookup(neighbours->sets, &key);
    return set ? set->weight / neighbours->summed[count][neighbours->used] : 0;
}
