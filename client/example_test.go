package client_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"os"
	"strings"

	"cairn/client"
	"cairn/model"
)

func Example() {
	ctx := context.Background()
	cairn := client.New(os.Getenv("CAIRN_URL"), os.Getenv("CAIRN_KEY"))

	batch, err := cairn.Submit(ctx, client.BatchOptions{Name: "round 1"},
		client.Text("duel.in", "3 3 2\n1 1\n1..\n...\n..2\n"),
		client.Text("heaps.txt", "5\n6\nseven\n"),
	)
	if err != nil {
		log.Fatal(err)
	}
	if _, err := cairn.Wait(ctx, batch.ID); err != nil {
		log.Fatal(err)
	}
	for item, err := range cairn.Items(ctx, batch.ID, nil) {
		if err != nil {
			log.Fatal(err)
		}
		if item.State == model.Solved {
			fmt.Println(*item.Name, item.Result.Answer)
		} else {
			fmt.Println(*item.Name, item.State)
		}
	}
	// Output:
	// duel.in 6 3
	// heaps.txt SK
	// heaps.txt#2 CY
	// heaps.txt#3 invalid
}

func ExampleClient_Solve() {
	cairn := client.New(os.Getenv("CAIRN_URL"), os.Getenv("CAIRN_KEY"))

	board := client.Text("", `{"speeds":[2,1],"grid":["1....2","######","......"]}`)
	solved, err := cairn.Solve(context.Background(), client.ReadOptions{}, board)
	if err != nil {
		log.Fatal(err)
	}
	result := model.ResultOf[model.BoardResult](solved.Job)
	fmt.Println(result.Territories, result.Unclaimed, result.Winners)
	// Output: [4 2] 6 [1]
}

func ExampleClient_SubmitFrom() {
	ctx := context.Background()
	cairn := client.New(os.Getenv("CAIRN_URL"), os.Getenv("CAIRN_KEY"))

	options := client.BatchOptions{ReadOptions: client.ReadOptions{Moves: "1,3,4", Counted: new(false)}}
	batch, err := cairn.SubmitFrom(ctx, options, strings.NewReader("1\n2\n3\n4\n5\n6\n7\n"))
	if err != nil {
		log.Fatal(err)
	}
	if _, err := cairn.Wait(ctx, batch.ID); err != nil {
		log.Fatal(err)
	}
	stats, err := cairn.BatchStats(ctx, batch.ID)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println("the first player wins", stats.Wins["1"], "of", stats.Items)
	// Output: the first player wins 5 of 7
}

// solveAsBatch gives the examples something to look up.
func solveAsBatch(cairn *client.Client, label, games string) {
	options := client.BatchOptions{Labels: []string{label}}
	batch, err := cairn.Submit(context.Background(), options, client.Text("games", games))
	if err == nil {
		_, err = cairn.Wait(context.Background(), batch.ID)
	}
	if err != nil {
		log.Fatal(err)
	}
}

func ExampleClient_Results() {
	cairn := client.New(os.Getenv("CAIRN_URL"), os.Getenv("CAIRN_KEY"))
	solveAsBatch(cairn, "contest:41", "11\n12\n13\n")

	filter := client.ResultFilter{Labels: []string{"contest:41"}, Game: "stones", Winner: 2}
	for job, err := range cairn.Results(context.Background(), filter) {
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println(model.InputOf[model.StonesInput](job).Stones, job.Result.Answer)
	}
	// Output: 12 CY
}

func ExampleClient_Feed() {
	cairn := client.New(os.Getenv("CAIRN_URL"), os.Getenv("CAIRN_KEY"))
	solveAsBatch(cairn, "contest:42", "21\n")

	var cursor string // a real follower keeps this in its own database
	options := client.FeedOptions{After: cursor, Labels: []string{"contest:42"}, Follow: true}
	for page, err := range cairn.Feed(context.Background(), options) {
		if err != nil {
			log.Fatal(err)
		}
		for _, item := range page.Data {
			fmt.Println(*item.Name, item.Result.Answer)
		}
		cursor = page.Next
		if len(page.Data) > 0 {
			break
		}
	}
	fmt.Println("has a cursor:", cursor != "")
	// Output:
	// games SK
	// has a cursor: true
}

func ExampleError() {
	cairn := client.New(os.Getenv("CAIRN_URL"), os.Getenv("CAIRN_KEY"))

	_, err := cairn.Solve(context.Background(), client.ReadOptions{}, client.Text("", "2 3 2\n1 1\n1..\n.x2\n"))
	if refusal, ok := errors.AsType[*client.Error](err); ok && refusal.Code == model.InvalidInput {
		fmt.Println("a fault at line", refusal.Line, "column", refusal.Column)
	}
	// Output: a fault at line 4 column 2
}
