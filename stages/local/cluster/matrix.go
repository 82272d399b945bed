package cluster

// A matrix holds a number for each pair of pieces, or of groups.
type matrix [][]float64

func newMatrix(n int) matrix { return newTable(n, n) }

// newTable returns a matrix that need not be square.
func newTable(rows, columns int) matrix {
	cells := make([]float64, rows*columns)
	m := make(matrix, rows)
	for i := range m {
		m[i] = cells[i*columns : (i+1)*columns]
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

func dot(a, b []float64) (sum float64) {
	for i, x := range a[:len(b)] {
		sum += x * b[i]
	}
	return sum
}
