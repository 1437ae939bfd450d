package memory

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/wasmharness/harness/sdk"
)

const benchPages, vocabulary = 100_000, 200_000

// wordAt spells the word of a rank, from 1. The commoner, the shorter.
func wordAt(rank int) (word string) {
	const consonants, vowels = "tnsrhldcmfpgwybvkxjz", "eaoiu"
	for ; rank > 0; rank /= 100 {
		word += string([]byte{consonants[rank%20], vowels[rank%100/20]})
	}
	return word
}

// zipf draws a rank, with a chance in inverse proportion to it.
func zipf(random *rand.Rand) int { return int(math.Pow(vocabulary, random.Float64())) }

// benchStore fills the database in $MEMORY_BENCH, or goes on from where that was left.
func benchStore(b *testing.B) *Store {
	s := must(Open(b.Context(), filepath.Join(cmp.Or(os.Getenv("MEMORY_BENCH"), b.TempDir()), "memory.db")))
	b.Cleanup(func() { s.Close() })
	var have int
	if err := s.db.QueryRow(`SELECT count(*) FROM entries`).Scan(&have); err != nil {
		b.Fatal(err)
	}
	spelled := make([]string, vocabulary)
	for rank := range spelled {
		spelled[rank] = wordAt(rank)
	}
	var batch []Entry
	for i := have; i < benchPages; i++ {
		random := rand.New(rand.NewPCG(1, uint64(i)))
		text := func(length int) string {
			words := make([]string, length)
			for i := range words {
				words[i] = spelled[zipf(random)]
			}
			return strings.Join(words, " ")
		}
		length := min(int(300*math.Exp(0.8*random.NormFloat64()))+1, 10_000)
		if batch = append(batch, page(fmt.Sprintf("https://site%d.test/%d", i%500, i), text(6), text(length))); len(batch) == 1000 {
			save(b, s, batch...)
			batch = nil
		}
	}
	return s
}

func BenchmarkSearch(b *testing.B) {
	s := benchStore(b)
	random := rand.New(rand.NewPCG(2, 0))
	between := func(count, low, high int) func() string {
		return func() (query string) {
			for range count {
				query += wordAt(low+random.IntN(high-low+1)) + " "
			}
			return query
		}
	}
	for _, kind := range []struct {
		name  string
		query func() string
		finds bool
	}{
		{"rare", between(1, 20_000, 100_000), true},
		{"commonest", between(1, 1, 3), true},
		{"three_commonest", between(3, 1, 10), true},
		{"four_middling", between(4, 50, 500), true},
		{"six_from_text", func() (query string) {
			for range 6 {
				query += wordAt(zipf(random)) + " "
			}
			return query
		}, true},
		{"no_match", between(1, vocabulary, 2*vocabulary), false},
	} {
		b.Run(kind.name, func(b *testing.B) {
			var times []time.Duration
			for b.Loop() {
				query, began := kind.query(), time.Now()
				results := must(s.Search(b.Context(), Query{Text: query, Limit: 20}))
				for _, e := range results.Entries {
					Excerpt(e.Text, query)
				}
				if times = append(times, time.Since(began)); len(results.Entries) > 0 != kind.finds {
					b.Fatalf("%q finds %d", query, len(results.Entries))
				}
			}
			slices.Sort(times)
			b.ReportMetric(times[len(times)/2].Seconds()*1000, "median-ms")
			b.ReportMetric(times[len(times)*95/100].Seconds()*1000, "p95-ms")
		})
	}
}

// BenchmarkSee is what memory adds to a capture of a long page.
func BenchmarkSee(b *testing.B) {
	s, _ := newStore(b)
	r := NewRecorder(s, must(NewPolicy(nil, nil)), func(text string) string { return text })
	defer r.Close()
	p := capture(1, "https://a.test/", "start")
	for i := range 35_000 {
		p.Nodes = append(p.Nodes, sdk.Node{Role: "text", Name: "a few words and " + wordAt(i)})
	}
	for b.Loop() {
		r.See(p, p)
	}
}
