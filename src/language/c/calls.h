/*
 * What the call driver shares with the code that is added to each of a student's files.
 *
 * All of the driver is compiled with the course's flags, so it must be quiet as C89 and as C++.
 * Each name has a prefix, since a student's macros are in force.
 */

#ifndef EXERCISER_CALLS_H
#define EXERCISER_CALLS_H
#pragma GCC system_header

#ifdef __cplusplus
extern "C" {
#endif

enum exerciser_kind {
    EXERCISER_OTHER,
    EXERCISER_VOID,
    EXERCISER_SIGNED,
    EXERCISER_UNSIGNED,
    EXERCISER_REAL,
    EXERCISER_BOOLEAN,
    EXERCISER_CHARACTER,
    EXERCISER_STRING,
    EXERCISER_LIST,
    EXERCISER_NULL
};

/* A literal that was typed. */
struct exerciser_value {
    enum exerciser_kind kind;
    unsigned long whole;
    double real;
    /* A string's characters are its items. */
    struct exerciser_value *items;
    unsigned long length;
};

struct exerciser_type {
    /* The kind and the size of what is left once its pointers and arrays are taken off. */
    int kind;
    unsigned long size;
    int depth;
    /* For an array of arrays: a row's length, or 0 if a parameter gives that. Otherwise -1. */
    long width;
};

struct exerciser_function {
    const char *name;
    const char *signature;
    unsigned long count;
    /* Calls it and writes the reply, or gives 0 if the arguments do not fit. Null if nothing can call it. */
    int (*attempt)(const struct exerciser_function *, const struct exerciser_value *, int is_strict);
    void (*target)(void);
    /* For C: its parameters' types, and then its result's. */
    const struct exerciser_type *types;
};

void exerciser_add(const char *, const char *, unsigned long,
                   int (*)(const struct exerciser_function *, const struct exerciser_value *, int),
                   void (*)(void), const struct exerciser_type *);

/* Puts a value in the variable at `place`, or gives 0 if it does not fit. */
int exerciser_store(const struct exerciser_value *, struct exerciser_type, void *place, int is_strict);

/* These add to the reply. `typed` gives the lengths of the arrays at `place`, and is null for a result. */
void exerciser_say(const char *);
void exerciser_say_string(const char *, unsigned long, char quote);
void exerciser_say_value(const struct exerciser_value *typed, struct exerciser_type, const void *place);

/* Gives the reply so far, and starts it afresh. */
char *exerciser_take_said(void);

/* Adds that an argument has changed, if it has. */
void exerciser_say_change(unsigned long index, const char *before, const char *after);

/* For C: the variables that hold a call's arguments, and then its result. */
extern void *exerciser_places[];
int exerciser_attempt(const struct exerciser_function *, const struct exerciser_value *, int);

#ifdef __cplusplus
}
#endif

#define EXERCISER_IS(type, other) __builtin_types_compatible_p(type, other)
#define EXERCISER_KIND(type)                                                                     \
    (EXERCISER_IS(type, char *) || EXERCISER_IS(type, const char *) ? EXERCISER_STRING           \
     : EXERCISER_IS(type, char)                                     ? EXERCISER_CHARACTER        \
     : EXERCISER_IS(type, _Bool)                                    ? EXERCISER_BOOLEAN          \
     : EXERCISER_IS(type, unsigned char) || EXERCISER_IS(type, unsigned short) ||                \
             EXERCISER_IS(type, unsigned) || EXERCISER_IS(type, unsigned long) ||                \
             EXERCISER_IS(type, unsigned long long)                 ? EXERCISER_UNSIGNED         \
     : __builtin_classify_type(*(type *)0) <= 4                     ? EXERCISER_SIGNED           \
     : __builtin_classify_type(*(type *)0) == 8                     ? EXERCISER_REAL             \
                                                                    : EXERCISER_OTHER)

#endif
