// The liegauge kernel for C and C++. Generated from kernel/capi/src: do not edit.
//
// The caller owns all memory, and the library keeps no state.
// - A buffer is a pointer and a length in elements. The length of an output must be exact.
// - Nothing that a call writes may overlap anything else that it is given.
// - A null or misaligned pointer, a wrong length and an overlap each return a status.
//   A pointer may be null if its length is 0, or where it is called optional.
// - A plan is an array of uint64_t that an _init function fills. It must then stay where it is,
//   and needs no freeing. Threads may share a plan only through const pointers.
// - Arrays are row-major, and NaN marks a missing sample.

#ifndef LIEGAUGE_H
#define LIEGAUGE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __GNUC__
#define LIEGAUGE_CHECKED __attribute__((warn_unused_result))
#else
#define LIEGAUGE_CHECKED
#endif

// The words of a stencil's plan.
#define LIEGAUGE_STENCIL_WORDS 128

// The words of a policy's plan.
#define LIEGAUGE_POLICY_WORDS 16

// The bytes that hold the JSON of any policy, with its terminating zero.
#define LIEGAUGE_POLICY_JSON_LEN 400

// How a call ended; liegauge_status_message puts it in words. The numbers never change, and
// those below 100 are the Rust kernel's error codes.
enum liegauge_status
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint8_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  LIEGAUGE_STATUS_OK = 0,
  LIEGAUGE_STATUS_LENGTH = 1,
  LIEGAUGE_STATUS_SHORT_PLAN = 2,
  LIEGAUGE_STATUS_CAPACITY = 3,
  LIEGAUGE_STATUS_RANK = 4,
  LIEGAUGE_STATUS_AXIS = 5,
  LIEGAUGE_STATUS_NO_SUCH_AXIS = 6,
  LIEGAUGE_STATUS_TOO_FEW_POINTS = 7,
  LIEGAUGE_STATUS_NOT_PERIODIC = 8,
  LIEGAUGE_STATUS_ORDER = 9,
  LIEGAUGE_STATUS_ACCURACY = 10,
  LIEGAUGE_STATUS_NOT_FINITE = 11,
  LIEGAUGE_STATUS_SWEEP = 12,
  LIEGAUGE_STATUS_STEP = 13,
  LIEGAUGE_STATUS_NO_NUMERATOR = 20,
  LIEGAUGE_STATUS_PROGRAM = 40,
  LIEGAUGE_STATUS_ROUNDING = 80,
  LIEGAUGE_STATUS_FLUSH_TO_ZERO = 81,
  LIEGAUGE_STATUS_NULL = 100,
  LIEGAUGE_STATUS_MISALIGNED = 101,
  LIEGAUGE_STATUS_OVERLAP = 102,
  LIEGAUGE_STATUS_NO_PLAN = 103,
  LIEGAUGE_STATUS_ARGUMENT = 104,
  LIEGAUGE_STATUS_POLICY_TAU = 110,
  LIEGAUGE_STATUS_POLICY_TAU_GAP = 111,
  LIEGAUGE_STATUS_POLICY_AXIS = 112,
  LIEGAUGE_STATUS_POLICY_VERSION = 113,
  LIEGAUGE_STATUS_POLICY_RELABELLED = 114,
  LIEGAUGE_STATUS_POLICY_LEGACY = 115,
  LIEGAUGE_STATUS_POLICY_FIELD = 116,
  LIEGAUGE_STATUS_POLICY_SYNTAX = 117,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum liegauge_status liegauge_status;
#else
typedef uint8_t liegauge_status;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// What became of a tuple. Act on its core only for the first two.
enum liegauge_outcome
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint8_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // FINITE.
  LIEGAUGE_OUTCOME_ACCEPTED = 0,
  // FINITE, with a score below tau_gap.
  LIEGAUGE_OUTCOME_ACCEPTED_IN_GAP = 1,
  // FINITE, with a score below tau. The core is given for diagnosis.
  LIEGAUGE_OUTCOME_BELOW_THRESHOLD = 2,
  // EXACT_BOTTOM: a pole, with proof.
  LIEGAUGE_OUTCOME_PROVEN_ZERO = 3,
  // NO_CORE: a zero denominator, without proof.
  LIEGAUGE_OUTCOME_AMBIGUOUS_ZERO = 4,
  // EXECUTION_FAULT: a quotient is too large.
  LIEGAUGE_OUTCOME_QUOTIENT_OVERFLOW = 5,
  // EXECUTION_FAULT: a coordinate is infinite or NaN.
  LIEGAUGE_OUTCOME_NON_FINITE_INPUT = 6,
  // REPRESENTATION_FAULT: the copies of the denominator differ.
  LIEGAUGE_OUTCOME_TASK_DOMAIN_INVALID = 7,
  // REPRESENTATION_FAULT: every coordinate is zero.
  LIEGAUGE_OUTCOME_ALL_ZERO = 8,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum liegauge_outcome liegauge_outcome;
