/* classes.h: the cluster that is advised on, with its topics in classes: those that are set up alike, and in the same
 * groups, get the same advice. */
#pragma once

#include "experiments/advice/layout.h"
#include "scenario/study.h"

/* A bit for each class. */
typedef uint64_t fl_class_set;
enum { FL_CLASSES_MAX = 52 };

typedef struct {
    int replicas; /* the fewest that a partition has */
    int min_isr, acks;
    bool unclean, flushed, crowded;
    bool internal;
    bool stateful; /* internal, transactional or compacted: a lost record leaves wrong state behind */
} fl_traits;

typedef struct {
    char letter[2];
    char *description;
    fl_traits traits;
    GArray *topics; /* of int32_t, rising */
    int32_t partitions;
    double rate; /* records a second */
} fl_class;

typedef struct {
    fl_study *study; /* the baseline alone, starting healthy */
    json_t *tree;    /* its scenario */
    const fl_cluster *cluster;
    fl_rules rules;
    bool *usable; /* for each broker: it is up and, if any has a rack, it has one */
    int usable_count;
    gboolean lopsided;
    fl_class classes[FL_CLASSES_MAX]; /* the largest first */
    int class_count;
    int32_t topics_left_out; /* of the classes beyond those */
} fl_subject;

fl_subject *fl_subject_new(const fl_study *study, GError **error);
void fl_subject_free(fl_subject *subject);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(fl_subject, fl_subject_free)

#define FL_CLASS(index) ((fl_class_set)1 << (index))
#define FL_EACH_CLASS(index, set)                             \
    for (int(index) = 0; (index) < FL_CLASSES_MAX; (index)++) \
        if ((set) >> (index)&1)

static inline fl_class_set fl_all_classes(const fl_subject *subject) {
    return FL_CLASS(subject->class_count) - 1;
}

/* The classes that have a topic in this group, or in FL_WHOLE_CLUSTER. */
fl_class_set fl_classes_in(const fl_subject *subject, int group);

/* Those that the group reads, and that of its offsets; for NULL, the last alone, if there are any groups. */
fl_class_set fl_classes_of_consumer(const fl_subject *subject, const fl_consumer_group *group);

/* Their topics' names, as a list. */
json_t *fl_topics_of(const fl_subject *subject, fl_class_set classes);
