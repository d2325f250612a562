// Put before a copy of a reference. c/probe_log.h goes after it.
#include <type_traits>

static int exerciser_log(int site, double left, double right);

template <typename T>
typename std::enable_if<std::is_arithmetic<T>::value, double>::type exerciser_value(const T &value) {
    return static_cast<double>(value);
}

template <typename T>
typename std::enable_if<!std::is_arithmetic<T>::value, double>::type exerciser_value(const T &) {
    return __builtin_nan("");
}

#define exerciser_at(site) exerciser_log(site, __builtin_nan(""), 0)
#define exerciser_compared(site, ...) exerciser_pair(site, __VA_ARGS__)

template <typename Left, typename Right>
int exerciser_pair(int site, const Left &left, const Right &right) {
    return exerciser_log(site, exerciser_value(left), exerciser_value(right));
}
