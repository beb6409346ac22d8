/* Uses the library as a C program would: the squared distance between two vectors. */
#include <stdio.h>
#include <stdlib.h>

#include "curium.h"

static curium_call call;

static void check(curium_status status) {
  if (status == CURIUM_OK) return;
  fprintf(stderr, "status %d: %s\n", (int)status, call.message);
  exit(EXIT_FAILURE);
}

int main(void) {
  const int64_t shape[] = {3};
  const double left[] = {1, 2, 3};
  const double right[] = {2, 4, 6};
  curium_device device = CURIUM_CPU;
  curium_value operands[2] = {{CURIUM_VALUE_ARRAY, {0}}, {CURIUM_VALUE_ARRAY, {0}}};
  curium_value difference = {CURIUM_VALUE_ARRAY, {0}};
  curium_array squares = 0;
  curium_array total = 0;
  curium_value answer;

  check(curium_device_default(&device, &call));
  check(curium_array_from_bytes(CURIUM_DFLOAT, device, shape, 1, left, sizeof left, &operands[0].as.array, &call));
  check(curium_array_from_bytes(CURIUM_DFLOAT, device, shape, 1, right, sizeof right, &operands[1].as.array, &call));
  check(curium_apply(CURIUM_OP_SUBTRACT, operands, 2, &difference.as.array, &call));
  check(curium_release(operands[0].as.array, &call));
  check(curium_release(operands[1].as.array, &call));
  check(curium_apply(CURIUM_OP_SQUARE, &difference, 1, &squares, &call));
  check(curium_reduce(CURIUM_REDUCE_SUM, squares, NULL, 0, 0, &total, &call));
  check(curium_array_item(total, &answer, &call));
  check(curium_release(difference.as.array, &call));
  check(curium_release(squares, &call));
  check(curium_release(total, &call));

  printf("squared distance from C: %g\n", answer.as.real);
  return answer.kind == CURIUM_VALUE_REAL && answer.as.real == 14 ? EXIT_SUCCESS : EXIT_FAILURE;
}
