package placing

import "golang.org/x/sys/cpu"

// fastest returns the best kernels that this processor has.
func fastest() kernels {
	if cpu.X86.HasAVX2 {
		return kernels{scatterAVX2, gatherAVX2, halveAVX2, spreadOnAVX2, spreadBackAVX2, collectAVX2}
	}
	return plain
}

//go:noescape
func scatterAVX2(on *ground, at []int32, tiles []tile, lanes uint64) (listed int)

//go:noescape
func gatherAVX2(on *ground, listed []int32, at []int32, tiles []tile) (n int, lanes uint64)

//go:noescape
func halveAVX2(sum *tile, tiles, carries []tile)

//go:noescape
func spreadOnAVX2(w *wave, squares []square, reached []int32, across, down int32) (n int)

//go:noescape
func spreadBackAVX2(w *wave, squares []square, reached []int32, across, down int32) (n int)

//go:noescape
func collectAVX2(w *wave, squares []square) (cells int32)
