#include "analysis/report/glossary.h"

static const struct {
    const char *term, *meaning;
} entries[] = {
    {"Policy", "One set of settings. Every policy meets the same failures."},
    {"Baseline", "The first policy, against which the others are judged. It is usually how things are today."},
    {"Frontier", "The policies that no other beats. A policy is beaten if another is better in unavailability, loss or "
                 "storage, and as good in the rest."},
    {"Trial", "One simulated stretch of the cluster's life, with its own luck."},
    {"Episode",
     "A few faults that overlap. Rare ones are played on purpose, and count only as often as they would happen."},
    {"Range", "The figures in brackets. They allow for luck, and hold the true figure 19 times in 20."},
    {"Partition", "A slice of a topic. Several brokers (Kafka's servers) each hold a replica, and one, the leader, "
                  "takes the writes."},
    {"Unavailable (unwritable)", "A write to the partition would not be acknowledged. A minute a partition-year is as "
                                 "much as every partition being down for one minute a year."},
    {"Nines", "Availability by its leading nines: 4 is 99.99%, or 53 minutes down a year."},
    {"Lost", "Kafka acknowledged the record, and later no longer had it."},
    {"Not written (failed)", "The producer gave up on the record, and knows that it did."},
    {"Chance of loss (p_loss)", "The chance that at least one acknowledged record is lost."},
    {"Wipe (p_wipe)", "A partition loses 90% or more of the records that it holds."},
    {"Consumer group",
     "An application that reads topics. It commits, or saves, its place in them every few seconds; if "
     "that place is lost, it reads records again or skips them."},
    {"Budget", "The time down that a service level allows in each period."},
    {"ISR, min ISR", "The replicas that are in sync with the leader, and how many there must be for writes to go on."},
    {"ELR", "Replicas that left the ISR but hold every acknowledged record, so may safely lead."},
    {"Unclean election", "A replica that may lack records is made the leader, which ends an outage and can lose them."},
    {"Fenced", "The controller, which manages the brokers, has given a broker up and handed its partitions to others. "
               "That takes some seconds, in which Kafka's own gauges show nothing wrong."},
};

void fl_html_glossary(fl_html *html) {
    fl_html_add(html, "<dl>\n");
    for (size_t i = 0; i < G_N_ELEMENTS(entries); i++) {
        fl_html_add(html, "<dt>%s</dt><dd>%s</dd>\n", entries[i].term, entries[i].meaning);
    }
    fl_html_add(html, "</dl>\n");
}
