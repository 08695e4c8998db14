package process

import (
	"bytes"
	"errors"
	"io"
	"math"
	"os"
	"os/exec"
	"sync"
	"syscall"
	"time"
)

const stderrTailBytes = 1 << 10

// pipes holds our ends of a program's standard streams, and what has come through them. Package exec could copy them
// too, but it would wait for any child that keeps one open, or else give up after a delay and lose output.
type pipes struct {
	stdin, stdout, stderr *os.File
	copying               sync.WaitGroup

	// These may be read once finish has returned.
	inputErr   error
	output     []byte
	overflowed bool
	stderrTail tail
}

// startWithPipes starts a command with a new pipe for each of its standard streams.
func startWithPipes(cmd *exec.Cmd) (*pipes, error) {
	theirStdin, stdin, stdinErr := os.Pipe()
	stdout, theirStdout, stdoutErr := os.Pipe()
	stderr, theirStderr, stderrErr := os.Pipe()
	defer closeAll(theirStdin, theirStdout, theirStderr)

	err := errors.Join(stdinErr, stdoutErr, stderrErr)
	if err == nil {
		cmd.Stdin = theirStdin
		cmd.Stdout = theirStdout
		cmd.Stderr = theirStderr
		err = cmd.Start()
	}
	if err != nil {
		closeAll(stdin, stdout, stderr)
		return nil, err
	}
	return &pipes{stdin: stdin, stdout: stdout, stderr: stderr}, nil
}

func closeAll(files ...*os.File) {
	for _, file := range files {
		file.Close()
	}
}

// serve starts to copy all three streams. It calls kill if the input cannot be read, or the output passes its limit.
func (p *pipes) serve(input io.Reader, outputLimit int64, kill func()) {
	p.copying.Go(func() {
		defer p.stdin.Close()
		if input == nil {
			return
		}
		_, err := io.Copy(inputPipe{p.stdin}, input)
		if err != nil && !errors.Is(err, errUnread) {
			p.inputErr = err
			kill()
		}
	})
	p.copying.Go(func() {
		if outputLimit == 0 {
			outputLimit = math.MaxInt64 - 1
		}
		p.output, _ = io.ReadAll(io.LimitReader(outputPipe{p.stdout}, outputLimit+1))
		if int64(len(p.output)) > outputLimit {
			p.output = p.output[:outputLimit]
			p.overflowed = true
			kill()
		}
	})
	p.copying.Go(func() {
		_, _ = io.CopyBuffer(&p.stderrTail, outputPipe{p.stderr}, make([]byte, 4*stderrTailBytes))
	})
}

// finish collects what an ended program has written, and closes the pipes. It waits for no child that still holds one.
func (p *pipes) finish() {
	now := time.Now()
	_ = p.stdin.SetWriteDeadline(now)
	_ = p.stdout.SetReadDeadline(now)
	_ = p.stderr.SetReadDeadline(now)
	p.copying.Wait()
	closeAll(p.stdout, p.stderr)
}

var errUnread = errors.New("the program reads no more input")

// An inputPipe reports each failure as errUnread, to tell it from a failure of the input's source.
type inputPipe struct{ file *os.File }

func (p inputPipe) Write(data []byte) (int, error) {
	n, err := p.file.Write(data)
	if err != nil {
		return n, errUnread
	}
	return n, nil
}

// An outputPipe stops waiting at its deadline, but still yields all that has been written to it.
type outputPipe struct{ file *os.File }

func (p outputPipe) Read(buffer []byte) (int, error) {
	n, err := p.file.Read(buffer)
	if !errors.Is(err, os.ErrDeadlineExceeded) {
		return n, err
	}
	raw, err := p.file.SyscallConn()
	if err != nil {
		return 0, err
	}
	// Go keeps a pipe in non-blocking mode, so this read fails at once if the pipe is empty.
	err = raw.Control(func(fd uintptr) { n, _ = syscall.Read(int(fd), buffer) })
	if err != nil || n <= 0 {
		return 0, io.EOF
	}
	return n, nil
}

// A tail keeps the last bytes that were written to it.
type tail []byte

func (t *tail) Write(data []byte) (int, error) {
	all := append(*t, data...)
	*t = bytes.Clone(all[max(0, len(all)-stderrTailBytes):])
	return len(data), nil
}
