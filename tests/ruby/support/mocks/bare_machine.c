/* Through LD_AUDIT and LD_PRELOAD, hides the machine's own copies of NVIDIA's libraries, OpenBLAS and libzip from a
 * process. It still sees those under the folder VISIBLE, unless only the loader's cache knows of them. */
#define _GNU_SOURCE
#include <errno.h>
#include <fcntl.h>
#include <link.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static int starts(const char* text, const char* start) { return strncmp(text, start, strlen(start)) == 0; }

static int is_optional(const char* path) {
  const char* const name = strrchr(path, '/');
  if (name == NULL || starts(name, "/libcurium")) return 0;
  return starts(name, "/libcu") || starts(name, "/libnv") || starts(name, "/libopenblas") || starts(name, "/libzip");
}

static int is_hidden(const char* path) { return is_optional(path) && !starts(path, getenv("VISIBLE")); }

unsigned la_version(unsigned version) { return version; }

char* la_objsearch(const char* path, uintptr_t* cookie, unsigned origin) {
  (void)cookie;
  return is_hidden(path) || (origin == LA_SER_CONFIG && is_optional(path)) ? NULL : (char*)path;
}

int access(const char* path, int mode) {
  if (!is_hidden(path)) return faccessat(AT_FDCWD, path, mode, 0);
  errno = ENOENT;
  return -1;
}
