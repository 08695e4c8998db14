package model

import (
	"slices"
	"time"
)

// Role is what an API key may do. Each role includes the ones before it.
type Role string

// The roles, in rising order.
const (
	Read   Role = "read"
	Submit Role = "submit"
	Admin  Role = "admin"
)

// Includes reports whether the role may do all that another may.
func (r Role) Includes(other Role) bool {
	order := []Role{Read, Submit, Admin}
	return slices.Index(order, r) >= max(slices.Index(order, other), 0)
}

// Key is an API key, without its secret.
type Key struct {
	Name      string     `json:"name"`
	Role      Role       `json:"role"`
	CreatedAt time.Time  `json:"created_at"`
	RevokedAt *time.Time `json:"revoked_at"`
}

// Access says which API key a request was made with, and what that may do.
type Access struct {
	Name *string `json:"name" doc:"The key's name. It is null if the service uses no keys."`
	Role Role    `json:"role" enum:"read,submit,admin" doc:"It is admin if the service uses no keys."`
}
