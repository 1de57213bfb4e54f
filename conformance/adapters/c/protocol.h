// The conformance protocol in C: reads the fields of a request, and prints those of an answer.
// It knows nothing of liegauge, so copy it as it is.

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
  double *at;
  size_t len;
} floats;

typedef struct {
  uint64_t *at;
  size_t len;
} words;

static char request[1 << 20];
static uint64_t arena[1 << 22];
static size_t arena_used;

// Memory that lasts until the next request.
static void *take(size_t count, size_t size) {
  size_t start = arena_used;
  arena_used += (count * size + 7) / 8;
  if (arena_used > sizeof arena / 8) abort();
  return arena + start;
}

static floats new_floats(size_t len) { return (floats){take(len, sizeof(double)), len}; }

static char *find(const char *key) {
  char quoted[64];
  int len = snprintf(quoted, sizeof quoted, "\"%s\":", key);
  char *at = strstr(request, quoted);
  if (!at) abort();
  return at + len;
}

static char *get_text(const char *key) {
  const char *from = find(key) + 1;
  char *text = take(strlen(from), 1), *to = text;
  for (; *from != '"'; from++) {
    if (*from != '\\') *to++ = *from;
    else if (*++from == 'n') *to++ = '\n';
    else *to++ = *from == 'r' ? '\r' : *from == 't' ? '\t' : *from;
  }
  *to = 0;
  return text;
}

// A list, or one value. Quoted entries are hex, and bare ones decimal.
static words get_words(const char *key) {
  char *at = find(key);
  int is_list = *at == '[';
  words list = {take(0, 8), 0};
  for (at += is_list; *at != ']' && (is_list || !list.len); at += *at == ',') {
    int quoted = *at == '"';
    take(1, 8);
    list.at[list.len++] = strtoull(at + quoted, &at, quoted ? 16 : 10);
    at += quoted;
  }
  return list;
}

static floats get_floats(const char *key) {
  words bits = get_words(key);
  floats list = new_floats(bits.len);
  memcpy(list.at, bits.at, 8 * bits.len);
  return list;
}

static size_t get_int(const char *key) { return get_words(key).at[0]; }

static double get_float(const char *key) { return get_floats(key).at[0]; }

static void print_float(const char *before, double value) {
  uint64_t bits;
  memcpy(&bits, &value, 8);
  printf("%s\"%016" PRIx64 "\"", before, bits);
}

static void put_text(const char *key, const char *text) { printf(",\"%s\":\"%s\"", key, text); }

static void put_float(const char *key, double value) {
  printf(",\"%s\"", key);
  print_float(":", value);
}

static void put_floats(const char *key, floats list) {
  printf(",\"%s\":[", key);
  for (size_t i = 0; i < list.len; i++) print_float(i ? "," : "", list.at[i]);
  printf("]");
}

static void put_ints(const char *key, const int64_t *list, size_t len) {
  printf(",\"%s\":[", key);
  for (size_t i = 0; i < len; i++) printf("%s%" PRId64, i ? "," : "", list[i]);
  printf("]");
}

// The name of each code.
static void put_names(const char *key, const char *const *names, const uint8_t *codes, size_t len) {
  printf(",\"%s\":[", key);
  for (size_t i = 0; i < len; i++) printf("%s\"%s\"", i ? "," : "", names[codes[i]]);
  printf("]");
}

// `answer` prints its output fields and returns NULL, or prints nothing and returns an error name.
typedef struct {
  const char *name;
  const char *(*answer)(void);
} operation;

// `operations` ends with a null name.
static void serve(const operation *operations) {
  while (fgets(request, sizeof request, stdin)) {
    arena_used = 0;
    const char *name = get_text("op"), *error;
    const operation *op = operations;
    while (op->name && strcmp(op->name, name)) op++;
    printf("{\"id\":\"%s\"", get_text("id"));
    if (!op->name) put_text("unsupported", "no such operation");
    else if ((error = op->answer())) put_text("error", error);
    puts("}");
    fflush(stdout);
  }
}
