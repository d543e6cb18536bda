#include "faults/spell_arrivals.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

#include "faults/schedule.h"
#include "faults/spell_aim.h"
#include "faults/spell_odds.h"

enum { NO_LINK = -1, NO_OPTION = -1 };

/* The draws that are no fl_choice. */
enum { DRAW_TABLE = FL_CHOICE_COUNT, DRAW_FIRST, DRAW_WINDOW, DRAW_TIME };

/* A link's draws are keyed apart from those of the same fault's true arrivals. */
static const uint64_t first_link_occurrence = UINT64_C(1) << 62;

typedef struct {
    double rate; /* a microsecond; 0 unless the fault is random */
    fl_time next;
    uint64_t arrived;
    fl_time *busy_until; /* for each schedule */
} source;

/* An arrival whose member and duration are drawn. */
typedef struct {
    fl_task task;
    fl_tilts tilts;
    int32_t schedule;
} arrival;

struct fl_arrivals {
    fl_agenda *agenda;
    const fl_spell_plan *plan;
    const fl_calendar *calendar;
    fl_aim *aim;
    fl_odds odds;
    source *sources; /* for each fault */
    uint64_t purpose;

    fl_spell *spell;
    int table;
    fl_onset last; /* of the chain so far */
    int last_link;
    fl_time next_link, next;
    fl_delay_option next_delay;
};

static void rule_out(double *chances, fl_dial dial, int32_t option, bool impossible) {
    chances[dial.first + (size_t)option] *= !impossible;
}

/* The plan is for all policies, and not each of them has every fault. */
static void fit_to_policy(const fl_arrivals *arrivals, double *chances) {
    const fl_spell_plan *plan = arrivals->plan;
    bool any_random = false;
    for (int32_t fault = 0; fault < plan->fault_count; fault++) {
        any_random |= arrivals->sources[fault].rate > 0;
    }
    for (int32_t first = 0; first < plan->fault_count; first++) {
        bool random = arrivals->sources[first].rate > 0;
        rule_out(chances, fl_first_dial(plan), first, !random && !arrivals->calendar->openings[first].count);
        rule_out(chances, fl_dial_of(plan, first, 0, FL_CHOOSE_START), FL_START_BEFORE_WINDOW,
                 !arrivals->calendar->windows.count);
        rule_out(chances, fl_dial_of(plan, first, 0, FL_CHOOSE_MORE), true, !any_random);
        rule_out(chances, fl_dial_of(plan, first, 1, FL_CHOOSE_FAULT), plan->fault_count, !random);
        for (int link = 1; link <= FL_LINKS_MAX; link++) {
            for (int32_t fault = 0; fault < plan->fault_count; fault++) {
                rule_out(chances, fl_dial_of(plan, first, link, FL_CHOOSE_FAULT), fault,
                         arrivals->sources[fault].rate == 0);
            }
        }
    }
    for (size_t nth = 0; nth < fl_dial_count(plan); nth++) {
        fl_dial dial = fl_nth_dial(plan, nth);
        double sum = 0;
        for (int32_t option = 0; option < dial.options; option++) {
            sum += chances[dial.first + (size_t)option];
        }
        for (int32_t option = 0; sum > 0 && option < dial.options; option++) {
            chances[dial.first + (size_t)option] /= sum;
        }
    }
}

fl_arrivals *fl_arrivals_new(fl_agenda *agenda, const fl_spell_plan *plan, const fl_calendar *calendar) {
    fl_arrivals *arrivals = fl_allocate(1, sizeof *arrivals);
    *arrivals = (fl_arrivals){.agenda = agenda,
                              .plan = plan,
                              .calendar = calendar,
                              .aim = fl_aim_new(agenda, plan),
                              .odds = {.plan = plan, .chances = {fl_untuned_chances(plan), fl_untuned_chances(plan)}},
                              .sources = fl_allocate((size_t)plan->fault_count, sizeof(source)),
                              .purpose = fl_purpose("\nthe chain")};
    for (int32_t index = 0; index < plan->fault_count; index++) {
        const fl_fault *fault = &agenda->faults[index];
        int32_t schedules = fl_is_at_random(fault) ? fl_schedule_count(fault) : 0;
        arrivals->sources[index] = (source){.rate = schedules ? schedules / fl_mean_us(&fault->mtbf) : 0,
                                            .busy_until = fl_allocate((size_t)schedules, sizeof(fl_time))};
    }
    for (size_t place = 0; place < fl_chance_count(plan); place++) {
        arrivals->odds.chances[FL_TUNED][place] = plan->chances[place];
    }
    for (int table = 0; table < FL_TABLES; table++) {
        fit_to_policy(arrivals, arrivals->odds.chances[table]);
    }
    return arrivals;
}

