// Package model holds what the matcher has learned: statistics of words, and boosted trees.
package model

import (
	"bytes"
	"compress/gzip"
	_ "embed"
	"encoding/gob"
	"fmt"
	"io"
	"math"
	"slices"
	"sync"
)

// Model is everything that training produces.
type Model struct {
	// Features names the inputs of the trees, so that a test can tell when the model is out of date.
	Features []string
	Lexicon  Lexicon
	// Nodes holds every tree, Outputs the value of each leaf, and Roots where each tree starts.
	Nodes   []Node
	Outputs []float32
	Roots   []uint32
	Depth   int
	// Slope and Offset turn the sum of the trees into calibrated log odds.
	Slope, Offset float64
}

// Node is a question about a feature. A leaf leads to itself, whatever the feature is.
type Node struct {
	// Limit is the most that the feature may be to go left.
	Limit   float32
	Feature uint16
	// Left is how far on the left child is. The right child follows it.
	Left uint16
}

// margin sums the trees. It takes them all down one level at a time, without a branch, so that the
// processor overlaps the steps; walking one tree after another took four times as long.
func (m *Model) margin(features []float32) float64 {
	var sum float32
	var walk [64]uint32
	for roots := range slices.Chunk(m.Roots, len(walk)) {
		at := walk[:copy(walk[:], roots)]
		for range m.Depth {
			for i, index := range at {
				node, right := m.Nodes[index], uint32(0)
				if features[node.Feature] > node.Limit {
					right = 1
				}
				at[i] = index + uint32(node.Left) + right
			}
		}
		for _, leaf := range at {
			sum += m.Outputs[leaf]
		}
	}
	return float64(sum)
}

// Probability is the chance that a pair with these features is one product.
func (m *Model) Probability(features []float32) float64 {
	return 1 / (1 + math.Exp(-m.Slope*m.margin(features)-m.Offset))
}

//go:embed model.gob.gz
var embedded []byte

// Embedded returns the model in the binary, unpacked on first use.
var Embedded = sync.OnceValue(func() *Model {
	m, err := Read(bytes.NewReader(embedded))
	if err != nil {
		panic(err)
	}
	return m
})

// Read loads what Write saved.
func Read(from io.Reader) (*Model, error) {
	var m Model
	unpacked, err := gzip.NewReader(from)
	if err == nil {
		err = gob.NewDecoder(unpacked).Decode(&m)
	}
	if err != nil {
		return nil, fmt.Errorf("reading the matching model: %w", err)
	}
	return &m, nil
}

// Write saves the model. The same model always gives the same bytes.
func (m *Model) Write(to io.Writer) error {
	packed := gzip.NewWriter(to)
	if err := gob.NewEncoder(packed).Encode(m); err != nil {
		return err
	}
	return packed.Close()
}
