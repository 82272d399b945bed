/* A ring of bytes that one thread fills and another drains. */

#ifndef RING_C
#define RING_C

#include <stdlib.h>
#include "ring_lock.h"

#define RING_SIZE 4096 /* a power of two */
/* Wraps an index. */
#define WRAP(i) \
	((i) & (RING_SIZE - 1))

#ifdef __cplusplus
extern "C" {
#endif

enum { RING_OK, RING_FULL = -1 };

typedef enum { BLOCKING, DROPPING = 2 } ring_mode;

/* The ring itself. */
typedef struct ring_s {
	unsigned char *bytes, spare[8];
	unsigned closed : 1;
	union {
		int fd;
		void *handle;
	};
	int (*on_full)(struct ring_s *);
	LIST_ENTRY(ring_s) link;
} ring, *ring_ptr;

typedef void (CALLBACK *ring_visitor)(ring *r);

static const char *const names[] = {"ok", "full"};
static ring *spare_ring, *last_ring = NULL;

RING_API(int) ring_close(ring *r) RING_NONNULL(1);
extern int RING_CALL ring_flush OF((ring *r));
void (*ring_handler(int signal))(int);

/* Makes an empty ring. */
__attribute__((malloc))
RING_EXPORT ring *
ring_new(void)
{
	struct local { int n; } unused;
	return calloc(1, RING_SIZE);
}

int ring_put(r, byte)
	ring *r;
	int byte;
{
#ifdef RING_LOCKED
	if (ring_lock(r)) {
#else
	if (r) {
#endif
		r->bytes[WRAP(0)] = byte;
	}
	return RING_OK;
}

#if defined(_WIN32)
static int wait_for(void *handle) {
#else
static int wait_for(int fd) {
#endif
	return 0;
}

#if 0
This isn't code {
#elif HAVE_CLOCK
static long now(void) { return 1; }
#else
static long now(void) { return 2; }
#endif

MODULE_INIT(ring_new);

#ifdef __cplusplus
}
#endif
#endif
