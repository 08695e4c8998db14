package postgres

import (
	"context"
	"net/url"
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
	"sslkey":               "PGSSLKEY",
	"sslsni":               "PGSSLSNI",
	"sslnegotiation":       "PGSSLNEGOTIATION",
	"channel_binding":      "PGCHANNELBINDING",
	"target_session_attrs": "PGTARGETSESSIONATTRS",
	"service":              "PGSERVICE",
	"servicefile":          "PGSERVICEFILE",
}

// urlParameter matches a parameter of a URL's query, or of the form "host=h sslmode=require".
var urlParameter = regexp.MustCompile(`(?:^|[?&\s])(\w+)=(?:'([^']*)'|([^&\s]*))`)

// Environment returns the variables that lead one of Postgres's own programs to the database. The URL itself would
// not do: it may have parameters that only Cairn knows, and on a command line every user could read its password.
func (db *DB) Environment() []string {
	c := db.direct
	hosts := []string{c.Host}
	ports := []string{strconv.Itoa(int(c.Port))}
	for _, other := range c.Fallbacks {
		port := strconv.Itoa(int(other.Port))
		if i := slices.Index(hosts, other.Host); i < 0 || ports[i] != port { // pgx lists a host with and without TLS
			hosts = append(hosts, other.Host)
			ports = append(ports, port)
		}
	}
	variables := []string{
		"PGHOST=" + strings.Join(hosts, ","),
		"PGPORT=" + strings.Join(ports, ","),
		"PGUSER=" + c.User,
		"PGPASSWORD=" + c.Password,
		"PGDATABASE=" + c.Database,
		"PGOPTIONS=" + c.RuntimeParams["options"],
		"PGCONNECT_TIMEOUT=" + strconv.Itoa(int(c.ConnectTimeout.Seconds())),
	}
	for _, match := range urlParameter.FindAllStringSubmatch(db.config.URL, -1) {
		value := match[2] + match[3]
		if unescaped, err := url.PathUnescape(value); err == nil {
			value = unescaped
		}
		if variable, known := libpqVariables[match[1]]; known {
			variables = append(variables, variable+"="+value)
		}
	}
	return variables
}
