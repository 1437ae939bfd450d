package stats

import (
	"math"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
)

// The tables' values are from SciPy 1.17.1 and statsmodels 0.15.0, by the call above each test.

var nearly = cmpopts.EquateApprox(1e-8, 1e-15)

// proportion_confint(k, n, method="wilson")
func TestWilson(t *testing.T) {
	for _, tc := range []struct {
		k, n int
		want Interval
	}{
		{0, 1, Interval{0, 0.793450685623}},
		{1, 1, Interval{0.206549314377, 1}},
		{0, 12, Interval{0, 0.242494006655}},
		{10, 12, Interval{0.551969137747, 0.953034857816}},
		{81, 263, Interval{0.255288519878, 0.366209576983}},
		{1, 100000, Interval{1.76524773038e-06, 5.66470965904e-05}},
		{50200, 100000, Interval{0.498901032324, 0.505098814024}},
		{100000, 100000, Interval{0.999961586887, 1}},
	} {
		if got := Wilson(tc.k, tc.n); !cmp.Equal(got, tc.want, nearly) {
			t.Errorf("%+v: got %v", tc, got)
		}
	}
}

// mcnemar([[0, gained], [lost, 0]], exact=True).pvalue
func TestMcNemar(t *testing.T) {
	for _, tc := range []struct {
		gained, lost int
		want         float64
	}{
		{0, 0, 1},
		{1, 0, 1},
		{3, 3, 1},
		{4, 3, 1},
		{5, 0, 0.0625},
		{0, 6, 0.03125},
		{12, 4, 0.0768127441406},
		{59, 121, 4.43444926376e-06},
		{200, 0, 1.24460305557e-60},
		{50000, 49999, 1},
		{50400, 49600, 0.0115149254902},
		{100000, 0, 0},
	} {
		nets := slices.Concat(slices.Repeat([]int{1}, tc.gained), slices.Repeat([]int{-1}, tc.lost), []int{0})
		for _, got := range []float64{McNemar(tc.gained, tc.lost), SignFlip(nets)} {
			if !cmp.Equal(got, tc.want, cmpopts.EquateApprox(1e-8, 0)) {
				t.Errorf("%+v: got %v", tc, got)
			}
		}
	}
}

func pairs(gained, lost, n int) Sample {
	return sampleOf(slices.Concat(slices.Repeat([]float64{1}, gained), slices.Repeat([]float64{-1}, lost), make([]float64, n-gained-lost)))
}

func sampleOf(values []float64) (s Sample) {
	for _, value := range values {
		s.Add(value)
	}
	return s
}

// Neither library has this interval by name. With d the differences, a 1 and a -1:
// clip(norm.interval(0.95, d.mean(), sem(d, ddof=0)), -1, 1)
func TestRateDifference(t *testing.T) {
	for _, tc := range []struct {
		gained, lost, n int
		want            Interval
	}{
		{0, 0, 1, Interval{-0.9239358829, 0.9239358829}},
		{1, 0, 1, Interval{-0.733535928079, 1}},
		{0, 0, 12, Interval{-0.197986260621, 0.197986260621}},
		{6, 0, 6, Interval{0.291655392465, 1}},
		{12, 4, 50, Interval{-0.000501956914501, 0.308194264607}},
		{0, 9, 30, Interval{-0.459491065223, -0.103008934777}},
		{0, 0, 100000, Interval{-2.77175221366e-05, 2.77175221366e-05}},
		{5200, 4800, 100000, Interval{0.00203995601432, 0.00595988398888}},
	} {
		if got := RateDifference(pairs(tc.gained, tc.lost, tc.n)); !cmp.Equal(got, tc.want, nearly) {
			t.Errorf("%+v: got %v", tc, got)
		}
	}
}

// This sums, over all that 30 pairs can give, the chance that the interval holds the truth.
func TestRateDifferenceCovers(t *testing.T) {
	const n = 30
	term := func(p float64, k int) float64 { return math.Pow(p, float64(k)) / math.Gamma(float64(k+1)) }
	for _, chance := range [][2]float64{{0.01, 0}, {0.05, 0.05}, {0.2, 0.05}, {0.3, 0.3}, {0.5, 0.1}} {
		gain, loss, covered := chance[0], chance[1], 0.0
		for gained := range n + 1 {
			for lost := range n + 1 - gained {
				if i := RateDifference(pairs(gained, lost, n)); i.Low <= gain-loss && gain-loss <= i.High {
					covered += math.Gamma(n+1) * term(gain, gained) * term(loss, lost) * term(1-gain-loss, n-gained-lost)
				}
			}
		}
		if covered < 0.94 {
			t.Errorf("with chances %v, the interval holds the truth %.3f of the time", chance, covered)
		}
	}
}

