/* Put after a copy of a student's file, in C or C++. language/guard.rs says why. */
#include <stdio.h>

static int exerciser_edit(void) {
    static int chosen = -1;
    if (chosen < 0) {
        FILE *file = fopen(".exerciser-edit", "r");
        if (!file || fscanf(file, "%d", &chosen) != 1) chosen = 0;
        if (file) fclose(file);
    }
    return chosen;
}

static int exerciser_round(void) {
    static long rounds;
    if (++rounds > 300000) __builtin_trap();
    return 1;
}
