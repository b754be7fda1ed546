// Moving whole blocks: of coordinates between domains, and of values out to the caller.

static void v_fill_doubles(double *values, int count, double value) {
    const v_part repeated = value - (v_part){0};
    for (int i = 0; i < count; i += V_LANES / V_PARTS)
        memcpy(values + i, &repeated, sizeof repeated);
}

static const double *v_coordinates(const esk_positions *positions, int axis, double *room) {
    const double *given = positions->axes[axis];
    const int columns = positions->columns;
    if (given && columns == 0)
        return given;
    if (!given)
        v_fill_doubles(room, positions->count, positions->flat_z);
    for (int j = 0; given && j < positions->rows; j++) {
        if (axis == 0)
            memcpy(room + j * columns, given, (size_t)columns * sizeof *room);
        else
            v_fill_doubles(room + j * columns, columns, given[j]);
    }
    return room;
}

static void v_displace(const double *coordinates, esk_operand shifts, int count, double *out) {
    V_EACH (i, count) {
        const v_f32 held = v_clamp(v_operand(shifts, i), v_splat(-ESK_MAX_SHIFT), v_splat(ESK_MAX_SHIFT));
        const v_f64 shift = V_CONVERT(v_where(V_MASK(held <= ESK_MAX_SHIFT), held), v_f64);
        *(v_stored_f64 *)(out + i) = *(const v_stored_f64 *)(coordinates + i) + shift;
    }
}

static void v_narrow(const double *coordinates, double origin, int count, float *out) {
    V_EACH (i, count)
        v_store(out + i, V_CONVERT(*(const v_stored_f64 *)(coordinates + i) - origin, v_f32));
}

/// Processors disagree on the sign and payload of a NaN that they make. Adding zero turns -0 into +0.
V_INLINE v_f32 v_canonical(v_f32 value) {
    return v_select(V_MASK(value >= -__builtin_inff()), value + 0.0f, v_as_f32(v_splat_u32(0x7fc00000U)));
}

/// The next block along will write after `row`, and rows far apart defeat the processor's own prefetching. The address
/// is a number because it may lie past the caller's buffer.
V_INLINE void v_prefetch_next_block(const float *row, int columns) {
    for (int i = columns; i < 2 * columns; i += ESK_LANES) {
        const uintptr_t address = (uintptr_t)row + sizeof *row * (size_t)i;
        __builtin_prefetch((const void *)address, 1, 2); // NOLINT(performance-no-int-to-ptr)
    }
}

static void v_deliver(esk_operand in, int in_stride, int columns, int rows, float *out, size_t out_stride) {
    const int whole = columns - columns % V_LANES;
    for (int j = 0; j < rows; j++, out += j < rows ? out_stride : 0) {
        if ((size_t)columns < out_stride / 4)
            v_prefetch_next_block(out, columns);
        V_EACH (i, whole)
            v_store(out + i, v_canonical(v_operand(in, j * in_stride + i)));
        if (whole < columns) {
            const v_f32 tail = v_canonical(v_operand(in, j * in_stride + whole));
            memcpy(out + whole, &tail, (size_t)(columns - whole) * sizeof *out);
        }
    }
}
