package concordance

import "math"

// leastLogRatio is the lower end of the Clopper–Pearson interval for
// log2((f1/n1) / (f2/n2)), at level alpha/(f1+f2), or 0 if that is not above 0.
func leastLogRatio(f1, f2, n1, n2 int, alpha float64) float64 {
	if f1*n2 <= f2*n1 {
		return 0
	}
	a, b := float64(f1), float64(f2+1)
	tail := alpha / float64(f1+f2) / 2
	lo, hi := float64(n1)/float64(n1+n2), 1.0
	if betaCDF(lo, a, b) >= tail {
		return 0
	}
	for range 50 {
		if mid := (lo + hi) / 2; betaCDF(mid, a, b) < tail {
			lo = mid
		} else {
			hi = mid
		}
	}
	return math.Log2(float64(n2) * lo / (float64(n1) * (1 - lo)))
}

// betaCDF is the regularised incomplete beta function.
func betaCDF(x, a, b float64) float64 {
	if x > (a+1)/(a+b+2) {
		return 1 - betaTail(1-x, b, a)
	}
	return betaTail(x, a, b)
}

// betaTail sums a hypergeometric series, whose terms shrink from the start if
// x is not above the mean.
func betaTail(x, a, b float64) float64 {
	sum := 1.0
	term := 1.0
	for n := 0.0; term > 1e-16*sum; n++ {
		term *= x * (a + b + n) / (a + 1 + n)
		sum += term
	}
	return sum / a * math.Exp(a*math.Log(x)+b*math.Log1p(-x)+logGamma(a+b)-logGamma(a)-logGamma(b))
}

func logGamma(x float64) float64 {
	y, _ := math.Lgamma(x)
	return y
}
