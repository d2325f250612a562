/* The call driver's values: typed literals as C's variables, and those as the text of a reply. */

#pragma GCC system_header

#include <stdio.h>
#include <stdlib.h>

#include "exerciser-calls.h"

/* Bytes on each side of an array, and after a string, which a function may make longer. */
#define MARGIN 4096
/* What lies beside an array. With zeros there, a loop that goes one too far would get the right sum. */
#define RUBBISH 0x55

typedef struct exerciser_value value;
typedef struct exerciser_type type;

static char *said;
static size_t said_length;
/* How many items of the array that a call returns are to be shown, or -1 if the line does not say. */
static long result_length;
static const char *refusal;

/* A student's file may define any function of <string.h> or <ctype.h> in its own way, so none is used. */
static size_t length_of(const char *text) {
    size_t length = 0;
    while (text[length]) length++;
    return length;
}

static int are_equal(const char *first, const char *second) {
    while (*first && *first == *second) first++, second++;
    return *first == *second;
}

static int is_among(char wanted, const char *others) {
    while (*others && *others != wanted) others++;
    return *others != 0;
}

/* Without `volatile`, the compiler would make a call of memcpy or memset of these two. */
static void copy_bytes(void *to, const void *from, size_t size) {
    while (size--) ((volatile char *)to)[size] = ((const char *)from)[size];
}

static void fill_margin(char *margin) {
    size_t index;
    for (index = 0; index < MARGIN; index++) ((volatile char *)margin)[index] = RUBBISH;
}

void exerciser_say(const char *text) {
    size_t length = length_of(text);
    said = (char *)realloc(said, said_length + length + 1);
    copy_bytes(said + said_length, text, length + 1);
    said_length += length;
}

char *exerciser_take_said(void) {
    char *taken;
    exerciser_say("");
    taken = said;
    said = 0;
    said_length = 0;
    return taken;
}

void exerciser_say_string(const char *text, unsigned long length, char quote) {
    char piece[8] = {0};
    piece[0] = quote;
    exerciser_say(piece);
    for (; length; length--, text++) {
        unsigned char next = (unsigned char)*text;
        if (next == '\n' || next == '\t' || next == 0) sprintf(piece, "\\%c", next == 0 ? '0' : next == '\n' ? 'n' : 't');
        else if (next < ' ' || next == 127 || (next > 127 && quote == '\'')) sprintf(piece, "\\x%02x", next);
        else sprintf(piece, next == '\\' || *text == quote ? "\\%c" : "%c", next);
        exerciser_say(piece);
    }
    sprintf(piece, "%c", quote);
    exerciser_say(piece);
}

void exerciser_say_change(unsigned long index, const char *before, const char *after) {
    char heading[60];
    if (are_equal(before, after)) return;
    sprintf(heading, "; argument %lu is now ", index + 1);
    exerciser_say(heading);
    exerciser_say(after);
}

/* With the fewest digits that give it back, and never as a whole number. */
static void say_real(double real, int is_float) {
    char text[40];
    int digits;
    for (digits = is_float ? 6 : 15; digits <= 17; digits++) {
        sprintf(text, "%.*g", digits, real);
        if (is_float ? (float)strtod(text, 0) == (float)real : strtod(text, 0) == real) break;
    }
    exerciser_say(real != real ? "nan" : text);
    if (real - real != 0) return;
    exerciser_say(is_among('.', text) || is_among('e', text) ? "" : ".0");
    exerciser_say(is_float ? "f" : "");
}

static void say_scalar(type of, const void *place) {
    char text[40];
    unsigned long whole = 0;
    if (of.kind == EXERCISER_REAL) {
        say_real(of.size == sizeof(float) ? *(const float *)place
                 : of.size == sizeof(double) ? *(const double *)place : (double)*(const long double *)place,
                 of.size == sizeof(float));
        return;
    }
    if (of.kind == EXERCISER_OTHER || of.size > sizeof whole) {
        refusal = "its result is of a type that cannot be shown";
        return;
    }
    /* Every processor that the harness runs on has the lowest byte first. */
    copy_bytes(&whole, place, of.size);
    if (of.kind == EXERCISER_SIGNED && of.size < sizeof whole && whole >> (8 * of.size - 1)) whole |= ~0UL << 8 * of.size;
    sprintf(text, of.kind == EXERCISER_SIGNED ? "%ld" : "%lu", whole);
    if (of.kind == EXERCISER_CHARACTER) exerciser_say_string((const char *)place, 1, '\'');
    else exerciser_say(of.kind != EXERCISER_BOOLEAN ? text : whole ? "true" : "false");
}

/* A type that stands for `char *` is spelt out. */
static type spelt_out(type of) {
    if (of.kind == EXERCISER_STRING) of.kind = EXERCISER_CHARACTER, of.size = 1, of.depth++;
    return of;
}

static int is_grid(type of) { return of.depth == 2 && of.width >= 0; }

static type item_of(type of) {
    of.depth--;
    of.width = -1;
    return of;
}

/* The bytes from one item of this array to the next. */
static size_t stride(const value *typed, type of) {
    if (!is_grid(of)) return of.depth > 1 ? sizeof(void *) : of.size;
    return of.size * (of.width ? (size_t)of.width : typed->length ? typed->items[0].length : 0);
}

