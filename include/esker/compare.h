// Noise algorithms side by side: how fast each makes an area chunk by chunk, and how good its noise is. It is in
// libesker-io.
#ifndef ESKER_COMPARE_H
#define ESKER_COMPARE_H

#include <esker/stats.h>

ESK_BEGIN_C

#define ESK_MAX_COMPARED_CASES 512
#define ESK_MAX_COMPARED_RUNS 10000

/// The most chunks along the side of an area, and the most samples along the side of a chunk.
#define ESK_MAX_COMPARED_SIDE 4096

/// The most samples in all the runs of all the cases.
#define ESK_MAX_COMPARED_SAMPLES 1e12

/// The ops that can be compared; NULL past the last.
ESK_API const char *esk_compared_algorithm(size_t index);

/// Whether one of those can have this lacunarity. Those that subdivide have only 2.
ESK_API bool esk_algorithm_has_lacunarity(const char *algorithm, double lacunarity);

/// An algorithm, its settings, and the work to time. Samples are 1 m apart.
typedef struct esk_noise_case {
    const char *algorithm;
    double frequency, lacunarity, persistence;
    int octaves;
    int area;  ///< Chunks a side.
    int chunk; ///< Samples a side.
} esk_noise_case;

/// None of it depends on the frequency, the area or the chunk.
typedef struct esk_noise_quality {
    esk_interval range; ///< The least and the greatest of 2^18 samples.
    double range_used;  ///< The share of -1..1 that the middle 99% of those span.
    /// The power of the slopes in the weakest of 12 directions over that in the strongest. Noise that favours none
    /// measures 0.95 or more.
    double isotropy;
    double leakage;            ///< The share of one octave's power that lies outside its best octave of frequencies.
    esk_realism_stats realism; ///< Of 512 by 512 samples, 128 to a wavelength.
} esk_noise_quality;

/// What was found for one case. It lasts until the callback returns.
typedef struct esk_noise_result {
    const esk_noise_case *settings;
    /// Of each run. With one thread they are processor time, which other programs do not add to.
    const double *seconds;
    double mean, deviation; ///< Of those. One run has a deviation of 0.
    double samples_per_second;
    const esk_noise_quality *quality; ///< NULL if it was not asked for.
} esk_noise_result;

typedef struct esk_comparison {
    size_t size; ///< sizeof(esk_comparison)
    const esk_noise_case *cases;
    size_t case_count;
    int runs; ///< The cases take turns, so that a change in the machine's load falls on all alike.
    bool measures_quality;
    const char *report; ///< The path of a self-contained .html page to write, which measures quality too; or NULL.
    /// For the seed, the threads and the instruction set. NULL for one thread, and otherwise the defaults.
    const esk_world_options *options;
    /// Called for each case in turn, once all is done and any report is in place. May be NULL.
    void (*found)(void *user, const esk_noise_result *result);
    void *user;
    esk_progress progress;
} esk_comparison;

// clang-format off
#define ESK_COMPARISON_DEFAULT {sizeof(esk_comparison), NULL, 0, 30, true, NULL, NULL, NULL, NULL, {NULL, NULL}}
// clang-format on

/// Every case and the report's path are checked before the work begins.
ESK_API esk_status esk_compare(const esk_comparison *comparison, esk_error *error);

ESK_END_C

#endif
