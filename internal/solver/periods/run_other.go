//go:build !amd64

package periods

func fastest() runners { return plain }
