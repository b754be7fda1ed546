// The pins of collision: each pair of shapes, a crowd in a space, and a walk through a wood.
#include "pins.h"

enum { SHAPES = 7, CLOUD = 24, CROWD = 400 };

/// From -1 to 1, by Knuth's linear congruential generator.
static double draw(uint64_t *stream) {
    *stream = *stream * 6364136223846793005U + 1442695040888963407U;
    return (double)(*stream >> 11) * 0x1p-52 - 1;
}

/// One draw to a statement, since compilers evaluate the parts of an expression in different orders.
static esk_vector draw_vector(uint64_t *stream, double reach) {
    esk_vector vector;
    vector.x = reach * draw(stream);
    vector.y = reach * draw(stream);
    vector.z = reach * draw(stream);
    return vector;
}

static esk_pose draw_pose(uint64_t *stream, double reach) {
    const esk_vector position = draw_vector(stream, reach);
    const esk_vector axis = draw_vector(stream, 1);
    return (esk_pose){position, esk_rotation_about(axis, 180 * draw(stream))};
}

/// A sphere, a capsule, a box, a hull, a compound, a mesh and a ground.
static void make_shapes(esk_collider shapes[SHAPES], uint64_t *stream) {
    shapes[0] = esk_sphere_collider(0.7);
    shapes[1] = esk_capsule_collider(0.3, 0.8);
    shapes[2] = esk_box_collider(0.9, 0.5, 0.3);
    esk_vector cloud[CLOUD];
    for (int n = 0; n < CLOUD; n++)
        cloud[n] = draw_vector(stream, 1);
    must(esk_hull_collider(cloud, CLOUD, NULL, &shapes[3], &failure));
    const esk_posed parts[] = {{shapes[1], esk_pose_at(0.5, 0, 0)}, {shapes[3], esk_pose_at(-0.5, 0.2, 0)}};
    must(esk_compound_collider(parts, COUNT(parts), NULL, &shapes[4], &failure));

    float values[25];
    for (size_t n = 0; n < COUNT(values); n++)
        values[n] = (float)(draw(stream) / 4);
    esk_height_grid heights = ESK_HEIGHT_GRID_DEFAULT;
    heights.values = values, heights.nx = heights.ny = 5, heights.step = 0.5;
    esk_mesh_options exact = ESK_MESH_OPTIONS_DEFAULT;
    exact.max_error = 0;
    esk_mesh *mesh;
    must(esk_mesh_heights(&heights, &exact, &mesh, &failure));
    must(esk_mesh_collider(mesh, NULL, &shapes[5], &failure));
    must(esk_ground_collider(&heights, NULL, &shapes[6], &failure));
    esk_mesh_destroy(mesh);
}

static void pin_contact(const esk_contact *contact) {
    pin_number(contact->distance);
    pin_vector(contact->normal), pin_vector(contact->on_a), pin_vector(contact->on_b);
    pin_word(contact->part_a), pin_word(contact->part_b);
    for (int n = 0; n < contact->point_count; n++)
        pin_vector(contact->points[n].position), pin_number(contact->points[n].depth);
}

static void pin_hit(const esk_hit *hit) {
    pin_number(hit->share);
    pin_vector(hit->point), pin_vector(hit->normal);
    pin_word(hit->part), pin_word(hit->user);
}

static void pin_pairs(const esk_collider shapes[SHAPES], uint64_t stream) {
    for (int n = 0; n < 6 * (SHAPES - 1) * SHAPES; n++) {
        const esk_posed a = {shapes[n / SHAPES % (SHAPES - 1)], draw_pose(&stream, 1.2)};
        const esk_posed b = {shapes[n % SHAPES], draw_pose(&stream, 1.2)};
        esk_contact contact;
        must(esk_shapes_contact(&a, &b, &contact, &failure));
        pin_contact(&contact);

        const esk_vector from = draw_vector(&stream, 4), back = {-2 * from.x, -2 * from.y, -2 * from.z};
        esk_hit hit;
        must(esk_shape_ray(&b, (esk_ray){from, back}, &hit, &failure));
        pin_hit(&hit);
        const esk_posed thrown = {a.collider, {from, a.pose.rotation}};
        const esk_motion motion = {back, draw_vector(&stream, n % 2 ? 40 : 0)}, still = {{0, 0, 0}, {0, 0, 0}};
        must(esk_shapes_meet(&thrown, motion, &b, still, 1, &hit, &failure));
        pin_hit(&hit);
    }
}

