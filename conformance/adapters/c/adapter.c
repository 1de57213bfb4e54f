// The C library as a program that the conformance runner can grade.

#include "liegauge.h"
#include "protocol.h"

#define TRY(call)                          \
  do {                                     \
    liegauge_status status = (call);       \
    if (status) return error_name(status); \
  } while (0)

static const char *error_name(liegauge_status status) {
  switch (status) {
    case LIEGAUGE_STATUS_ACCURACY: return "Accuracy";
    case LIEGAUGE_STATUS_AXIS: return "Axis";
    case LIEGAUGE_STATUS_NOT_FINITE: return "NotFinite";
    case LIEGAUGE_STATUS_NOT_PERIODIC: return "NotPeriodic";
    case LIEGAUGE_STATUS_ORDER: return "Order";
    case LIEGAUGE_STATUS_POLICY_LEGACY: return "legacy";
    case LIEGAUGE_STATUS_PROGRAM: return "Program";
    case LIEGAUGE_STATUS_STEP: return "Step";
    case LIEGAUGE_STATUS_SWEEP: return "Sweep";
    case LIEGAUGE_STATUS_TOO_FEW_POINTS: return "TooFewPoints";
    default: return status >= LIEGAUGE_STATUS_POLICY_TAU ? "invalid" : liegauge_status_message(status);
  }
}

static const char *norm(void) {
  const char *kinds[] = {"l1", "l2", "max", "rms"};
  uint32_t kind = 0;
  while (kind < 4 && strcmp(kinds[kind], get_text("kind"))) kind++;
  floats values = get_floats("values");
  double result;
  TRY(liegauge_norm_of(kind, values.at, values.len, &result));
  put_float("norm", result);
  return NULL;
}

static const char *relative_l2(void) {
  floats difference = get_floats("difference"), reference = get_floats("reference");
  double result;
  TRY(liegauge_relative_l2(difference.at, difference.len, reference.at, reference.len, &result));
  put_float("ratio", result);
  return NULL;
}

static const char *median(void) {
  floats values = get_floats("values");
  double result;
  TRY(liegauge_median(values.at, values.len, &result));
  put_float("median", result);
  return NULL;
}

static const char *classify(void) {
  floats errors = get_floats("errors");
  liegauge_class result;
  TRY(liegauge_classify(errors.at, errors.len, &result));
  put_text("class", (const char *[]){"exact", "approximate", "failed"}[result]);
  return NULL;
}

static liegauge_axis get_axis(void) {
  return (liegauge_axis){get_int("len"), 0.0, get_float("step"), get_int("periodic")};
}

static const char *stencil(void) {
  liegauge_axis axis = get_axis();
  floats u = get_floats("u"), out = new_floats(u.len);
  uint64_t plan[LIEGAUGE_STENCIL_WORDS];
  TRY(liegauge_stencil_init(plan, LIEGAUGE_STENCIL_WORDS, &axis, get_int("order"), get_int("accuracy")));
  TRY(liegauge_stencil_apply(plan, u.at, u.len, get_int("inner"), out.at, out.len));
  put_floats("out", out);
  return NULL;
}

static const char *spectral(void) {
  liegauge_axis axis = get_axis();
  floats u = get_floats("u"), out = new_floats(u.len);
  size_t size = liegauge_spectral_words(axis.len);
  uint64_t *plan = take(size, 8);
  TRY(strcmp(get_text("op"), "spectral_shift")
          ? liegauge_spectral_derivative_init(plan, size, &axis, get_int("order"))
          : liegauge_spectral_shift_init(plan, size, &axis, get_float("distance")));
  TRY(liegauge_spectral_apply(plan, u.at, u.len, get_int("inner"), out.at, out.len));
  put_floats("out", out);
  return NULL;
}

static liegauge_batch get_batch(void) {
  floats p = get_floats("p"), q = get_floats("q");
  return (liegauge_batch){p.at, p.len, q.at, q.len, get_int("width"), get_int("inner")};
}

static const char *gauge(void) {
  liegauge_batch batch = get_batch();
  floats unit_p = new_floats(batch.p_len), scores = new_floats(batch.p_len / batch.width);
  TRY(liegauge_normalize(&batch, unit_p.at, unit_p.len, scores.at, scores.len));
  put_floats("unit_p", unit_p);
  put_floats("scores", scores);
  return NULL;
}

static const char *gauge_backward(void) {
  liegauge_batch batch = get_batch();
  floats p = get_floats("grad_p"), q = get_floats("grad_q");
  TRY(liegauge_normalize_backward(&batch, p.at, p.len, q.at, q.len));
  put_floats("out_p", p);
  put_floats("out_q", q);
  return NULL;
}

static const char *decode(void) {
  static const char *const states[] = {
      "FINITE",          "FINITE",          "FINITE",               "EXACT_BOTTOM",        "NO_CORE",
      "EXECUTION_FAULT", "EXECUTION_FAULT", "REPRESENTATION_FAULT", "REPRESENTATION_FAULT"};
  static const char *const names[] = {
      "accepted",          "accepted_in_gap",  "below_threshold",     "proven_zero", "ambiguous_zero",
      "quotient_overflow", "non_finite_input", "task_domain_invalid", "all_zero"};
  floats gap = get_floats("tau_gap");
  liegauge_policy_settings settings = {
      .tau = get_float("tau"), .tau_gap = gap.len ? gap.at[0] : 0.0, .has_tau_gap = gap.len};
  uint64_t policy[LIEGAUGE_POLICY_WORDS];
  TRY(liegauge_policy_init(policy, LIEGAUGE_POLICY_WORDS, &settings));

  liegauge_batch batch = get_batch();
  words flags = get_words("proven");
  uint8_t *proven = take(flags.len, 1), *outcomes = take(flags.len, 1);
  for (size_t i = 0; i < flags.len; i++) proven[i] = flags.at[i];
  floats cores = new_floats(batch.p_len), scores = new_floats(flags.len);
  TRY(liegauge_decode_batch(policy, &batch, proven, cores.at, cores.len, outcomes, scores.at, scores.len));
  put_names("states", states, outcomes, scores.len);
  put_names("outcomes", names, outcomes, scores.len);
  put_floats("scores", scores);
  put_floats("cores", cores);
  return NULL;
}

