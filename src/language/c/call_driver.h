/*
 * Carries out each typed line as a call, and prints what came of it. docs/calls.md gives the form
 * of a reply. Each of the student's files adds its functions as the program starts.
 */

#pragma GCC system_header

#include "exerciser-call-values.h"

#define MOST_PARAMETERS 32
#define DEEPEST 8

typedef struct exerciser_function function;

static function *functions;
static size_t function_count;
void *exerciser_places[MOST_PARAMETERS + 1];

void exerciser_add(const char *name, const char *signature, unsigned long count,
                   int (*attempt)(const function *, const value *, int), void (*target)(void), const type *types) {
    function *added;
    functions = (function *)realloc(functions, (function_count + 1) * sizeof *functions);
    added = &functions[function_count++];
    added->name = name;
    added->signature = signature;
    added->count = count;
    added->attempt = count <= MOST_PARAMETERS ? attempt : 0;
    added->target = target;
    added->types = types;
}

static char *shown(const value *typed, type of, const void *place) {
    exerciser_say_value(typed, of, place);
    return exerciser_take_said();
}

int exerciser_attempt(const function *called, const value *arguments, int is_strict) {
    char *before[MOST_PARAMETERS], *after[MOST_PARAMETERS];
    const type *types = called->types;
    size_t index;
    for (index = 0; index <= called->count; index++) exerciser_places[index] = allocate(types[index].size + sizeof(void *));
    for (index = 0; index < called->count; index++) {
        if (!exerciser_store(&arguments[index], types[index], exerciser_places[index], is_strict)) return 0;
    }
    for (index = 0; index < called->count; index++) before[index] = shown(&arguments[index], types[index], exerciser_places[index]);
    called->target();
    for (index = 0; index < called->count; index++) after[index] = shown(&arguments[index], types[index], exerciser_places[index]);
    exerciser_say_value(0, types[called->count], exerciser_places[called->count]);
    for (index = 0; index < called->count; index++) {
        exerciser_say_change(index, before[index], after[index]);
        free(before[index]);
        free(after[index]);
    }
    return 1;
}

/* What is left of the typed line. */
static char *rest;

static int skip(const char *word) {
    size_t length;
    while (is_among(*rest, " \t\r")) rest++;
    for (length = 0; word[length]; length++) {
        if (rest[length] != word[length]) return 0;
    }
    rest += length;
    return 1;
}

static value *add_item(value *list) {
    /* Its room doubles whenever its length is a power of two. */
    if ((list->length & (list->length - 1)) == 0) {
        value *items = (value *)allocate((2 * list->length + 1) * sizeof *items);
        if (list->length) copy_bytes(items, list->items, list->length * sizeof *items);
        list->items = items;
    }
    return &list->items[list->length++];
}

static void read_character(value *character) {
    char next = *rest++;
    character->kind = EXERCISER_CHARACTER;
    if (next == '\\' && *rest == 'x' && is_among(rest[1], "0123456789abcdefABCDEF")) {
        next = (char)strtol(rest + 1, &rest, 16);
    } else if (next == '\\' && *rest) {
        next = *rest++;
        next = next == 'n' ? '\n' : next == 't' ? '\t' : next == 'r' ? '\r' : next == '0' ? '\0' : next;
    }
    character->whole = (unsigned char)next;
}

static int read_number(value *number) {
    char *start = rest, *whole_end;
    number->real = strtod(start, &rest);
    number->whole = strtoul(start, &whole_end, start[0] == '0' && start[1] == 'x' ? 16 : 10);
    number->kind = rest == whole_end ? EXERCISER_SIGNED : EXERCISER_REAL;
    if (rest == start) return 0;
    while (is_among(*rest, "fFlLuU")) rest++;
    return 1;
}

static int read_value(value *read, int depth);

static int read_items(value *list, const char *closing, int depth) {
    list->kind = EXERCISER_LIST;
    while (!skip(closing)) {
        if (depth > DEEPEST || (list->length && !skip(",")) || !read_value(add_item(list), depth + 1)) return 0;
    }
    return 1;
}

static int read_value(value *read, int depth) {
    skip("&");
    if (skip("[")) return read_items(read, "]", depth);
    if (skip("{")) return read_items(read, "}", depth);
    if (skip("\"")) {
        read->kind = EXERCISER_STRING;
        while (*rest && *rest != '"') read_character(add_item(read));
        return skip("\"");
    }
    if (skip("'")) {
        if (*rest) read_character(read);
        return skip("'");
    }
    read->kind = EXERCISER_NULL;
    if (skip("NULL") || skip("nullptr")) return 1;
    read->kind = EXERCISER_BOOLEAN;
    read->whole = (unsigned long)skip("true");
    return read->whole || skip("false") || read_number(read);
}

static int is_in_name(char next) {
    return (next >= 'a' && next <= 'z') || (next >= 'A' && next <= 'Z') || is_among(next, "0123456789_:");
}

/* Reads `name(arguments)`, and any `[:length]` after it. */
static int read_call(char **name, value *arguments) {
    char *name_end;
    skip("");
    for (*name = rest; is_in_name(*rest);) rest++;
    name_end = rest;
    if (name_end == *name || !skip("(")) return 0;
    *name_end = 0;
    if (!read_items(arguments, ")", 0)) return 0;
    result_length = skip("[:") ? strtol(rest, &rest, 10) : -1;
    if (result_length >= 0 && !skip("]")) return 0;
    skip(";");
    skip("");
    return *rest == 0;
}

static void refuse(const char *first, const char *second) {
    free(exerciser_take_said());
    exerciser_say("error: ");
    exerciser_say(first);
    exerciser_say(second);
}

/* Of overloads, one that takes the arguments as they are comes before one that converts them. */
static void call(const char *name, const value *arguments) {
    const function *named = 0;
    size_t index;
    int is_strict;
    for (is_strict = 1; is_strict >= 0; is_strict--) {
        for (index = 0; index < function_count; index++) {
            const function *next = &functions[index];
            if (!are_equal(next->name, name)) continue;
            if (!named || !named->attempt) named = next;
            refusal = 0;
            if (next->attempt && next->count == arguments->length && next->attempt(next, arguments->items, is_strict)) {
                if (refusal) refuse(refusal, "");
                return;
            }
        }
    }
    if (!named) refuse("there is no function called ", name);
    else refuse(named->signature, named->attempt ? " cannot take these arguments" : " is not a function that a typed line can call");
}

/* It takes no more than the line, since what follows may be for the student's own scanf. */
static char *read_line(void) {
    char next[2] = {0};
    int read;
    while ((read = getchar()) != EOF && read != '\n') {
        next[0] = (char)read;
        exerciser_say(next);
    }
    if (read == EOF && !said_length) return 0;
    return exerciser_take_said();
}

int main(void) {
    char *line;
    for (; (line = read_line()) != 0; free(line)) {
        value arguments = {EXERCISER_LIST, 0, 0, 0, 0};
        char *name, *reply;
        rest = line;
        if (skip("") && !*rest) continue;
        if (read_call(&name, &arguments)) call(name, &arguments);
        else refuse("this line is not a call with literals, such as ", "f(2, \"a\", [1, 2])");
        reply = exerciser_take_said();
        /* The harness turns the first character into a line break, where a line is unfinished. */
        printf("\036=> %s\n", reply);
        fflush(stdout);
        free(reply);
    }
    return 0;
}
