#include "runtime/trace_control.h"

#include "common/phases.h"
#include "common/ranges.h"
#include "runtime/spill.h"

static unsigned current_holds;

void trace_hold(enum trace_hold hold, bool holds)
{
    process_start();
    if (!setting_number(SET_TRACE) || process_is_borrowed())
        return;
    unsigned before = holds ? __atomic_fetch_or(&current_holds, BIT(hold), __ATOMIC_SEQ_CST)
                            : __atomic_fetch_and(&current_holds, ~BIT(hold), __ATOMIC_SEQ_CST);
    if (!!(before & BIT(hold)) != holds)
        process_begin_epoch();
}

bool trace_is_on(void)
{
    return setting_number(SET_TRACE) && !__atomic_load_n(&current_holds, __ATOMIC_SEQ_CST);
}

static bool wants_phase(int64_t phase)
{
    return !setting_number(SET_TRACE_PHASES) ||
           phases_contain(settings.value[SET_TRACE_PHASES].text, phase);
}

void trace_enter_phase(int64_t phase)
{
    trace_hold(HELD_BY_PHASE, !wants_phase(phase));
}

void trace_enter_first_phase(void)
{
    current_holds = wants_phase(0) ? 0 : BIT(HELD_BY_PHASE);
}

bool trace_wants_rank(int rank)
{
    const char *ranks = settings.value[SET_TRACE_RANKS].text;
    return setting_number(SET_TRACE) && (!*ranks || ranges_contain(ranks, rank));
}

void trace_control(int level)
{
    if (level == 0 || level == 1)
        trace_hold(HELD_BY_PROGRAM, level == 0);
    else if (level == 2)
        spill_flush();
}