void fl_arrivals_free(fl_arrivals *arrivals) {
    for (int32_t fault = 0; fault < arrivals->plan->fault_count; fault++) {
        free(arrivals->sources[fault].busy_until);
    }
    for (int table = 0; table < FL_TABLES; table++) {
        free(arrivals->odds.chances[table]);
    }
    fl_aim_free(arrivals->aim);
    free(arrivals->odds.suspects.items);
    free(arrivals->sources);
    free(arrivals);
}

static double draw(const fl_arrivals *arrivals, int link, int what) {
    return fl_uniform(arrivals->agenda->stream, arrivals->purpose, (uint64_t)link, (uint64_t)what);
}

static int32_t pick(const fl_arrivals *arrivals, fl_dial dial, double uniform) {
    const double *chances = &arrivals->odds.chances[arrivals->table][dial.first];
    int32_t picked = NO_OPTION;
    for (int32_t option = 0; option < dial.options && uniform >= 0; option++) {
        picked = chances[option] > 0 ? option : picked;
        uniform -= chances[option];
    }
    return picked;
}

static fl_dial dial_of(const fl_arrivals *arrivals, int link, fl_choice choice) {
    return fl_dial_of(arrivals->plan, arrivals->spell->first_fault, link, choice);
}

static int32_t note(const fl_arrivals *arrivals, fl_dial dial, int32_t option) {
    fl_spell *spell = arrivals->spell;
    spell->choices[spell->choice_count++] = (uint32_t)dial.first + (uint32_t)option;
    return option;
}

static int32_t consider(const fl_arrivals *arrivals, int link, fl_choice choice) {
    return (int32_t)fl_max(pick(arrivals, dial_of(arrivals, link, choice), draw(arrivals, link, choice)), 0);
}

static int32_t choose(const fl_arrivals *arrivals, int link, fl_choice choice) {
    return note(arrivals, dial_of(arrivals, link, choice), consider(arrivals, link, choice));
}

static arrival draw_arrival(fl_arrivals *arrivals, int32_t index, int link, fl_time time) {
    const fl_agenda *agenda = arrivals->agenda;
    const fl_fault *fault = &agenda->faults[index];
    bool steered = link != NO_LINK;
    arrival drawn = {.task = {.kind = FL_TASK_BEGIN, .fault = index, .cause = {FL_NO_CAUSE, index}}, .tilts.tail = 1};
    drawn.task.occurrence = steered ? first_link_occurrence + (uint64_t)link : arrivals->sources[index].arrived;
    if (fl_picks_one(fault)) {
        fl_aim_at(arrivals->aim, &fault->target, time);
        int32_t place = fl_aim_draw(arrivals->aim, steered ? choose(arrivals, link, FL_CHOOSE_AIM) : FL_AIM_NOWHERE,
                                    fl_task_uniform(agenda, &drawn.task, FL_FOR_MEMBER, 0));
        drawn.task.member = fault->target.members[place];
        drawn.tilts.aims = fl_aim_ratios(arrivals->aim, place);
        drawn.schedule = place % fl_schedule_count(fault);
    }
    double tail = fl_task_uniform(agenda, &drawn.task, FL_FOR_DURATION, 0);
    if (fl_has_duration(fault) && fault->duration.kind != FL_FIXED) {
        tail = steered && choose(arrivals, link, FL_CHOOSE_LENGTH) ? fl_draw_tail(tail) : tail;
        drawn.tilts.tail = fl_tail_density(tail);
    }
    drawn.task.duration = fl_has_duration(fault) ? fl_quantile(&fault->duration, 1 - fmax(tail, DBL_EPSILON)) : 0;
    return drawn;
}

static fl_time span_of(const fl_arrivals *arrivals, fl_time duration, double aftermath_us) {
    return fl_max(fl_min(duration + fl_from_us(aftermath_us), arrivals->plan->duration), FL_SECOND);
}

