// Package games is the one place where the types of game are listed. Each has a package below this one.
package games

import (
	"cairn/internal/game"
	"cairn/internal/games/boardgame"
	"cairn/internal/games/heapsgame"
	"cairn/internal/games/rangegame"
	"cairn/internal/games/stonegame"
)

// All is the types that this build knows.
var All = game.Table{boardgame.Type, stonegame.Type, heapsgame.Type, rangegame.Type}
