package jobs

import (
	"bytes"
	"context"
	"errors"
	"reflect"
	"slices"
	"time"

	"cairn/internal/game"
	"cairn/internal/queue"
	"cairn/internal/store"
	"cairn/model"
)

// uploadTerm is the lease of an upload, which its API renews.
const uploadTerm = 16 * time.Second

// SubmitBatch stores a source's games as a batch, and returns its id once all are committed. Work starts while they
// are still being read. On an error the batch is aborted, and the same upload under the same key goes on with it.
// Only a source that is invalid before its first entry leaves no batch.
func (s *Service) SubmitBatch(ctx context.Context, batch NewBatch, source game.Source) (string, error) {
	upload, err := s.store.BeginUpload(ctx, batch, uploadTerm)
	switch {
	case err != nil:
		return "", err
	case upload.Fingerprint != nil:
		return upload.ID, s.checkRepeat(ctx, upload, batch, source)
	case upload.State == model.BatchAborted:
		return upload.ID, s.resend(ctx, upload, batch, source)
	}
	return upload.ID, s.receive(ctx, upload, Start{}, source)
}

// checkRepeat reads an upload whose idempotency key a complete batch has, and accepts it only if it is the same.
func (s *Service) checkRepeat(ctx context.Context, first store.Upload, batch NewBatch, source game.Source) error {
	if !slices.Equal(first.Labels, batch.Labels) {
		return model.Errorf(model.KeyReused,
			"this Idempotency-Key belongs to the batch %s, which has other labels", first.ID)
	}
	fingerprint := s.newFingerprint()
	err := fingerprint.addAll(ctx, source)
	if err == nil && !bytes.Equal(fingerprint.sum(), first.Fingerprint) {
		return model.Errorf(model.KeyReused,
			"this Idempotency-Key belongs to the batch %s, which holds different games or names", first.ID)
	}
	return err
}

// reception is one request's part of an upload.
type reception struct {
	*Service
	upload store.Upload
	source game.Source

	stopRenewing func()
	writer       *writer // nil until this request has the batch
	anyWritten   bool    // the writer has been given an entry
	warningsSeen int     // how many of the source's have been saved
}

// receive completes a new or an aborted upload, from a source that has its items from an index on.
// An aborted batch stays as it is until all that it has of the source has been compared.
func (s *Service) receive(ctx context.Context, upload store.Upload, from Start, source game.Source) error {
	r := &reception{Service: s, upload: upload, source: source}
	err := r.complete(ctx, from)
	if err == nil || r.writer == nil {
		return err
	}
	// If either ending fails too, maintenance aborts the upload once its lease has run out.
	if isNew := upload.State == model.BatchReceiving; isNew && !r.anyWritten && isInvalid(err) {
		drop := func(ctx context.Context) error { return s.store.DropUpload(ctx, upload) }
		s.queue.Report(ctx, "drop an upload", queue.Regardless(ctx, drop))
		return err
	}
	abort := func(ctx context.Context) error { return s.store.AbortUpload(ctx, r.upload) }
	s.queue.Report(ctx, "abort an upload", queue.Regardless(ctx, abort))
	s.queue.Log.InfoContext(ctx, "upload aborted", "batch", upload.ID, "reason", err)
	if errors.Is(err, store.ErrUploadEnded) {
		return s.whyEnded(ctx, upload.ID)
	}
	return err
}

// isInvalid reports whether an upload was refused for what it holds, so that resuming it would be of no use.
func isInvalid(err error) bool {
	code := model.CodeOf(err)
	return code == model.InvalidInput || code == model.InvalidParameter
}

// whyEnded tells an upload that somebody stopped, which should not be sent again, from one that lost its lease.
func (s *Service) whyEnded(ctx context.Context, id string) error {
	upload, err := s.store.Upload(ctx, id)
	if model.CodeOf(err) == model.NotFound || upload.State == model.BatchCancelled {
		return store.ErrUploadEnded
	}
	return model.Errorf(model.Unavailable, "the API lost touch with Postgres during the upload; send it again")
}

func (r *reception) complete(ctx context.Context, from Start) error {
	ctx, fail := context.WithCancelCause(ctx)
	defer fail(nil)
	rest := &remainder{
		Source:      r.source,
		from:        from,
		stored:      r.readStored(ctx, r.upload),
		fingerprint: r.newFingerprint(),
		matched:     func() error { return r.takeBatch(ctx, fail) },
	}
	in := &intake{source: rest, store: r.store}
	defer in.close(ctx)
	err := in.each(ctx, func(e entry) error {
		if err := r.saveNewWarnings(ctx); err != nil {
			return err
		}
		r.anyWritten = true
		return r.writer.add(e)
	})
	if r.writer == nil {
		return err
	}
	if err != nil {
		fail(err)
	}
	r.writer.finish()
	r.stopRenewing() // it would take the completed batch for a cancelled one
	// A body that breaks also cancels its request, and its own error says more.
	if cause := context.Cause(ctx); cause != nil && (err == nil || !errors.Is(cause, context.Canceled)) {
		return cause
	}
	if err != nil {
		return err
	}
	return r.store.CompleteUpload(ctx, r.upload, rest.fingerprint.sum(), r.warnings())
}

// takeBatch resumes the upload if it was aborted, and starts to renew its lease and to write.
func (r *reception) takeBatch(ctx context.Context, fail context.CancelCauseFunc) error {
	if r.upload.State == model.BatchAborted {
		pending, err := r.store.ResumeUpload(ctx, &r.upload, uploadTerm)
		if err != nil {
			return err
		}
		r.queue.Enqueue(pending...)
		r.queue.Log.InfoContext(ctx, "upload resumed", "batch", r.upload.ID, "items", r.upload.Items)
	}
	r.stopRenewing = queue.Every(ctx, uploadTerm/8, func(ctx context.Context) {
		if err := r.store.RenewUpload(ctx, r.upload, uploadTerm); errors.Is(err, store.ErrUploadEnded) {
			fail(err)
		}
	})
	r.writer = r.startWriter(ctx, fail, r.upload)
	return nil
}

// saveNewWarnings stores warnings ahead of their items, since a resumption may leave out the files that had them.
func (r *reception) saveNewWarnings(ctx context.Context) error {
	if len(r.source.Warnings()) == r.warningsSeen {
		return nil
	}
	r.warningsSeen = len(r.source.Warnings())
	return r.store.SaveWarnings(ctx, r.upload, r.warnings())
}

// warnings returns those of the whole upload. The entries that are sent again bring theirs again, and these count once.
func (r *reception) warnings() []model.Warning {
	all := slices.Clone(r.upload.Warnings)
	for _, warning := range r.source.Warnings() {
		isSame := func(earlier model.Warning) bool { return reflect.DeepEqual(earlier, warning) }
		if len(all) < model.MaxWarnings && !slices.ContainsFunc(r.upload.Warnings, isSame) {
			all = append(all, warning)
		}
	}
	return all
}
