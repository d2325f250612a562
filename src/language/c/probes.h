/* Put before a copy of a reference. probe_log.h goes after it, so that it includes its own headers first. */
static int exerciser_log(int site, double left, double right);

#define exerciser_at(site) exerciser_log(site, __builtin_nan(""), 0)
#define exerciser_compared(site, left, right) exerciser_log(site, EXERCISER_VALUE(left), EXERCISER_VALUE(right))
/* The compiler's class 5 is that of pointers, which differ from run to run. */
#define EXERCISER_VALUE(value) \
    ((double)__builtin_choose_expr(__builtin_classify_type(value) == 5, __builtin_nan(""), (value)))
