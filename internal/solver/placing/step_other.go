//go:build !amd64

package placing

func fastest() kernels { return plain }
