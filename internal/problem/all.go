package problem

import (
	"time"

	"cairn/internal/game"
)

// All lists the problems.
var All = []*Problem{
	{"boj16920", "Baekjoon 16920", 2 * time.Second, boardFamily{side: 1000, speed: 1e9}},
	{"boj9655", "Baekjoon 9655", time.Second, &stoneFamily{
		layout: oneHeap, moves: []int64{1, 3}, words: skAndCy, limits: limits{heap: 1000},
	}},
	{"boj9656", "Baekjoon 9656", time.Second, &stoneFamily{
		layout: oneHeap, moves: []int64{1, 3}, misere: true, words: skAndCy, limits: limits{heap: 1000},
	}},
	{"boj9657", "Baekjoon 9657", time.Second, &stoneFamily{
		layout: oneHeap, moves: []int64{1, 3, 4}, words: skAndCy, limits: limits{heap: 1000},
	}},
	{"boj9658", "Baekjoon 9658", time.Second, &stoneFamily{
		layout: oneHeap, moves: []int64{1, 3, 4}, misere: true, words: skAndCy, limits: limits{heap: 1000},
	}},
	{"boj9659", "Baekjoon 9659", time.Second, &stoneFamily{
		layout: oneHeap, moves: []int64{1, 3}, words: skAndCy, limits: limits{heap: 1e12},
	}},
	{"boj9660", "Baekjoon 9660", time.Second, &stoneFamily{
		layout: oneHeap, moves: []int64{1, 3, 4}, words: skAndCy, limits: limits{heap: 1e12},
	}},
	{"boj9661", "Baekjoon 9661", time.Second, &stoneFamily{
		layout: oneHeap, powersOf: 4, words: skAndCy, limits: limits{heap: 1e12},
	}},
	{"boj9662", "Baekjoon 9662", time.Second, &stoneFamily{
		layout: rangeThenMoves, limits: limits{heap: 1e9, moves: 22, move: 22, movesAscend: true},
	}},
	{"boj11868", "Baekjoon 11868", 2 * time.Second, &stoneFamily{
		layout: severalHeaps, moves: game.AnyMove, words: koosagaAndCubelover, limits: limits{heaps: 100, heap: 1e9},
	}},
	{"boj11694", "Baekjoon 11694", time.Second, &stoneFamily{
		layout: severalHeaps, moves: game.AnyMove, misere: true, words: koosagaAndCubelover,
		limits: limits{heaps: 100, heap: 2e9},
	}},
	{"cf1105d", "Codeforces 1105D", 2 * time.Second, boardFamily{side: 1000, speed: 1e9}},
	{"atcoder-dp-k", "AtCoder DP K", 2 * time.Second, &stoneFamily{
		layout: heapThenMoves, words: [2]string{"First", "Second"},
		limits: limits{heap: 1e5, moves: 100, move: 1e5, movesAscend: true, movesFitHeap: true},
	}},
	{"cses1730", "CSES 1730", time.Second, &stoneFamily{
		layout: severalHeaps.repeated(counted), moves: game.AnyMove, words: [2]string{"first", "second"},
		limits: limits{cases: 2e5, heaps: 2e5, allHeaps: 2e5, heap: 1e9},
	}},
	{"cses1098", "CSES 1098", time.Second, &stoneFamily{
		layout: severalHeaps.repeated(counted), moves: []int64{1, 2, 3}, words: [2]string{"first", "second"},
		limits: limits{cases: 2e5, heaps: 2e5, allHeaps: 2e5, heap: 1e9},
	}},
	{"kattis-bachetsgame", "Kattis Bachet's Game", time.Second, &stoneFamily{
		layout: heapWithMoves.repeated(untilEnd), words: [2]string{"Stan wins", "Ollie wins"},
		limits: limits{cases: 100, heap: 1e6, moves: 10, move: game.MaxMove, movesHoldOne: true},
	}},
	{"poj2960", "POJ 2960", time.Second, &stoneFamily{
		layout: movesThenGames.repeated(untilZero), words: [2]string{"W", "L"},
		limits: limits{cases: unstated, games: 100, heaps: 100, heap: 1e4, emptyHeaps: true, moves: 100, move: 1e4},
	}},
	{"hackerrank-game-of-stones", "HackerRank Game of Stones", 2 * time.Second, &stoneFamily{
		layout: oneHeap.repeated(counted), moves: []int64{2, 3, 5}, words: [2]string{"First", "Second"},
		limits: limits{cases: 100, heap: 100},
	}},
}

var (
	skAndCy             = [2]string{"SK", "CY"}
	koosagaAndCubelover = [2]string{"koosaga", "cubelover"}
)
