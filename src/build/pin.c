/*
 * rand() and its relatives, pinned: all draw from glibc's own rand() sequence for the seed in
 * EXERCISER_SEED, and seeding does nothing.
 *
 * This is compiled with the student's flags, so it must be quiet as C89 and as C++. Every symbol
 * is weak, so that a student's own function called random() still links.
 */

#ifndef _POSIX_C_SOURCE
#define _POSIX_C_SOURCE 199309L
#endif
#include <time.h>

#ifdef __cplusplus
extern "C" {
#endif

#define PINNED(signature) signature __attribute__((weak)); signature

extern char **environ;

/* This uses no library call, because a student may have defined a function with its name. */
static unsigned seed_from_environment(void) {
    char **variable;
    for (variable = environ; *variable; variable++) {
        const char *name = "EXERCISER_SEED=", *text = *variable;
        unsigned seed = 0;
        for (; *name && *name == *text; name++) text++;
        if (*name) continue;
        for (; *text; text++) seed = seed * 10 + (unsigned)(*text - '0');
        return seed ? seed : 1;
    }
    return 1;
}

static unsigned state[31];
static unsigned position;

static unsigned step(void) {
    unsigned sum = state[(position + 3) % 31] += state[position];
    position = (position + 1) % 31;
    return sum;
}

static unsigned draw(void) {
    static int started;
    if (!started) {
        int i;
        started = 1;
        state[0] = seed_from_environment();
        for (i = 1; i < 31; i++) {
            long next = 16807L * (int)state[i - 1] % 2147483647L;
            state[i] = (unsigned)(next < 0 ? next + 2147483647L : next);
        }
        for (i = 0; i < 310; i++) step();
    }
    return step();
}

PINNED(int rand(void)) { return (int)(draw() >> 1); }
PINNED(int rand_r(unsigned *seed)) { (void)seed; return (int)(draw() >> 1); }
PINNED(long random(void)) { return (long)(draw() >> 1); }
PINNED(long lrand48(void)) { return (long)(draw() >> 1); }
PINNED(long mrand48(void)) { return (int)draw(); }
PINNED(double drand48(void)) { return draw() / 4294967296.0; }
PINNED(unsigned arc4random(void)) { return draw(); }
PINNED(unsigned arc4random_uniform(unsigned bound)) { return bound ? (draw() >> 1) % bound : 0; }

PINNED(void srand(unsigned seed)) { (void)seed; }
PINNED(void srandom(unsigned seed)) { (void)seed; }
PINNED(void srand48(long seed)) { (void)seed; }

/* These are what std::random_device calls for a number, in GCC's library and in Clang's. */
PINNED(unsigned _ZNSt13random_device9_M_getvalEv(void)) { return draw(); }
PINNED(unsigned _ZNSt3__113random_deviceclEv(void)) { return draw(); }

/*
 * Programs sleep to get a new seed from the clock, or to look as if they think. A referee plays
 * hundreds of games, so short sleeps are skipped.
 */
static void sleep_if_long(unsigned seconds) {
    struct timespec pause;
    pause.tv_sec = seconds;
    pause.tv_nsec = 0;
    if (seconds > 3) nanosleep(&pause, 0);
}

PINNED(unsigned sleep(unsigned seconds)) { sleep_if_long(seconds); return 0; }
PINNED(int usleep(unsigned microseconds)) { sleep_if_long(microseconds / 1000000); return 0; }

#ifdef __cplusplus
}
#endif
