package api

import (
	"context"
	"io"
	"iter"
	"net/http"
	"strconv"

	"github.com/danielgtaylor/huma/v2"

	"cairn/internal/game"
	"cairn/internal/input"
	"cairn/internal/jobs"
	"cairn/internal/model"
)

func (a *API) addJobRoutes() {
	op := func(method, path, id, summary string) huma.Operation {
		return huma.Operation{
			Method:      method,
			Path:        "/v1/jobs" + path,
			OperationID: id,
			Summary:     summary,
			Tags:        []string{"Jobs"},
		}
	}
	submit := takesGames(
		route(a, model.Submit, op(http.MethodPost, "", "submit-job", "Submit one game"), a.submitJob),
		a.gameSchemas().one,
	)
	submit.Responses["202"] = &huma.Response{
		Description: "Stored, and not yet finished",
		Content:     submit.Responses["200"].Content,
	}
	route(a, model.Read, op(http.MethodGet, "/{hash}", "get-job", "Get a job"), a.getJob)
	route(
		a,
		model.Submit,
		op(
			http.MethodPost,
			"/{hash}/cancel",
			"cancel-job",
			"Withdraw a job's single submissions; batches keep their claim",
		),
		a.cancelJob,
	)
	streams(
		route(
			a,
			model.Read,
			op(http.MethodGet, "/{hash}/input", "get-input", "Get a job's canonical text"),
			a.getInput,
		),
		"text/plain",
	)
	streams(
		route(a, model.Read, op(http.MethodGet, "/{hash}/board.png", "get-board", "Draw a board"), a.getBoard),
		"image/png",
	)
}

// HashParam names a job.
type HashParam struct {
	Hash string `path:"hash" doc:"The job's hash, or a prefix that fits no other."`
}

// accepted is the reply to a submission.
type accepted[T any] struct {
	Status   int
	Location string `header:"Location"`
	Body     T
}

// Submission is what both ways of submitting share.
type Submission struct {
	exchange
	RuleParams
	Counted bool `query:"counted" doc:"Whether a stone file's first number is a count. Needed where that is unclear."`
	WaitParam
}

// options returns how to read the submission's files.
func (in Submission) options() (input.Options, error) {
	defaults, err := in.defaults(in.exchange)
	if err != nil {
		return input.Options{}, err
	}
	options := input.Options{Defaults: defaults}
	if query := in.request.URL.Query(); query.Has("counted") {
		if query.Get("counted") == "" {
			return input.Options{}, badParameter("counted", "expected true or false")
		}
		options.Counted = &in.Counted
	}
	return options, nil
}

// receive checks a submission's parameters, and gives its games to submit. The
// caller must release the wait, which is taken first so that a refusal stores nothing.
func (a *API) receive(ctx context.Context, in Submission, submit func(game.Source) error) (jobs.Wait, func(), error) {
	options, err := in.options()
	if err != nil {
		return jobs.Wait{}, nil, err
	}
	options.MaxCells = a.MaxCells
	wait, release, err := a.hold(ctx, in.WaitParam)
	if err != nil {
		return wait, nil, err
	}
	err = a.withFiles(ctx, in.exchange, func(files iter.Seq2[input.File, error]) error {
		return submit(a.limitStored(&input.Upload{Files: files, Options: options}))
	})
	if err != nil {
		release()
	}
	return wait, release, err
}

func (a *API) submitJob(ctx context.Context, in *Submission) (*accepted[model.Submitted], error) {
	var receipt jobs.Receipt
	wait, release, err := a.receive(ctx, *in, func(source game.Source) (err error) {
		receipt, err = a.Service.SubmitJob(ctx, source)
		return err
	})
	if err != nil {
		return nil, err
	}
	defer release()
	job, err := a.Service.Follow(ctx, receipt, wait)
	out := &accepted[model.Submitted]{
		http.StatusOK,
		"/v1/jobs/" + job.Hash,
		model.Submitted{Job: job.Job, Cached: receipt.Cached, Warnings: receipt.Warnings},
	}
	if job.Owed != nil {
		out.Status = http.StatusAccepted
	}
	return out, err
}

type getJobRequest struct {
	HashParam
	WaitParam
}

func (a *API) getJob(ctx context.Context, in *getJobRequest) (*reply[model.Job], error) {
	wait, release, err := a.hold(ctx, in.WaitParam)
	if err != nil {
		return nil, err
	}
	defer release()
	hash, err := a.Service.FindHash(ctx, in.Hash)
	if err != nil {
		return nil, err
	}
	job, err := a.Service.Job(ctx, hash, wait)
	return replyWith(job.Job, err)
}

func (a *API) cancelJob(ctx context.Context, in *HashParam) (*reply[model.Job], error) {
	hash, err := a.Service.FindHash(ctx, in.Hash)
	if err != nil {
		return nil, err
	}
	job, err := a.Service.CancelJob(ctx, hash)
	return replyWith(job.Job, err)
}

func (a *API) openText(ctx context.Context, p HashParam) (io.Reader, int64, error) {
	hash, err := a.Service.FindHash(ctx, p.Hash)
	if err != nil {
		return nil, 0, err
	}
	return a.Service.Text(ctx, hash)
}

func (a *API) getInput(ctx context.Context, in *HashParam) (*huma.StreamResponse, error) {
	text, size, err := a.openText(ctx, *in)
	if err == nil && size > smallBody {
		err = a.download(ctx)
	}
	return a.stream(ctx, "text/plain; charset=utf-8", func(w http.ResponseWriter) error {
		w.Header().Set("Content-Length", strconv.FormatInt(size, 10))
		_, err := io.Copy(w, text)
		return err
	}), err
}
