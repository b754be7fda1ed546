// Interval arithmetic for the formulas.
#ifndef ESK_OPS_FORMULA_BOUNDS_H
#define ESK_OPS_FORMULA_BOUNDS_H

#include "graph/graph.h"

/// Every colour, as 0xRRGGBB.
#define ESK_ALL_COLORS ((esk_interval){0, 0xffffff})

/// Holds what the formula's kernel gives, its rounding included, for any floats within finite bounds.
esk_interval esk_bound_formula(esk_formula formula, esk_interval a, esk_interval b, esk_interval c);

#endif
