package a2a

import (
	"context"
	"iter"

	sdk "github.com/a2aproject/a2a-go/v2/a2a"
)

const insteadPoll = "Use GetTask, or the step check_case with wait_seconds."

var (
	// Anyone may open a case, so a URL that a caller supplies is never called.
	errNoPush   = sdk.NewError(sdk.ErrPushNotificationNotSupported, "This server sends no push notifications. "+insteadPoll)
	errNoStream = sdk.NewError(sdk.ErrUnsupportedOperation, "This server does not stream. "+insteadPoll)
)

// unsupported answers for the capabilities that the card does not claim.
type unsupported struct{}

func noStream(yield func(sdk.Event, error) bool) { yield(nil, errNoStream) }

func (unsupported) SendStreamingMessage(context.Context, *sdk.SendMessageRequest) iter.Seq2[sdk.Event, error] {
	return noStream
}

func (unsupported) SubscribeToTask(context.Context, *sdk.SubscribeToTaskRequest) iter.Seq2[sdk.Event, error] {
	return noStream
}

func (unsupported) CreateTaskPushConfig(context.Context, *sdk.PushConfig) (*sdk.PushConfig, error) {
	return nil, errNoPush
}

func (unsupported) GetTaskPushConfig(context.Context, *sdk.GetTaskPushConfigRequest) (*sdk.PushConfig, error) {
	return nil, errNoPush
}

func (unsupported) ListTaskPushConfigs(context.Context, *sdk.ListTaskPushConfigRequest) (*sdk.ListTaskPushConfigResponse, error) {
	return nil, errNoPush
}

func (unsupported) DeleteTaskPushConfig(context.Context, *sdk.DeleteTaskPushConfigRequest) error {
	return errNoPush
}

func (unsupported) GetExtendedAgentCard(context.Context, *sdk.GetExtendedAgentCardRequest) (*sdk.AgentCard, error) {
	return nil, sdk.NewError(sdk.ErrUnsupportedOperation, "There is no extended card. The public one has everything.")
}
