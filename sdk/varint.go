package sdk

import (
	"encoding/binary"
	"math"
)

// writer appends the parts of the packed encoding.
type writer []byte

func (w writer) int(n int) writer       { return binary.AppendUvarint(w, uint64(n)) }
func (w writer) string(s string) writer { return append(w.int(len(s)), s...) }
func (w writer) record(r writer) writer { return append(w.int(len(r)), r...) }

func (w writer) strings(list []string) writer {
	w = w.int(len(list))
	for _, s := range list {
		w = w.string(s)
	}
	return w
}

func (w writer) box(b Box) writer {
	for _, n := range [...]int32{b.X, b.Y, b.W, b.H} {
		w = binary.AppendVarint(w, int64(n))
	}
	return w
}

// reader takes them apart. After a fault it sets failed and yields zeros, so
// callers check once.
type reader struct {
	data    string
	at      int
	symbols []string
	failed  bool
}

func (r *reader) fail() {
	r.at, r.failed = len(r.data), true
}

func (r *reader) uint() uint64 {
	var n uint64
	for shift := uint(0); r.at < len(r.data) && shift < 64; shift += 7 {
		c := r.data[r.at]
		r.at++
		n |= uint64(c&0x7f) << (shift & 63)
		if c < 0x80 {
			return n
		}
	}
	r.fail()
	return 0
}

// uints reads several numbers in one call, since calls are dear in wasm.
func (r *reader) uints(into []uint64) {
	data, at := r.data, r.at
	for i := range into {
		switch {
		case at < len(data) && data[at] < 0x80:
			into[i], at = uint64(data[at]), at+1
		case at+1 < len(data) && data[at+1] < 0x80:
			into[i], at = uint64(data[at]&0x7f)|uint64(data[at+1])<<7, at+2
		default:
			r.at = at
			into[i] = r.uint()
			at = r.at
		}
	}
	r.at = at
}

func (r *reader) int() int {
	n := r.uint()
	if n > math.MaxInt32 {
		r.fail()
		return 0
	}
	return int(n)
}

// count reads the length of a list whose items take at least size bytes each.
func (r *reader) count(size int) int {
	n := r.uint()
	if n > math.MaxInt32 || n*uint64(size) > uint64(len(r.data)-r.at) {
		r.fail()
		return 0
	}
	return int(n)
}

func (r *reader) string() string {
	n := r.count(1)
	r.at += n
	return r.data[r.at-n : r.at]
}

func (r *reader) strings() []string {
	var list []string
	for range r.count(1) {
		list = append(list, r.string())
	}
	return list
}

func (r *reader) symbol() string {
	if i := r.uint(); i < uint64(len(r.symbols)) {
		return r.symbols[i]
	}
	r.fail()
	return ""
}

func (r *reader) box() Box {
	return Box{unzigzag(r.uint()), unzigzag(r.uint()), unzigzag(r.uint()), unzigzag(r.uint())}
}

func unzigzag(n uint64) int32 { return int32(n>>1) ^ -int32(n&1) }

// record reads a record's length and returns where it ends.
func (r *reader) record() int {
	n := r.count(1)
	return r.at + n
}

func (r *reader) skipTo(end int) {
	if r.at > end {
		r.fail()
		return
	}
	r.at = end
}
