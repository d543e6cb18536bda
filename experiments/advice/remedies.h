/* remedies.h: the changes that advice can make, and what a set of them makes of a cluster. */
#pragma once

#include "experiments/advice/classes.h"

/* From the cheapest to the dearest. Replicas are moved and added in this order too. */
typedef enum {
    FL_REMEDY_ELR,
    FL_REMEDY_FORBID_UNCLEAN,
    FL_REMEDY_LOWER_MIN_ISR,
    FL_REMEDY_RAISE_MIN_ISR,
    FL_REMEDY_ACKS,
    FL_REMEDY_SPREAD,
    FL_REMEDY_INTERNAL,
    FL_REMEDY_BALANCE,
    FL_REMEDY_CONTROLLERS,
    FL_REMEDY_REPLICAS,
    FL_REMEDY_FOURTH_REPLICA,
    FL_REMEDY_FLUSH,
    FL_REMEDY_OPERATOR,
    FL_REMEDY_ALLOW_UNCLEAN,
    FL_REMEDY_COUNT
} fl_remedy;

/* Those from here on go beyond the usual durable set-up, so only a requirement or a price calls for them. */
#define FL_FIRST_OPTIONAL FL_REMEDY_FOURTH_REPLICA

#define FL_EACH_REMEDY(remedy) for (fl_remedy(remedy) = 0; (remedy) < FL_REMEDY_COUNT; (remedy)++)

/* The classes that get each remedy. One for the whole cluster has all or none. */
typedef struct {
    fl_class_set of[FL_REMEDY_COUNT];
} fl_changes;

/* The cluster with some changes made. */
typedef struct {
    const fl_subject *subject;
    fl_layout *layout;
    json_t **topic_settings; /* for each topic, those that are set anew; or NULL */
    json_t *settings;        /* likewise for the cluster, by path */
    int machines_added;
    gboolean lacks_room; /* the disks could not take every replica that was to be added */
} fl_outlook;

enum { FL_FOR_AVAILABILITY = 1, FL_FOR_DURABILITY = 2 };

typedef struct {
    const char *name;
    const char *title;
    const char *burden; /* a cost that no figure shows; or NULL */
    unsigned aims;

    /* For a class of topics; or else for the whole cluster. */
    gboolean (*suits)(const fl_subject *subject, const fl_traits *traits);
    void (*change_topic)(fl_outlook *outlook, int32_t topic, const fl_traits *traits);
    gboolean (*suits_cluster)(const fl_subject *subject);
    void (*change_cluster)(fl_outlook *outlook);
} fl_remedy_type;

extern const fl_remedy_type fl_remedy_types[FL_REMEDY_COUNT];

/* Every remedy, for every class that it could change. */
fl_changes fl_candidates(const fl_subject *subject);

fl_outlook *fl_outlook_of(const fl_subject *subject, const fl_changes *changes);
void fl_outlook_free(fl_outlook *outlook);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(fl_outlook, fl_outlook_free)

/* The replicas of each of a topic's partitions, by id; or NULL if none has moved. */
json_t *fl_new_assignment(const fl_outlook *outlook, int32_t topic);

/* Adds to `overrides` the paths that make one topic so. */
void fl_override_topic(const fl_outlook *outlook, int32_t topic, json_t *overrides);

/* The policy that makes the cluster so. */
json_t *fl_policy_for(const fl_subject *subject, const fl_changes *changes);

typedef struct {
    double storage, copied; /* bytes */
    int machines;
} fl_price;

fl_price fl_price_of(const fl_subject *subject, const fl_changes *changes);