static int is_list(const value *typed) { return typed->kind == EXERCISER_LIST || typed->kind == EXERCISER_STRING; }

static void say_items(const value *typed, type of, const char *items, size_t most) {
    size_t index = 0;
    if (typed->kind == EXERCISER_STRING) {
        while (index < most && items[index]) index++;
        exerciser_say_string(items, index, '"');
        return;
    }
    exerciser_say("[");
    for (; index < typed->length; index++) {
        const value *item = typed->items ? &typed->items[index] : 0;
        const char *place = items + index * stride(typed, of);
        exerciser_say(index ? ", " : "");
        if (is_grid(of)) say_items(item, item_of(of), place, stride(typed, of));
        else exerciser_say_value(item, item_of(of), place);
    }
    exerciser_say("]");
}

static int is_rubbish(const char *margin) {
    size_t index = 0;
    while (index < MARGIN && margin[index] == RUBBISH) index++;
    return index == MARGIN;
}

static void say_returned_array(type of, const char *items) {
    value shape = {EXERCISER_LIST, 0, 0, 0, 0};
    long length = result_length;
    if (length < 0 && of.kind == EXERCISER_CHARACTER && of.depth == 1) shape.kind = EXERCISER_STRING;
    else if (length < 0) refusal = "it returns a pointer, so add how many items to show, as in f(3)[:3]";
    shape.length = length < 0 ? 0 : (size_t)length;
    of.width = -1;
    result_length = -1;
    say_items(&shape, of, items, ~0UL);
}

void exerciser_say_value(const value *typed, type of, const void *place) {
    const char *items;
    of = spelt_out(of);
    if (of.kind == EXERCISER_VOID || of.depth == 0) {
        if (of.kind == EXERCISER_VOID) exerciser_say("nothing");
        else say_scalar(of, place);
        return;
    }
    items = *(const char *const *)place;
    if (!items) exerciser_say("NULL");
    else if (!typed) say_returned_array(of, items);
    else if (!is_list(typed)) exerciser_say_value(typed, item_of(of), items);
    else say_items(typed, of, items, ~0UL);
    if (items && typed && typed->kind == EXERCISER_LIST && !is_grid(of) &&
        !(is_rubbish(items - MARGIN) && is_rubbish(items + typed->length * stride(typed, of))))
        exerciser_say(" with something written outside it");
}

static int store_scalar(const value *typed, type of, void *place, int is_strict) {
    int is_whole = typed->kind == EXERCISER_SIGNED || typed->kind == EXERCISER_BOOLEAN || typed->kind == EXERCISER_CHARACTER;
    if (is_strict && (int)typed->kind != (of.kind == EXERCISER_UNSIGNED ? EXERCISER_SIGNED : of.kind)) return 0;
    if (of.kind == EXERCISER_REAL && (typed->kind == EXERCISER_REAL || typed->kind == EXERCISER_SIGNED)) {
        if (of.size == sizeof(float)) *(float *)place = (float)typed->real;
        else if (of.size == sizeof(double)) *(double *)place = typed->real;
        else *(long double *)place = typed->real;
        return !is_strict || of.size == sizeof(double);
    }
    if (!is_whole || of.kind == EXERCISER_REAL || of.kind == EXERCISER_OTHER || of.size > sizeof typed->whole) return 0;
    copy_bytes(place, &typed->whole, of.size);
    return of.kind != EXERCISER_BOOLEAN || typed->whole <= 1;
}

static int store_items(const value *typed, type of, char *items, int is_strict) {
    size_t index;
    if (!is_list(typed) || (typed->kind == EXERCISER_STRING && (of.size != 1 || of.depth != 1))) return 0;
    for (index = 0; index < typed->length; index++) {
        const value *item = &typed->items[index];
        char *place = items + index * stride(typed, of);
        int fits = is_grid(of) ? item->length * of.size <= stride(typed, of) && store_items(item, item_of(of), place, is_strict)
                               : exerciser_store(item, item_of(of), place, is_strict);
        if (!fits) return 0;
    }
    return 1;
}

/* Every block stays within reach, so that none is counted as the student's leak. */
static char *allocate(size_t size) {
    static void *latest;
    void **block = (void **)calloc(1, size + 2 * sizeof latest);
    *block = latest;
    latest = block;
    return (char *)(block + 2);
}

int exerciser_store(const value *typed, type of, void *place, int is_strict) {
    size_t size;
    char *items;
    of = spelt_out(of);
    if (of.depth == 0) return store_scalar(typed, of, place, is_strict);
    *(char **)place = 0;
    if (typed->kind == EXERCISER_NULL) return 1;
    size = is_list(typed) ? typed->length * stride(typed, of) : of.size + sizeof(void *);
    items = *(char **)place = allocate(size + 2 * MARGIN) + MARGIN;
    if (typed->kind == EXERCISER_LIST) {
        fill_margin(items - MARGIN);
        fill_margin(items + size);
    }
    if (is_list(typed)) return store_items(typed, of, items, is_strict);
    /* One value stands for a pointer to it. */
    return !is_strict && of.depth == 1 && store_scalar(typed, item_of(of), items, 0);
}
