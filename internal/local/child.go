package local

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"time"
)

// Child is a process that this one has started, and must stop.
type Child struct {
	cmd    *exec.Cmd
	exited chan struct{}
}

// StartChild starts a command in its own process group, so that Ctrl-C reaches
// only this process, which then stops its children in order. Where the system
// can, the child is interrupted if this process dies.
func StartChild(cmd *exec.Cmd) (*Child, error) {
	if cmd.SysProcAttr == nil {
		cmd.SysProcAttr = &syscall.SysProcAttr{}
	}
	cmd.SysProcAttr.Setpgid = true
	dieWithParent(cmd.SysProcAttr)
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	c := &Child{cmd, make(chan struct{})}
	go func() {
		defer close(c.exited)
		_ = cmd.Wait() // State has the outcome
	}()
	return c, nil
}

// PID returns the process id.
func (c *Child) PID() int { return c.cmd.Process.Pid }

// Exited is closed once the process has ended.
func (c *Child) Exited() <-chan struct{} { return c.exited }

// State waits for the process to end, and says how it did.
func (c *Child) State() *os.ProcessState {
	<-c.exited
	return c.cmd.ProcessState
}

// Signal sends a signal, unless the process has ended.
func (c *Child) Signal(signal syscall.Signal) { _ = c.cmd.Process.Signal(signal) }

// Interrupt asks the process to end and waits for that, or kills it after a minute.
func (c *Child) Interrupt() {
	c.Signal(syscall.SIGINT)
	c.Signal(syscall.SIGCONT)
	defer time.AfterFunc(time.Minute, func() { c.Signal(syscall.SIGKILL) }).Stop()
	<-c.exited
}

// server is a child that has a private folder.
type server struct {
	*Child
	home *home
}

// Stop shuts the server down cleanly. It may be called again.
func (s server) Stop() {
	s.Interrupt()
	s.home.close()
}

// startServer runs a command in a home, and waits until it answers.
func startServer(ctx context.Context, h *home, cmd *exec.Cmd, answers func() bool) (server, error) {
	logPath := filepath.Join(h.path, "log")
	log, err := os.Create(logPath)
	if err != nil {
		return server{}, err
	}
	defer log.Close()
	cmd.Stdout = log
	cmd.Stderr = log
	cmd.ExtraFiles = []*os.File{h.handle}
	child, err := StartChild(cmd)
	if err != nil {
		return server{}, err
	}
	err = poll(ctx, func() (bool, error) {
		select {
		case <-child.exited:
			output, _ := os.ReadFile(logPath) // without it, the exit status must do
			tail := output[max(len(output)-2000, 0):]
			return false, fmt.Errorf("%s did not start (%v):\n%s", filepath.Base(cmd.Path), child.State(), tail)
		default:
			return answers(), nil
		}
	})
	if err != nil {
		child.Interrupt()
	}
	return server{child, h}, err
}
