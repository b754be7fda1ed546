#include "base/workers.h"
#include "support/support.h"

#define ITEMS 500
#define LANES 4

typedef struct tally {
    esk_workers *workers;
    atomic_int runs[ITEMS], in_lane[LANES], overlaps, inner_runs;
    size_t failing_item;
    double last_report;
    int reports_left;
} tally;

static esk_status count_item(void *context, size_t item, int lane, esk_error *error) {
    tally *counts = context;
    counts->overlaps += counts->in_lane[lane]++;
    counts->runs[item]++;
    counts->in_lane[lane]--;
    return item == counts->failing_item ? ESK_FAIL(error, ESK_ERROR_READ, "item %zu failed", item) : ESK_OK;
}

static esk_status run_counted(const esk_jobs *jobs, tally *counts, esk_loop loop, esk_error *error) {
    esk_memory memory;
    esk_memory_init(&memory, NULL, 0);
    ESK_TRY(esk_workers_create(LANES, jobs, &memory, &counts->workers, error));
    loop.count = ITEMS;
    loop.context = counts;
    const esk_status status = esk_run_loop(counts->workers, &loop, error);
    esk_workers_destroy(counts->workers);
    assert_int_equal(memory.used, 0);
    return status;
}

static void run_backwards(void *user, esk_job *job, void *work, int count) {
    *(int *)user = count;
    while (count-- > 0)
        job(work, count);
}

TEST(each_item_runs_once_on_the_pool_or_the_hosts_jobs) {
    int job_count = 0;
    const esk_jobs jobs = {run_backwards, &job_count};
    for (int use_host = 0; use_host < 2; use_host++) {
        tally counts = {.failing_item = ITEMS};
        assert_int_equal(run_counted(use_host ? &jobs : NULL, &counts, (esk_loop){.body = count_item}, NULL), ESK_OK);
        for (int i = 0; i < ITEMS; i++)
            assert_int_equal(counts.runs[i], 1);
        assert_int_equal(counts.overlaps, 0);
    }
    assert_int_equal(job_count, LANES);
}

TEST(a_failure_reaches_the_caller) {
    tally counts = {.failing_item = 77};
    esk_error error;
    assert_int_equal(run_counted(NULL, &counts, (esk_loop){.body = count_item}, &error), ESK_ERROR_READ);
    assert_string_equal(error.message, "item 77 failed");
}

static bool note_progress(void *user, double done) {
    tally *counts = user;
    counts->overlaps += done < counts->last_report || counts->reports_left == 0;
    counts->last_report = done;
    return --counts->reports_left != 0;
}

TEST(progress_rises_to_one_and_a_cancelled_loop_reports_no_more) {
    tally whole = {.failing_item = ITEMS, .reports_left = -1}, cut = {.failing_item = ITEMS, .reports_left = 1};
    assert_int_equal(
        run_counted(NULL, &whole, (esk_loop){.body = count_item, .progress = {note_progress, &whole}}, NULL), ESK_OK);
    assert_true(whole.last_report == 1 && whole.overlaps == 0);
    assert_int_equal(run_counted(NULL, &cut, (esk_loop){.body = count_item, .progress = {note_progress, &cut}}, NULL),
                     ESK_ERROR_CANCELLED);
    assert_int_equal(cut.overlaps, 0);
}

static esk_status count_inner(void *context, size_t item, int lane, esk_error *error) {
    (void)item, (void)lane, (void)error;
    ((tally *)context)->inner_runs++;
    return ESK_OK;
}

static esk_status run_inner_loop(void *context, size_t item, int lane, esk_error *error) {
    (void)item, (void)lane;
    return esk_run_loop(((tally *)context)->workers, &(esk_loop){.count = 9, .body = count_inner, .context = context},
                        error);
}

TEST(loops_nest_without_waiting_on_each_other) {
    tally counts = {0};
    assert_int_equal(run_counted(NULL, &counts, (esk_loop){.body = run_inner_loop}, NULL), ESK_OK);
    assert_int_equal(counts.inner_runs, 9 * ITEMS);
}

static void run_nothing(void *user, esk_job *job, void *work, int count) {
    (void)user, (void)job, (void)work, (void)count;
}

TEST(a_job_system_that_runs_nothing_is_an_error) {
    tally counts = {0};
    assert_int_equal(run_counted(&(esk_jobs){run_nothing, NULL}, &counts, (esk_loop){.body = count_item}, NULL),
                     ESK_ERROR_ARGUMENT);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_item_runs_once_on_the_pool_or_the_hosts_jobs),
        cmocka_unit_test(a_failure_reaches_the_caller),
        cmocka_unit_test(progress_rises_to_one_and_a_cancelled_loop_reports_no_more),
        cmocka_unit_test(loops_nest_without_waiting_on_each_other),
        cmocka_unit_test(a_job_system_that_runs_nothing_is_an_error),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
