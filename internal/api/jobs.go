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
	"cairn/model"
)

func (a *API) addJobRoutes() {
	group := routeGroup{tag: "Jobs", prefix: "/v1/jobs"}

	op := group.post("", "submit-job", "Submit one game")
	submit := route(a, model.Submit, op, a.submitJob)
	takesGames(submit, a.gameSchemas().one)
	submit.Responses["202"] = &huma.Response{
		Description: "Stored, and not yet finished",
		Content:     submit.Responses["200"].Content,
	}

	op = group.post("/check", "check-job", "Check one game as a submission would, and store nothing")
	takesGames(route(a, model.Submit, op, a.checkJob), a.gameSchemas().one)

	op = group.get("/{hash}", "get-job", "Get a job")
	route(a, model.Read, op, a.getJob)

	op = group.post("/{hash}/cancel", "cancel-job",
		"Cancel a job that was submitted by itself; batches that contain it still solve it")
	route(a, model.Submit, op, a.cancelJob)

	op = group.get("/{hash}/input", "get-input", "Get a job's canonical text, or the bytes that were sent to a solver")
	streams(route(a, model.Read, op, a.getInput), "text/plain", "application/octet-stream")

	op = group.get("/{hash}/board.png", "get-board", "Draw a board")
	streams(route(a, model.Read, op, a.getBoard), "image/png")
}

// HashParam names a job.
type HashParam struct {
	Hash string `path:"hash" doc:"The job's hash, or a prefix that fits no other."`
}

// Submission is what the requests that submit a job and a batch have in common.
type Submission struct {
	exchange
	RuleParams
	Counted bool `query:"counted" doc:"Whether a stone file's first number is a count. Needed where that is unclear."`
	ProblemParam
	SolverParams
	TestSetParams
	UnknownHash string `query:"unknown_hash" enum:"invalid,abort" doc:"What an unknown hash does to a batch: it makes an invalid item, by default, or aborts the upload, so that a resumption can send the game."`
	WaitParam

	mayBeEmpty bool // a body with no game is no fault
}

// options returns how to read the submission's files.
func (in Submission) options() (input.Options, error) {
	if query := in.request.URL.Query(); query.Has("problem") {
		return in.problemOptions(query)
	}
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

// receive checks a submission's parameters, and passes its games to submit. The caller must release the wait.
// The wait is acquired before the body is read, so that a request which is refused for it stores nothing.
func (a *API) receive(ctx context.Context, in Submission, submit func(game.Source) error) (jobs.Wait, func(), error) {
	layout, err := a.testSet(in.TestSetParams, in.exchange)
	if err != nil {
		return jobs.Wait{}, nil, err
	}
	options, err := in.options()
	if err != nil {
		return jobs.Wait{}, nil, err
	}
	if err := a.addSolver(ctx, in, &options); err != nil {
		return jobs.Wait{}, nil, err
	}
	options.MaxCells = a.MaxCells
	options.HashesMustBeKnown = in.UnknownHash == "abort"
	options.MayBeEmpty = in.mayBeEmpty
	wait, release, err := a.acquireWait(ctx, in.WaitParam)
	if err != nil {
		return wait, nil, err
	}
	raw := options.Solver != nil
	err = a.withFiles(ctx, in.exchange, raw, func(files iter.Seq2[input.File, error]) error {
		upload := &input.Upload{Options: options}
		if layout != nil {
			layout.Raw = raw
			files = a.inputsAmong(ctx, files, *layout, upload.Warn)
		}
		if !raw {
			files = a.decompressed(files)
		}
		upload.Files = files
		return submit(a.limitStored(upload))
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
		Status:   http.StatusOK,
		Location: "/v1/jobs/" + job.Hash,
		Body:     model.Submitted{Job: job.Job, Cached: receipt.Cached, Warnings: receipt.Warnings},
	}
	if job.Owed != nil {
		out.Status = http.StatusAccepted
	}
	return out, err
}

func (a *API) checkJob(ctx context.Context, in *Submission) (*struct{}, error) {
	_, release, err := a.receive(ctx, *in, func(source game.Source) error { return jobs.CheckJob(ctx, source) })
	if err != nil {
		return nil, err
	}
	release()
	return nil, nil
}

type getJobRequest struct {
	HashParam
	WaitParam
}

func (a *API) getJob(ctx context.Context, in *getJobRequest) (*reply[model.Job], error) {
	wait, release, err := a.acquireWait(ctx, in.WaitParam)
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
		err = a.acquireDownload(ctx)
	}
	if err != nil {
		return nil, err
	}
	text, customHeader, err := game.CutCustomHeader(text)
	contentType := "text/plain; charset=utf-8"
	if customHeader != "" {
		contentType = "application/octet-stream"
		size -= int64(len(customHeader))
	}
	return a.stream(ctx, contentType, func(w http.ResponseWriter) error {
		w.Header().Set("Content-Length", strconv.FormatInt(size, 10))
		_, err := io.Copy(w, text)
		return err
	}), err
}
