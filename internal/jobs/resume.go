package jobs

import (
	"context"
	"errors"
	"slices"

	"cairn/internal/game"
	"cairn/internal/store"
	"cairn/model"
)

var errKeyFreed = model.Errorf(model.UploadInProgress,
	"an upload that broke off had this Idempotency-Key, and differs from this one; "+
		"the key is now free, so the next try makes a new batch")

// resend goes on with the aborted batch that has an upload's idempotency key. If the two differ, it frees the key.
// It cannot begin a new batch itself, since it has not kept the entries that it compared.
func (s *Service) resend(ctx context.Context, aborted store.Upload, batch NewBatch, source game.Source) error {
	if slices.Equal(aborted.Labels, batch.Labels) {
		err := s.receive(ctx, aborted, Start{}, source)
		if fault, ok := errors.AsType[*model.Error](err); !ok || fault.Reason != model.ItemsDiffer {
			return err
		}
	}
	if err := s.store.FreeKey(ctx, aborted); err != nil {
		return err
	}
	return errKeyFreed
}

// Start says where in a batch a source's items begin.
type Start struct {
	Index       int64
	Fingerprint string // that of the items before it, in hex; empty if the sender does not vouch for those
}

// ResumeBatch goes on with the upload of an aborted batch. The source has its items from an index on.
// The sender is the zero key if the API has no keys.
func (s *Service) ResumeBatch(ctx context.Context, id string, from Start, sender model.Key, source game.Source) error {
	upload, err := s.store.Upload(ctx, id)
	if err != nil {
		return err
	}
	isAnothers := sender.Name != "" && upload.SubmittedBy != "" && sender.Name != upload.SubmittedBy
	switch {
	case isAnothers && !sender.Role.Includes(model.Admin):
		return model.Errorf(model.Forbidden,
			"the key %q sent this batch, so only that key or an admin's may resume it", upload.SubmittedBy)
	case upload.Fingerprint != nil:
		return model.Errorf(model.Conflict, "the batch's upload is complete, so it takes no more items")
	case upload.State == model.BatchReceiving:
		return store.ErrUploading
	case upload.State == model.BatchCancelled:
		return model.Errorf(model.Conflict,
			"the batch was cancelled during its upload, so it cannot be resumed; submit it again")
	case from.Index > upload.Items:
		return model.Errorf(model.Conflict,
			"from can be %d at most, which is the number of items that the batch has", upload.Items)
	}
	return s.receive(ctx, upload, from, source)
}
