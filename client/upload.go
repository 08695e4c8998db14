package client

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"net/http"
	"net/url"
	"sort"
	"strconv"
	"strings"
	"time"

	"cairn/model"
)

// UploadError is an upload that was given up, because its context ended or an outage outlasted the client's patience.
type UploadError struct {
	// BatchID is the id to give [Client.Resume]. If nothing at all arrived, no batch has it.
	// Nor does one if the caller's IdempotencyKey had a batch before the call: submit again under that key.
	BatchID string
	Err     error
}

func (e *UploadError) Error() string { return e.Err.Error() }

func (e *UploadError) Unwrap() error { return e.Err }

// upload gets some files into one batch, in as many tries as that takes.
type upload struct {
	client  *Client
	options BatchOptions
	files   []File
	retrier retrier

	// The client chooses the batch's id, so that it can ask what has arrived even if it never got a reply.
	id, key string
	given   bool  // the caller named the batch, and so wants no other
	sent    bool  // a try may have reached the service
	exists  bool  // the service is known to have had the batch
	stored  int64 // the batch's items at the last look

	outgoing    []File // the files, with a stand-in for each known game; nil until the service has been asked
	hasStandIns bool
	leftOut     bool // the last try left files out
	sendAll     bool // no try may do that
}

func (c *Client) newUpload(options BatchOptions, files []File) *upload {
	return &upload{client: c, options: options, files: files, retrier: retrier{client: c}}
}

// chooseBatch makes the next try go to a batch that is not there yet.
func (u *upload) chooseBatch() {
	u.id = strings.ToLower(rand.Text()[:12])
	u.key = cmp.Or(u.options.IdempotencyKey, rand.Text())
	u.sent = false
	u.exists = false
	u.stored = 0
	u.sendAll = false
}

func (u *upload) run(ctx context.Context) (batch model.Batch, err error) {
	if err := checkPaths(u.files); err != nil {
		return batch, err
	}
	err = u.retrier.retry(ctx, func() error {
		batch, err = u.try(ctx)
		return u.reconsider(ctx, err)
	})
	failure, isFailure := errors.AsType[*Error](err)
	gaveUp := err != nil && ctx.Err() != nil || isFailure && failure.Temporary()
	if gaveUp && (u.given || u.sent && u.client.reached.Load()) {
		return batch, &UploadError{BatchID: u.id, Err: err}
	}
	return batch, err
}

// conflict returns the refusal that the service would give, and so spares it an upload.
func conflict(code model.Code, detail string, retryAfter time.Duration) *Error {
	problem := model.Problem{Status: http.StatusConflict, Code: code, Detail: detail}
	return &Error{Problem: problem, RetryAfter: retryAfter}
}

// try sends what the batch lacks.
func (u *upload) try(ctx context.Context) (batch model.Batch, err error) {
	if u.outgoing == nil {
		if err := u.replaceKnownGames(ctx); err != nil {
			return batch, err
		}
	}
	if !u.sent && !u.exists {
		return u.start(ctx)
	}
	batch, err = u.look(ctx)
	switch {
	case NotFound(err) && !u.exists:
		return u.start(ctx)
	case err != nil:
		return batch, err
	case batch.UploadComplete && u.sent:
		return batch, nil // only the reply was lost
	case batch.UploadComplete:
		return batch, conflict(model.Conflict, "the upload of the batch "+u.id+" is complete already", 0)
	case batch.State == model.BatchReceiving:
		return batch, conflict(model.UploadInProgress, "the batch's last upload has not ended yet", firstPause)
	}
	return u.resume(ctx, batch)
}

// look returns the batch. If that has grown, the outage is over for now, and the client's patience starts anew.
func (u *upload) look(ctx context.Context) (batch model.Batch, err error) {
	if err := u.get(ctx, batchPath(u.id), nil, &batch); err != nil {
		return batch, err
	}
	u.exists = true
	if batch.Counts.Total > u.stored {
		u.stored = batch.Counts.Total
		u.retrier.reset()
	}
	return batch, nil
}

func (u *upload) start(ctx context.Context) (model.Batch, error) {
	query := queryOf(u.options)
	query.Set("id", u.id)
	r := u.client.formRequest("/v1/batches", query, u.outgoing)
	r.header.Set("Idempotency-Key", u.key)
	return u.send(ctx, r)
}

