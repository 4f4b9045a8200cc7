// A game's callback may throw, and an exception that reached Brevet's own frames would end the program.
#include <exception>

extern "C" bool brevet_fail(const char *message);

extern "C" bool brevet_catch(bool (*call)(void *), void *data) {
  try {
    return call(data);
  } catch (const std::exception &thrown) {
    return brevet_fail(thrown.what());
  } catch (...) {
    return brevet_fail("it threw an exception");
  }
}