static esk_space *make_space(void) {
    esk_space_options options = ESK_SPACE_OPTIONS_DEFAULT;
    options.simd = chosen_simd(), options.threads = 0;
    esk_space *space;
    must(esk_space_create(&options, &space, &failure));
    return space;
}

static void pin_update(esk_space *space) {
    must(esk_space_update(space, &failure));
    size_t count;
    const esk_pair_event *events = esk_space_events(space, &count);
    for (size_t n = 0; n < count; n++)
        pin_word(events[n].change), pin_word(events[n].user_a), pin_word(events[n].user_b);
    const esk_pair *pairs = esk_space_pairs(space, &count);
    for (size_t n = 0; n < count; n++) {
        esk_contact contact;
        must(esk_space_contact(space, pairs[n].a, pairs[n].b, &contact, &failure));
        pin_contact(&contact);
    }
}

static void pin_crowd(const esk_collider shapes[SHAPES], uint64_t stream) {
    esk_space *space = make_space();
    esk_body bodies[CROWD];
    for (size_t n = 0; n < CROWD; n++) {
        esk_body_options options = ESK_BODY_OPTIONS_DEFAULT;
        options.collider = shapes[n % (SHAPES - 1)], options.pose = draw_pose(&stream, 11);
        options.is_static = n % 7 == 0, options.nearness = n % 5 == 0 ? 0.5 : 0, options.user = n;
        must(esk_body_add(space, &options, &bodies[n], &failure));
    }
    for (size_t frame = 0; frame < 4; frame++) {
        pin_update(space);
        for (size_t n = frame; n < CROWD; n += 3) {
            const esk_pose pose = draw_pose(&stream, 11);
            must(esk_body_move(space, bodies[n], &pose, &failure));
        }
    }
    for (int n = 0; n < 50; n++) {
        const esk_posed shape = {shapes[n % 4], draw_pose(&stream, 14)};
        const esk_vector travel = draw_vector(&stream, 20);
        esk_hit hit;
        must(esk_space_ray(space, (esk_ray){shape.pose.position, travel}, NULL, &hit, &failure));
        pin_hit(&hit);
        must(esk_space_sweep(space, &shape, travel, NULL, &hit, &failure));
        pin_hit(&hit);
    }
    esk_space_destroy(space);
}

static void pin_walk(const char *name, const char *recipe) {
    if (!begin_pin("collision", name))
        return;
    esk_world *world = world_of(recipe);
    esk_space *space = make_space();
    esk_scenery *scenery;
    must(esk_scenery_create(world, space, NULL, &scenery, &failure));
    esk_character walker = ESK_CHARACTER_DEFAULT;
    walker.position = (esk_vector){5e8, -3, 12};
    for (int step = 0; step < 200; step++) {
        must(esk_scenery_update(scenery, &(esk_zone){walker.position, 4}, 1, &failure));
        must(esk_space_update(space, &failure));
        must(esk_character_move(space, &walker, (esk_vector){0.3, 0.11, -0.4}, &failure));
        pin_vector(walker.position), pin_word(walker.is_grounded);
    }
    esk_scenery_destroy(scenery);
    esk_space_destroy(space);
    esk_world_destroy(world);
    end_pin();
}

void pin_collisions(void) {
    uint64_t stream = 1;
    esk_collider shapes[SHAPES];
    make_shapes(shapes, &stream);
    if (begin_pin("collision", "pairs")) {
        pin_pairs(shapes, stream);
        end_pin();
    }
    if (begin_pin("collision", "crowd")) {
        pin_crowd(shapes, stream);
        end_pin();
    }
    for (int n = 0; n < SHAPES; n++)
        esk_collider_let_go(shapes[n]);
    pin_walk("wood", "height = 8m * perlin(wavelength: 40m, octaves: 3)\ntrees = scatter(on: height, spacing: 3m)");
    pin_walk("crags", "solid = 6m * perlin(wavelength: 25m, dims: 3) - z");
}
