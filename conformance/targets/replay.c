// Reads the suite's transcript, and prints again every case that the C library can run, with the
// results from C. Each function reads the words that its namesake in src/bin/suite wrote.

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "liegauge.h"

#define COUNT(array) (sizeof(array) / sizeof(*(array)))
#define TRY(call) do { liegauge_status status = (call); if (status) return status; } while (0)

typedef struct { double *at; size_t len; } array;
typedef union { double number; uint64_t bits; } pun;

static FILE *transcript;
static bool in_outputs;
static double memory[1 << 15], *unused;
static uint64_t plan[1 << 14], equation[16];

static void emit(uint64_t word) { printf(" %llx", (unsigned long long)word); }

static uint64_t word(void) {
    unsigned long long word;
    if (fscanf(transcript, "%llx", &word) != 1) exit(EXIT_FAILURE);
    emit(word);
    return word;
}

static double number(void) { return (pun){.bits = word()}.number; }

static array room(size_t len) { return (array){(unused += len) - len, len}; }

static array numbers(void) {
    array values = room(word());
    for (size_t i = 0; i < values.len; i++) values.at[i] = number();
    return values;
}

static liegauge_axis axis(void) {
    liegauge_axis axis;
    axis.len = word(), axis.start = number(), axis.step = number(), axis.periodic = word();
    return axis;
}

static void put(uint64_t word) {
    if (!in_outputs) printf(" out");
    in_outputs = true;
    emit(word);
}

static void put_number(double number) { put((pun){number}.bits); }

static void put_numbers(array values) {
    put(values.len);
    for (size_t i = 0; i < values.len; i++) put_number(values.at[i]);
}

static liegauge_status filter(bool is_stencil) {
    size_t inner = word();
    array in = numbers(), out = room(in.len);
    TRY(is_stencil ? liegauge_stencil_apply(plan, in.at, in.len, inner, out.at, out.len)
                   : liegauge_spectral_apply(plan, in.at, in.len, inner, out.at, out.len));
    return put_numbers(out), 0;
}

static liegauge_status stencil(void) {
    liegauge_axis line = axis();
    size_t order = word(), accuracy = word();
    TRY(liegauge_stencil_init(plan, LIEGAUGE_STENCIL_WORDS, &line, order, accuracy));
    return filter(true);
}

static liegauge_status spectral_derivative(void) {
    liegauge_axis line = axis();
    TRY(liegauge_spectral_derivative_init(plan, liegauge_spectral_words(line.len), &line, word()));
    return filter(false);
}

static liegauge_status spectral_shift(void) {
    liegauge_axis line = axis();
    TRY(liegauge_spectral_shift_init(plan, liegauge_spectral_words(line.len), &line, number()));
    return filter(false);
}

static liegauge_status norm(void) {
    array values = numbers();
    for (unsigned kind = LIEGAUGE_NORM_L1; kind <= LIEGAUGE_NORM_RMS; kind++) {
        TRY(liegauge_norm_of(kind, values.at, values.len, unused));
        put_number(*unused);
    }
    return 0;
}

static liegauge_status relative_l2(void) {
    array error = numbers(), reference = numbers();
    TRY(liegauge_relative_l2(error.at, error.len, reference.at, reference.len, unused));
    return put_number(*unused), 0;
}

static liegauge_status relative_residual(void) {
    array residual = numbers(), magnitude = numbers();
    TRY(liegauge_relative_residual(residual.at, magnitude.at, residual.len, unused));
    return put_number(*unused), 0;
}

static liegauge_status median(void) {
    array values = numbers();
    TRY(liegauge_median(values.at, values.len, unused));
    return put_number(*unused), 0;
}

static liegauge_status classify(void) {
    array errors = numbers();
    liegauge_class class;
    TRY(liegauge_classify(errors.at, errors.len, &class));
    return put(class), 0;
}

// Reads an equation and a grid, and returns the rank.
static size_t problem(liegauge_axis axes[]) {
    for (size_t i = 0, len = word(); i < len; i++) equation[i] = word();
    size_t rank = word();
    for (size_t i = 0; i < rank; i++) axes[i] = axis();
    return rank;
}

static liegauge_status residual(void) {
    liegauge_axis axes[4];
    size_t rank = problem(axes), accuracy = word(), words;
    TRY(liegauge_residual_words(equation, COUNT(equation), axes, rank, &words));
    TRY(liegauge_residual_init(plan, words, equation, COUNT(equation), axes, rank, accuracy));
    array fields = numbers(), out = room(fields.len / 2);
    for (unsigned sum = LIEGAUGE_SUM_RESIDUAL; sum <= LIEGAUGE_SUM_MAGNITUDE; sum++) {
        TRY(liegauge_residual_evaluate(plan, sum, fields.at, fields.len, out.at, out.len));
        put_numbers(out);
    }
    return 0;
}

static liegauge_status monitor(void) {
    liegauge_axis axes[4];
    size_t rank = problem(axes), accuracy = word(), words;
    TRY(liegauge_monitor_words(equation, COUNT(equation), axes, rank, 2, accuracy, &words));
    TRY(liegauge_monitor_init(plan, words, equation, COUNT(equation), axes, rank, 2, accuracy));
    array rows[8];
    for (size_t i = 0; i < COUNT(rows); i++) rows[i] = numbers();
    for (size_t i = 0; i < COUNT(rows); i++) {
        liegauge_reading reading;
        if (i == COUNT(rows) - 2) TRY(liegauge_monitor_restart(plan));
        TRY(liegauge_monitor_push(plan, rows[i].at, rows[i].len, &reading));
        put_number(reading.latest), put_number(reading.running), put(reading.row);
        put_numbers((array){(double *)reading.residual, reading.residual ? rows[i].len / 2 : 0});
    }
    return 0;
}