static fl_onset let_arrive(fl_arrivals *arrivals, const arrival *drawn, fl_time time) {
    const fl_task *task = &drawn->task;
    fl_onset onset = {.fault = task->fault,
                      .time = time,
                      .span = span_of(arrivals, task->duration, arrivals->plan->aftermaths_us[task->fault]),
                      .longest = span_of(arrivals, task->duration, arrivals->plan->longest_us[task->fault])};
    onset.overlap = onset.span;
    for (int32_t node = 0; node < arrivals->agenda->cluster->node_count; node++) {
        fl_time left = fl_heals_at(arrivals->aim, node, arrivals->plan->aftermaths_us) - time;
        onset.overlap = left > 0 ? fl_min(onset.overlap, fl_max(left, FL_SECOND)) : onset.overlap;
    }
    fl_time *busy_until = &arrivals->sources[task->fault].busy_until[drawn->schedule];
    if (time >= *busy_until) {
        *busy_until = time + task->duration;
        fl_agenda_add(arrivals->agenda, time, task);
    }
    return onset;
}

static void plan_true_arrival(fl_arrivals *arrivals, int32_t fault, fl_time from) {
    source *own = &arrivals->sources[fault];
    const fl_task key = {.fault = fault, .occurrence = ++own->arrived};
    own->next = from + fl_from_us(-log(fl_task_uniform(arrivals->agenda, &key, FL_FOR_GAP, 0)) / own->rate);
}

static void plan_link(fl_arrivals *arrivals, const fl_onset *last, int last_link) {
    arrivals->last = *last;
    arrivals->last_link = last_link;
    arrivals->next_link = FL_NEVER;
    if (last_link < FL_LINKS_MAX && consider(arrivals, last_link, FL_CHOOSE_MORE)) {
        arrivals->next_delay = (fl_delay_option)consider(arrivals, last_link + 1, FL_CHOOSE_DELAY);
        arrivals->next_link =
            last->time + fl_draw_delay(last, arrivals->next_delay, draw(arrivals, last_link + 1, DRAW_TIME));
    }
}

static void find_next(fl_arrivals *arrivals) {
    arrivals->next = arrivals->next_link;
    for (int32_t fault = 0; fault < arrivals->plan->fault_count; fault++) {
        arrivals->next = fl_min(arrivals->next, arrivals->sources[fault].next);
    }
}

/* The chance that a spell follows this table and begins with this fault. */
static double chance_of_first(const fl_arrivals *arrivals, int table, int32_t fault) {
    double share = table == FL_UNTUNED ? arrivals->plan->untuned_share : 1 - arrivals->plan->untuned_share;
    return share * arrivals->odds.chances[table][fl_first_dial(arrivals->plan).first + (size_t)fault];
}

static bool begin_with_window(fl_arrivals *arrivals, int32_t fault) {
    const fl_times *openings = &arrivals->calendar->openings[fault];
    fl_time start = openings->items[(size_t)(draw(arrivals, 0, DRAW_WINDOW) * (double)openings->count)];
    fl_onset onset = {
        .fault = fault, .time = start, .span = fl_max(fl_next_open(arrivals->calendar, start) - start, FL_SECOND)};
    onset.overlap = fl_min(onset.span, span_of(arrivals, 0, arrivals->plan->aftermaths_us[fault]));
    onset.longest = onset.span;
    double of_start[FL_TABLES];
    for (int table = 0; table < FL_TABLES; table++) {
        of_start[table] = chance_of_first(arrivals, table, fault) / (double)openings->count;
    }
    fl_odds_begin(&arrivals->odds, &onset, &(fl_tilts){.tail = 1}, of_start);
    plan_link(arrivals, &onset, 0);
    return true;
}

