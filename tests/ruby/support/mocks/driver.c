/* A driver with a GPU for each number in MOCK_ARCHITECTURE, whose memory is the host's and whose kernels do nothing. It
 * is linked beside a weak function for each of the other names, which returns success. It says that it is for the CUDA
 * that the macro RELEASE gives. */
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { THREADS_ATTRIBUTE = 39, MAJOR_ATTRIBUTE = 75, MINOR_ATTRIBUTE = 76, REGISTERS_ATTRIBUTE = 82 };
enum { POOLS_ATTRIBUTE = 115, NOT_SUPPORTED = 801 };

static int give(int* result, int value) { return *result = value, 0; }
static int allocate(void** address, size_t bytes) { return *address = calloc(1, bytes), 0; }
static int copy(void* to, const void* from, size_t bytes) { return memcpy(to, from, bytes), 0; }

int cuDriverGetVersion(int* version) { return give(version, RELEASE); }
int cuDeviceGet(int* device, int ordinal) { return give(device, ordinal); }
int cuDeviceTotalMem_v2(size_t* bytes) { return *bytes = (size_t)1 << 32, 0; }

/* 0 past the last GPU. */
static int architecture_of(int device) {
  char* rest = getenv("MOCK_ARCHITECTURE");
  for (; device > 0; --device) strtol(rest, &rest, 10);
  return atoi(rest);
}

static int has_pools(void) { return getenv("MOCK_NO_POOLS") == NULL; }

int cuDeviceGetCount(int* count) {
  for (*count = 0; architecture_of(*count) != 0;) ++*count;
  return 0;
}

int cuDeviceGetAttribute(int* value, int attribute, int device) {
  const int architecture = architecture_of(device);
  if (attribute == POOLS_ATTRIBUTE) return give(value, has_pools());
  if (attribute == THREADS_ATTRIBUTE) return give(value, 1024);
  if (attribute == REGISTERS_ATTRIBUTE) return give(value, 65536);
  if (attribute == MAJOR_ATTRIBUTE) return give(value, architecture / 10);
  return give(value, attribute == MINOR_ATTRIBUTE ? architecture % 10 : 64);
}

int cuMemPoolCreate(void) { return has_pools() ? 0 : NOT_SUPPORTED; }
int cuMemAllocFromPoolAsync(void** address, size_t bytes) {
  return has_pools() ? allocate(address, bytes) : NOT_SUPPORTED;
}
int cuMemAlloc_v2(void** address, size_t bytes) { return allocate(address, bytes); }
int cuMemFree_v2(void* address) { return free(address), 0; }
int cuMemHostAlloc(void** address, size_t bytes) { return allocate(address, bytes); }
int cuMemcpyDtoHAsync_v2(void* to, const void* from, size_t bytes) { return copy(to, from, bytes); }
int cuMemcpyHtoDAsync_v2(void* to, const void* from, size_t bytes) { return copy(to, from, bytes); }

int cuModuleGetFunction(const void** function) { return *function = "a kernel", 0; }

/* So that a test can see when a replay is one launch. */
int cuGraphLaunch(void) { return write(STDOUT_FILENO, "graph\n", 6) < 0; }

/* CUDA 13's tables have only the later version. */
int cuEventElapsedTime(float* milliseconds) { return *milliseconds = 250, 0; }

/* NVRTC would call through the table. */
int cuGetExportTable(void) { return NOT_SUPPORTED; }