static liegauge_status read_policy(void) {
    liegauge_policy_settings settings = {.tau = number()};
    if ((settings.has_tau_gap = word())) settings.tau_gap = number();
    if ((settings.has_coordinate_axis = word())) settings.coordinate_axis = word();
    return liegauge_policy_init(plan, LIEGAUGE_POLICY_WORDS, &settings);
}

static liegauge_status pairs(bool scored) {
    TRY(read_policy());
    liegauge_decoded results[16];
    for (size_t i = 0; i < COUNT(results); i++) {
        double p = number(), q = number();
        TRY((scored ? liegauge_decode : liegauge_decide)(plan, p, q, word(), &results[i]));
    }
    for (size_t i = 0; i < COUNT(results); i++) {
        put(results[i].outcome), put(results[i].accepted), put_number(results[i].core);
        if (scored) put_number(results[i].score);
    }
    return 0;
}

static liegauge_status decide(void) { return pairs(false); }
static liegauge_status decode(void) { return pairs(true); }

static liegauge_batch read_batch(void) {
    size_t width = word(), inner = word();
    array p = numbers(), q = numbers();
    return (liegauge_batch){p.at, p.len, q.at, q.len, width, inner};
}

static liegauge_status normalize(void) {
    liegauge_batch batch = read_batch();
    array unit_p = room(batch.p_len), scores = room(batch.p_len / batch.width);
    TRY(liegauge_normalize(&batch, unit_p.at, unit_p.len, scores.at, scores.len));
    return put_numbers(unit_p), put_numbers(scores), put(isnan(scores.at[0]) != 0), 0;
}

static liegauge_status backward(void) {
    liegauge_batch batch = read_batch();
    array grad_p = numbers(), grad_q = numbers();
    TRY(liegauge_normalize_backward(&batch, grad_p.at, grad_p.len, grad_q.at, grad_q.len));
    return put_numbers(grad_p), put_numbers(grad_q), 0;
}

static liegauge_status decode_batch(void) {
    TRY(read_policy());
    liegauge_batch batch = read_batch();
    bool has_proofs = word(), has_scores = word();
    uint8_t proofs[21], outcomes[21];
    for (size_t i = 0; i < COUNT(proofs); i++) proofs[i] = word();
    array cores = room(batch.p_len), scores = room(batch.p_len / batch.width);
    TRY(liegauge_decode_batch(plan, &batch, has_proofs ? proofs : NULL, cores.at, cores.len,
                              outcomes, has_scores ? scores.at : NULL, scores.len));
    for (size_t i = 0; i < scores.len; i++) put(outcomes[i]);
    put_numbers(cores), put(has_scores);
    if (has_scores) put_numbers(scores);
    return 0;
}

static liegauge_status prove_zero(void) {
    array weights = numbers(), x = numbers();
    bool proven;
    TRY(liegauge_prove_zero(weights.at, x.at, x.len, number(), &proven));
    return put(proven), 0;
}

static liegauge_status policy(void) {
    uint8_t hash[32];
    TRY(read_policy());
    TRY(liegauge_policy_hash(plan, hash, sizeof hash));
    put(sizeof hash);
    for (size_t i = 0; i < sizeof hash; i++) put(hash[i]);
    return 0;
}

static liegauge_status policy_json(void) {
    char json[LIEGAUGE_POLICY_JSON_LEN];
    liegauge_policy_settings settings = {.tau = number()};
    TRY(liegauge_policy_init(plan, LIEGAUGE_POLICY_WORDS, &settings));
    TRY(liegauge_policy_to_json(plan, json, sizeof json));
    put(strlen(json));
    for (const char *letter = json; *letter; letter++) put(*letter);
    TRY(liegauge_policy_from_json(plan, LIEGAUGE_POLICY_WORDS, json, strlen(json)));
    TRY(liegauge_policy_get(plan, &settings));
    return put_number(settings.tau), 0;
}

#define OPERATION(name) {#name, name}
static const struct { const char *name; liegauge_status (*run)(void); } operations[] = {
    OPERATION(stencil), OPERATION(spectral_derivative), OPERATION(spectral_shift), OPERATION(norm),
    OPERATION(relative_l2), OPERATION(relative_residual), OPERATION(median), OPERATION(classify),
    OPERATION(residual), OPERATION(monitor), OPERATION(decide), OPERATION(decode),
    OPERATION(normalize), OPERATION(backward), OPERATION(decode_batch), OPERATION(prove_zero),
    OPERATION(policy), OPERATION(policy_json), {"self_test", liegauge_self_test},
};

int main(void) {
    if (!(transcript = fopen("reference.txt", "r"))) return EXIT_FAILURE;
    setvbuf(stdout, NULL, _IOFBF, 1 << 16);
    puts(liegauge_isa());
    char name[32], index[8];
    while (fscanf(transcript, "%*[^\n] %31s %7s in", name, index) == 2) {
        for (size_t i = 0; i < COUNT(operations); i++) {
            if (strcmp(name, operations[i].name) != 0) continue;
            printf("%s %s in", name, index);
            unused = memory, in_outputs = false;
            put(operations[i].run());
            putchar('\n');
        }
    }
}
