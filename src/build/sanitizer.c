/*
 * Linked into a program that is built with sanitizers: their settings, and a leak check.
 *
 * LeakSanitizer stops the program with ptrace, which the sandbox and most containers refuse. So
 * this keeps its own table of live blocks. At exit it follows pointers from the globals, and
 * reports the blocks that the program allocated itself and can no longer reach.
 */

#define _GNU_SOURCE
#include <link.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#ifdef __cplusplus
extern "C" {
#endif

#define STATUS 86
#define SETTINGS "exitcode=86:color=never:print_summary=0"

const char *__asan_default_options(void) {
    return SETTINGS ":detect_leaks=0:handle_abort=1:handle_sigill=1:print_legend=0"
                    ":quarantine_size_mb=64:allocator_may_return_null=1:malloc_context_size=8"
                    ":detect_stack_use_after_return=0";
}

const char *__ubsan_default_options(void) { return SETTINGS ":print_stacktrace=1"; }

int __sanitizer_install_malloc_and_free_hooks(void (*)(const volatile void *, size_t),
                                              void (*)(const volatile void *));
size_t __asan_get_alloc_stack(void *, void **, size_t, int *);
void __sanitizer_symbolize_pc(void *, const char *, char *, size_t);
int __real_main(int, char **, char **);
extern char __executable_start[], __etext[];
extern void *__libc_stack_end;

/* A hash table with chains. Index 0 is no block. */
#define MOST_BLOCKS (1u << 24)
#define BUCKETS (1u << 18)
static struct block {
    uintptr_t start;
    size_t size;
    unsigned next, is_reached;
} *blocks;
static unsigned *buckets, *unscanned, used = 1, spare, waiting;
static char is_locked, is_off, has_returned;

static void *reserve(size_t size) {
    void *memory = mmap(0, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    is_off |= memory == MAP_FAILED;
    return memory;
}

static unsigned *bucket(uintptr_t start) { return &buckets[(start >> 4) % (BUCKETS - 1)]; }
static void lock(void) { while (__atomic_test_and_set(&is_locked, __ATOMIC_ACQUIRE)) {} }
static void unlock(void) { __atomic_clear(&is_locked, __ATOMIC_RELEASE); }

static void on_malloc(const volatile void *start, size_t size) {
    lock();
    is_off |= used == MOST_BLOCKS;
    if (!is_off) {
        unsigned index = spare ? spare : used++;
        struct block block = {(uintptr_t)start, size, *bucket((uintptr_t)start), 0};
        spare = blocks[index].next;
        blocks[index] = block;
        *bucket(block.start) = index;
    }
    unlock();
}

static void on_free(const volatile void *start) {
    unsigned *link;
    lock();
    for (link = bucket((uintptr_t)start); !is_off && *link; link = &blocks[*link].next) {
        unsigned index = *link;
        if (blocks[index].start != (uintptr_t)start) continue;
        *link = blocks[index].next;
        blocks[index].start = 0;
        blocks[index].next = spare;
        spare = index;
        break;
    }
    unlock();
}

static int by_start(const void *a, const void *b) {
    uintptr_t first = ((const struct block *)a)->start, second = ((const struct block *)b)->start;
    return (first > second) - (first < second);
}

/* Marks each block that a word in this range points into. The blocks are sorted by now. */
static void scan(uintptr_t from, uintptr_t to) {
    const size_t word = sizeof(uintptr_t);
    for (from = (from + word - 1) / word * word; from + word <= to; from += word) {
        uintptr_t pointer = *(uintptr_t *)from;
        unsigned low = 0, high = used;
        while (high - low > 1) {
            unsigned middle = low + (high - low) / 2;
            *(blocks[middle].start <= pointer ? &low : &high) = middle;
        }
        if (!blocks[low].start || blocks[low].is_reached || pointer > blocks[low].start + blocks[low].size) continue;
        blocks[low].is_reached = 1;
        unscanned[waiting++] = low;
    }
}

static int scan_globals(struct dl_phdr_info *module, size_t size, void *unused) {
    int index;
    (void)size, (void)unused;
    for (index = 0; index < module->dlpi_phnum && !strstr(module->dlpi_name, "san.so"); index++) {
        const ElfW(Phdr) *part = &module->dlpi_phdr[index];
        uintptr_t start = part->p_type == PT_TLS ? (uintptr_t)module->dlpi_tls_data : module->dlpi_addr + part->p_vaddr;
        int is_data = part->p_type == PT_TLS || (part->p_type == PT_LOAD && (part->p_flags & PF_W));
        if (is_data && start) scan(start, start + part->p_memsz);
    }
    return 0;
}

static void report_leaks(void) {
    void *calls[8], *worst[8] = {0};
    size_t bytes = 0, count = 0, largest = 0;
    uintptr_t here = (uintptr_t)__builtin_frame_address(0), top = (uintptr_t)__libc_stack_end;
    unsigned index;
    int thread;
    /* Another thread's stack is out of sight, and so is the main one's from another thread. */
    if (__atomic_exchange_n(&is_off, 1, __ATOMIC_SEQ_CST) || top - here > 1u << 26) return;
    qsort(blocks, used, sizeof *blocks, by_start);
    dl_iterate_phdr(scan_globals, 0);
    if (!has_returned) scan(here, top);
    while (waiting) {
        struct block *block = &blocks[unscanned[--waiting]];
        scan(block->start, block->start + block->size);
    }
    for (index = 0; index < used; index++) {
        if (!blocks[index].start || blocks[index].is_reached) continue;
        memset(calls, 0, sizeof calls);
        __asan_get_alloc_stack((void *)blocks[index].start, calls, 8, &thread);
        if (thread || (char *)calls[1] < __executable_start || (char *)calls[1] > __etext) continue;
        bytes += blocks[index].size, count++;
        if (blocks[index].size >= largest) largest = blocks[index].size, memcpy(worst, calls, sizeof calls);
    }
    if (!count) return;
    fflush(0);
    dprintf(2, "\n==0==ERROR: LeakSanitizer: %zu bytes in %zu blocks\n", bytes, count);
    for (index = 1; index < 8 && worst[index]; index++) {
        char place[1000];
        __sanitizer_symbolize_pc(worst[index], "%p in %f %s:%l", place, sizeof place);
        dprintf(2, "    #%u %s\n", index, place);
    }
    _exit(STATUS);
}

/* This runs before the program's own constructors, so the check runs after its destructors. */
__attribute__((constructor(101))) static void start_watching(void) {
    blocks = (struct block *)reserve(MOST_BLOCKS * sizeof *blocks);
    buckets = (unsigned *)reserve(BUCKETS * sizeof *buckets);
    unscanned = (unsigned *)reserve(MOST_BLOCKS * sizeof *unscanned);
    if (is_off) return;
    __sanitizer_install_malloc_and_free_hooks(on_malloc, on_free);
    atexit(report_leaks);
}

/* What main's variables pointed to is lost once it has returned, and not if it calls exit. */
int __wrap_main(int argc, char **argv, char **environment) {
    int status = __real_main(argc, argv, environment);
    has_returned = 1;
    return status;
}

#ifdef __cplusplus
}
#endif