// resume sends the files from the last one of which the batch has any item.
func (u *upload) resume(ctx context.Context, batch model.Batch) (model.Batch, error) {
	var file, index int
	var err error
	if u.mayLeaveOut() {
		if file, index, err = u.lastFile(ctx, batch); err != nil {
			return batch, err
		}
	}
	u.leftOut = file > 0
	query := queryOf(u.options.ReadOptions)
	query.Set("from", strconv.Itoa(index))
	if u.leftOut && u.options.Fingerprint != nil {
		fingerprint, err := u.options.Fingerprint(file)
		if err != nil {
			return batch, err
		}
		query.Set("fingerprint", fingerprint)
	}
	return u.send(ctx, u.client.formRequest(batchPath(u.id)+"/items", query, u.outgoing[file:]))
}

// mayLeaveOut reports whether a try may leave out the files that the batch has whole.
func (u *upload) mayLeaveOut() bool {
	// The caller's batch may have come from other files, which would go unnoticed if they were left out unchecked.
	unchecked := u.given && u.options.Fingerprint == nil
	// The service sorts a test set, so the numbers of its files are not those of the caller's.
	return !u.sendAll && !unchecked && !u.options.Tests
}

// lastFile returns the number of the last file that a batch has items of, and the index of that file's first item.
func (u *upload) lastFile(ctx context.Context, batch model.Batch) (file, index int, err error) {
	fileOf := func(index int) int {
		var page model.Page[model.Item]
		if err == nil {
			query := queryOf(ItemFilter{From: int64(index), Limit: 1})
			err = u.get(ctx, batchPath(u.id)+"/items", query, &page)
		}
		if len(page.Data) == 0 || page.Data[0].File == nil {
			return 0
		}
		return *page.Data[0].File
	}
	last := max(int(batch.Counts.Total)-1, 0)
	file = fileOf(last)
	if file == 0 || file >= len(u.files) {
		return 0, 0, err
	}
	index = sort.Search(last, func(index int) bool { return fileOf(index) == file })
	return file, index, err
}

func (u *upload) send(ctx context.Context, r request) (batch model.Batch, err error) {
	u.sent = true
	if u.hasStandIns {
		r.query.Set("unknown_hash", "abort") // an invalid item would stay in the batch for good
	}
	r.read = into(&batch)
	err = u.step(ctx, r)
	return batch, err
}

func (u *upload) get(ctx context.Context, path string, query url.Values, reply any) error {
	return u.step(ctx, request{method: http.MethodGet, path: path, query: query, read: into(reply)})
}

// step makes one of a try's requests, and repeats it only if it is over a limit on rates.
// If the whole try began again then, its first request could use up the allowance every time.
func (u *upload) step(ctx context.Context, r request) error {
	var outcome error
	err := u.retrier.retry(ctx, func() error {
		outcome = u.client.try(ctx, r)
		if refusal, ok := errors.AsType[*Error](outcome); ok && refusal.Status == http.StatusTooManyRequests {
			return refusal
		}
		return nil
	})
	return cmp.Or(err, outcome)
}

// reconsider takes the error of a try. If the refusal is one that a different try can mend, it prepares that try,
// and returns the error as a temporary one.
func (u *upload) reconsider(ctx context.Context, err error) error {
	refusal, ok := errors.AsType[*Error](err)
	switch {
	case !ok || !u.sent:
		return err
	case refusal.Reason == model.UnknownHash && u.hasStandIns:
		// The game has been removed since the client asked, or its result is from an older solver.
		u.outgoing = u.files
		u.hasStandIns = false
	case refusal.Reason == model.ItemsDiffer && u.leftOut:
		// Only with all the files can the service name the first item that differs.
		u.sendAll = true
	case refusal.Reason == model.ItemsDiffer && !u.given:
		u.chooseBatch()
	case refusal.Code == model.Conflict:
		// An earlier try may have completed the upload only just now.
		batch, lookErr := u.look(ctx)
		if lookErr != nil && !NotFound(lookErr) {
			return lookErr
		}
		if !batch.UploadComplete {
			return err
		}
	default:
		return err
	}
	u.retrier.reset() // this was no outage, and each of these cases comes only once for a batch
	refusal.RetryAfter = firstPause
	return refusal
}