#else
typedef uint8_t liegauge_outcome;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// The class of an error curve.
enum liegauge_class
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint8_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // It starts at 1e-6 or below, does not fall, and never passes 1e-4.
  LIEGAUGE_CLASS_EXACT = 0,
  // It starts at 1e-2 or below, and never passes 1e-1.
  LIEGAUGE_CLASS_APPROXIMATE = 1,
  // Any other curve, and one that holds a NaN.
  LIEGAUGE_CLASS_FAILED = 2,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum liegauge_class liegauge_class;
#else
typedef uint8_t liegauge_class;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// A measure of the size of many samples.
enum liegauge_norm
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint8_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // The sum of the magnitudes.
  LIEGAUGE_NORM_L1 = 0,
  // The root of the sum of the squares.
  LIEGAUGE_NORM_L2 = 1,
  // The largest magnitude.
  LIEGAUGE_NORM_MAX = 2,
  // The root of the mean of the squares.
  LIEGAUGE_NORM_RMS = 3,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum liegauge_norm liegauge_norm;
#else
typedef uint8_t liegauge_norm;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// Which sum of an equation's terms to compute.
enum liegauge_sum
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint8_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // The terms: the residual.
  LIEGAUGE_SUM_RESIDUAL = 0,
  // Their absolute values: the size that the residual is judged against.
  LIEGAUGE_SUM_MAGNITUDE = 1,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum liegauge_sum liegauge_sum;
#else
typedef uint8_t liegauge_sum;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// A decoded pair.
typedef struct {
  // P / Q, or NaN if there is no core.
  double core;
  // The unit denominator. NaN if the gauge faulted, or if it was not asked for.
  double score;
  // Whether the core may be acted on.
  bool accepted;
  // A liegauge_outcome.
  uint8_t outcome;
} liegauge_decoded;

// Many tuples. Pairs have width 1 and inner 1.
typedef struct {
  // The numerators, of shape (outer, width, inner).
  const double *p;
  // The length of p.
  size_t p_len;
  // The denominators: one a tuple, of shape (outer, inner), or one a numerator.
  const double *q;
  // The length of q.
  size_t q_len;
  // The numerators in a tuple.
  size_t width;
  // The distance between them.
  size_t inner;
} liegauge_batch;

// The points start + i * step, for i below len.
typedef struct {
  // The number of points.
  size_t len;
  // The first coordinate.
  double start;
  // Negative on a descending axis.
  double step;
  // Whether point len is point 0 again.
  bool periodic;
} liegauge_axis;

// What a policy sets. It needs 0 < tau <= tau_gap <= 1.
typedef struct {
  // A tuple that scores less is rejected.
  double tau;
  // An accepted tuple that scores less is flagged.
  double tau_gap;
  // The axis of a tuple's numerators. It is recorded and hashed; a batch gives the layout.
  int32_t coordinate_axis;
  // Whether tau_gap counts.
  bool has_tau_gap;
  // Whether coordinate_axis counts. Without one, tuples are pairs.
  bool has_coordinate_axis;
} liegauge_policy_settings;

// What a monitor knows after a row.
typedef struct {
  // The relative residual of the judged row.
  double latest;
  // That of all the rows judged since the start or the last restart.
  double running;
  // The judged row, from 0. It trails the newest by the reach of the time stencil.
  uint64_t row;
  // The residual at each of its points, valid until the next push. It is null, and the
  // figures are NaN, until enough rows have come.
  const double *residual;
} liegauge_reading;

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// Checks that this device's double arithmetic gives the kernel's bits. Call it at start-up.
LIEGAUGE_CHECKED liegauge_status liegauge_self_test(void);

