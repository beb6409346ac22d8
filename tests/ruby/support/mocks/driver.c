/* A driver with one GPU, whose memory is the host's and whose kernels do nothing. It is linked beside a weak
 * function for each of the other names, which returns success. */
#include <stdlib.h>
#include <string.h>

enum { MAJOR_ATTRIBUTE = 75, MINOR_ATTRIBUTE = 76, NOT_SUPPORTED = 801 };

static int give(int* result, int value) { return *result = value, 0; }
static int allocate(void** address, size_t bytes) { return *address = calloc(1, bytes), 0; }
static int copy(void* to, const void* from, size_t bytes) { return memcpy(to, from, bytes), 0; }

int cuDriverGetVersion(int* version) { return give(version, 13000); }
int cuDeviceGetCount(int* count) { return give(count, 1); }
int cuDeviceTotalMem_v2(size_t* bytes) { return *bytes = (size_t)1 << 32, 0; }

int cuDeviceGetAttribute(int* value, int attribute) {
  const int architecture = atoi(getenv("MOCK_ARCHITECTURE"));
  if (attribute == MAJOR_ATTRIBUTE) return give(value, architecture / 10);
  return give(value, attribute == MINOR_ATTRIBUTE ? architecture % 10 : 64);
}

int cuMemAllocFromPoolAsync(void** address, size_t bytes) { return allocate(address, bytes); }
int cuMemHostAlloc(void** address, size_t bytes) { return allocate(address, bytes); }
int cuMemcpyDtoHAsync_v2(void* to, const void* from, size_t bytes) { return copy(to, from, bytes); }
int cuMemcpyHtoDAsync_v2(void* to, const void* from, size_t bytes) { return copy(to, from, bytes); }

/* NVRTC would call through the table. */
int cuGetExportTable(void) { return NOT_SUPPORTED; }
