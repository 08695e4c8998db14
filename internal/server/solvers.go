package server

import (
	"context"
	"fmt"

	"cairn/internal/custom"
	"cairn/internal/program"
	"cairn/internal/queue"
	"cairn/model"
)

// validateOffers checks what the flag parser cannot see in one --solver by itself.
func validateOffers(offers []custom.Offer) error {
	seen := map[string]bool{}
	for _, offer := range offers {
		if seen[offer.Name] {
			return fmt.Errorf("--solver %s is given twice", offer.Name)
		}
		seen[offer.Name] = true
		if class, fits := queue.ClassFor(offer.Memory); !fits {
			return fmt.Errorf("--solver %s: MEMORY must be under %s", offer.Name, model.FormatBytes(int64(class)<<20))
		}
	}
	return nil
}

// offerSolvers copies the offered programs into a temporary folder, and records them.
func (p *process) offerSolvers(
	ctx context.Context, offers []custom.Offer, memoryCap int64,
) (programs []*custom.Program, removeCopies func(), err error) {
	if len(offers) == 0 {
		return nil, func() {}, nil // Such a worker needs no folder that it may write to.
	}
	folder, err := custom.NewFolder()
	if err != nil {
		return nil, nil, program.Exitf(program.Usage, "--solver: %w", err)
	}
	for _, offer := range offers {
		copied, err := p.offerSolver(ctx, folder, offer)
		if err != nil {
			folder.Remove()
			return nil, nil, err
		}
		p.warnOfMemory(offer, copied.Solver, memoryCap)
		programs = append(programs, copied)
	}
	return programs, folder.Remove, nil
}

// offerSolver copies and records one program. It refuses a name that stands for another file.
func (p *process) offerSolver(ctx context.Context, folder *custom.Folder, offer custom.Offer) (*custom.Program, error) {
	copied, err := folder.Add(offer)
	if err != nil {
		return nil, program.Exitf(program.Usage, "--solver %s: %w", offer.Name, err)
	}
	var recorded model.Solver
	err = p.awaitPostgres(ctx, func() (err error) {
		recorded, err = p.store.AddSolver(ctx, copied.Solver)
		return err
	})
	if err != nil {
		return nil, program.Exitf(program.Unreachable, "%w\nTry: cairn doctor", err)
	}
	if recorded.SHA256 != copied.SHA256 {
		return nil, program.Exitf(program.Usage,
			"--solver %s: %s differs from the file that was first offered under that name (SHA-256 %.12s, not %.12s). "+
				"Answers are cached by the name, so take a new name\nTry: --solver %s-2=%s",
			offer.Name, offer.Path, copied.SHA256, recorded.SHA256, offer.Name, offer.Path)
	}
	copied.Solver = recorded
	return copied, nil
}

func (p *process) warnOfMemory(offer custom.Offer, recorded model.Solver, memoryCap int64) {
	if recorded.MemoryBytes != offer.Memory {
		p.log.Warn("the solver keeps the MEMORY with which it was first offered; another needs a new name",
			"solver", offer.Name, "memory", model.FormatBytes(recorded.MemoryBytes))
	}
	class, _ := queue.ClassFor(recorded.MemoryBytes)
	if needed := queue.WorkerMemory(class); needed > memoryCap {
		p.log.Warn("this worker is too small to run the solver; raise --memory",
			"solver", offer.Name, "needs", model.FormatBytes(needed))
	}
}
