// The evaluator, on nodes that count how often they run.
#include "graph/evaluate.h"
#include "support/support.h"

/// Adds 1 to the sum of its inputs and of the z that it reads, if any.
typedef struct probe {
    int *runs;
    bool reads_z;
    int input_count;
} probe;

static esk_status run_probe(const void *data, const esk_step *step, esk_error *error) {
    const probe *settings = data;
    if (++*settings->runs > 1000)
        return ESK_FAIL(error, ESK_ERROR_READ, "the probe failed");
    for (int i = 0; i < step->count; i++) {
        float sum = 1 + (settings->reads_z ? (float)step->positions->flat_z : 0);
        for (int k = 0; k < settings->input_count; k++)
            sum += step->inputs[k].values[i & step->inputs[k].mask];
        step->values[i] = sum;
    }
    return ESK_OK;
}

static esk_status run_staying(const void *data, const esk_step *step, esk_error *error) {
    (void)error;
    ++*((const probe *)data)->runs;
    *step->moved = (esk_positions){.flat_z = step->positions->flat_z};
    return ESK_OK;
}

static const esk_node_type probe_type = {.name = "probe", .run = run_probe};
static const esk_node_type staying_type = {.name = "staying", .yields_positions = true, .run = run_staying};

typedef struct fixture {
    esk_memory memory;
    esk_arena arena;
    esk_graph graph;
    esk_machine machine;
    probe probes[64];
    int runs[64];
} fixture;

static void set_up(fixture *f) {
    *f =
        (fixture){.arena = {.memory = &f->memory}, .machine = {esk_kernels_for(ESK_SIMD_BEST), &f->memory, NULL, NULL}};
    esk_memory_init(&f->memory, NULL, 0);
    assert_int_equal(esk_graph_init(&f->graph, &f->arena, &f->arena, NULL), ESK_OK);
    assert_int_equal(esk_workers_create(1, NULL, &f->memory, &f->machine.workers, NULL), ESK_OK);
}

static void tear_down(fixture *f) {
    esk_workers_destroy(f->machine.workers);
    esk_arena_clear(&f->arena);
}

/// Adds a probe that counts in `runs[number]`.
static esk_node_id add_probe(fixture *f, int number, esk_node node) {
    f->probes[number] = (probe){&f->runs[number], node.reads[0] == ESK_AXIS_Z, node.input_count};
    node.type = node.type ? node.type : &probe_type;
    node.data = &f->probes[number];
    esk_digest_word(&node.settings, (uint64_t)number);
    esk_node_id id;
    assert_int_equal(esk_graph_add(&f->graph, &node, &id, NULL), ESK_OK);
    return id;
}

#define SLICES 5

static esk_status run_column(fixture *f, esk_node_id node, float values[SLICES], esk_error *error) {
    esk_grid grid = ESK_GRID_DEFAULT;
    grid.nz = SLICES;
    esk_target target = {.node = node};
    target.values = values;
    return esk_evaluate_grid(&(esk_request){&(esk_work){.graph = &f->graph, .machine = &f->machine}, &target, 1}, &grid,
                             error);
}

TEST(a_flat_node_runs_once_a_column_even_under_a_warp_and_an_unread_one_never) {
    fixture f;
    set_up(&f);
    const esk_node_id flat = add_probe(&f, 0, (esk_node){.reads = {ESK_AXIS_X}});
    add_probe(&f, 1, (esk_node){.reads = {ESK_AXIS_X}});
    const esk_node_id warp =
        add_probe(&f, 2, (esk_node){.type = &staying_type, .reads = {ESK_AXIS_X, ESK_AXIS_Y, ESK_AXIS_Z}});
    esk_node_id warped;
    assert_int_equal(esk_graph_relocate(&f.graph, flat, warp, &warped, NULL), ESK_OK);
    const esk_node_id solid =
        add_probe(&f, 3, (esk_node){.reads = {ESK_AXIS_Z}, .input_count = 3, .inputs = {flat, flat, warped}});
    float values[SLICES];
    assert_int_equal(run_column(&f, solid, values, NULL), ESK_OK);
    assert_memory_equal(f.runs, ((int[]){2, 0, 1, SLICES}), 4 * sizeof(int));
    assert_memory_equal(values, ((float[]){4, 5, 6, 7, 8}), sizeof values);
    tear_down(&f);
}

TEST(no_value_is_overwritten_while_it_is_needed) {
    uint64_t random = 0;
    for (int trial = 0; trial < 500; trial++) {
        enum { NODES = 16 };
        fixture f;
        set_up(&f);
        float expected[NODES + 1][SLICES], values[SLICES];
        for (int id = 1; id <= NODES; id++) {
            esk_node node = {.reads = {random_between(&random, 0, 5) < 1 ? ESK_AXIS_Z : 0}};
            node.input_count = (uint8_t)(id == 1 ? 0 : random_between(&random, 0, 4));
            for (int k = 0; k < node.input_count; k++)
                node.inputs[k] = (esk_node_id)random_between(&random, 1, id);
            for (int z = 0; z < SLICES; z++) {
                expected[id][z] = (float)(1 + (node.reads[0] ? z : 0));
                for (int k = 0; k < node.input_count; k++)
                    expected[id][z] += expected[node.inputs[k]][z];
            }
            assert_int_equal(add_probe(&f, id, node), id);
        }
        assert_int_equal(run_column(&f, NODES, values, NULL), ESK_OK);
        assert_memory_equal(values, expected[NODES], sizeof values);
        tear_down(&f);
    }
}

TEST(equal_nodes_are_one_and_a_chain_needs_one_block) {
    fixture f;
    set_up(&f);
    esk_node_id last = add_probe(&f, 0, (esk_node){0});
    assert_int_equal(add_probe(&f, 0, (esk_node){0}), last);
    esk_plan one = {.graph = &f.graph, .block_capacity = 4096}, chain = one;
    assert_int_equal(esk_plan_make(&one, &(esk_target){last, NULL}, 1, false, &f.arena, NULL), ESK_OK);
    for (int i = 1; i < 50; i++)
        last = add_probe(&f, i, (esk_node){.input_count = 1, .inputs = {last}});
    assert_int_equal(esk_plan_make(&chain, &(esk_target){last, NULL}, 1, false, &f.arena, NULL), ESK_OK);
    assert_int_equal(chain.workspace_size, one.workspace_size);
    tear_down(&f);
}

TEST(a_node_that_fails_fails_the_request) {
    fixture f;
    set_up(&f);
    f.runs[0] = 1000;
    float values[SLICES];
    esk_error error;
    assert_int_equal(run_column(&f, add_probe(&f, 0, (esk_node){0}), values, &error), ESK_ERROR_READ);
    assert_string_equal(error.message, "the probe failed");
    tear_down(&f);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_flat_node_runs_once_a_column_even_under_a_warp_and_an_unread_one_never),
        cmocka_unit_test(no_value_is_overwritten_while_it_is_needed),
        cmocka_unit_test(equal_nodes_are_one_and_a_chain_needs_one_block),
        cmocka_unit_test(a_node_that_fails_fails_the_request),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
