/* A game that unloads the library after watching files does not crash. It is given the library's path. */
#include <stdio.h>
#include <stdlib.h>

#include "brevet.h"

#ifdef _WIN32
#include <windows.h>
#define LOAD(path) LoadLibraryA(path)
#define UNLOAD(library) FreeLibrary(library)
#define IS_LOADED(path) (GetModuleHandleA(path) != NULL)
#define dlsym(library, name) (void *)GetProcAddress(library, name)
#else
#include <dlfcn.h>
#define LOAD(path) dlopen(path, RTLD_NOW)
#define UNLOAD(library) dlclose(library)
#define IS_LOADED(path) (dlopen(path, RTLD_NOW | RTLD_NOLOAD) != NULL)
#endif

#define CALL(name, ...) check(((__typeof__(name) *)dlsym(library, #name))(__VA_ARGS__) == BREVET_OK, #name)

static void check(bool holds, const char *what) {
  if (!holds) {
    (void)fprintf(stderr, "unloading: failed: %s\n", what);
    abort();
  }
}

int main(int argc, char **argv) {
  void *library = argc == 2 ? LOAD(argv[1]) : NULL;
  const brevet_host host = {0};
  brevet_setup *setup = NULL;
  brevet_match *match = NULL;
  bool is_edited = false;
  check(library != NULL, "loading");
  CALL(brevet_setup_new, "format = 1\nname = 'g'\nticks_per_second = 1", &setup);
  CALL(brevet_match_new, setup, &host, 1, &match);
  CALL(brevet_is_edited, match, &is_edited);
  CALL(brevet_match_free, match);
  CALL(brevet_setup_free, setup);
  UNLOAD(library);
  check(IS_LOADED(argv[1]), "staying loaded");
  return 0;
}