// The instruction set in use: "scalar", "avx2", "avx512", "neon" or "simd128".
// It never changes a result.
const char *liegauge_isa(void);

// Decodes a pair without its score, in about one division. Pass proven_zero only if the true
// denominator is known to be exactly zero, as liegauge_prove_zero can show.
LIEGAUGE_CHECKED
liegauge_status liegauge_decide(const uint64_t *policy,
                                double p,
                                double q,
                                bool proven_zero,
                                liegauge_decoded *result);

// Decodes a pair, with its score.
LIEGAUGE_CHECKED
liegauge_status liegauge_decode(const uint64_t *policy,
                                double p,
                                double q,
                                bool proven_zero,
                                liegauge_decoded *result);

// Decodes a batch. cores is laid out as p is. proven_zero (0 or 1), outcomes and scores have
// one entry for each of the tuples. proven_zero and scores are optional.
LIEGAUGE_CHECKED
liegauge_status liegauge_decode_batch(const uint64_t *policy,
                                      const liegauge_batch *batch,
                                      const uint8_t *proven_zero,
                                      double *cores,
                                      size_t cores_len,
                                      liegauge_outcome *outcomes,
                                      double *scores,
                                      size_t tuples);

// Decides, without rounding, whether the sum of weights times x, plus bias, is exactly zero.
LIEGAUGE_CHECKED
liegauge_status liegauge_prove_zero(const double *weights,
                                    const double *x,
                                    size_t len,
                                    double bias,
                                    bool *proven_zero);

// The gauge: writes the unit numerators, laid out as p is, and one score a tuple. A tuple that
// faults gets NaN in both.
LIEGAUGE_CHECKED
liegauge_status liegauge_normalize(const liegauge_batch *batch,
                                   double *unit_p,
                                   size_t unit_p_len,
                                   double *scores,
                                   size_t tuples);

// Turns a gradient in the unit coordinates into the gradient in P and Q, in place. A tuple that
// faults gets zeros.
LIEGAUGE_CHECKED
liegauge_status liegauge_normalize_backward(const liegauge_batch *batch,
                                            double *grad_p,
                                            size_t grad_p_len,
                                            double *grad_q,
                                            size_t tuples);

// Plans the finite difference of order 1 to 6 and accuracy 2, 4, 6 or 8.
LIEGAUGE_CHECKED
liegauge_status liegauge_stencil_init(uint64_t *plan,
                                      size_t words,
                                      const liegauge_axis *axis,
                                      size_t order,
                                      size_t accuracy);

// Differentiates input, of shape (outer, axis len, inner), along its middle axis.
LIEGAUGE_CHECKED
liegauge_status liegauge_stencil_apply(const uint64_t *plan,
                                       const double *input,
                                       size_t input_len,
                                       size_t inner,
                                       double *output,
                                       size_t output_len);

// The words of a spectral plan for an axis of len points.
size_t liegauge_spectral_words(size_t len);

// Plans the spectral derivative of order 1 to 6, along a periodic axis of any length.
LIEGAUGE_CHECKED
liegauge_status liegauge_spectral_derivative_init(uint64_t *plan,
                                                  size_t words,
                                                  const liegauge_axis *axis,
                                                  size_t order);

// Plans the shift from u(x) to u(x - distance), along a periodic axis of any length.
LIEGAUGE_CHECKED
liegauge_status liegauge_spectral_shift_init(uint64_t *plan,
                                             size_t words,
                                             const liegauge_axis *axis,
                                             double distance);

// Differentiates or shifts input, of shape (outer, axis len, inner), along its middle axis.
LIEGAUGE_CHECKED
liegauge_status liegauge_spectral_apply(uint64_t *plan,
                                        const double *input,
                                        size_t input_len,
                                        size_t inner,
                                        double *output,
                                        size_t output_len);

// The norm of values, or NaN if one is missing. kind is a liegauge_norm.
LIEGAUGE_CHECKED
liegauge_status liegauge_norm_of(uint32_t kind,
                                 const double *values,
                                 size_t len,
                                 double *result);

// |error| / (|reference| + 1e-12) in the L2 norm, or NaN if a sample is missing.
LIEGAUGE_CHECKED
liegauge_status liegauge_relative_l2(const double *error,
                                     size_t error_len,
                                     const double *reference,
                                     size_t reference_len,
                                     double *result);

