package postgres

import (
	"cmp"
	"context"
	"net/url"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

var currentRole = newStatement("current_role", `SELECT current_user`)

// Role returns the role that Cairn acts as, which need not be the one that logs in.
func (db *DB) Role(ctx context.Context) (string, error) {
	return Value[string](ctx, db, currentRole, nil)
}

// libpqVariables are the variables for those parameters of a URL that pgx does not give back once it has read them.
var libpqVariables = map[string]string{
	"sslmode":              "PGSSLMODE",
	"sslrootcert":          "PGSSLROOTCERT",
	"sslcert":              "PGSSLCERT",
	"sslcertmode":          "PGSSLCERTMODE",
	"sslkey":               "PGSSLKEY",
	"sslsni":               "PGSSLSNI",
	"sslnegotiation":       "PGSSLNEGOTIATION",
	"channel_binding":      "PGCHANNELBINDING",
	"require_auth":         "PGREQUIREAUTH",
	"target_session_attrs": "PGTARGETSESSIONATTRS",
	"service":              "PGSERVICE",
	"servicefile":          "PGSERVICEFILE",
}

// ConnectProgram sets up one of Postgres's own programs so that it connects to the database. The URL itself would
// not do: it may have parameters that only Cairn knows, and on a command line every user could read its password.
func (db *DB) ConnectProgram(cmd *exec.Cmd) {
	c := db.direct
	hosts, ports := db.addresses()
	// These are flags, because a PGSERVICE that is meant for another database would override variables.
	database := "dbname='" + strings.NewReplacer(`\`, `\\`, `'`, `\'`).Replace(c.Database) + "'"
	cmd.Args = append(cmd.Args, "--host="+hosts, "--port="+ports, "--username="+c.User, "--dbname="+database)
	cmd.Env = append(os.Environ(),
		"PGHOSTADDR=", // it would override the host, and pgx does not read it
		"PGPASSWORD="+c.Password,
		"PGOPTIONS="+c.RuntimeParams["options"],
		"PGCONNECT_TIMEOUT="+strconv.Itoa(int(c.ConnectTimeout.Seconds())),
	)
	parameters := urlParameters(db.config.URL)
	for name, variable := range libpqVariables {
		if value, given := parameters[name]; given {
			cmd.Env = append(cmd.Env, variable+"="+value)
		}
	}
	// No variable takes the password of a client's key, but a service file does. There can be only one service.
	keyPassword := cmp.Or(parameters["sslpassword"], os.Getenv("PGSSLPASSWORD"))
	service := cmp.Or(parameters["service"], os.Getenv("PGSERVICE"))
	if keyPassword != "" && service == "" {
		cmd.Stdin = strings.NewReader("[cairn]\nsslpassword=" + keyPassword + "\n")
		cmd.Env = append(cmd.Env, "PGSERVICEFILE=/dev/stdin", "PGSERVICE=cairn")
	}
}

// addresses returns the hosts that the URL names, and their ports, each as a list with commas.
func (db *DB) addresses() (hostList, portList string) {
	hosts := []string{db.direct.Host}
	ports := []string{strconv.Itoa(int(db.direct.Port))}
	for _, other := range db.direct.Fallbacks {
		port := strconv.Itoa(int(other.Port))
		if i := slices.Index(hosts, other.Host); i < 0 || ports[i] != port { // pgx lists a host with and without TLS
			hosts = append(hosts, other.Host)
			ports = append(ports, port)
		}
	}
	return strings.Join(hosts, ","), strings.Join(ports, ",")
}

// keywordPair matches a parameter of the form "host=h sslmode = 'require'".
var keywordPair = regexp.MustCompile(`(\w+)\s*=\s*(?:'((?:\\.|[^'\\])*)'|((?:\\.|\S)*))`)

var escapedCharacter = regexp.MustCompile(`\\(.)`)

// urlParameters returns the parameters of a URL's query, or of the form "host=h sslmode=require".
func urlParameters(databaseURL string) map[string]string {
	parameters := map[string]string{}
	if strings.HasPrefix(databaseURL, "postgres://") || strings.HasPrefix(databaseURL, "postgresql://") {
		_, query, _ := strings.Cut(databaseURL, "?")
		for pair := range strings.SplitSeq(query, "&") {
			if pair == "ssl=true" { // as JDBC has it
				pair = "sslmode=require"
			}
			name, value, _ := strings.Cut(pair, "=")
			parameters[name], _ = url.PathUnescape(value) // pgx has read it already
		}
		return parameters
	}
	for _, match := range keywordPair.FindAllStringSubmatch(databaseURL, -1) {
		parameters[match[1]] = escapedCharacter.ReplaceAllString(match[2]+match[3], "$1")
	}
	return parameters
}
