/* Integrates exp(-x * x) on the default device, from C.
 *
 *   cc examples/c/integral.c $(pkg-config --cflags --libs curium) -o integral && ./integral
 */
#include <curium.h>
#include <stdio.h>
#include <stdlib.h>

static curium_call call;

static void check(curium_status status) {
  if (status == CURIUM_OK) return;
  fprintf(stderr, "integral: %s\n", call.message);
  curium_string_free(call.message);
  exit(EXIT_FAILURE);
}

/* Applies a function of one operand, and releases that: the result keeps what it needs. */
static curium_array then(curium_op op, curium_array array) {
  const curium_value operand = {.kind = CURIUM_VALUE_ARRAY, .as.array = array};
  curium_array result = 0;
  check(curium_apply(op, &operand, 1, &result, &call));
  check(curium_release(array, &call));
  return result;
}

int main(void) {
  if (curium_abi_version() < CURIUM_ABI_VERSION) {
    fprintf(stderr, "integral: Curium %s is too old\n", curium_version());
    return EXIT_FAILURE;
  }

  const int64_t shape[] = {2000000};
  const curium_value first = {.kind = CURIUM_VALUE_REAL, .as.real = -10};
  const curium_value step = {.kind = CURIUM_VALUE_REAL, .as.real = 1e-5};
  curium_device device = CURIUM_CPU;
  curium_array x = 0;
  check(curium_device_default(&device, &call));
  check(curium_array_seq(CURIUM_DFLOAT, device, shape, 1, &first, &step, &x, &call));

  const curium_array bell = then(CURIUM_OP_EXP, then(CURIUM_OP_NEGATE, then(CURIUM_OP_SQUARE, x)));
  curium_array total = 0;
  curium_value sum;
  check(curium_reduce(CURIUM_REDUCE_SUM, bell, NULL, 0, 0, &total, &call));
  check(curium_array_item(total, &sum, &call)); /* all of it runs now, as one kernel */
  check(curium_release(bell, &call));
  check(curium_release(total, &call));

  printf("%.9f on the %s\n", sum.as.real * step.as.real, device == CURIUM_CPU ? "CPU" : "GPU");
  return EXIT_SUCCESS;
}
