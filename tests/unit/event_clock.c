// The recorder's clock follows the system's, whatever the tick counter does.
#include "recorder/event_clock.h"
#include "harness.h"
#include "recorder/recorder.h"
#include "util/array.h"
#include "util/clock.h"

enum { TICKS_PER_NS = 3, READING_TICKS = 90 };

struct machine {
    struct bs_event_clock clock;
    uint64_t ticks;
    int64_t ns;
    int reading_count;
};

// Returns how far the clock is off after that time.
static int64_t advance_time(struct machine *machine, int64_t ns, uint64_t interruption_ns) {
    machine->ns += ns;
    machine->ticks += (uint64_t)ns * TICKS_PER_NS;
    const int64_t interpolated_ns = bs_interpolate_time(&machine->clock, machine->ticks);
    if (interpolated_ns >= 0)
        return llabs(interpolated_ns - machine->ns);
    machine->reading_count++;
    const uint64_t ticks_after = machine->ticks + (interruption_ns * TICKS_PER_NS);
    bs_synchronize_clock(&machine->clock, machine->ticks - READING_TICKS, machine->ns, ticks_after);
    machine->ticks = ticks_after;
    machine->ns += (int64_t)interruption_ns;
    return 0;
}

static void test_interrupted_readings_do_not_skew_the_rate(void **) {
    enum { EVENT_COUNT = 100'000 };
    struct machine machine = {.ticks = UINT64_C(1) << 50U, .ns = 1'000'000'000};
    for (int i = 0; i < EVENT_COUNT; i++)
        assert_in_range(advance_time(&machine, draw_random(20'000), draw_random(4) ? 0 : 300'000),
                        0, 2);
    assert_in_range(machine.reading_count, 100, EVENT_COUNT / 100);
}

static void test_the_clock_recovers_from_a_jump_of_the_counter(void **) {
    static const int64_t jumps[] = {INT64_C(1) << 40U, -(INT64_C(1) << 40U), 9'000'000, -9'000'000,
                                    -100};
    struct machine machine = {.ticks = UINT64_C(1) << 50U, .ns = 1'000'000'000};
    bs_each_fixed (jump, jumps) {
        machine.ticks += (uint64_t)*jump;
        for (int i = 0; i < 10'000; i++)
            assert_in_range(advance_time(&machine, 10'000, 0), 0,
                            i < 5'000 ? BS_CLOCK_INTERVAL_NS : 2);
    }
}

static void test_without_a_counter_each_event_reads_the_system_clock(void **) {
    struct bs_event_clock clock = {};
    for (int64_t ns = 0; ns < 100'000'000; ns += 1'000'000) {
        bs_synchronize_clock(&clock, 0, ns, 0);
        assert_int_equal(-1, bs_interpolate_time(&clock, 0));
    }
}

// The bounds come from the system's clock, so they hold at any speed.
static void test_a_recorded_time_is_that_of_the_system_clock(void **) {
    enum { TOLERANCE_US = 200 };
    const int64_t outer_start_ns = bs_get_time_ns();
    struct bs_recorder *recorder = bs_create_recorder(BS_UNAVAILABLE, false, nullptr);
    const int64_t inner_start_ns = bs_get_time_ns();
    const bs_slot pass = bs_get_pass_slot(recorder, bs_intern("pass"), BS_STAGE_OPTIMIZE);
    int64_t inner_ns = 0;
    while (inner_ns < 30'000'000) {
        inner_ns = bs_get_time_ns() - inner_start_ns;
        bs_record_pass_run(recorder, pass, BS_NO_SLOT, 0);
    }
    const int64_t outer_ns = bs_get_time_ns() - outer_start_ns;
    struct bs_unit unit = bs_recorder_finish(recorder);
    assert_in_range(unit.process.wall_us, (inner_ns / 1000) - TOLERANCE_US,
                    (outer_ns / 1000) + TOLERANCE_US);
    bs_free_unit(&unit);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_interrupted_readings_do_not_skew_the_rate),
        cmocka_unit_test(test_the_clock_recovers_from_a_jump_of_the_counter),
        cmocka_unit_test(test_without_a_counter_each_event_reads_the_system_clock),
        cmocka_unit_test(test_a_recorded_time_is_that_of_the_system_clock),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