static const char *evidence(void) {
  floats weights = get_floats("weights"), x = get_floats("x");
  bool proven;
  TRY(liegauge_prove_zero(weights.at, x.at, x.len, get_float("bias"), &proven));
  printf(",\"proven\":%d", proven);
  return NULL;
}

static void put_hash(const char *key, const uint8_t hash[32]) {
  char hex[65];
  for (int i = 0; i < 32; i++) snprintf(hex + 2 * i, 3, "%02x", hash[i]);
  put_text(key, hex);
}

static const char *policy(void) {
  char *text = get_text("text"), written[LIEGAUGE_POLICY_JSON_LEN];
  uint64_t plan[LIEGAUGE_POLICY_WORDS];
  uint8_t hash[32], written_hash[32];
  liegauge_policy_settings settings;
  TRY(liegauge_policy_from_json(plan, LIEGAUGE_POLICY_WORDS, text, strlen(text)));
  TRY(liegauge_policy_get(plan, &settings));
  TRY(liegauge_policy_hash(plan, hash, 32));
  TRY(liegauge_policy_to_json(plan, written, sizeof written));
  TRY(liegauge_policy_from_json(plan, LIEGAUGE_POLICY_WORDS, written, strlen(written)));
  TRY(liegauge_policy_hash(plan, written_hash, 32));
  put_hash("hash", hash);
  put_hash("written_hash", written_hash);
  put_float("tau", settings.tau);
  put_floats("tau_gap", (floats){&settings.tau_gap, settings.has_tau_gap});
  put_ints("axis", (int64_t[]){settings.coordinate_axis}, settings.has_coordinate_axis);
  return NULL;
}

typedef struct {
  liegauge_axis *axes;
  size_t rank, points;
} grid;

static grid get_grid(void) {
  words shape = get_words("shape"), periodic = get_words("periodic");
  floats starts = get_floats("starts"), steps = get_floats("steps");
  grid g = {take(shape.len, sizeof(liegauge_axis)), shape.len, 1};
  for (size_t i = 0; i < g.rank; i++) {
    g.axes[i] = (liegauge_axis){shape.at[i], starts.at[i], steps.at[i], periodic.at[i]};
    g.points *= shape.at[i];
  }
  return g;
}

static const char *residual(void) {
  grid g = get_grid();
  words code = get_words("words");
  floats fields = get_floats("fields"), sum = new_floats(g.points), size = new_floats(g.points);
  size_t len;
  double relative;
  TRY(liegauge_residual_words(code.at, code.len, g.axes, g.rank, &len));
  uint64_t *plan = take(len, 8);
  TRY(liegauge_residual_init(plan, len, code.at, code.len, g.axes, g.rank, get_int("accuracy")));
  TRY(liegauge_residual_evaluate(plan, LIEGAUGE_SUM_RESIDUAL, fields.at, fields.len, sum.at, sum.len));
  TRY(liegauge_residual_evaluate(plan, LIEGAUGE_SUM_MAGNITUDE, fields.at, fields.len, size.at, size.len));
  TRY(liegauge_relative_residual(sum.at, size.at, g.points, &relative));
  put_floats("residual", sum);
  put_floats("magnitude", size);
  put_float("relative", relative);
  return NULL;
}

static const char *monitor(void) {
  grid g = get_grid();
  words code = get_words("words");
  floats fields = get_floats("fields");
  size_t times = g.axes[0].len, width = g.points / times, count = fields.len / g.points;
  size_t accuracy = get_int("accuracy"), len, readings = 0;
  g.axes[0].len = 1;
  TRY(liegauge_monitor_words(code.at, code.len, g.axes, g.rank, count, accuracy, &len));
  uint64_t *plan = take(len, 8);
  TRY(liegauge_monitor_init(plan, len, code.at, code.len, g.axes, g.rank, count, accuracy));

  floats row = new_floats(count * width);
  double *sums = take(g.points, 8), *latest = take(times, 8), *running = take(times, 8);
  int64_t *rows = take(times, 8);
  for (size_t time = 0; time < times; time++) {
    for (size_t field = 0; field < count; field++)
      memcpy(row.at + field * width, fields.at + field * g.points + time * width, 8 * width);
    liegauge_reading reading;
    TRY(liegauge_monitor_push(plan, row.at, row.len, &reading));
    if (!reading.residual) continue;
    memcpy(sums + readings * width, reading.residual, 8 * width);
    rows[readings] = reading.row;
    latest[readings] = reading.latest;
    running[readings++] = reading.running;
  }
  put_ints("rows", rows, readings);
  put_floats("residual", (floats){sums, readings * width});
  put_floats("latest", (floats){latest, readings});
  put_floats("running", (floats){running, readings});
  return NULL;
}

int main(void) {
  serve((operation[]){{"norm", norm},
                      {"relative_l2", relative_l2},
                      {"median", median},
                      {"classify", classify},
                      {"stencil", stencil},
                      {"spectral_derivative", spectral},
                      {"spectral_shift", spectral},
                      {"gauge", gauge},
                      {"gauge_backward", gauge_backward},
                      {"decode", decode},
                      {"evidence", evidence},
                      {"policy", policy},
                      {"residual", residual},
                      {"monitor", monitor},
                      {NULL, NULL}});
}
