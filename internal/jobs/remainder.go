package jobs

import (
	"context"
	"fmt"

	"cairn/internal/game"
	"cairn/internal/store"
	"cairn/model"
)

// remainder is the entries of a source that a batch does not have yet. For a new batch, that is all of them.
// The entries before them are compared with the batch's items, and nothing of them is written.
type remainder struct {
	game.Source
	from        Start
	stored      *storedItems
	fingerprint *fingerprint // of the whole batch, so far
	matched     func() error // is called once no stored item is left to compare

	firstFile int // the number in the whole upload of the source's first file
}

// Each implements [game.Source].
func (r *remainder) Each(ctx context.Context, spill func([]byte) error, take func(game.Entry) error) error {
	if err := r.passUnsent(); err != nil {
		return err
	}
	spillIfNew := func(piece []byte) error {
		if r.comparing() {
			return nil
		}
		return spill(piece)
	}
	err := r.Source.Each(ctx, spillIfNew, func(e game.Entry) error {
		if r.comparing() {
			return r.compare(e)
		}
		if err := r.fingerprint.add(e.Name, e.Text.Hash); err != nil {
			return err
		}
		if e.File != game.NoFile {
			e.File += r.firstFile
		}
		return take(e)
	})
	if err == nil && r.comparing() {
		return r.difference(fmt.Sprintf("the body ends before it, and the batch has %d items", r.stored.count))
	}
	return err
}

// index returns that of the next entry.
func (r *remainder) index() int64 { return r.fingerprint.items }

func (r *remainder) comparing() bool { return r.index() < r.stored.count }

// passUnsent adds the items before the source's first entry to the fingerprint.
func (r *remainder) passUnsent() error {
	if r.stored.count == 0 {
		return r.matched()
	}
	for r.index() < r.from.Index {
		item, err := r.stored.next()
		if err != nil {
			return err
		}
		r.firstFile = item.File + 1 // unless the source overlaps, and so starts in a file that the batch has
		if err := r.pass(item); err != nil {
			return err
		}
	}
	return nil
}

func (r *remainder) compare(e game.Entry) error {
	item, err := r.stored.next()
	switch {
	case err != nil:
		return err
	case e.Name != item.Name:
		return r.difference(fmt.Sprintf("the batch has the name %q, and the body has %q", item.Name, e.Name))
	case e.Text.Hash != item.Hash && e.Fault != nil && !e.ByHash:
		return r.difference(fmt.Sprintf("the body has no valid game for it%s: %v", inBrackets(e.Name), e.Fault))
	case e.Text.Hash != item.Hash:
		return r.difference(fmt.Sprintf("the body has another game for it, at line %d%s", e.Line, inBrackets(e.Name)))
	case r.index() == r.from.Index:
		r.firstFile = max(item.File, 0)
	}
	return r.pass(item)
}

func inBrackets(name string) string {
	if name == "" {
		return ""
	}
	return fmt.Sprintf(" (%q)", name)
}

// pass goes past a stored item.
func (r *remainder) pass(item store.ItemSummary) error {
	if err := r.fingerprint.add(item.Name, item.Hash); err != nil {
		return err
	}
	if r.index() == r.from.Index && r.from.Fingerprint != "" && r.from.Fingerprint != r.fingerprint.hex() {
		fault := model.Errorf(model.InvalidInput, "the batch's items before %d have another fingerprint", r.index())
		fault.Reason = model.ItemsDiffer
		return fault
	}
	if r.comparing() {
		return nil
	}
	return r.matched()
}

func (r *remainder) difference(how string) error {
	fault := model.Errorf(model.InvalidInput, "item %d differs: %s", r.index(), how)
	fault.Reason = model.ItemsDiffer
	return fault
}

// storedItems gives the items of an aborted batch in order. Postgres reads one page while the last is compared.
type storedItems struct {
	count int64
	pages chan storedPage
	page  []store.ItemSummary // what is left of it
}

type storedPage struct {
	items []store.ItemSummary
	err   error
}

// readStored starts to read the items that an upload has stored, and goes on until the context ends.
func (s *Service) readStored(ctx context.Context, upload store.Upload) *storedItems {
	stored := &storedItems{count: upload.Items, pages: make(chan storedPage, 1)}
	go func() {
		defer close(stored.pages)
		for index := int64(0); index < upload.Items; {
			items, err := s.store.ItemSummaries(ctx, upload, index)
			select {
			case stored.pages <- storedPage{items, err}:
			case <-ctx.Done():
				return
			}
			if err != nil {
				return
			}
			index += int64(len(items))
		}
	}()
	return stored
}

func (s *storedItems) next() (store.ItemSummary, error) {
	if len(s.page) == 0 {
		page, open := <-s.pages
		if !open {
			return store.ItemSummary{}, context.Canceled
		}
		if page.err != nil {
			return store.ItemSummary{}, page.err
		}
		s.page = page.items
	}
	item := s.page[0]
	s.page = s.page[1:]
	return item, nil
}
