// Reads records of the packed encoding, which is too slow a job for an interpreter.
// It knows nothing of pages: the kit gives the layout, so a later contract needs no new interpreter.
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct {
	const uint8_t *data;
	size_t at, end;
	bool failed;
} reader;

static uint64_t read_number(reader *r) {
	uint64_t n = 0;
	for (int shift = 0; r->at < r->end && shift < 64; shift += 7) {
		uint8_t c = r->data[r->at++];
		n |= (uint64_t)(c & 0x7f) << shift;
		if (c < 0x80) return n;
	}
	r->failed = true;
	return 0;
}

// read_sized returns a reader of the string or record that comes next.
static reader read_sized(reader *r) {
	uint64_t size = read_number(r);
	if (size > r->end - r->at) {
		r->failed = true;
		size = 0;
	}
	r->at += size;
	return (reader){r->data, r->at - size, r->at, r->failed};
}

// A cell is a number, or text if it has any.
typedef struct {
	int64_t number;
	const char *text;
} cell;

// read_cell reads one letter of a layout: u is a number, cut to the 53 bits that JavaScript holds; s is a string, whose
// length is the number; - skips a number; and @ is the present offset, from which the kit can read on later.
static cell read_cell(reader *r, char letter) {
	if (letter == '@') return (cell){r->at, NULL};
	if (letter != 's') return (cell){read_number(r) & ((1ull << 53) - 1), NULL};
	reader text = read_sized(r);
	return (cell){text.end - text.at, (const char *)text.data + text.at};
}
