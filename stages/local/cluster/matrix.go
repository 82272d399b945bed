package cluster

// A matrix holds a number for each pair of pieces, or of groups.
type matrix [][]float64

func newMatrix(n int) matrix {
	cells := make([]float64, n*n)
	m := make(matrix, n)
	for i := range m {
		m[i] = cells[i*n : (i+1)*n]
	}
	return m
}

// tie adds weight between a and b, in both directions.
func (m matrix) tie(a, b int, weight float64) {
	m[a][b] += weight
	m[b][a] += weight
}

func (m matrix) rowSums() []float64 {
	sums := make([]float64, len(m))
	for i, row := range m {
		for _, weight := range row {
			sums[i] += weight
		}
	}
	return sums
}