func squaresMod97(n int) (values []float64) {
	for i := range n {
		values = append(values, float64(i*i%97))
	}
	return values
}

// ttest_1samp(values, 0).confidence_interval()
func TestMeanInterval(t *testing.T) {
	for _, tc := range []struct {
		values []float64
		want   Interval
	}{
		{[]float64{1, 2}, Interval{-4.85310236809, 7.85310236809}},
		{[]float64{-3.5, 0, 12, 7.25, 1}, Interval{-4.34681462941, 11.0468146294}},
		{[]float64{4, 4, 4}, Interval{4, 4}},
		{[]float64{0, 0}, Interval{0, 0}},
		{[]float64{1000000001, 1000000002, 1000000004}, Interval{999999998.539, 1000000006.13}},
		{squaresMod97(30), Interval{30.9852975154, 54.348035818}},
		{squaresMod97(100000), Interval{47.8139645878, 48.1899554122}},
	} {
		if got := sampleOf(tc.values).Interval(); !cmp.Equal(*got, tc.want, cmpopts.EquateApprox(1e-10, 0)) {
			t.Errorf("%d values: got %v, want %v", len(tc.values), *got, tc.want)
		}
	}
}

// permutation_test((nets,), sum, permutation_type="samples", n_resamples=inf).pvalue
func TestSignFlip(t *testing.T) {
	for _, tc := range []struct {
		nets []int
		want float64
	}{
		{[]int{0, 0}, 1},
		{[]int{2, -2}, 1},
		{[]int{5, 5, 0}, 0.5},
		{[]int{3, 1, 2, 5, 4, 1}, 0.03125},
		{[]int{3, -1, 2, 0, 5, -2, 1, 4}, 0.171875},
		{[]int{-10, 1, 1, 1, 1, 1}, 1},
		{[]int{-2, -3, -1, -1, 4, -5, -2, -2, 1, -3, -3, -4}, 0.04052734375},
	} {
		if got := SignFlip(tc.nets); !cmp.Equal(got, tc.want, nearly) {
			t.Errorf("%+v: got %v", tc, got)
		}
	}
}

// 2 * sum(binom.pmf(k, up2+down2, 0.5) * binom.cdf(down1 + 2*down2 - 2*k, up1+down1, 0.5)) over all k
func TestSignFlipOfManyGroups(t *testing.T) {
	for _, tc := range []struct {
		up1, down1, up2, down2 int
		want, tolerance        float64
	}{
		{330, 270, 210, 190, 0.0347535618948, 1e-9},
		{30200, 29800, 20150, 19850, 0.0331814627665, 1e-4},
	} {
		times := func(n, net int) []int { return slices.Repeat([]int{net}, n) }
		got := SignFlip(slices.Concat(times(tc.up1, 1), times(tc.down1, -1), times(tc.up2, 2), times(tc.down2, -2)))
		if !cmp.Equal(got, tc.want, cmpopts.EquateApprox(tc.tolerance, 0)) {
			t.Errorf("%+v: got %v", tc, got)
		}
	}
}

// multipletests(ps, method="holm")[1]
func TestHolm(t *testing.T) {
	for _, tc := range []struct{ ps, want []float64 }{
		{[]float64{0.03}, []float64{0.03}},
		{[]float64{0.04, 0.01, 0.03}, []float64{0.06, 0.03, 0.06}},
		{[]float64{0.02, 0.02, 0.9, 0.6}, []float64{0.08, 0.08, 1, 1}},
	} {
		if got := Holm(tc.ps); !cmp.Equal(got, tc.want, nearly) {
			t.Errorf("%+v: got %v", tc, got)
		}
	}
}

// The libraries give NaN or an error for these.
func TestTooLittleDataClaimsNothing(t *testing.T) {
	got := []any{Wilson(0, 0), RateDifference(Sample{}), SignFlip(nil), SignFlip([]int{9}), Sample{}.Interval(), sampleOf([]float64{3}).Interval()}
	want := []any{Interval{0, 1}, Interval{-1, 1}, 1.0, 1.0, (*Interval)(nil), (*Interval)(nil)}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}