static bool begin_at_random(fl_arrivals *arrivals, int32_t fault) {
    const fl_calendar *calendar = arrivals->calendar;
    double windows = (double)calendar->windows.count;
    double duration = (double)arrivals->plan->duration;
    arrival drawn = draw_arrival(arrivals, fault, 0, 0);
    fl_time span = span_of(arrivals, drawn.task.duration, arrivals->plan->longest_us[fault]);
    double uniform = draw(arrivals, 0, DRAW_TIME);
    fl_time start = (fl_time)(uniform * duration);
    if (choose(arrivals, 0, FL_CHOOSE_START) == FL_START_BEFORE_WINDOW) {
        const fl_window *window = &calendar->windows.items[(size_t)(draw(arrivals, 0, DRAW_WINDOW) * windows)];
        start = window->start - 1 - (fl_time)(uniform * (double)span);
    }
    if (start < 0 || fl_next_open(calendar, start) > start) {
        return false;
    }
    double windows_ahead = (double)(fl_windows_by(calendar, start + span) - fl_windows_by(calendar, start));
    double of_start[FL_TABLES];
    for (int table = 0; table < FL_TABLES; table++) {
        const double *chances = &arrivals->odds.chances[table][dial_of(arrivals, 0, FL_CHOOSE_START).first];
        double density = chances[FL_START_ANYWHEN] / duration +
                         chances[FL_START_BEFORE_WINDOW] * windows_ahead / fmax(windows, 1) / (double)span;
        of_start[table] = chance_of_first(arrivals, table, fault) * density / arrivals->sources[fault].rate;
    }
    fl_onset onset = let_arrive(arrivals, &drawn, start);
    fl_odds_begin(&arrivals->odds, &onset, &drawn.tilts, of_start);
    plan_link(arrivals, &onset, 0);
    return true;
}

bool fl_arrivals_begin(fl_arrivals *arrivals, fl_spell *spell) {
    const fl_spell_plan *plan = arrivals->plan;
    arrivals->spell = spell;
    arrivals->table = draw(arrivals, 0, DRAW_TABLE) < plan->untuned_share ? FL_UNTUNED : FL_TUNED;
    int32_t first = pick(arrivals, fl_first_dial(plan), draw(arrivals, 0, DRAW_FIRST));
    *spell = (fl_spell){.first_fault = first};
    if (first == NO_OPTION) {
        return false;
    }
    note(arrivals, fl_first_dial(plan), first);
    for (int32_t fault = 0; fault < plan->fault_count; fault++) {
        source *own = &arrivals->sources[fault];
        *own = (source){.rate = own->rate, .next = FL_NEVER, .busy_until = own->busy_until};
        for (int32_t i = 0; own->rate > 0 && i < fl_schedule_count(&arrivals->agenda->faults[fault]); i++) {
            own->busy_until[i] = 0;
        }
    }
    if (!(arrivals->sources[first].rate > 0 ? begin_at_random : begin_with_window)(arrivals, first)) {
        return false;
    }
    spell->start = arrivals->last.time;
    for (int32_t fault = 0; fault < plan->fault_count; fault++) {
        if (arrivals->sources[fault].rate > 0) {
            plan_true_arrival(arrivals, fault, spell->start);
        } else if (fl_occurrence_count(&arrivals->agenda->faults[fault], plan->duration)) {
            fl_schedule_fault(arrivals->agenda, fault, spell->start);
        }
    }
    find_next(arrivals);
    return true;
}

fl_time fl_arrivals_next(const fl_arrivals *arrivals) {
    return arrivals->next;
}

static fl_onset arrive(fl_arrivals *arrivals, int32_t fault, int link) {
    arrival drawn = draw_arrival(arrivals, fault, link, arrivals->next);
    fl_onset onset = let_arrive(arrivals, &drawn, arrivals->next);
    fl_odds_add(&arrivals->odds, &onset, &drawn.tilts, arrivals->sources[fault].rate);
    return onset;
}

void fl_arrivals_step(fl_arrivals *arrivals) {
    if (arrivals->next == arrivals->next_link) {
        int link = arrivals->last_link + 1;
        note(arrivals, dial_of(arrivals, link - 1, FL_CHOOSE_MORE), true);
        note(arrivals, dial_of(arrivals, link, FL_CHOOSE_DELAY), arrivals->next_delay);
        int32_t fault = choose(arrivals, link, FL_CHOOSE_FAULT);
        fl_onset onset = arrive(arrivals, fault < arrivals->plan->fault_count ? fault : arrivals->last.fault, link);
        plan_link(arrivals, &onset, link);
    } else {
        int32_t fault = 0;
        while (arrivals->sources[fault].next != arrivals->next) {
            fault++;
        }
        arrive(arrivals, fault, NO_LINK);
        plan_true_arrival(arrivals, fault, arrivals->next);
    }
    find_next(arrivals);
}

double fl_arrivals_end(fl_arrivals *arrivals, fl_time end) {
    note(arrivals, dial_of(arrivals, arrivals->last_link, FL_CHOOSE_MORE), false);
    return 1 / fl_odds_at(&arrivals->odds, end);
}
