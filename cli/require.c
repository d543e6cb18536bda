#include "cli/require.h"

#include <math.h>

#include "analysis/compare/service.h"
#include "scenario/units.h"

/* A service level is met if it is missed in fewer periods than this, unless it says otherwise. */
#define TOLERANCE 0.05

/* Names for shares of the time, as the page or a contract has them. Some count the time that is left. */
typedef struct {
    const char *name;
    int measure, of_consumers; /* the second is what it means after a consumer group's name */
    gboolean is_uptime;
} alias;

static const alias aliases[] = {{"unavailable", FL_METRIC_UNWRITABLE, FL_MEASURE_CANNOT_READ, FALSE},
                                {"available", FL_METRIC_UNWRITABLE, FL_MEASURE_CANNOT_READ, TRUE},
                                {"availability", FL_METRIC_UNWRITABLE, FL_MEASURE_CANNOT_READ, TRUE},
                                {"unreadable", FL_METRIC_UNREADABLE, FL_MEASURE_CANNOT_READ, FALSE},
                                {"readable", FL_METRIC_UNREADABLE, FL_MEASURE_CANNOT_READ, TRUE},
                                {"can_read", FL_MEASURE_CANNOT_READ, FL_MEASURE_CANNOT_READ, TRUE},
                                {"can_commit", FL_MEASURE_CANNOT_COMMIT, FL_MEASURE_CANNOT_COMMIT, TRUE}};

enum { NAMES_LISTED = 10 };

static alias meaning_of(const char *name) {
    for (size_t i = 0; i < G_N_ELEMENTS(aliases); i++) {
        if (g_ascii_strcasecmp(name, aliases[i].name) == 0) {
            return aliases[i];
        }
    }
    int measure = fl_measure_named(name);
    return (alias){name, measure, fl_is_of_consumers(measure) ? measure : FL_NO_MEASURE, FALSE};
}

static char *say_measures(int first, int end) {
    GString *names = g_string_new(NULL);
    for (int measure = first; measure < end; measure++) {
        g_string_append_printf(names, "%s%s", measure > first ? ", " : "", fl_measure_name(measure));
    }
    return g_string_free(names, FALSE);
}

static char *say_no_group(const char *name, const fl_comparison *comparison, int measure) {
    gboolean of_consumers = fl_is_of_consumers(measure);
    const char *kind = of_consumers ? "consumer group" : "group";
    int count = fl_group_count_for(comparison, measure);
    GString *text = g_string_new(NULL);
    g_string_printf(text, "the run has no %s '%s'; ", kind, name);
    if (count == 0) {
        g_string_append_printf(text, "name one under `%s` in the scenario, and run it again",
                               of_consumers ? "consumers" : "groups");
    }
    for (int group = 0; group < MIN(count, NAMES_LISTED); group++) {
        g_string_append_printf(text, "%s%s", group ? ", " : fl_say("its %ss are ", kind).text,
                               fl_group_name_for(comparison, group, measure));
    }
    if (count > NAMES_LISTED) {
        g_string_append_printf(text, " and %d more", count - NAMES_LISTED);
    }
    return g_string_free(text, FALSE);
}

/* Each step returns NULL, or what is wrong. A name that two groups have means the one that has such a metric, and
 * failing that the group of topics. */
