/* Put after a copy of a reference, in C or C++. language/probes.rs gives the log's format. */
#include <stdio.h>

static int exerciser_log(int site, double left, double right) {
    static FILE *file;
    static unsigned char visits[4096];
    if (visits[site % 4096] == 40) return 1;
    visits[site % 4096]++;
    if (!file) file = fopen(".exerciser-probes", "a");
    if (file) {
        fprintf(file, "%d %.17g %.17g\n", site, left, right);
        fflush(file);
    }
    return 1;
}
