// A window's statistics.
#include "bridge.h"

static void begin_group(const char *key, const char *absence) {
    begin_object(key);
    reply_text("absence", absence);
}

static void reply_histogram(const uint64_t *counts, size_t bins) {
    begin_list("histogram");
    for (size_t n = 0; n < bins; n++)
        reply_number(NULL, (double)counts[n]);
    end_nested();
}

static void reply_heights(const esk_height_stats *heights) {
    begin_group("heights", heights->absence);
    reply_number("min", heights->min);
    reply_number("max", heights->max);
    reply_number("mean", heights->mean);
    reply_number("deviation", heights->deviation);
    reply_number("landPct", heights->land_pct);
    reply_histogram(heights->histogram, ESK_HISTOGRAM_BINS);
    reply_number("notFinite", (double)heights->not_finite);
    end_nested();
}

static void reply_slopes(const esk_slope_stats *slopes) {
    begin_group("slopes", slopes->absence);
    reply_number("mean", slopes->mean);
    reply_number("max", slopes->max);
    reply_histogram(slopes->histogram, ESK_SLOPE_CLASSES);
    end_nested();
}

static void reply_realism(const esk_realism_stats *realism) {
    begin_group("realism", realism->absence);
    begin_object("square");
    reply_number("i", realism->square.i);
    reply_number("j", realism->square.j);
    reply_number("side", realism->square.side);
    end_nested();
    reply_number("depressionPct", realism->depression_pct);
    reply_number("concavity", realism->concavity);
    reply_number("hackExponent", realism->hack_exponent);
    reply_number("curvatureSkew", realism->curvature_skew);
    reply_number("gridBias4", realism->grid_bias_4);
    end_nested();
}

static void reply_playability(const esk_playability_stats *scores) {
    begin_group("playability", scores->absence);
    reply_number("erosionScore", scores->erosion_score);
    reply_number("unitScore", scores->unit_score);
    reply_number("buildingScore", scores->building_score);
    reply_number("gameScore", scores->game_score);
    end_nested();
}

EXPORT(measure) {
    const esk_grid window = asked_grid();
    esk_stats stats = ESK_STATS_DEFAULT;
    TRY(esk_measure(asked_world(), ask_address("layer"), &window, &stats, error));
    reply_heights(&stats.heights);
    reply_slopes(&stats.slopes);
    reply_realism(&stats.realism);
    reply_playability(&stats.playability);
    return ESK_OK;
}