static char *parse_subject(char *subject, const fl_comparison *comparison, fl_requirement *requirement) {
    char *dot = strrchr(subject, '.');
    const alias meaning = meaning_of(dot ? dot + 1 : subject);
    g_autofree char *of_topics = say_measures(0, FL_MEASURE_COUNT),
                    *of_consumers = say_measures(FL_MEASURE_COUNT, FL_ANY_MEASURE_COUNT);
    requirement->measure = meaning.measure;
    requirement->written = meaning.is_uptime ? FL_AS_UPTIME : FL_AS_NUMBER;
    if (meaning.measure == FL_NO_MEASURE) {
        return g_strdup_printf(
            "'%s' is not a metric; use available, readable, or one of %s; or, of consumers, can_read, can_commit, %s",
            meaning.name, of_topics, of_consumers);
    }
    if (!dot) {
        return fl_is_of_consumers(meaning.measure) && comparison->consumer_count == 0
                   ? g_strdup("the run has no consumer groups; list them under `consumers` in the scenario, and run it "
                              "again")
                   : NULL;
    }
    *dot = '\0';
    requirement->group = fl_is_of_consumers(meaning.measure) ? -1 : fl_index_of_name(comparison->groups, subject);
    if (requirement->group >= 0) {
        return NULL;
    }
    requirement->group = fl_index_of_name(comparison->consumers, subject);
    requirement->measure = meaning.of_consumers;
    if (requirement->group < 0) {
        return say_no_group(subject, comparison,
                            comparison->group_count || !comparison->consumer_count
                                ? meaning.measure
                                : MAX(meaning.measure, meaning.of_consumers));
    }
    return meaning.of_consumers != FL_NO_MEASURE
               ? NULL
               : g_strdup_printf(
                     "%s is counted for topics, and '%s' is a consumer group; leave the name out, give one from "
                     "`groups`, or use can_read, can_commit, %s",
                     meaning.name, subject, of_consumers);
}

static gboolean has_months(int measure) {
    return measure == FL_METRIC_UNWRITABLE || measure == FL_METRIC_UNREADABLE || measure == FL_MEASURE_CANNOT_READ ||
           measure == FL_MEASURE_CANNOT_COMMIT;
}

/* Cuts "/month" or "/month@1%" off the end. */
static char *parse_period(char *text, fl_requirement *requirement) {
    static const struct {
        const char *name;
        int months;
    } periods[] = {{"month", 1}, {"quarter", 3}, {"year", 12}};
    char *at = strchr(text, '@');
    requirement->tolerance = TOLERANCE;
    if (at) {
        *at = '\0';
        if (!fl_parse_number(g_strstrip(at + 1), &requirement->tolerance, NULL) || requirement->tolerance <= 0 ||
            requirement->tolerance >= 1) {
            return g_strdup("after @ comes how often it may be missed, between 0 and 1, as in @1%");
        }
    }
    char *slash = strrchr(g_strchomp(text), '/');
    for (size_t i = 0; slash && !requirement->period && i < G_N_ELEMENTS(periods); i++) {
        if (g_ascii_strcasecmp(slash + 1 + strspn(slash + 1, " "), periods[i].name) == 0) {
            requirement->period = periods[i].name;
            requirement->months = periods[i].months;
            *slash = '\0';
            g_strchomp(text);
        }
    }
    if (requirement->period && !has_months(requirement->measure)) {
        return g_strdup("only a share of the time has a limit for each period, as in 'available>99.95%/month': that of "
                        "available, readable, can_read or can_commit");
    }
    if (!at && requirement->months == 12 && requirement->written != FL_AS_UPTIME &&
        !fl_parse_number(text, &(double){0}, NULL) && fl_parse_time(text, &(fl_time){0}, NULL)) {
        return g_strdup_printf("that may mean the average year or each one; write %s/y for the average, or "
                               "%s/year@5%% for all but 5%% of years",
                               text, text);
    }
    return at && !requirement->period ? g_strdup("@ is for a service level, as in 'available>99.95%/month@1%'") : NULL;
}

static char *parse_uptime(char *text, fl_requirement *requirement) {
    double uptime;
    if (!fl_parse_number(text, &uptime, NULL) || uptime > 1) {
        return g_strdup(
            "the limit must be a share of the time, as in 99.95%, and may end in /month, /quarter or /year");
    }
    requirement->limit = 1 - uptime;
    requirement->above = !requirement->above;
    return NULL;
}

