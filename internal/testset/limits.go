package testset

import (
	"errors"
	"fmt"
	"strings"
)

// Limits on one archive. They bound the memory, the temporary disk and the time that a small file can ask for.
const (
	maxMembers       = 200_000
	maxListBytes     = 32 << 20 // of the members' names and links, or of a zip's whole directory
	maxUnpackedBytes = 4 << 30
	maxPathBytes     = 4096
	maxPathDepth     = 100
)

const unpackIt = "; unpack it, and give the folder"

var (
	errTooManyMembers = errors.New("the archive is over the limit of 200,000 members" + unpackIt)
	errListTooLong    = errors.New("the archive's list of members is over the limit of 32 MiB" + unpackIt)
	errTooLarge       = errors.New("the archive's contents are over the limit of 4 GiB" + unpackIt)
)

// tally adds up what an archive holds, and fails as soon as that is past a limit.
type tally struct {
	members   int
	listBytes int
	unpacked  uint64
}

// addMember takes a member's path, the path that it links to if any, and its size.
func (t *tally) addMember(name, link string, size uint64) error {
	t.members++
	t.listBytes += len(name) + len(link)
	switch {
	case t.members > maxMembers:
		return errTooManyMembers
	case t.listBytes > maxListBytes:
		return errListTooLong
	case max(len(name), len(link)) > maxPathBytes:
		return fmt.Errorf("the member %.60q has a path over the limit of 4,096 bytes", name)
	case strings.Count(name, "/")+strings.Count(name, `\`) > maxPathDepth:
		return fmt.Errorf("the member %.60q is over the limit of %d folders deep", name, maxPathDepth)
	}
	return t.addBytes(size)
}

func (t *tally) addBytes(size uint64) error {
	if size > maxUnpackedBytes-t.unpacked {
		return errTooLarge
	}
	t.unpacked += size
	return nil
}
