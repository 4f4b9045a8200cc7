/* Brevet's C interface, for C99 and C++11. The manual's page on C and C++ is its guide.
 * Generated from runtime/c/src by `BREVET_PIN=1 cargo test -p brevet-c`.
 *
 * Who owns what:
 * - What you pass in stays yours, and is not used once the function has returned.
 * - A value that a function "gives you" is yours. Free it with `brevet_value_free`.
 * - A setup and a match are yours. Free each with its own function.
 * - Anything else is the library's, and its comment says how long it lasts.
 *
 * Strings and paths are UTF-8, and end in a zero byte. A pointer may be null only where that is said, or where
 * its count is 0: elsewhere null is an error, as is a handle that has been freed.
 *
 * Once it has watched files the library keeps itself loaded, since the watching threads end in their own time.
 *
 * Any thread with 1 MiB of stack may call any function. Calls to one match wait for each other, but what one
 * lends may be replaced by the next: so let one thread at a time raise events and take commands.
 */
