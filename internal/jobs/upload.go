package jobs

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"slices"
	"time"

	"github.com/dustin/go-humanize"

	"cairn/internal/game"
	"cairn/internal/queue"
	"cairn/internal/store"
	"cairn/model"
)

// uploadTerm is the lease of an upload, which its API renews.
const uploadTerm = 16 * time.Second

// SubmitBatch stores a source's games as a batch, and returns its id once all
// are committed. Work starts while they are still being read. On any error the
// batch is aborted, and the submitter can simply send it again.
func (s *Service) SubmitBatch(ctx context.Context, batch store.NewBatch, source game.Source) (string, error) {
	upload, err := s.store.BeginUpload(ctx, batch, uploadTerm)
	if err != nil {
		return "", err
	}
	if upload.Fingerprint != nil && !slices.Equal(upload.Labels, batch.Labels) {
		return "", model.Errorf(model.KeyReused,
			"this Idempotency-Key belongs to the batch %s, which has other labels", upload.ID)
	}
	if upload.Fingerprint != nil {
		return upload.ID, s.checkRepeat(ctx, upload, source)
	}
	if err := s.receive(ctx, upload, source); err != nil {
		// If this fails too, maintenance aborts the upload once its lease has run out.
		abort := func(ctx context.Context) error { return s.store.AbortUpload(ctx, upload.BatchID) }
		s.queue.Report(ctx, "abort an upload", queue.Regardless(ctx, abort))
		s.queue.Log.InfoContext(ctx, "upload aborted", "batch", upload.ID, "reason", err)
		return "", err
	}
	return upload.ID, nil
}

func (s *Service) receive(ctx context.Context, upload store.Upload, source game.Source) error {
	ctx, fail := context.WithCancelCause(ctx)
	defer fail(nil)
	stopRenewing := queue.Every(ctx, uploadTerm/8, func(ctx context.Context) {
		if err := s.store.RenewUpload(ctx, upload.BatchID, uploadTerm); model.CodeOf(err) == model.Conflict {
			fail(err)
		}
	})
	in := &intake{source: source, store: s.store}
	defer in.close(ctx)

	writer := s.startWriter(ctx, fail, upload.BatchID)
	fingerprint, err := s.readAll(ctx, in, writer.add)
	if err != nil {
		fail(err)
	}
	writer.finish()
	stopRenewing() // it would take the completed batch for a cancelled one
	// A body that breaks also cancels its request, and its own error says more.
	if cause := context.Cause(ctx); cause != nil && (err == nil || !errors.Is(cause, context.Canceled)) {
		return cause
	}
	if err != nil {
		return err
	}
	return s.store.CompleteUpload(ctx, upload.BatchID, fingerprint, source.Warnings())
}

// checkRepeat reads an upload whose idempotency key is taken, and accepts it only if it is the same.
func (s *Service) checkRepeat(ctx context.Context, first store.Upload, source game.Source) error {
	fingerprint, err := s.readAll(ctx, &intake{source: source}, func(entry) error { return nil })
	if err == nil && !bytes.Equal(fingerprint, first.Fingerprint) {
		return model.Errorf(model.KeyReused,
			"this Idempotency-Key belongs to the batch %s, which holds different games or names", first.ID)
	}
	return err
}

// readAll passes every entry on, and returns a fingerprint of their names and hashes in order.
func (s *Service) readAll(ctx context.Context, in *intake, take func(entry) error) ([]byte, error) {
	fingerprint := sha256.New()
	var record []byte
	var count int64
	err := in.each(ctx, func(e entry) error {
		count++
		if count > s.maxItems {
			return model.Errorf(model.TooLarge,
				"the batch is over the limit of %s items (--max-items)", humanize.Comma(s.maxItems))
		}
		var hash store.Hash
		if e.Job != nil {
			hash = e.Job.Hash
		}
		record = binary.AppendUvarint(record[:0], uint64(len(e.Name)))
		record = append(record, e.Name...)
		record = append(record, hash[:]...)
		fingerprint.Write(record)
		return take(e)
	})
	return fingerprint.Sum(nil), err
}
