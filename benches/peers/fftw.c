/* The first derivative of many rows with FFTW, `batch` rows a call. */
#include <fftw3.h>
#include <math.h>
#include <omp.h>
#include <stdlib.h>

struct job {
    int len, rows, batch, threads;
    double *input, *output, *factors;
    fftw_complex *modes;
    fftw_plan forward, inverse;
};

/* Each thread's modes start on a cache line. */
static size_t room(const struct job *job) { return (job->batch * (job->len / 2 + 1) + 3) & ~3; }

struct job *plan(int len, int rows, int batch, int threads, double *input, double *output) {
    int modes = len / 2 + 1;
    struct job *job = malloc(sizeof *job);
    *job = (struct job){len, rows, batch, threads, input, output, fftw_alloc_real(modes)};
    job->modes = fftw_alloc_complex(threads * room(job));
    for (int k = 0; k < modes; k++) job->factors[k] = 2 * k == len ? 0 : 2 * M_PI * k / len / len;
    job->forward = fftw_plan_many_dft_r2c(1, &len, batch, input, 0, 1, len, job->modes, 0, 1, modes,
                                          FFTW_MEASURE);
    job->inverse = fftw_plan_many_dft_c2r(1, &len, batch, job->modes, 0, 1, modes, output, 0, 1, len,
                                          FFTW_MEASURE);
    return job;
}

static void differentiate(const struct job *job, size_t row, fftw_complex *restrict modes) {
    int count = job->len / 2 + 1;
    fftw_execute_dft_r2c(job->forward, job->input + row * job->len, modes);
    for (fftw_complex *line = modes; line < modes + job->batch * count; line += count)
        for (int k = 0; k < count; k++) {
            double re = line[k][0], im = line[k][1], factor = job->factors[k];
            line[k][0] = -im * factor;
            line[k][1] = re * factor;
        }
    fftw_execute_dft_c2r(job->inverse, modes, job->output + row * job->len);
}

void run(const struct job *job, int repeats) {
#pragma omp parallel num_threads(job->threads)
    for (int repeat = 0; repeat < repeats; repeat++) {
        fftw_complex *modes = job->modes + omp_get_thread_num() * room(job);
#pragma omp for schedule(static) nowait
        for (int row = 0; row < job->rows; row += job->batch) differentiate(job, row, modes);
    }
}
