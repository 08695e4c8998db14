//go:build !amd64

package periods

func fastest() runner { return run }