// The RMS of a residual over the RMS of its magnitude, without the missing points: 0 for a
// solution, and 1 if nothing cancels. liegauge_residual_evaluate gives both arrays.
LIEGAUGE_CHECKED
liegauge_status liegauge_relative_residual(const double *residual,
                                           const double *magnitude,
                                           size_t len,
                                           double *result);

// The middle value, or the mean of the middle two. NaN if there is none, or one is missing.
LIEGAUGE_CHECKED liegauge_status liegauge_median(const double *values, size_t len, double *result);

// Classifies the five or more errors of a sweep, given from the smallest step to the largest.
LIEGAUGE_CHECKED
liegauge_status liegauge_classify(const double *errors,
                                  size_t len,
                                  liegauge_class *result);

// Plans a policy from its settings.
LIEGAUGE_CHECKED
liegauge_status liegauge_policy_init(uint64_t *policy,
                                     size_t words,
                                     const liegauge_policy_settings *settings);

// Plans a policy from len bytes of JSON. len does not count a terminating zero.
LIEGAUGE_CHECKED
liegauge_status liegauge_policy_from_json(uint64_t *policy,
                                          size_t words,
                                          const char *json,
                                          size_t len);

// Writes a policy's JSON and a terminating zero, in at most capacity bytes.
LIEGAUGE_CHECKED
liegauge_status liegauge_policy_to_json(const uint64_t *policy,
                                        char *json,
                                        size_t capacity);

// Reads a policy's settings back.
LIEGAUGE_CHECKED
liegauge_status liegauge_policy_get(const uint64_t *policy,
                                    liegauge_policy_settings *settings);

// Writes the 32 bytes of a policy's SHA-256 hash, which the host computes too.
LIEGAUGE_CHECKED
liegauge_status liegauge_policy_hash(const uint64_t *policy,
                                     uint8_t *hash,
                                     size_t len);

// The fewest words of a plan that liegauge_residual_init makes. A plan with more, up to about
// 100,000 more, is faster.
LIEGAUGE_CHECKED
liegauge_status liegauge_residual_words(const uint64_t *equation,
                                        size_t equation_len,
                                        const liegauge_axis *axes,
                                        size_t rank,
                                        size_t *words);

// Plans the residual of an equation from `liegauge compile --lang c`, on a grid with time
// first, by stencils of accuracy 2, 4, 6 or 8.
LIEGAUGE_CHECKED
liegauge_status liegauge_residual_init(uint64_t *plan,
                                       size_t words,
                                       const uint64_t *equation,
                                       size_t equation_len,
                                       const liegauge_axis *axes,
                                       size_t rank,
                                       size_t accuracy);

// Writes a liegauge_sum at every point of the grid. fields holds one whole field after another.
LIEGAUGE_CHECKED
liegauge_status liegauge_residual_evaluate(uint64_t *plan,
                                           uint32_t sum,
                                           const double *fields,
                                           size_t fields_len,
                                           double *output,
                                           size_t output_len);

// The words of a plan that liegauge_monitor_init makes.
LIEGAUGE_CHECKED
liegauge_status liegauge_monitor_words(const uint64_t *equation,
                                       size_t equation_len,
                                       const liegauge_axis *axes,
                                       size_t rank,
                                       size_t fields,
                                       size_t accuracy,
                                       size_t *words);

// Plans a monitor of an equation on a stream of rows. The first axis is time, with len 1.
LIEGAUGE_CHECKED
liegauge_status liegauge_monitor_init(uint64_t *plan,
                                      size_t words,
                                      const uint64_t *equation,
                                      size_t equation_len,
                                      const liegauge_axis *axes,
                                      size_t rank,
                                      size_t fields,
                                      size_t accuracy);

// Takes the next row: all samples of the first field, then of the next.
LIEGAUGE_CHECKED
liegauge_status liegauge_monitor_push(uint64_t *plan,
                                      const double *samples,
                                      size_t len,
                                      liegauge_reading *reading);

// Starts the running figure afresh. The rows that have come stay.
LIEGAUGE_CHECKED liegauge_status liegauge_monitor_restart(uint64_t *plan);

// A static sentence that says what a liegauge_status means.
const char *liegauge_status_message(uint8_t status);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* LIEGAUGE_H */
