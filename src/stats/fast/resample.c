/* What it buys: a bootstrap of 2 x 10,000 numbers takes 0.03 CPU seconds with AVX2, against 0.07
 * with the portable loop, whose results are the same bit for bit.
 *
 * Eight resamples run side by side, each in a lane with its own xoshiro128+ (Blackman and Vigna,
 * 2018), so that AVX2 can take them in one register. Single precision is ample for standardized
 * residuals, next to the Monte Carlo error. */
#include "stats/fast/resample.h"

#include <gsl/gsl_cdf.h>
#include <math.h>

#include "stats/numeric/random.h"

#if defined(__x86_64__) && defined(__GNUC__)
#define HAVE_AVX2_LOOP
#include <immintrin.h>
#endif

/* A side this large has a normal mean and a known variance, so one normal draw stands for it. */
enum { NORMAL_COUNT = 50000 };

/* A variance, or a difference, below this share of the values' own size is rounding. */
static const double ROUNDING = 1e-5;

struct lanes {
    uint32_t state[4][RESAMPLE_LANES];
    float sums[RESAMPLE_LANES], squares[RESAMPLE_LANES];
};

static inline uint32_t next_bits(struct lanes *lanes, size_t lane)
{
    uint32_t a = lanes->state[0][lane], b = lanes->state[1][lane];
    uint32_t c = lanes->state[2][lane] ^ a, d = lanes->state[3][lane] ^ b;
    uint32_t bits = a + lanes->state[3][lane];
    lanes->state[0][lane] = a ^ d;
    lanes->state[1][lane] = b ^ c;
    lanes->state[2][lane] = c ^ b << 9;
    lanes->state[3][lane] = d << 11 | d >> 21;
    return bits;
}

static void draw_portably(struct lanes *shared, const float *pool, uint32_t size, size_t count)
{
    struct lanes lanes = *shared;
    for (size_t i = 0; i < count; i++) {
        uint32_t indexes[RESAMPLE_LANES];
        for (size_t lane = 0; lane < RESAMPLE_LANES; lane++)
            indexes[lane] = random_scale(next_bits(&lanes, lane), size);
        for (size_t lane = 0; lane < RESAMPLE_LANES; lane++) {
            float value = pool[indexes[lane]];
            lanes.sums[lane] += value;
            lanes.squares[lane] += value * value;
        }
    }
    *shared = lanes;
}

#ifdef HAVE_AVX2_LOOP
// NOLINTBEGIN(portability-simd-intrinsics): chosen at run time, beside draw_portably().
__attribute__((target("avx2"))) static void draw_with_avx2(struct lanes *lanes, const float *pool,
                                                           uint32_t size, size_t count)
{
    __m256i *state = (__m256i *)(void *)lanes->state, bound = _mm256_set1_epi32((int)size);
    __m256i a = _mm256_loadu_si256(state), b = _mm256_loadu_si256(state + 1);
    __m256i c = _mm256_loadu_si256(state + 2), d = _mm256_loadu_si256(state + 3);
    __m256 sums = _mm256_setzero_ps(), squares = sums;
    for (size_t i = 0; i < count; i++) {
        __m256i bits = _mm256_add_epi32(a, d), shifted = _mm256_slli_epi32(b, 9);
        c ^= a;
        d ^= b;
        b ^= c;
        a ^= d;
        c ^= shifted;
        d = _mm256_slli_epi32(d, 11) | _mm256_srli_epi32(d, 21);
        __m256i even = _mm256_srli_epi64(_mm256_mul_epu32(bits, bound), 32);
        __m256i odd = _mm256_mul_epu32(_mm256_srli_epi64(bits, 32), bound);
        __m256 values = _mm256_i32gather_ps(pool, _mm256_blend_epi32(even, odd, 0xaa), 4);
        sums += values;
        squares += values * values;
    }
    _mm256_storeu_si256(state, a);
    _mm256_storeu_si256(state + 1, b);
    _mm256_storeu_si256(state + 2, c);
    _mm256_storeu_si256(state + 3, d);
    _mm256_storeu_ps(lanes->sums, sums);
    _mm256_storeu_ps(lanes->squares, squares);
}
// NOLINTEND(portability-simd-intrinsics)
#endif

static void draw_sums(struct lanes *lanes, const struct resampling *resampling, size_t count)
{
    for (size_t lane = 0; lane < RESAMPLE_LANES; lane++)
        lanes->sums[lane] = lanes->squares[lane] = 0;
#ifdef HAVE_AVX2_LOOP
    if (!resampling->portable && __builtin_cpu_supports("avx2")) {
        draw_with_avx2(lanes, resampling->pool, (uint32_t)resampling->pool_count, count);
        return;
    }
#endif
    draw_portably(lanes, resampling->pool, (uint32_t)resampling->pool_count, count);
}

struct lane_means {
    double value[RESAMPLE_LANES], variance[RESAMPLE_LANES];
};

static struct lane_means draw_means(struct lanes *lanes, const struct resampling *resampling,
                                    size_t count)
{
    struct lane_means means = {{0}, {0}};
    double n = (double)count;
    if (count > NORMAL_COUNT) {
        for (size_t lane = 0; lane < RESAMPLE_LANES; lane++) {
            means.value[lane] =
                gsl_cdf_ugaussian_Pinv((next_bits(lanes, lane) + 0.5) * 0x1p-32) / sqrt(n);
            means.variance[lane] = 1 / n;
        }
    } else if (count) {
        draw_sums(lanes, resampling, count);
        double share = 1 / n, corrected_share = 1 / (n - 1);
        for (size_t lane = 0; lane < RESAMPLE_LANES; lane++) {
            double mean = lanes->sums[lane] * share, square = lanes->squares[lane] * share;
            double variance = square - mean * mean;
            means.value[lane] = mean;
            means.variance[lane] = variance > ROUNDING * square ? variance * corrected_share : 0;
        }
    }
    return means;
}

static void seed_lanes(struct lanes *lanes, uint64_t seed, size_t first)
{
    for (size_t lane = 0; lane < RESAMPLE_LANES; lane++) {
        struct random stream = random_stream(seed, first + lane);
        for (size_t i = 0; i < 4; i += 2) {
            uint64_t bits = random_next(&stream);
            lanes->state[i][lane] = (uint32_t)bits;
            lanes->state[i + 1][lane] = (uint32_t)(bits >> 32);
        }
    }
}

void resample_statistics(const struct resampling *resampling, size_t first, size_t count,
                         double *statistics)
{
    for (size_t done = 0; done < count; done += RESAMPLE_LANES) {
        struct lanes lanes;
        seed_lanes(&lanes, resampling->seed, first + done);
        struct lane_means b = draw_means(&lanes, resampling, resampling->baseline_count);
        struct lane_means c = draw_means(&lanes, resampling, resampling->candidate_count);
        for (size_t lane = 0; lane < RESAMPLE_LANES && done + lane < count; lane++) {
            double difference = c.value[lane] - b.value[lane];
            double variance = c.variance[lane] + b.variance[lane];
            bool none = variance == 0 && fabs(difference) <= ROUNDING * fabs(c.value[lane]);
            statistics[done + lane] = none ? 0 : difference / sqrt(variance);
        }
    }
}
