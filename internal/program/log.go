package program

import (
	"context"
	"log/slog"
	"os"

	"golang.org/x/term"
)

// LogFlags say how a server logs.
type LogFlags struct {
	LogLevel  slog.Level `default:"${log_level=info}" placeholder:"LEVEL" help:"debug, info, warn or error."`
	LogFormat string     `default:"auto" enum:"auto,json,text" help:"json, text, or auto: text on a terminal."`
}

// Logger returns a logger to standard error.
func (f LogFlags) Logger() *slog.Logger {
	options := &slog.HandlerOptions{Level: f.LogLevel}
	if f.LogFormat == "text" || f.LogFormat == "auto" && IsTerminal(os.Stderr) {
		return slog.New(requestHandler{slog.NewTextHandler(os.Stderr, options)})
	}
	return slog.New(requestHandler{slog.NewJSONHandler(os.Stderr, options)})
}

// IsTerminal reports whether a person is likely to be at the other end of a file.
func IsTerminal(f *os.File) bool { return term.IsTerminal(int(f.Fd())) }

type requestKey struct{}

// WithRequestID marks whatever is logged under the context with a request's id.
func WithRequestID(ctx context.Context, id string) context.Context {
	return context.WithValue(ctx, requestKey{}, id)
}

type requestHandler struct{ slog.Handler }

func (h requestHandler) Handle(ctx context.Context, record slog.Record) error {
	if id, ok := ctx.Value(requestKey{}).(string); ok {
		record.AddAttrs(slog.String("request", id))
	}
	return h.Handler.Handle(ctx, record)
}

func (h requestHandler) WithAttrs(attrs []slog.Attr) slog.Handler {
	return requestHandler{h.Handler.WithAttrs(attrs)}
}