static char *parse_limit(char *text, fl_requirement *requirement) {
    int measure = requirement->measure;
    gboolean is_share = fl_is_share(measure);
    gboolean is_fraction = is_share || fl_is_chance(measure);
    char *unit = text;
    double limit = g_ascii_strtod(text, &unit);
    gboolean understood = unit > text;
    unit += strspn(unit, " ");
    fl_time time = 0;
    if (is_fraction && g_str_equal(unit, "%")) {
        limit /= 100;
        requirement->written = FL_AS_PERCENT;
    } else if (requirement->period && *unit) {
        understood = fl_parse_time(text, &time, NULL);
        limit = (double)time / FL_SECOND / fl_period_s(requirement);
    } else if (is_share && g_str_has_suffix(unit, "/y")) {
        text[strlen(text) - 2] = '\0';
        understood = fl_parse_time(text, &time, NULL);
        limit = (double)time / (double)FL_YEAR;
        requirement->written = FL_AS_YEARLY_TIME;
    } else if (measure == FL_METRIC_LONGEST_OUTAGE_S && *unit) {
        understood = fl_parse_time(text, &time, NULL);
        limit = (double)time / FL_SECOND;
        requirement->written = FL_AS_TIME;
    } else if (*unit) {
        understood = FALSE;
    }
    requirement->limit = limit;
    if (understood && limit >= 0 && (is_fraction ? limit <= 1 : isfinite(limit))) {
        return NULL;
    }
    return g_strconcat("the limit must be ",
                       is_share
                           ? "a share of the time from 0 to 1, as in 1e-4 or 0.01%, or a time, as in 5m/y or 20m/month"
                       : is_fraction                           ? "a chance from 0 to 1, as in 1e-6 or 0.1%"
                       : measure == FL_METRIC_LONGEST_OUTAGE_S ? "a time, as in 90s or 10m"
                                                               : "a number that is not negative, as in 1000 or 1e6",
                       NULL);
}

static char *parse_one(const char *text, const fl_comparison *comparison, fl_requirement *requirement) {
    g_autofree char *subject = g_strdup(text);
    char *sign = NULL;
    for (char *at = strpbrk(subject, "<>"); at; at = strpbrk(at + 1, "<>")) {
        sign = at; /* the last, since a group's name may hold others */
    }
    if (!sign) {
        return g_strdup("it has no < or >; write it in quotes, as in 'p_loss<1e-6' or 'payments.unwritable<5m/y'");
    }
    *requirement =
        (fl_requirement){.text = text, .group = FL_WHOLE_CLUSTER, .above = *sign == '>', .or_equal = sign[1] == '='};
    *sign = '\0';
    char *limit = g_strstrip(sign + 1 + requirement->or_equal);
    char *problem = parse_subject(g_strstrip(subject), comparison, requirement);
    problem = problem ? problem : parse_period(limit, requirement);
    problem =
        problem ? problem : (requirement->written == FL_AS_UPTIME ? parse_uptime : parse_limit)(limit, requirement);
    if (!problem && requirement->period && (requirement->above || requirement->limit == 0)) {
        return g_strdup("a service level allows some time down, and no more, as in 'available>99.95%/month' or "
                        "'unavailable<20m/month'");
    }
    return problem;
}

GArray *fl_parse_requirements(char **texts, const fl_comparison *comparison, GError **error) {
    g_autoptr(GArray) requirements = g_array_new(FALSE, TRUE, sizeof(fl_requirement));
    for (guint i = 0; texts && texts[i]; i++) {
        fl_requirement *requirement = &g_array_index(g_array_set_size(requirements, i + 1), fl_requirement, i);
        g_autofree char *problem = parse_one(texts[i], comparison, requirement);
        if (problem) {
            g_set_error(error, FL_ERROR, FL_ERROR_INPUT, "--require '%s': %s", texts[i], problem);
            return NULL;
        }
    }
    return g_steal_pointer(&requirements);
}

GArray *fl_read_requirements(char **texts, fl_db *db, fl_comparison *comparison, GError **error) {
    g_autoptr(GArray) requirements = fl_parse_requirements(texts, comparison, error);
    for (guint i = 0; requirements && comparison->trials > 0 && i < requirements->len; i++) {
        const fl_requirement *requirement = &g_array_index(requirements, fl_requirement, i);
        if (requirement->period && !fl_read_service_level(db, comparison, requirement, error)) {
            return NULL;
        }
    }
    return g_steal_pointer(&requirements);
}
