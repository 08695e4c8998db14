// Package client calls Cairn's API from Go. The command line is built on it. The objects that it returns are in
// package [cairn/model].
//
// # Solving games
//
// Send files of games as a batch, wait for the batch, and read its items:
//
//	cairn := client.New("https://cairn.example.com", os.Getenv("CAIRN_KEY"))
//	batch, err := cairn.Submit(ctx, client.BatchOptions{Name: "round 1"}, client.Path("boards.txt"))
//	…
//	batch, err = cairn.Wait(ctx, batch.ID)
//	…
//	for item, err := range cairn.Items(ctx, batch.ID, nil) {
//		…
//	}
//
// [Client.SubmitFrom] takes the games from any reader, and [Client.Solve] answers one game in one call.
//
// A game that cannot be read or solved is no error of a batch's calls. Its item has the state [model.Invalid] or
// [model.Failed], and says why. A solved item has an answer and winners. [model.ResultOf] gives the rest, such as
// a board's territories.
//
// # Lists
//
// Each list is an iterator, which fetches a page at a time. It ends after its first error. A list takes a [Filter],
// or nil for everything. [Client.Feed] follows the items of all batches as they end.
//
// # Outages and errors
//
// Every call tries again while the service is unreachable or busy, for as long as [Client.Patience] allows, and never
// sooner than a Retry-After header asks. A call that is repeated in this way takes effect once. To bound the time of
// a call, give its context a deadline.
//
// An upload that breaks off goes on in the same batch. If it is given up, [Client.Resume] can finish it later.
//
// If the service refuses a request or cannot be reached, the error is an [*Error]. [CodeOf] returns its code.
package client
