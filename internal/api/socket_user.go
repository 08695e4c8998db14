package api

import (
	"errors"
	"io/fs"
	"net"

	"github.com/prometheus/procfs"
)

var errNoSocket = errors.New("/proc/net/tcp lists no open socket for it")

// socketUser returns the id of the user who holds the other end of a connection within this machine. It needs Linux.
func socketUser(conn net.Conn) (int, error) {
	server, serverIsTCP := conn.LocalAddr().(*net.TCPAddr)
	client, clientIsTCP := conn.RemoteAddr().(*net.TCPAddr)
	if !serverIsTCP || !clientIsTCP {
		return 0, errNoSocket
	}
	proc, err := procfs.NewDefaultFS()
	if err != nil {
		return 0, err
	}
	// Linux writes its tables a page at a time, and can skip a line when another socket closes in between.
	const tries = 3
	for range tries {
		// A client of an IPv4 address may hold an IPv6 socket, as Java's do.
		//nolint:staticcheck // Their successor is a bare netlink connection, which knows nothing of sockets.
		for _, readTable := range []func() (procfs.NetTCP, error){proc.NetTCP, proc.NetTCP6} {
			sockets, err := readTable()
			if err != nil && !errors.Is(err, fs.ErrNotExist) {
				return 0, err
			}
			if user, found := findUser(sockets, client, server); found {
				return user, nil
			}
		}
	}
	return 0, errNoSocket
}

// findUser looks for the client's socket. Linux lists one that has been closed
// as root's, so only an established socket that a process still holds counts.
func findUser(sockets procfs.NetTCP, client, server *net.TCPAddr) (user int, found bool) {
	const established = 1
	for _, socket := range sockets {
		fromClient := int(socket.LocalPort) == client.Port && socket.LocalAddr.Equal(client.IP)
		toServer := int(socket.RemPort) == server.Port && socket.RemAddr.Equal(server.IP)
		if fromClient && toServer && socket.St == established && socket.Inode != 0 {
			return int(socket.UID), true
		}
	}
	return 0, false
}
