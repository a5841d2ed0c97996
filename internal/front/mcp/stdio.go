package mcp

import (
	"context"
	"io"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"hone/internal/text/textfile"
)

const lastAnswersWait = time.Minute

// stdio is the SDK's transport, except that it answers what it was asked before it reports the
// end of the input. A script that pipes its requests in would otherwise lose them.
type stdio struct {
	input  io.Reader
	output io.Writer
	mcp.Connection
	// unanswered holds the ids of requests, and answered signals each removal.
	unanswered sync.Map
	answered   chan struct{}
}

type nopCloser struct{ io.Writer }

func (nopCloser) Close() error { return nil }

func (s *stdio) Connect(ctx context.Context) (_ mcp.Connection, err error) {
	s.answered = make(chan struct{}, 1)
	transport := &mcp.IOTransport{Reader: io.NopCloser(textfile.NewReader(s.input)), Writer: nopCloser{s.output}}
	s.Connection, err = transport.Connect(ctx)
	return s, err
}

func (s *stdio) Read(ctx context.Context) (jsonrpc.Message, error) {
	message, err := s.Connection.Read(ctx)
	// A subscription is a request that stays open for good.
	if request, isRequest := message.(*jsonrpc.Request); isRequest && request.IsCall() && request.Method != "subscriptions/listen" {
		s.unanswered.Store(request.ID, true)
	}
	if err != nil {
		s.finish(ctx)
	}
	return message, err
}

func (s *stdio) finish(ctx context.Context) {
	ctx, cancel := context.WithTimeout(ctx, lastAnswersWait)
	defer cancel()
	for id := range s.unanswered.Range {
		for _, open := s.unanswered.Load(id); open; _, open = s.unanswered.Load(id) {
			select {
			case <-s.answered:
			case <-ctx.Done():
				return
			}
		}
	}
}

func (s *stdio) Write(ctx context.Context, message jsonrpc.Message) error {
	err := s.Connection.Write(ctx, message)
	if response, isResponse := message.(*jsonrpc.Response); isResponse {
		s.unanswered.Delete(response.ID)
		select {
		case s.answered <- struct{}{}:
		default:
		}
	}
	return err
}
