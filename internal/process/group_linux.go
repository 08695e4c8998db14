package process

import (
	"os"
	"slices"
	"strconv"
	"sync"
	"syscall"
	"time"

	"github.com/prometheus/procfs"
)

// clockTick is the unit of CPU time in /proc.
const clockTick = 10 * time.Millisecond

// runnable is the state in /proc of a thread that is running, or waiting for a core.
const runnable = "R"

func groupAttributes() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{Setpgid: true, Pdeathsig: syscall.SIGKILL}
}

// reportedMemory is zero, because the peak that Linux reports for a program starts from that of its parent.
func reportedMemory(*os.ProcessState) int64 { return 0 }

// sampleGroup adds up what a group's processes hold now, and their time with that of the children they waited for.
func sampleGroup(leader int) usage {
	total := sampleProcess(leader)
	for _, pid := range followersOf(leader) {
		sample := sampleProcess(pid)
		total.cpu += sample.cpu
		total.memory += sample.memory
		total.busy = total.busy || sample.busy
	}
	return total
}

// sampleProcess returns zero for a process that has gone.
func sampleProcess(pid int) usage {
	process, err := procfs.NewProc(pid)
	if err != nil {
		return usage{}
	}
	stat, err := process.Stat()
	if err != nil {
		return usage{}
	}
	ticks := int(stat.UTime+stat.STime) + stat.CUTime + stat.CSTime
	return usage{
		cpu:    time.Duration(ticks) * clockTick,
		memory: int64(stat.ResidentMemory()),
		busy:   stat.State == runnable || stat.NumThreads > 1 && hasRunnableThread(pid),
	}
}

// hasRunnableThread is needed because the state of a process is only that of its first thread.
func hasRunnableThread(pid int) bool {
	threads, _ := procfs.AllThreads(pid) // A process that has gone has none.
	return slices.ContainsFunc(threads, func(thread procfs.Proc) bool {
		stat, err := thread.Stat()
		return err == nil && stat.State == runnable
	})
}

// Linux cannot list one group, and not every kernel lists a process's children. So all runs share one census of the
// machine's processes, which opens none of their files. A run that ends before its first sample needs none.
var census struct {
	sync.Mutex
	taken     time.Time
	followers map[int][]int // by the group's leader
}

// followersOf returns the processes of a group, other than its leader.
func followersOf(leader int) []int {
	census.Lock()
	defer census.Unlock()
	if time.Since(census.taken) >= samplePeriod {
		census.taken = time.Now()
		census.followers = listFollowers()
	}
	return census.followers[leader]
}

func listFollowers() map[int][]int {
	folder, err := os.Open("/proc")
	if err != nil {
		return nil
	}
	defer folder.Close()
	names, _ := folder.Readdirnames(0)
	followers := map[int][]int{}
	for _, name := range names {
		pid, err := strconv.Atoi(name)
		if err != nil {
			continue
		}
		if leader, err := syscall.Getpgid(pid); err == nil && leader != pid {
			followers[leader] = append(followers[leader], pid)
		}
	}
	return followers
}
