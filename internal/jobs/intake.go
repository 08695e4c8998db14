package jobs

import (
	"context"

	"cairn/internal/game"
	"cairn/internal/queue"
	"cairn/internal/store"
)

// entry is an item on its way into Postgres.
type entry struct {
	store.NewItem
	cost            game.Cost
	line            int
	named, tooLarge bool
}

// isGame reports whether the entry is a game, or a hash that may stand for one.
func (e entry) isGame() bool { return e.Job != nil || e.ByHash != nil }

func (e entry) bytes() int64 {
	if e.Job == nil {
		return 0
	}
	return int64(len(e.Job.Input) + len(e.Job.Text.Tail))
}

// intake turns a source into entries. The text of a large game goes to Postgres
// piece by piece as it is read, before its hash is known.
type intake struct {
	source game.Source
	store  *store.Store // nil to store nothing

	blob   int64 // of the game being read, or zero
	pieces int
	packed []byte
	blobs  []int64 // all that were begun

	lastType  *game.Type
	lastSkill string // of that type
}

// each passes every entry on, in order.
func (in *intake) each(ctx context.Context, take func(entry) error) error {
	return in.source.Each(ctx, func(piece []byte) error { return in.spill(ctx, piece) }, func(read game.Entry) error {
		e, err := in.entry(read)
		in.blob = 0
		in.pieces = 0
		if err != nil {
			return err
		}
		return take(e)
	})
}

func (in *intake) spill(ctx context.Context, piece []byte) (err error) {
	if in.store == nil {
		return nil
	}
	if in.blob == 0 {
		if in.blob, err = in.store.NewBlob(ctx); err != nil {
			return err
		}
		in.blobs = append(in.blobs, in.blob)
	}
	in.packed = encoder().EncodeAll(piece, in.packed[:0])
	in.pieces++
	return in.store.AddPiece(ctx, in.blob, in.pieces-1, in.packed)
}

func (in *intake) entry(read game.Entry) (e entry, err error) {
	e = entry{
		NewItem:  store.NewItem{Name: read.Name, File: read.File, Error: read.Fault},
		line:     read.Line,
		named:    read.Named,
		tooLarge: read.TooLarge,
	}
	if read.ByHash {
		e.ByHash = new(store.Hash(read.Text.Hash))
		e.MustBeKnown = read.MustBeKnown
	}
	if read.Game == nil {
		return e, nil
	}
	t := read.Game.Type()
	text := read.Text
	e.Job = &store.NewJob{
		Hash:    text.Hash,
		Game:    t.Name,
		Version: t.Version,
		Text:    store.Text{Bytes: text.Size, BlobID: in.blob, Tail: pack(text.Tail)},
	}
	e.Job.Input, err = read.Input()
	e.cost = read.Game.Cost()
	class, _ := queue.ClassFor(e.cost.Memory) // if none will do, the worker says so
	if t != in.lastType {
		in.lastType = t
		in.lastSkill = skill(t.Name, t.Version)
	}
	e.Need = store.Need{Skill: in.lastSkill, Class: class, Length: lengthOf(e.cost)}
	if own, isCustom := read.Game.(game.Custom); isCustom {
		e.Need.Skill = store.SolverSkill(own.Solver)
	}
	return e, err
}

// close lets go of the blobs that no job took: those of duplicates and of invalid games.
func (in *intake) close(ctx context.Context) {
	if len(in.blobs) > 0 {
		// If this fails, they expire by themselves.
		_ = queue.Regardless(ctx, func(ctx context.Context) error { return in.store.DiscardBlobs(ctx, in.blobs) })
	}
}
